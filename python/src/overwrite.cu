// A scatter in which the last of equal indices wins. Items offer their positions, and each place takes the greatest.
#include <cub_ext/device/device_for.cuh>

#include "indices.cuh"
#include "support.cuh"

namespace cub_ext_python {
namespace {

constexpr int no_offer = -1;

/// The lines of the target and of the source, which differ only in their lengths.
struct line_pairs {
  std::uint64_t target_length, source_length, inner;
};

struct offering_position {
  line_pairs lines;
  int* offers;
  const std::int64_t* indices;

  CUB_EXT_DEVICE void operator()(std::int64_t item) const {
    const auto index = static_cast<std::uint64_t>(indices[item]);
    if (index >= lines.target_length) return fail_for_an_index();
    const std::uint64_t slice = item / lines.inner;
    const std::uint64_t target_slice = slice / lines.source_length * lines.target_length + index;
    atomicMax(offers + target_slice * lines.inner + item % lines.inner, static_cast<int>(slice % lines.source_length));
  }
};

template <class Word>
struct winning_word {
  line_pairs lines;
  const Word* source;

  CUB_EXT_DEVICE Word operator()(int offer, Word held, std::int64_t place) const {
    if (offer == no_offer) return held;
    const std::uint64_t source_slice = place / lines.inner / lines.target_length * lines.source_length + offer;
    return source[source_slice * lines.inner + place % lines.inner];
  }
};

}  // namespace

void overwrite(const context& where, array target, array indices, array source, array out, AxisShape shape,
               int source_length) {
  const line_pairs lines{static_cast<std::uint64_t>(shape.length), static_cast<std::uint64_t>(source_length),
                         static_cast<std::uint64_t>(shape.inner)};
  const std::int64_t count = shape.outer * source_length * shape.inner;
  const input_as wide_indices(where, indices, dtype::int64, count);
  const temporary offers(where, dtype::int32, items_of(shape));
  fill(where, offers, items_of(shape), signed_number(no_offer));
  const offering_position offer{lines, offers.as<int>(), wide_indices.as<std::int64_t>()};
  check(cub_ext::DeviceFor::Bulk(count, offer, where.stream));
  with_word(bytes_of(target.type), [&](auto word) {
    using word_type = decltype(word);
    const auto inputs = cuda::std::make_tuple(offers.as<const int>(), target.as<const word_type>(), all_positions());
    check(cub_ext::DeviceTransform::Transform(inputs, out.as<word_type>(), items_of(shape),
                                              winning_word<word_type>{lines, source.as<word_type>()}, where.stream));
  });
}

}  // namespace cub_ext_python
