// Shapes a bucket pass to its size and its device, and launches one by itself.
#pragma once

#include <cub_ext/agent/bucket/kernels.cuh>
#include <cub_ext/dispatch/thresholds.cuh>
#include <cub_ext/runtime/looping_grid.cuh>

CUB_EXT_DETAIL_BEGIN

/// Whether some device could have the memory for so many items. Below that, no count overflows.
inline bool is_sortable_size(std::int64_t capacity) {
  return capacity >= 0 && capacity < std::int64_t{1} << sort_position_bits;
}

struct scatter_plan {
  looping_grid grid;
  int tile_items;
  std::int64_t most_tiles;  ///< For this capacity or any less.
};

/// Tiles are as large as fit, and then shrunk until they fill whole waves. They have an odd number of rows, or regular
/// keys would put the starts of all buckets in one bank.
///
/// A warp takes its rows in whole batches. Where shared memory ends within a batch, the last warps get fewer rows.
template <class Items>
scatter_plan plan_scatter_of(std::int64_t capacity, const device_properties& device,
                             const plan_thresholds& thresholds) {
  constexpr int threads = Items::budget.threads;
  const auto bytes = [](int rows) { return detail::carved_bytes<scatter_layout<Items>>(threads * rows); };
  int most_rows = smaller(Items::budget.rows, thresholds.most_scatter_rows);
  while (most_rows > row_batch && bytes(most_rows) > device.shared_bytes) most_rows -= 2;
  const int blocks = device.multiprocessors;
  const std::int64_t all_rows = divide_up<std::int64_t>(larger<std::int64_t>(capacity, 1), threads);
  const std::int64_t tiles = round_up<std::int64_t>(divide_up<std::int64_t>(all_rows, most_rows), blocks);
  const int rows = smaller(static_cast<int>(divide_up(all_rows, tiles)) | (row_batch - 1), most_rows);
  return {{blocks, threads, bytes(rows), device.shared_bytes},
          threads * rows,
          smaller(tiles, divide_up<std::int64_t>(all_rows, row_batch - 1))};
}

/// The plan of a pass that holds `GuestItems` if it is small, and otherwise `Items`. Its `most_tiles` serve either.
template <class GuestItems, class Items>
scatter_plan plan_scatter(std::int64_t capacity, const device_properties& device, const plan_thresholds& thresholds) {
  const scatter_plan guest =
      detail::plan_scatter_of<GuestItems>(smaller(capacity, thresholds.guest_items), device, thresholds);
  if (capacity <= thresholds.guest_items) return guest;
  scatter_plan plan = detail::plan_scatter_of<Items>(capacity, device, thresholds);
  plan.most_tiles = larger(plan.most_tiles, guest.most_tiles);
  return plan;
}

/// A column that moves from `input` to `output`.
template <class In, class Out>
auto make_column(In input, Out output) {
  using column = moved_column<decltype(detail::unwrap(input)), decltype(detail::unwrap(output))>;
  static_assert(!std::is_void_v<value_of<Out>>, "a sort reads its outputs back, so they must be readable iterators");
  static_assert(std::is_constructible_v<value_of<Out>, value_of<In>>, "a sort's inputs must convert to its outputs");
  if constexpr (std::is_same_v<decltype(detail::unwrap(input)), value_of<Out>*>) {
    return detail::make_column(static_cast<const value_of<Out>*>(detail::unwrap(input)), output);
  } else {
    return column{detail::unwrap_input(input), detail::unwrap(output), nullptr};
  }
}

/// Both phases of one pass. It moves `size` items of each of the `make_column`s to its output: bucket by bucket, and
/// within a bucket in their old order. `totals` gets the sizes of all `most_buckets`.
///
/// @pre The buckets are not stored, no output overlaps an input, and the keys' input gives the same item at each read.
template <class Buckets, class Keys, class... Others>
cudaError_t split_into_buckets(call_context call, Buckets buckets, unsigned long long* totals, std::int64_t size,
                               Keys keys, Others... others) {
  using problem = bucket_problem<Buckets, Keys, Others...>;
  using guest_items = indexed_items<problem, true>;
  using items = indexed_items<problem, false>;
  if (!detail::is_sortable_size(size)) return cudaErrorInvalidValue;
  const plan_thresholds thresholds = thresholds_of(call);
  const auto scatter = size <= thresholds.guest_items ? scatter_buckets_kernel<guest_items, Buckets, Keys, Others...>
                                                      : scatter_buckets_kernel<items, Buckets, Keys, Others...>;
  device_properties device{};
  CUB_EXT_TRY(describe(device));
  CUB_EXT_TRY(detail::leave_room_for(scatter, device));
  const scatter_plan plan = detail::plan_scatter<guest_items, items>(size, device, thresholds);

  storage_layout space(call);
  space.require(plan.most_tiles < INT_MAX / 2);
  const lone_pass pass{size,
                       plan.tile_items,
                       static_cast<int>(divide_up<std::int64_t>(size, plan.tile_items)),
                       thresholds.chain_tiles,
                       totals,
                       space.take<unsigned>(1),
                       space.take<std::uint64_t>(plan.most_tiles / thresholds.chain_tiles * most_buckets),
                       space.take<std::uint32_t>(plan.most_tiles * most_buckets)};
  if (!space.ready()) return space.status();
  CUB_EXT_TRY(reported(cudaMemsetAsync(totals, 0, most_buckets * sizeof(*totals), call.stream)));
  if (size == 0) return cudaSuccess;
  const looping_grid counting{device.multiprocessors * bucket_count_blocks, bucket_count_threads,
                              bytes_of<bucket_counters>};
  const auto batches = divide_up<std::int64_t>(size, bucket_count_threads * bucket_count_batch);
  CUB_EXT_TRY(
      detail::launch(count_buckets_kernel<Buckets, Keys>, counting.on(call.stream, batches), buckets, keys, pass));
  return detail::launch(scatter, plan.grid.on(call.stream, pass.tiles), pass, buckets, keys, others...);
}

CUB_EXT_DETAIL_END
