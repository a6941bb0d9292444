// BlockShuffle: each thread of a block reads a value of another.
#pragma once

#include <cub_ext/block/block_thread.cuh>
#include <cub_ext/warp/object_tile.cuh>
#include <cub_ext/warp/warp_steps.cuh>

namespace cub_ext {

/// The whole block makes each call, and synchronises before it uses the storage again. `input` and `output` may be one
/// variable or array. Each thread may pass its own distance.
template <class T, int DimX, int DimY = 1, int DimZ = 1>
class BlockShuffle {
  static constexpr int threads = detail::block_size<DimX, DimY, DimZ>();
  static constexpr bool shuffles = threads <= detail::warp_threads && detail::exchanges_as_bytes<T>;

 public:
  struct TempStorage : detail::aliased<TempStorage> {
    detail::uninitialized<T> items[shuffles ? 1 : threads];
  };

  CUB_EXT_DEVICE BlockShuffle() : BlockShuffle(detail::static_shared<TempStorage>()) {}
  CUB_EXT_DEVICE BlockShuffle(TempStorage& storage) : storage_(storage) {}

  /// Reads the `input` of the thread of rank `source`. If there is no such thread, leaves `output` alone.
  CUB_EXT_DEVICE void Select(T input, T& output, int source) {
    offer(input);
    take(input, output, source);
    withdraw();
  }

  /// Reads from the thread `distance` ranks later. If there is no such thread, leaves `output` alone.
  CUB_EXT_DEVICE void Offset(T input, T& output, int distance = 1) {
    Select(input, output, static_cast<int>(static_cast<unsigned>(thread_) + distance));
  }

  /// Reads from the thread `distance` ranks later, wrapping round.
  /// @pre `distance` is at most the number of threads.
  CUB_EXT_DEVICE void Rotate(T input, T& output, unsigned distance = 1) {
    const unsigned source = thread_ + distance;
    offer(input);
    output = read(input, static_cast<int>(source < threads ? source : source - threads));
    withdraw();
  }

  /// Moves each item of a blocked tile to the next place. The tile's first `output` keeps its value.
  template <int Items>
  CUB_EXT_DEVICE void Up(const T (&input)[Items], T (&output)[Items]) {
    move_up(input, output);
    withdraw();
  }

  /// Also gives every thread the tile's last input.
  template <int Items>
  CUB_EXT_DEVICE void Up(const T (&input)[Items], T (&output)[Items], T& pushed_out) {
    const T last = input[Items - 1];
    move_up(input, output);
    pushed_out = read(last, threads - 1);
    withdraw();
  }

  /// Moves each item of a blocked tile to the previous place. The tile's last `output` keeps its value.
  template <int Items>
  CUB_EXT_DEVICE void Down(const T (&input)[Items], T (&output)[Items]) {
    move_down(input, output);
    withdraw();
  }

  /// Also gives every thread the tile's first input.
  template <int Items>
  CUB_EXT_DEVICE void Down(const T (&input)[Items], T (&output)[Items], T& pushed_out) {
    const T first = input[0];
    move_down(input, output);
    pushed_out = read(first, 0);
    withdraw();
  }

 private:
  template <int Items>
  CUB_EXT_DEVICE void move_up(const T (&input)[Items], T (&output)[Items]) {
    const T last = input[Items - 1];
#pragma unroll
    for (int item = Items - 1; item > 0; --item) output[item] = input[item - 1];
    offer(last);
    take(last, output[0], thread_ - 1);
  }

  template <int Items>
  CUB_EXT_DEVICE void move_down(const T (&input)[Items], T (&output)[Items]) {
    const T first = input[0];
#pragma unroll
    for (int item = 0; item < Items - 1; ++item) output[item] = input[item + 1];
    offer(first);
    take(first, output[Items - 1], thread_ + 1);
  }

  // Across warps, every value goes through shared memory: a shuffle would come on top of the same store and load.
  CUB_EXT_DEVICE void offer([[maybe_unused]] const T& mine) {
    if constexpr (!shuffles) {
      detail::construct_in(storage_.items[thread_], mine);
      __syncthreads();
    }
  }

  CUB_EXT_DEVICE T read([[maybe_unused]] const T& mine, int source) {
    if constexpr (shuffles) {
      return detail::shuffle(mine, source);
    } else {
      return storage_.items[source].get();
    }
  }

  CUB_EXT_DEVICE void take(const T& mine, T& output, int source) {
    const bool exists = static_cast<unsigned>(source) < threads;
    // Every lane has to join a shuffle.
    if (exists || shuffles) {
      const T theirs = read(mine, source);
      if (exists) output = theirs;
    }
  }

  /// Destroys the copy that `offer` made, once every thread has read what it wants.
  CUB_EXT_DEVICE void withdraw() {
    if constexpr (!std::is_trivially_destructible_v<T>) {
      __syncthreads();
      storage_.items[thread_].get().~T();
    }
  }

  TempStorage& storage_;
  int thread_ = detail::this_thread<DimX, DimY, DimZ>().rank;
};

}  // namespace cub_ext
