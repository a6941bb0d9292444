// Times a collective beside CUB's in the same kernel, under the algorithm that is fastest for CUB.
#pragma once

#include <algorithm>

#include <cub_ext/block/block.cuh>

#include "harness.cuh"

namespace collectives {

/// Far more than L2 holds, for the loads and stores.
inline constexpr int streamed_items = 1 << 26;
inline constexpr int items_per_thread = 8;

/// Our collective and CUB's under one algorithm.
template <class Ours, class Peer>
struct rivals {
  /// A block's merge sort has a word more for each of its warps, of which these benchmarks have up to eight.
  static constexpr std::size_t extra_bytes = 8 * sizeof(int);
  static_assert(sizeof(typename Ours::TempStorage) <= sizeof(typename Peer::TempStorage) + extra_bytes);
  using ours = Ours;
  using peer = Peer;
};

template <class Case, class Collective, int Threads, class T>
__global__ void __launch_bounds__(Threads) kernel(T* in, T* out) {
  const unsigned tile = blockIdx.x * Threads * Case::items;
  Case::template run<Collective, Threads>(static_cast<int>(threadIdx.x), in + tile, out + tile);
}

struct streaming {
  static constexpr int items = items_per_thread;
  static constexpr int grid_items = streamed_items;
};

/// Adds one, in a way that keeps the compiler from carrying partial sums over from round to round.
template <class T>
__device__ T advance(T& item) {
  item += 1;
  if constexpr (std::is_same_v<T, int>) asm("" : "+r"(item));
  if constexpr (std::is_same_v<T, long long>) asm("" : "+l"(item));
  return item;
}

template <int Items>
struct repeated {
  static constexpr int items = Items;
  static constexpr int grid_items = Items << 21;

  /// Calls `step(items)` in each round.
  template <int Threads, int Rounds = 256 / Items, bool Synchronise = true, class T, class Step>
  __device__ static void repeat(int thread, T* in, T* out, Step step) {
    T mine[Items];
    cub_ext::LoadDirectStriped<Threads>(thread, in, mine);
#pragma unroll 1
    for (int round = 0; round < Rounds; ++round) {
      step(mine);
      if (Synchronise) __syncthreads();
    }
    cub_ext::StoreDirectStriped<Threads>(thread, out, mine);
  }
};

template <class T>
struct random_item {
  __device__ T operator()(std::int64_t index) const {
    return static_cast<T>(bench::random_bits(index) >> (std::is_unsigned_v<T> ? 0 : 60));
  }
};

inline float milliseconds(const bench::call& call) {
  cudaEvent_t events[2];
  call();
  for (cudaEvent_t& event : events) {
    bench::check(cudaEventCreate(&event));
    call();
    bench::check(cudaEventRecord(event));
  }
  float elapsed = 0;
  bench::check(cudaEventSynchronize(events[1]));
  bench::check(cudaEventElapsedTime(&elapsed, events[0], events[1]));
  for (cudaEvent_t event : events) bench::check(cudaEventDestroy(event));
  return elapsed;
}

template <class T, int Threads>
struct row_maker {
  std::string type;

  /// Measures the one of `Rivals` in which CUB is fastest.
  template <class Case, class... Rivals>
  void measure(const std::string& collective) const {
    const std::string name = "block/" + collective + "/" + type + "/" + std::to_string(Threads);
    if (!bench::wanted(name)) return;
    const bench::buffer<T> in(Case::grid_items);
    const bench::buffer<T> out(Case::grid_items);
    bench::fill(in, random_item<T>{});
    const auto bind = [&](void (*function)(T*, T*)) -> bench::call {
      return
          [&, function] { function<<<Case::grid_items / (Threads * Case::items), Threads>>>(in.data(), out.data()); };
    };
    const bench::call ours[] = {bind(kernel<Case, typename Rivals::ours, Threads, T>)...};
    const bench::call peers[] = {bind(kernel<Case, typename Rivals::peer, Threads, T>)...};
    std::vector<float> times;
    for (const bench::call& peer : peers) times.push_back(milliseconds(peer));
    const auto best = std::min_element(times.begin(), times.end()) - times.begin();
    bench::row row{name, ours[best], peers[best], {out}};
    row.kind = bench::timing::compute;
    bench::measure(row);
  }
};

}  // namespace collectives
