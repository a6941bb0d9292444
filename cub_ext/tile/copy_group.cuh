// Moves items between global memory and a stage: the shared memory, or for huge items the scratch, that holds a tile.
#pragma once

#include <cuda/std/utility>

#include <cub_ext/core/copies.cuh>
#include <cub_ext/platform/platform.cuh>
#include <cub_ext/tile/misaligned.cuh>

CUB_EXT_DETAIL_BEGIN

/// How many registers a thread fills with plain loads before it waits for them.
/// On an H200, 10 take 1.04 times as long, and 30 take 1.01 times.
inline constexpr int load_batch = 20;

/// A warp or a whole block that copies together. All its threads make the same calls with the same arguments.
template <int Threads, bool StageIsShared>
class copy_group {
 public:
  static constexpr bool stage_is_shared = StageIsShared;
  int rank;

  /// `barrier` is a word of shared memory for this group alone.
  CUB_EXT_DEVICE copy_group(int rank, std::uint64_t* barrier, store_method stores = store_method::bulk)
      : rank(rank), barrier_(barrier), stores_(stores) {
    if (uses_bulk_copies() && rank == 0) make_load_barrier(barrier);
  }

  CUB_EXT_DEVICE void sync() const {
    if constexpr (Threads == warp_threads) {
      __syncwarp();
    } else {
      __syncthreads();
    }
  }

  /// Starts to copy `count` items into the stage. They are there after `finish_loads`.
  template <int Batch = load_batch, class T, class It>
  CUB_EXT_DEVICE void load(T* stage, It from, int count) const {
    if constexpr (points_to<It, T>) {
      load_bytes<alignof(T), Batch>(stage, from, count * bytes_of<T>);
    } else {
      auto* const places = reinterpret_cast<uninitialized<T>*>(stage);
      copy<T, Batch>(
          count, 0, [&](std::ptrdiff_t index) { return static_cast<T>(from[index]); },
          [&](std::ptrdiff_t index, const T& item) { places[index].set(item); });
    }
  }

  template <int Alignment, int Batch = load_batch>
  CUB_EXT_DEVICE void load_bytes(void* stage, const void* from, int bytes) const {
    copy_bytes<false, Alignment, Batch>(stage, from, bytes, [&](void* body, const void* source, int body_bytes) {
      start_bulk_load(body, source, body_bytes, barrier_);
    });
  }

  /// One thread starts to copy `from[index]` into the stage. It is there after `finish_item_loads` and `finish_loads`.
  template <class T, class It>
  static CUB_EXT_DEVICE void load_item(uninitialized<T>& place, It from, std::int64_t index) {
    if constexpr (StageIsShared && points_to<It, T> && alignof(T) == sizeof(T) && sizeof(T) >= 4 && sizeof(T) <= 16) {
      if (has_async_loads()) return detail::start_async_load<sizeof(T)>(&place, from + index);
    }
    place.set(static_cast<T>(from[index]));
  }

  static CUB_EXT_DEVICE void finish_item_loads() {
    if (has_async_loads()) wait_for_async_loads();
  }

  CUB_EXT_DEVICE void finish_loads() {
    if (uses_bulk_copies() && rank == 0) close_bulk_loads(barrier_);
    if (uses_async_loads()) wait_for_async_loads();
    sync();
    if (uses_bulk_copies()) wait_for_bulk_loads(barrier_, batch_++);
  }

  /// Comes between the group's own accesses to the stage and the copies that follow them.
  CUB_EXT_DEVICE void hand_over_stage() const {
    if (uses_bulk_copies()) fence_before_bulk_copy();
    sync();
  }

  /// Starts to copy `count` items out of the stage. Its first thread is done with them after `finish_stores`.
  /// `AlignedAlike` promises that a pointer `to` is as far from a vector boundary as `stage` is.
  template <bool AlignedAlike = false, class It, class T>
  CUB_EXT_DEVICE void store(It to, const T* stage, int count) const {
    if constexpr (points_to_bytes<It, T>) {
      copy_bytes<true, AlignedAlike ? vector_bytes : alignof(T), load_batch>(
          to, stage, count * bytes_of<T>,
          [](void* body, const void* source, int body_bytes) { start_bulk_store(body, source, body_bytes); });
    } else {
#pragma unroll(sizeof(T) <= 16 ? 4 : 1)
      for (int index = rank; index < count; index += Threads) to[index] = stage[index];
    }
  }

  CUB_EXT_DEVICE void finish_stores() const {
    if (uses_bulk_copies() && rank == 0) wait_for_bulk_stores();
  }

  /// Asks L2 for items that a later tile will load.
  template <class It>
  CUB_EXT_DEVICE void prefetch(It from, int count) const {
    if constexpr (points_to<It, value_of<It>>) {
      const int skipped = (vector_bytes - detail::misalignment(from)) % vector_bytes;
      const int bytes = (count * bytes_of<value_of<It>> - skipped) & -vector_bytes;
      if (rank == 0 && bytes > 0) prefetch_to_l2(reinterpret_cast<const char*>(from) + skipped, bytes);
    } else if constexpr (is_transform_iterator<It>) {
      prefetch(from.base(), count);
    } else if constexpr (is_thrust_pointer<It>) {
      prefetch(from.get(), count);
    } else if constexpr (is_zip_iterator<It>) {
      prefetch_columns(from.get_iterator_tuple(), count);
    }
  }

  /// Copies in batches, so that many reads are in flight. Thread `skew` takes the first item.
  template <class T, int Batch = load_batch, class Read, class Write>
  CUB_EXT_DEVICE void copy(int count, int skew, Read read, Write write) const {
    constexpr int batch = clamp(4 * Batch / bytes_of<T>, 1, Batch);
    constexpr int last_batch = divide_up(smaller(batch, load_batch), 2);
    int done = 0;
    if (skew > 0) {
      if (rank >= skew && rank - skew < count) write(rank - skew, read(rank - skew));
      done = Threads - skew;
    }
#pragma unroll 1
    for (; done + batch * Threads <= count; done += batch * Threads)
      copy_rows<T, batch>(done + rank, INT_MAX, read, write);
#pragma unroll 1
    for (; done < count; done += last_batch * Threads)
      copy_rows<T, last_batch>(done + rank, count - done - rank, read, write);
  }

 private:
  template <std::size_t Index = 0, class Columns>
  CUB_EXT_DEVICE void prefetch_columns(const Columns& columns, int count) const {
    if constexpr (Index < cuda::std::tuple_size<Columns>::value) {
      using cuda::std::get;
      prefetch(get<Index>(columns), count);
      prefetch_columns<Index + 1>(columns, count);
    }
  }

  static CUB_EXT_DEVICE bool uses_bulk_copies() { return StageIsShared && has_bulk_copies(); }
  static CUB_EXT_DEVICE bool uses_async_loads() { return StageIsShared && !has_bulk_copies() && has_async_loads(); }

  /// Copies item `first` and those below it in the next rows, of which none is `limit` or more items further on.
  template <class T, int Rows, class Read, class Write>
  static CUB_EXT_DEVICE void copy_rows(int first, int limit, Read& read, Write& write) {
    const auto index_of = [=](int row) { return std::ptrdiff_t{first} + row * Threads; };
    if constexpr (moves_as_bytes<T>) {
      uninitialized<T> items[Rows] = {};  // Registers that may stay unset would be held from the kernel's start.
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        if (row * Threads < limit) items[row].set(read(index_of(row)));
      }
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        if (row * Threads < limit) write(index_of(row), items[row].get());
      }
    } else {
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        if (row * Threads < limit) write(index_of(row), read(index_of(row)));
      }
    }
  }

  /// The rows of a store start on 128-byte lines.
  template <bool Stores, class Word, int Batch, class Source>
  CUB_EXT_DEVICE void copy_words(unsigned char* to, Source from, int bytes) const {
    const auto skew = Stores ? static_cast<int>(reinterpret_cast<std::uintptr_t>(to) % 128 / sizeof(Word)) : 0;
    copy<Word, Batch>(
        bytes / bytes_of<Word>, skew, [&](std::ptrdiff_t index) { return from[index]; },
        [&](std::ptrdiff_t index, const Word& word) { reinterpret_cast<Word*>(to)[index] = word; });
  }

  /// The body moves in the widest words that the two addresses share, and the few bytes around it one by one.
  /// No access leaves the two ranges.
  template <bool Stores, int Alignment, int Batch, class StartBulkCopy>
  CUB_EXT_DEVICE void copy_bytes(void* destination, const void* source, int bytes, StartBulkCopy start_bulk) const {
    auto* const to = static_cast<unsigned char*>(destination);
    const auto* const from = static_cast<const unsigned char*>(source);
    int head = 0;
    int body = bytes;
    if (Alignment >= vector_bytes || misalignment(to) == misalignment(from)) {
      head = smaller(-misalignment(to) & (vector_bytes - 1), bytes);
      body = (bytes - head) & -vector_bytes;
      if (Stores && uses_bulk_copies() && stores_ == store_method::plain) {
#pragma unroll 1
        for (int byte = head + rank * vector_bytes; byte < head + body; byte += Threads * vector_bytes)
          *reinterpret_cast<word_pair*>(to + byte) = *reinterpret_cast<const word_pair*>(from + byte);
      } else if (uses_bulk_copies()) {
        if (rank == 0 && body > 0) start_bulk(to + head, from + head, body);
      } else if (!Stores && uses_async_loads()) {
#pragma unroll 4
        for (int byte = head + rank * vector_bytes; byte < head + body; byte += Threads * vector_bytes)
          start_async_load<vector_bytes>(to + byte, from + byte);
      } else {
        copy_words<Stores, word_pair, Batch>(to + head, reinterpret_cast<const word_pair*>(from + head), body);
      }
    } else if constexpr (Alignment >= 4) {
      copy_words<Stores, unsigned_of<Alignment>, Batch>(to, reinterpret_cast<const unsigned_of<Alignment>*>(from),
                                                        bytes);
    } else {
      head = smaller(4 + (-misalignment(to) & 3), bytes);
      body = larger(bytes - head - 4, 0) & -4;
      const int shift = misalignment(from + head) % 4;
      const shifted_words words{reinterpret_cast<const std::uint32_t*>(from + head - shift), 8U * shift};
      copy_words<Stores, std::uint32_t, Batch>(to + head, words, body);
    }
    if (rank < bytes - body) {  // There are fewer than a warp's worth of them.
      const int edge = rank < head ? rank : rank + body;
      to[edge] = from[edge];
    }
  }

  std::uint64_t* barrier_;
  store_method stores_;
  int batch_ = 0;
};

CUB_EXT_DETAIL_END
