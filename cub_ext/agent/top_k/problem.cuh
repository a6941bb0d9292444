// The k first keys of each of a batch of segments, in a `radix_order`, and where they are written.
#pragma once

#include <cub_ext/agent/sort/orders/radix.cuh>
#include <cub_ext/core/no_values.cuh>
#include <cub_ext/core/sizes.cuh>

CUB_EXT_DETAIL_BEGIN

/// A number for each segment: `Size` itself, or the segment's entry in an array on the device.
template <class Size, bool IsSequence>
struct segment_numbers {
  Size size;

  CUB_EXT_DEVICE std::int64_t at([[maybe_unused]] std::int64_t segment) const {
    Size own = size;
    if constexpr (IsSequence) own.where += segment;
    return own.get();
  }
};

/// The iterators of a batch of one.
template <class It>
struct for_every_segment {
  using value_type = It;
  It iterator;

  CUB_EXT_HOST_DEVICE It operator[](std::int64_t /*segment*/) const { return iterator; }
};

/// Iterators to each segment's input and output.
template <class Inputs, class Outputs>
struct batched_column {
  using item = value_of<value_of<Inputs>>;
  Inputs inputs;
  Outputs outputs;

  CUB_EXT_DEVICE value_of<Inputs> input(std::int64_t segment) { return inputs[segment]; }

  CUB_EXT_DEVICE void write(std::int64_t segment, std::int64_t rank, std::int64_t position) {
    value_of<Outputs> output = outputs[segment];
    output[rank] = static_cast<item>(input(segment)[position]);
  }
};

template <class Keys, class Values, class Order, class Sizes, class Ks>
struct top_k_problem {
  using key = typename Keys::item;
  static constexpr int key_bits = Order::bits;
  static constexpr int words = 2 + divide_up(key_bits, 32);

  /// A key's projection above its position, so that no two are equal. Bits that neither needs are set.
  using candidate = wide_integer<words>;

  Keys keys;
  Values values;
  Order order;
  Sizes sizes;
  Ks ks;
  int position_bits = 0;

  CUB_EXT_DEVICE candidate candidate_of(const key& item, std::int64_t position) {
    const auto number = order.project(item);
    const std::uint64_t padded = position | ~std::uint64_t{0} << position_bits;
    candidate made{{static_cast<std::uint32_t>(padded), static_cast<std::uint32_t>(padded >> 32)}};
    memcpy(made.words + 2, &number, sizeof number);
    if constexpr (key_bits % 32 != 0) made.words[words - 1] |= ~0U << key_bits % 32;
    return made;
  }

  CUB_EXT_DEVICE void write(std::int64_t segment, std::int64_t rank, const candidate& chosen) {
    const std::uint64_t padded = std::uint64_t{chosen.words[1]} << 32 | chosen.words[0];
    const auto position = static_cast<std::int64_t>(padded & ~(~std::uint64_t{0} << position_bits));
    keys.write(segment, rank, position);
    if constexpr (are_given<Values>) values.write(segment, rank, position);
  }
};

struct ascending_candidates {
  template <class Candidate>
  CUB_EXT_DEVICE bool operator()(const Candidate& a, const Candidate& b) const {
    return a < b;
  }
};

/// Where each segment's candidates begin, or with `counts`, where they end.
struct candidate_offsets {
  using value_type = std::int64_t;
  std::int64_t room;
  const unsigned long long* counts;

  CUB_EXT_DEVICE std::int64_t operator[](std::int64_t segment) const {
    return segment * room + (counts != nullptr ? static_cast<std::int64_t>(counts[segment]) : 0);
  }
};

CUB_EXT_DETAIL_END
