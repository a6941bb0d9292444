// Tests items for membership in a set.
#include <cub_ext/device/device_hash_join.cuh>

#include "codes.cuh"
#include "support.cuh"

namespace cub_ext_python {
namespace {

/// The two sides give their NaNs different keys, so that none matches.
template <class Word>
struct matching_key {
  coder<Word> codes;
  unsigned side;

  CUB_EXT_DEVICE key_for<Word> operator()(Word bits) const {
    return key_of_code<key_for<Word>>(std::uint64_t{codes.code_of(bits)} + (codes.is_nan(bits) ? side : 0));
  }
};

struct negated {
  CUB_EXT_HOST_DEVICE bool operator()(bool flag) const { return !flag; }
};

template <class Key>
void match_keys(const context& where, array in, array tests, array out, std::int64_t count, std::int64_t test_count) {
  with_storage(where, [&](void* storage, std::size_t& bytes) {
    return cub_ext::DeviceHashJoin::Contains(storage, bytes, in.as<const Key>(), count, tests.as<const Key>(),
                                             test_count, out.as<bool>(), where.stream);
  });
}

template <class Word>
void match_words(const context& where, array in, array tests, array out, std::int64_t count, std::int64_t test_count) {
  using key = key_for<Word>;
  if (sizeof(Word) == sizeof(key) && !is_floating(in.type))
    return match_keys<key>(where, in, tests, out, count, test_count);
  const coder<Word> codes(in.type);
  const temporary keys(where, dtype_of_key<key>, count);
  const temporary test_keys(where, dtype_of_key<key>, test_count);
  transform_items(where, in.as<Word>(), keys.as<key>(), count, matching_key<Word>{codes, 0});
  transform_items(where, tests.as<Word>(), test_keys.as<key>(), test_count, matching_key<Word>{codes, 1});
  match_keys<key>(where, keys, test_keys, out, count, test_count);
}

}  // namespace

void contains(const context& where, array in, array tests, array out, std::int64_t count, std::int64_t test_count,
              bool invert) {
  if (count == 0) return;
  with_word(bytes_of(in.type),
            [&](auto word) { match_words<decltype(word)>(where, in, tests, out, count, test_count); });
  if (invert) transform_items(where, out.as<bool>(), out.as<bool>(), count, negated{});
}

}  // namespace cub_ext_python
