// Wrappers that a caller may pass in place of a plain size, initial value, input, output or count.
#pragma once

#include <iosfwd>

#include <cub_ext/core/iterators.cuh>

namespace cub_ext {

/// An initial value that is read on the device when the call runs.
template <class T, class It = T*>
struct FutureValue {
  using value_type = T;
  using iterator_type = It;

  CUB_EXT_HOST_DEVICE explicit FutureValue(It where) : where_(where) {}
  CUB_EXT_HOST_DEVICE operator T() const { return static_cast<T>(*where_); }

 private:
  It where_;
};

template <class It>
FutureValue(It) -> FutureValue<detail::value_of<It>, It>;

/// An item and its index, as the one-output forms of `ArgMin` and `ArgMax` write them. CUB's own type works there too.
template <class KeyType, class ValueType>
struct KeyValuePair {
  using Key = KeyType;
  using Value = ValueType;

  Key key;
  Value value;

  KeyValuePair() = default;
  CUB_EXT_ANY_SPACE
  CUB_EXT_HOST_DEVICE constexpr KeyValuePair(const Key& key, const Value& value) : key(key), value(value) {}
};

// These take any two pairs, so that a program's own operators for one type are the better match.
template <class Key1, class Value1, class Key2, class Value2>
CUB_EXT_HOST_DEVICE bool operator==(const KeyValuePair<Key1, Value1>& a, const KeyValuePair<Key2, Value2>& b) {
  return a.key == b.key && a.value == b.value;
}

template <class Key1, class Value1, class Key2, class Value2>
CUB_EXT_HOST_DEVICE bool operator!=(const KeyValuePair<Key1, Value1>& a, const KeyValuePair<Key2, Value2>& b) {
  return !(a == b);
}

/// Prints `(key,value)`.
template <class Char, class Traits, class Key, class Value>
auto operator<<(std::basic_ostream<Char, Traits>& stream, const KeyValuePair<Key, Value>& pair)
    -> decltype(stream << pair.key << pair.value) {
  return stream << '(' << pair.key << ',' << pair.value << ')';
}

/// Two arrays between which a sort may move items. It starts from `Current()`, and leaves its result there. CUB's own
/// type works too.
template <class T>
struct DoubleBuffer {
  T* d_buffers[2] = {};
  int selector = 0;

  DoubleBuffer() = default;
  CUB_EXT_HOST_DEVICE DoubleBuffer(T* d_current, T* d_alternate) : d_buffers{d_current, d_alternate} {}
  CUB_EXT_HOST_DEVICE T* Current() const { return d_buffers[selector]; }
  CUB_EXT_HOST_DEVICE T* Alternate() const { return d_buffers[selector ^ 1]; }
};

/// As the operator of a set operation on pairs: matched keys get the first input's value, and the second's is not read.
struct keep_first {};

namespace args {

struct no_bounds {};

/// The least and the greatest value that a deferred size may take.
struct bounds {
  constexpr bounds(std::int64_t lowest, std::int64_t highest) : lowest(lowest), highest(highest) {}
  std::int64_t lowest, highest;
};

/// A value that is read on the device when the call runs.
///
/// As a size it is clamped to its bounds, and the upper one is the capacity that storage is sized for. Only the
/// reductions to one value take a size without bounds.
template <class It, class Bounds = no_bounds>
struct deferred {
  explicit deferred(It where, Bounds limits = {}) : where(where), limits(limits) {}
  It where;
  Bounds limits;
};

/// As the sizes or the k of a batched top-k: segment i has `where[i]`, which is read on the device and clamped
/// likewise. As the rank or the quantile of each segment, it takes no bounds.
template <class It, class Bounds = no_bounds>
struct deferred_sequence {
  explicit deferred_sequence(It where, Bounds limits = {}) : each(where, limits) {}
  deferred<It, Bounds> each;
};

/// As a list of ranks or of quantiles: `count` numbers, which are read on the device.
template <class It>
struct deferred_list {
  deferred_list(It where, std::int64_t count) : where(where), count(count) {}
  It where;
  std::int64_t count;
};

/// As the k of a top-k: the same k items will do in any order, which may differ from run to run.
template <class K>
struct any_order {
  explicit any_order(K k) : k(k) {}
  K k;
};

/// As the initial value of a scan: starts from `*where`, and leaves the total there for the next call.
template <class It>
struct carry {
  explicit carry(It where) : where(where) {}
  It where;
};

/// As the count of a call: writes after the `*count` items that the output holds already, and adds to `*count`.
template <class It>
struct append {
  explicit append(It count) : count(count) {}
  It count;
};

/// As the output of a scatter or an exact sum: each result starts from what the output holds, and does not replace it.
template <class It>
struct combine_into {
  explicit combine_into(It where) : where(where) {}
  It where;
};

/// As the indices of a scatter: also writes to `*count` how many of them name no group.
template <class It, class CountIt>
struct count_skipped {
  count_skipped(It indices, CountIt count) : indices(indices), count(count) {}
  It indices;
  CountIt count;
};

/// As an output: nothing is written from position `capacity` on. The count still says how many items there were.
template <class It>
struct bounded {
  bounded(It items, std::int64_t capacity) : items(items), capacity(capacity) {}
  It items;
  std::int64_t capacity;
};

/// As flags: item i's flag is bit `offset + i`, counted from the lowest bit of the first byte, as in Apache Arrow.
struct bitmask {
  explicit bitmask(const void* bytes, std::int64_t offset = 0) : bytes(bytes), offset(offset) {}
  const void* bytes;
  std::int64_t offset;
};

template <class Accumulator, class It>
struct accumulated_input {
  It items;
};

/// As the input of a scan or a reduction: items are converted to `Accumulator`, and partial results are kept in it.
template <class Accumulator, class It>
accumulated_input<Accumulator, It> accumulate_as(It items) {
  return {items};
}

}  // namespace args
}  // namespace cub_ext
