#pragma once

// Some of the headers of CCCL break under these macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
#include <thrust/iterator/iterator_facade.h>
#pragma pop_macro("min")
#pragma pop_macro("max")

#include <iosfwd>

#include <cub_ext/util_type.cuh>

namespace cub_ext {

/// Reads each item of `InputIt` as a `KeyValuePair` whose key is its index.
template <class InputIt, class Offset = std::ptrdiff_t, class Value = detail::value_of<InputIt>>
class ArgIndexInputIterator
    : public THRUST_NS_QUALIFIER::iterator_facade<ArgIndexInputIterator<InputIt, Offset, Value>,
                                                  KeyValuePair<Offset, Value>, THRUST_NS_QUALIFIER::any_system_tag,
                                                  THRUST_NS_QUALIFIER::random_access_traversal_tag,
                                                  KeyValuePair<Offset, Value>, Offset> {
  /// Keeps a pair, which exists nowhere in memory, alive for the expression that uses `->`.
  struct held_pair {
    KeyValuePair<Offset, Value> pair;
    CUB_EXT_HOST_DEVICE const KeyValuePair<Offset, Value>* operator->() const { return &pair; }
  };

 public:
  using self_type = ArgIndexInputIterator;
  using pointer = KeyValuePair<Offset, Value>*;

  /// Starts at `items[offset]`, whose key is `offset`.
  CUB_EXT_HOST_DEVICE ArgIndexInputIterator(InputIt items, Offset offset = 0) : items_(items), offset_(offset) {}

  CUB_EXT_HOST_DEVICE held_pair operator->() const { return {dereference()}; }

  /// Prints nothing, as CUB's does.
  friend std::ostream& operator<<(std::ostream& stream, const ArgIndexInputIterator& /*iterator*/) { return stream; }

  /// Counts from the present item on, which gets the key 0.
  CUB_EXT_HOST_DEVICE void normalize() {
    items_ += offset_;
    offset_ = 0;
  }

 private:
  friend class THRUST_NS_QUALIFIER::iterator_core_access;

  CUB_EXT_HOST_DEVICE KeyValuePair<Offset, Value> dereference() const {
    return {offset_, static_cast<Value>(items_[offset_])};
  }
  CUB_EXT_HOST_DEVICE bool equal(const ArgIndexInputIterator& other) const {
    return items_ == other.items_ && offset_ == other.offset_;
  }
  CUB_EXT_HOST_DEVICE Offset distance_to(const ArgIndexInputIterator& other) const { return other.offset_ - offset_; }
  CUB_EXT_HOST_DEVICE void advance(Offset steps) { offset_ += steps; }
  CUB_EXT_HOST_DEVICE void increment() { ++offset_; }
  CUB_EXT_HOST_DEVICE void decrement() { --offset_; }

  InputIt items_;
  Offset offset_;
};

}  // namespace cub_ext
