// A tile in shared memory that threads can access by rows or by stripes without bank conflicts, and without padding.
#pragma once

#include <cub_ext/warp/object_tile.cuh>
#include <cub_ext/warp/wide_access.cuh>

namespace cub_ext::detail {

/// `Rows` rows of `Items` items. A thread moves its row in vectors.
///
/// The banks serve a line of eight vectors at once. Rows of an even number of vectors would start in the same banks, so
/// the low bits of each vector's number are flipped by those of its line's. That keeps a vector within its line, and so
/// a stripe still meets each bank once.
template <class T, int Rows, int Items = 1>
class alignas(vector_bytes) shared_tile {
  static_assert(Items > 0, "a thread holds at least one item");

 public:
  CUB_EXT_DEVICE void put(int place, const T& item) { write_at(place * bytes_of<T>, 0, item); }

  CUB_EXT_DEVICE T get(int place) {
    uninitialized<T> item;
    read_at(place * bytes_of<T>, 0, item.get());
    return item.get();
  }

  /// An item that is one word, where it lies. It is cheapest if `skipped` is a multiple of `Rows`.
  CUB_EXT_DEVICE T& at(int first, int skipped) {
    static_assert(wide_word<T>::count == 1);
    return *reinterpret_cast<T*>(address<T>(first * bytes_of<T>, skipped, 0));
  }

  CUB_EXT_DEVICE void write(blocked_layout<Items> to, const T (&items)[Items]) {
    write_at(to.thread * row_bytes, 0, items);
  }

  CUB_EXT_DEVICE void read(blocked_layout<Items> from, T (&items)[Items]) {
    read_at(from.thread * row_bytes, 0, items);
  }

  template <int Count>
  CUB_EXT_DEVICE void write(striped_layout to, const T (&items)[Count]) {
#pragma unroll
    for (int item = 0; item < Count; ++item) write_at(to.first * bytes_of<T>, item * to.stride, items[item]);
  }

  template <int Count>
  CUB_EXT_DEVICE void read(striped_layout from, T (&items)[Count]) {
#pragma unroll
    for (int item = 0; item < Count; ++item) read_at(from.first * bytes_of<T>, item * from.stride, items[item]);
  }

  template <class Rank, class Has, int Count>
  CUB_EXT_DEVICE void write(scattered_layout<Rank, Has> to, const T (&items)[Count]) {
#pragma unroll
    for (int item = 0; item < Count; ++item) {
      if (to.has(item)) put(to[item], items[item]);
    }
  }

 private:
  static constexpr int row_bytes = Items * bytes_of<T>;
  static constexpr int line_bytes = 128;
  static constexpr int row_alignment = row_bytes & -row_bytes;
  /// How many of eight adjacent rows would start in the same bank.
  static constexpr unsigned ways = Rows == 1 ? 1 : clamp(row_alignment, vector_bytes, line_bytes) / vector_bytes;
  /// The flips change every `span` bytes, and repeat every `period`.
  static constexpr unsigned span = larger(row_alignment, line_bytes);
  static constexpr unsigned period = span * ways;

  /// Finds byte `offset` of the `Value` that lies `skipped` items past byte `start`.
  ///
  /// Only `start` varies at run time. Whole periods and the offset's low bits do not change the flips, so they are
  /// applied last, and a thread's accesses share most of the arithmetic.
  template <class Value>
  CUB_EXT_DEVICE unsigned char* address(unsigned start, unsigned skipped, unsigned offset) {
    const unsigned low = offset % (bytes_of<Value> & -bytes_of<Value>);
    const unsigned step = skipped * bytes_of<T> + offset - low;
    const unsigned plain = start + step % period;
    const unsigned flipped = plain ^ (plain / span % ways * vector_bytes);
    return bytes_ + (ways == 1 ? plain + low : opaque(flipped) ^ low) + step / period * period;
  }

  template <class Value>
  CUB_EXT_DEVICE void write_at(int start, int skipped, const Value& value) {
    detail::write_wide(value, [&](int offset) { return address<Value>(start, skipped, offset); });
  }

  template <class Value>
  CUB_EXT_DEVICE void read_at(int start, int skipped, Value& value) {
    detail::read_wide(value, [&](int offset) { return address<Value>(start, skipped, offset); });
  }

  unsigned char bytes_[Rows * row_bytes];
};

/// The tile in which `Rows` threads exchange their items.
template <class T, int Rows, int Items>
using exchange_tile =
    std::conditional_t<exchanges_as_bytes<T>, shared_tile<T, Rows, Items>, object_rows<T, Rows, Items>>;

/// Whether a collective's storage lies where its type asks. Some of CUB's are aligned only as their items are, so a
/// kernel may have put ours at such a place in dynamic shared memory. For a `__shared__` variable this is a constant.
template <class Storage>
CUB_EXT_DEVICE bool takes_vectors(const Storage& storage) {
  return detail::shared_address(&storage) % vector_bytes == 0;
}

}  // namespace cub_ext::detail
