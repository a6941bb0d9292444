// Copies many ranges as an expansion. A range has *units*, its items or its vectors, and a lane takes a few at once.
#pragma once

#include <cub_ext/agent/merge_path/problems/expand.cuh>

CUB_EXT_DETAIL_BEGIN

/// A range whose units are its items.
template <class In, class Out>
struct item_range {
  static constexpr int units_per_lane = sizeof(value_of<In>) <= 32 ? copied_units : 1;

  In from;
  Out to;
  std::int64_t size;

  CUB_EXT_DEVICE std::int64_t units() const { return size; }

  CUB_EXT_DEVICE void copy(std::int64_t unit, int stride) {
    uninitialized<value_of<In>> items[units_per_lane] = {};
#pragma unroll
    for (int step = 0; step < units_per_lane; ++step) {
      if (unit + step * stride < size) items[step].set(static_cast<value_of<In>>(from[unit + step * stride]));
    }
#pragma unroll
    for (int step = 0; step < units_per_lane; ++step) {
      if (unit + step * stride < size) to[unit + step * stride] = items[step].get();
    }
  }
};

/// A range whose units are the aligned vectors that its destination touches. No access leaves the two ranges.
struct byte_range {
  static constexpr int units_per_lane = copied_units;

  const unsigned char* from;
  unsigned char* to;
  std::int64_t size;

  CUB_EXT_DEVICE std::int64_t units() const {
    return size > 0 ? divide_up<std::int64_t>(misalignment(to) + size, vector_bytes) : 0;
  }

  CUB_EXT_DEVICE void copy(std::int64_t unit, int stride) const {
    constexpr int words = vector_bytes / 4;
    using vector = item_vector<std::uint32_t, words>;
    const int apart = (misalignment(from) - misalignment(to)) & (vector_bytes - 1);
    const int shift = apart % 4;
    const auto first_of = [&](int step) { return (unit + step * stride) * vector_bytes - misalignment(to); };
    const auto is_inside = [&](int step) {
      return first_of(step) >= shift && first_of(step) + vector_bytes + (-shift & 3) <= size;
    };
    vector loaded[units_per_lane] = {};
    std::uint32_t beyond[units_per_lane] = {};
#pragma unroll
    for (int step = 0; step < units_per_lane; ++step) {
      if (!is_inside(step)) continue;
      const auto* const source = reinterpret_cast<const std::uint32_t*>(from + first_of(step) - shift);
      if (apart == 0) {
        loaded[step] = *reinterpret_cast<const vector*>(source);
      } else {
#pragma unroll
        for (int word = 0; word < words; ++word) loaded[step].words[word] = source[word];
        if (shift > 0) beyond[step] = source[words];
      }
    }
#pragma unroll
    for (int step = 0; step < units_per_lane; ++step) {
      auto& own = loaded[step].words;
#pragma unroll
      for (int word = 0; word < words; ++word)
        own[word] = __funnelshift_r(own[word], word + 1 < words ? own[word + 1] : beyond[step], 8 * shift);
      if (is_inside(step)) *reinterpret_cast<vector*>(to + first_of(step)) = loaded[step];
    }
    if (is_inside(0) && is_inside(units_per_lane - 1)) return;
#pragma unroll 1
    for (int step = 0; step < units_per_lane; ++step) {
      const std::int64_t first = larger<std::int64_t>(first_of(step), 0);
      const std::int64_t end = smaller<std::int64_t>(first_of(step) + vector_bytes, size);
      if (!is_inside(step) && first < end) copy_edge(first, static_cast<int>(end - first));
    }
  }

 private:
  CUB_EXT_DEVICE void copy_edge(std::int64_t first, int count) const {
    unsigned char bytes[vector_bytes] = {};
#pragma unroll
    for (int byte = 0; byte < vector_bytes; ++byte) {
      if (byte < count) bytes[byte] = from[first + byte];
    }
#pragma unroll
    for (int byte = 0; byte < vector_bytes; ++byte) {
      if (byte < count) to[first + byte] = bytes[byte];
    }
  }
};

/// Sizes count items of `ItemBytes`, which move as bytes. If that is zero, they count items that are assigned.
template <int ItemBytes, class Inputs, class Outputs, class Sizes>
struct copied_ranges {
  using range = std::conditional_t<ItemBytes == 0, item_range<value_of<Inputs>, value_of<Outputs>>, byte_range>;

  Inputs inputs;
  Outputs outputs;
  Sizes sizes;

  CUB_EXT_DEVICE range at(std::int64_t index) {
    const auto size = static_cast<std::int64_t>(sizes[index]);
    const value_of<Inputs> from = inputs[index];
    const value_of<Outputs> to = outputs[index];
    if constexpr (ItemBytes == 0) {
      return {from, to, size};
    } else {
      return {reinterpret_cast<const unsigned char*>(from), reinterpret_cast<unsigned char*>(to), size * ItemBytes};
    }
  }

  /// How many lanes share the range.
  CUB_EXT_DEVICE std::int64_t operator()(std::int64_t index) {
    return divide_up<std::int64_t>(at(index).units(), range::units_per_lane);
  }
};

template <class Ranges>
struct copying {
  static constexpr std::int64_t limit = INT64_MAX;
  static constexpr int units_per_lane = Ranges::range::units_per_lane;

  struct share {
    typename Ranges::range range;
    std::int64_t rank;
  };

  Ranges ranges;

  CUB_EXT_DEVICE share read(std::int64_t index, std::int64_t rank) { return {ranges.at(index), rank}; }

  /// Up to a warp of lanes take turns at consecutive units, so that their accesses coalesce.
  CUB_EXT_DEVICE void visit(std::int64_t /*item*/, share& own) const {
    const std::int64_t first = (own.rank & -warp_threads) * units_per_lane;
    const auto units =
        static_cast<int>(smaller<std::int64_t>(own.range.units() - first, warp_threads * units_per_lane));
    own.range.copy(first + (own.rank & (warp_threads - 1)), divide_up(units, units_per_lane));
  }
};

CUB_EXT_DETAIL_END
