// Sorts items of any type with the kernels for three types of keys.
#include "codes.cuh"
#include "support.cuh"
#include "typed.hpp"

namespace cub_ext_python {
namespace {

struct with_one_nan {
  CUB_EXT_DEVICE float operator()(float item) const { return cub_ext::detail::with_one_nan(item); }
};

/// Turns items into keys and back.
///
/// With positions, ties must keep their order, so items that tie share a key and are read again from the input. Without
/// positions that is not possible, so each floating-point item has its own key, and -0.0 comes before +0.0.
template <class Word>
struct sort_coding {
  using key = key_for<Word>;

  coder<Word> plain;
  bool uses_radix_codes;
  bool splits_zeros;
  bool clears_sign_of_nans;

  CUB_EXT_DEVICE key operator()(Word bits) const {
    if (!uses_radix_codes) return key_of_code<key>(plain.code_of(bits));
    const bool is_cleared = clears_sign_of_nans && plain.is_nan(bits);
    const Word code = radix_code_of(is_cleared ? coder<Word>::magnitude(bits) : bits);
    const bool is_negative_zero = bits == coder<Word>::sign;
    return key_of_code<key>(splits_zeros && is_negative_zero ? code - 1 : code);
  }

  CUB_EXT_DEVICE Word item_of(key sorted) const {
    const auto code = static_cast<Word>(cub_ext::detail::ordered_bits(sorted));
    return uses_radix_codes ? item_of_radix_code(code) : plain.item_of(code);
  }
};

template <class Word>
struct sorted_item {
  sort_coding<Word> coding;
  const Word* in;
  const std::int64_t* positions;
  std::uint64_t length;

  CUB_EXT_DEVICE Word operator()(key_for<Word> key, std::int64_t index) const {
    const Word bits = coding.item_of(key);
    if (positions == nullptr || !coding.plain.shares_code(bits)) return bits;
    return in[index / length * length + positions[index]];
  }
};

template <class Word>
void sort_by_codes(const context& where, array in, array values, std::int64_t* positions, std::int64_t rows,
                   std::int64_t length, bool descending, bool nans_by_sign) {
  using key = key_for<Word>;
  const bool is_alone = positions == nullptr;
  const bool uses_radix_codes = is_floating(in.type) && (nans_by_sign || is_alone);
  const sort_coding<Word> coding{coder<Word>(in.type), uses_radix_codes, /*splits_zeros=*/is_alone, !nans_by_sign};

  const std::int64_t count = rows * length;
  const bool fits_output = values.is_given() && sizeof(Word) == sizeof(key);
  const temporary room(where, dtype_of_key<key>, fits_output ? 0 : count);
  key* const keys = fits_output ? values.as<key>() : room.as<key>();
  transform_items(where, in.as<Word>(), keys, count, coding);
  sort_keys<key>(where, keys, keys, positions, rows, length, descending);
  if (!values.is_given()) return;
  const sorted_item<Word> item{coding, in.as<Word>(), positions, static_cast<std::uint64_t>(length)};
  check(cub_ext::DeviceTransform::Transform(cuda::std::make_tuple(keys, all_positions()), values.as<Word>(), count,
                                            item, where.stream));
}

template <class Key>
void sort_directly(const context& where, array in, array values, std::int64_t* positions, std::int64_t rows,
                   std::int64_t length, bool descending, bool nans_by_sign) {
  const temporary room(where, in.type, values.is_given() ? 0 : rows * length);
  Key* const out = values.is_given() ? values.as<Key>() : room.as<Key>();
  const Key* keys = in.as<Key>();
  if constexpr (std::is_same_v<Key, float>) {
    if (!nans_by_sign) {
      transform_items(where, keys, out, rows * length, with_one_nan{});
      keys = out;
    }
  }
  sort_keys(where, keys, out, positions, rows, length, descending);
}

}  // namespace

void sort(const context& where, array in, array values, array positions, std::int64_t rows, std::int64_t length,
          bool descending, bool nans_by_sign) {
  if (rows == 0 || length == 0) return;
  const auto run = [&](auto* method) {
    method(where, in, values, positions.as<std::int64_t>(), rows, length, descending, nans_by_sign);
  };
  if (in.type == dtype::int32) return run(&sort_directly<std::int32_t>);
  if (in.type == dtype::int64) return run(&sort_directly<std::int64_t>);
  if (in.type == dtype::float32) return run(&sort_directly<float>);
  with_word(bytes_of(in.type), [&](auto word) { run(&sort_by_codes<decltype(word)>); });
}

}  // namespace cub_ext_python
