// The row numbers of a gather.
#pragma once

#include <cub_ext/agent/gather/tuning.cuh>
#include <cub_ext/core/sizes.cuh>
#include <cub_ext/platform/platform.cuh>
#include <cub_ext/tile/ranks.cuh>

CUB_EXT_DETAIL_BEGIN

/// The size of a source in which every row exists, negative ones too.
struct unchecked_size {
  static constexpr std::int64_t capacity = no_capacity;
};

template <class Numbers, class Size, class SourceSize>
struct gathered_rows {
  using given = value_of<Numbers>;
  static_assert(std::is_integral_v<given> && sizeof(given) <= 8, "row numbers must be integers of at most 64 bits");

  /// A row number's bits.
  using word = unsigned_of<larger<std::size_t>(sizeof(given), 4)>;

  /// A source of unknown length may reach into the output.
  static constexpr bool may_overlap_output = std::is_same_v<SourceSize, unchecked_size>;

  Numbers numbers;
  Size size;
  SourceSize source_size;

  CUB_EXT_DEVICE word at(std::int64_t place) {
    const given row = numbers[place];
    return static_cast<word>(row);
  }

  static CUB_EXT_DEVICE std::int64_t number(word row) {
    if constexpr (std::is_signed_v<given>) return static_cast<std::make_signed_t<word>>(row);
    return static_cast<std::int64_t>(row);
  }

  /// A function that says whether a row exists.
  CUB_EXT_DEVICE auto existence() const {
    if constexpr (std::is_same_v<SourceSize, unchecked_size>) {
      return [](word /*row*/) { return true; };
    } else {
      const auto rows = static_cast<std::uint64_t>(source_size.get());
      return [rows](word row) { return static_cast<std::uint64_t>(number(row)) < rows; };
    }
  }

  /// Whether most neighbours name rows that lie far apart. Every warp looks at the same places, so all agree.
  CUB_EXT_DEVICE bool are_scattered() {
    const std::int64_t places = size.get();
    if (places < 2) return false;
    const std::int64_t place = (places - 1) / gather_samples * (lane_rank() % gather_samples);
    const std::uint64_t step = static_cast<std::uint64_t>(number(at(place + 1))) - number(at(place));
    return __popc(__ballot_sync(all_lanes, step + near_rows > 2 * near_rows)) > warp_threads / 2;
  }
};

CUB_EXT_DETAIL_END
