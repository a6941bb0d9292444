// A pass by itself: one kernel counts the buckets, and one scatters. A sort has kernels of its own around the same
// pass.
#pragma once

#include <cub_ext/agent/bucket/indexed_items.cuh>
#include <cub_ext/agent/bucket/scatter.cuh>

CUB_EXT_DETAIL_BEGIN

/// What the two kernels share.
///
/// Invariant: the first kernel zeroes `ticket`, `anchors` and `states`, and the second starts only when it has ended.
/// The `totals` are zero before the first.
struct lone_pass {
  std::int64_t size;
  int tile_items, tiles, chain_tiles;
  unsigned long long* totals;  ///< For each of `most_buckets`.
  unsigned* ticket;
  std::uint64_t* anchors;
  std::uint32_t* states;

  CUB_EXT_HOST_DEVICE std::int64_t anchor_count() const { return std::int64_t{tiles} / chain_tiles * most_buckets; }
  CUB_EXT_HOST_DEVICE std::int64_t state_count() const { return std::int64_t{tiles} * most_buckets; }
};

/// Each lane has its own copy of a bucket's counter, so that no two meet in a bank.
struct bucket_counters {
  unsigned of[most_buckets][warp_threads];
};

template <class Buckets, class Keys>
__global__ void __launch_bounds__(bucket_count_threads)
    count_buckets_kernel(Buckets buckets, Keys keys, lone_pass pass) {
  static_assert(bucket_count_threads == most_buckets, "a thread clears and sums one bucket's counters");
  constexpr int block_items = bucket_count_threads * bucket_count_batch;
  wait_for_previous_grid();
  auto& counters = *reinterpret_cast<bucket_counters*>(dynamic_shared());
  const int own_bucket = thread_rank();
  for (int step = 0; step < warp_threads; ++step) counters.of[own_bucket][(step + own_bucket) % warp_threads] = 0;

  const std::int64_t thread = std::int64_t{blockIdx.x} * bucket_count_threads + threadIdx.x;
  const std::int64_t threads = std::int64_t{gridDim.x} * bucket_count_threads;
  if (thread == 0) *pass.ticket = 0;
  for (std::int64_t index = thread; index < pass.anchor_count(); index += threads) pass.anchors[index] = 0;
  for (std::int64_t index = thread; index < pass.state_count(); index += threads) pass.states[index] = 0;
  __syncthreads();

  const auto items = detail::view_of(keys, column_buffer::input);
  for (std::int64_t first = std::int64_t{blockIdx.x} * block_items + threadIdx.x; first < pass.size;
       first += std::int64_t{gridDim.x} * block_items) {
    unsigned found[bucket_count_batch];
#pragma unroll
    for (int row = 0; row < bucket_count_batch; ++row)
      found[row] = buckets(items[smaller<std::int64_t>(first + row * bucket_count_threads, pass.size - 1)]);
#pragma unroll
    for (int row = 0; row < bucket_count_batch; ++row) {
      if (first + row * bucket_count_threads < pass.size) atomicAdd(&counters.of[found[row]][lane_rank()], 1U);
    }
  }
  __syncthreads();

  unsigned long long sum = 0;
  for (int step = 0; step < warp_threads; ++step) sum += counters.of[own_bucket][(step + own_bucket) % warp_threads];
  if (sum > 0) atomicAdd(pass.totals + own_bucket, sum);
}

/// Moves the columns from their inputs to their outputs.
template <class Items, class Buckets, class... Columns>
__global__ void __launch_bounds__(Items::bounded_threads, 1)
    scatter_buckets_kernel(lone_pass pass, Buckets buckets, Columns... columns) {
  wait_for_previous_grid();
  shared_carver carver{dynamic_shared()};
  const scatter_layout<Items> layout(carver, pass.tile_items);
  Items items({buckets, {columns...}}, column_buffer::input, column_buffer::output, layout.stage);
  const auto tile_at = [&](int number) {
    return detail::tile_of_whole(number, pass.tile_items, pass.size, most_buckets, pass.totals, pass.states);
  };
  detail::scatter_tiles(items, layout, {pass.anchors, pass.chain_tiles, pass.tiles}, pass.ticket, tile_at);
}

CUB_EXT_DETAIL_END
