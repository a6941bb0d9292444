// Copies between types and layouts.
#include <algorithm>
#include <stdexcept>

#include "numbers.cuh"
#include "support.cuh"

namespace cub_ext_python {
namespace {

template <class From, class To>
struct converting {
  dtype from, to;

  CUB_EXT_HOST_DEVICE To operator()(From bits) const { return bits_of<To>(read_number(bits, from), to); }
};

struct dimension {
  std::uint64_t extent;
  std::int64_t stride;
};

/// Leaves out extents of one, and joins neighbours that one stride spans. The innermost dimension comes first.
std::vector<dimension> fewest_dimensions(const integers& shape, const integers& strides) {
  std::vector<dimension> found;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    if (shape[axis] == 1) continue;
    if (!found.empty() && strides[axis] == found.back().stride * static_cast<std::int64_t>(found.back().extent)) {
      found.back().extent *= shape[axis];
    } else {
      found.push_back({static_cast<std::uint64_t>(shape[axis]), strides[axis]});
    }
  }
  return found;
}

/// Up to this rank, the loop over dimensions is unrolled.
constexpr int common_rank = 3;

/// No array has more, as each has two items or more.
constexpr int greatest_rank = 63;

template <class Word, int MostRank>
struct strided_item {
  const Word* items;
  int rank;
  dimension dimensions[MostRank];

  CUB_EXT_HOST_DEVICE Word operator()(std::int64_t index) const {
    auto rest = static_cast<std::uint64_t>(index);
    std::int64_t offset = 0;
    for (int axis = 0; axis < (MostRank == common_rank ? common_rank : rank); ++axis) {
      if (axis + 1 == rank) return items[offset + static_cast<std::int64_t>(rest) * dimensions[axis].stride];
      offset += static_cast<std::int64_t>(rest % dimensions[axis].extent) * dimensions[axis].stride;
      rest /= dimensions[axis].extent;
    }
    return Word{};
  }
};

template <int MostRank>
void gather(const context& where, array in, array out, std::int64_t count, const std::vector<dimension>& dimensions) {
  with_word(bytes_of(in.type), [&](auto word) {
    using word_type = decltype(word);
    strided_item<word_type, MostRank> item{in.as<word_type>(), static_cast<int>(dimensions.size()), {}};
    std::copy(dimensions.begin(), dimensions.end(), item.dimensions);
    tabulate(where, out.as<word_type>(), count, item);
  });
}

}  // namespace

void convert(const context& where, array in, array out, std::int64_t count) {
  if (count == 0) return;
  if (in.type == out.type)
    return check(cudaMemcpyAsync(out.data, in.data, count * bytes_of(in.type), cudaMemcpyDeviceToDevice, where.stream));
  with_word(bytes_of(in.type), [&](auto from) {
    with_word(bytes_of(out.type), [&](auto to) {
      using from_type = decltype(from);
      using to_type = decltype(to);
      transform_items(where, in.as<from_type>(), out.as<to_type>(), count,
                      converting<from_type, to_type>{in.type, out.type});
    });
  });
}

void copy(const context& where, array in, array out, const integers& shape, const integers& strides) {
  if (std::find(shape.begin(), shape.end(), 0) != shape.end()) return;
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) count *= extent;
  const std::vector<dimension> dimensions = fewest_dimensions(shape, strides);
  if (dimensions.empty() || (dimensions.size() == 1 && dimensions[0].stride == 1))
    return convert(where, in, out, count);
  if (dimensions.size() > greatest_rank) throw std::invalid_argument("the array has too many dimensions");

  const output_as gathered(where, out, in.type, count);
  if (dimensions.size() <= common_rank) {
    gather<common_rank>(where, in, gathered, count, dimensions);
  } else {
    gather<greatest_rank>(where, in, gathered, count, dimensions);
  }
  gathered.finish();
}

void fill(const context& where, array out, std::int64_t count, number value) {
  with_word(bytes_of(out.type), [&](auto word) {
    using word_type = decltype(word);
    check(
        cub_ext::DeviceTransform::Fill(out.as<word_type>(), count, bits_of<word_type>(value, out.type), where.stream));
  });
}

}  // namespace cub_ext_python
