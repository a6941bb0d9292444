// The distinct items of any type, by the groupings of two types of keys.
#include "codes.cuh"
#include "support.cuh"
#include "typed.hpp"

namespace cub_ext_python {
namespace {

/// Where NaNs differ from each other, each adds its position to its code.
template <class Word, class Key>
struct grouping_key {
  coder<Word> codes;
  bool nans_are_equal;

  CUB_EXT_DEVICE Key operator()(Word bits, std::int64_t position) const {
    const std::uint64_t distinction = codes.is_nan(bits) && !nans_are_equal ? position : 0;
    return key_of_code<Key>(codes.code_of(bits) + distinction);
  }
};

template <class Word, class Key>
struct grouped_item {
  coder<Word> codes;

  CUB_EXT_DEVICE Word operator()(Key key) const { return codes.item_of(cub_ext::detail::ordered_bits(key)); }
};

struct grouping {
  const context& where;
  array in, values;
  std::int64_t *counts, *inverse, *total;
  std::int64_t count, capacity;
  bool nans_are_equal;

  template <class Key>
  void directly() const {
    group_keys<Key>(where, in.as<Key>(), values.as<Key>(), counts, inverse, total, count, capacity);
  }

  template <class Word, class Key>
  void by_codes(const coder<Word>& codes) const {
    using transform = cub_ext::DeviceTransform;
    const temporary keys(where, dtype_of_key<Key>, count);
    const temporary distinct(where, dtype_of_key<Key>, capacity);
    check(transform::Transform(cuda::std::make_tuple(in.as<const Word>(), all_positions()), keys.as<Key>(), count,
                               grouping_key<Word, Key>{codes, nans_are_equal}, where.stream));
    group_keys<Key>(where, keys.as<Key>(), distinct.as<Key>(), counts, inverse, total, count, capacity);
    const args::deferred written(total, args::bounds(std::int64_t{0}, capacity));
    check(transform::Transform(distinct.as<const Key>(), values.as<Word>(), written, grouped_item<Word, Key>{codes},
                               where.stream));
  }
};

}  // namespace

void unique(const context& where, array in, array values, array counts, array inverse, array total, std::int64_t count,
            std::int64_t capacity, bool nans_are_equal) {
  if (count == 0) return fill(where, total, 1, signed_number(0));
  using integer = std::int64_t;
  const grouping job{where, in,       values,        counts.as<integer>(), inverse.as<integer>(), total.as<integer>(),
                     count, capacity, nans_are_equal};
  if (in.type == dtype::int32) return job.directly<std::int32_t>();
  if (in.type == dtype::int64) return job.directly<std::int64_t>();
  with_word(bytes_of(in.type), [&](auto word) {
    using word_type = decltype(word);
    const coder<word_type> codes(in.type);
    if constexpr (sizeof(word) <= 4) {
      const bool numbers_nans = is_floating(in.type) && !nans_are_equal;
      if (!numbers_nans || count <= UINT32_MAX - codes.first_nan()) return job.by_codes<word_type, std::int32_t>(codes);
    }
    job.by_codes<word_type, std::int64_t>(codes);
  });
}

}  // namespace cub_ext_python
