// Chooses between passes by digits and levels for keys that are numbers, and launches them.
#pragma once

#include <cub_ext/agent/sort/digit_passes.cuh>
#include <cub_ext/agent/sort/digit_plan.cuh>
#include <cub_ext/dispatch/sort_arrays.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Order>
int digits_of(const Order& order) {
  return divide_up(order.end_bit - order.begin_bit, digit_bits);
}

/// Up to this many digits, a pass for each takes less time than levels do.
template <class Problem>
inline constexpr int most_plain_digits = finish_layout<Problem, no_segments>::spreads ? 4 : 6;

template <class Problem>
cudaError_t count_digits(const Problem& problem, const sort_work& work, digit_route route, digit_tiles tiles,
                         const device_properties& device, cudaStream_t stream) {
  const int table_bytes = detail::digits_of(problem.order) * most_buckets * bytes_of<unsigned>;
  int copies = work.capacity > count_batch<Problem> * count_threads * device.multiprocessors ? warp_threads : 1;
  while (copies * table_bytes > device.shared_bytes) copies /= 2;
  const looping_grid grid{device.multiprocessors, count_threads, copies * table_bytes, device.shared_bytes};
  return detail::launch(count_digits_kernel<Problem>,
                        grid.on(stream, divide_up<std::int64_t>(work.capacity, least_counted_items)), problem,
                        work.control, route, tiles, copies);
}

/// Whether a sort may choose its digits from a sample, and leave the rest to finishes.
template <class Problem>
inline constexpr bool may_plan =
    finish_layout<Problem, no_segments>::spreads && Problem::order_type::bits > 3 * digit_bits;

/// A sort's passes by digits.
struct digit_passes {
  device_properties device;
  scatter_grid grid;
  digit_tiles tiles;
  int count;  ///< With the splits of the levels that may follow.
  bool plans;
};

template <class Problem, class Size>
cudaError_t launch_passes(const Problem& problem, Size size, sort_start start, const digit_passes& passes,
                          sort_levels<Problem>& levels, cudaStream_t stream) {
  const int digits = detail::digits_of(problem.order);
  const sort_work& work = levels.work;
  digit_route route{start.buffer, start.input_is_apart, 0, INT_MAX};
  const bool may_finish = may_plan<Problem> && !passes.plans && digits > 2 && levels.shape_for_even_buckets();
  if (may_finish) {
    route.fullest_finished = smaller(work.shape.finish_items, static_cast<int>(size.capacity / 16));
    route.top_bit = problem.order.end_bit - digit_bits;
  }
  const looping_grid planning{1, plan_threads, passes.plans ? bytes_of<plan_memory> : 0};
  CUB_EXT_TRY(detail::launch(plan_kernel<Problem, Size>, planning.on(stream), problem, work, size, start.buffer,
                             passes.count, passes.plans, smaller(least_split_size, limits_of_sorts.planned_size)));
  if (digits > 0) CUB_EXT_TRY(detail::count_digits(problem, work, route, passes.tiles, passes.device, stream));
  const auto kernel =
      is_guest_sort(size.capacity) ? digit_pass_kernel<Problem, true> : digit_pass_kernel<Problem, false>;
  const int launches = larger(digits + (route.after(digits, digits) == sort_buffer::output ? 0 : 1), 1);
  for (int pass = 0; pass < launches; ++pass) {
    CUB_EXT_TRY(detail::launch(kernel, passes.grid.on(stream), problem, work, route, passes.tiles, pass,
                               !passes.plans && !may_finish && pass == launches - 1));
  }
  if constexpr (may_plan<Problem>) {
    if (may_finish) return levels.launch_finish(problem, {}, 0, true, stream);
    if (!passes.plans) return cudaSuccess;
    // Blocks that started early would pile onto the first free multiprocessors, and queue there for their reads.
    const looping_grid cuts{INT_MAX, most_buckets + warp_threads, (most_buckets + 1) * bytes_of<std::int64_t>, 0,
                            launch_order::after_previous};
    CUB_EXT_TRY(detail::launch(cut_runs_kernel<Problem>,
                               cuts.on(stream, size.capacity / cut_spacing(work.shape) / most_buckets + 1), problem,
                               work, route));
    return levels.launch(problem, {}, digits, stream);
  } else {
    return cudaSuccess;
  }
}

/// Both phases of a sort of numbers. `problem.order` is a `radix_order`.
template <class Problem, class Size>
cudaError_t sort_numbers(call_context call, Problem problem, Size size, sort_start start) {
  using order = typename Problem::order_type;
  constexpr bool may_split = may_plan<Problem> || order::bits > most_plain_digits<Problem> * digit_bits;
  if (!detail::is_sortable_size(size.capacity)) return cudaErrorInvalidValue;
  const int digits = detail::digits_of(problem.order);
  const bool is_wide = digits > most_plain_digits<Problem>;
  const std::int64_t planned_size =
      smaller(is_wide ? least_planned_wide_size : least_planned_narrow_size, limits_of_sorts.planned_size);
  const bool plans = may_plan<Problem> && digits > 3 && size.capacity >= planned_size;
  const bool splits = plans || is_wide;

  // Every route reserves alike, so that the storage for a range of bits serves a narrower one.
  device_properties device{};
  CUB_EXT_TRY(detail::describe_for_sort<Problem>(device));
  sort_levels<Problem> levels(device, size.capacity);
  scatter_grid grid = detail::shape_of_pass<digit_items, Problem>(device, size.capacity);
  grid.blocks = static_cast<int>(
      clamp<std::int64_t>(divide_up<std::int64_t>(size.capacity, grid.tile_items) + 1, 1, grid.blocks));
  digit_tiles tiles{nullptr,         grid.most_tiles * most_buckets, grid.tile_items,
                    grid.tile_items, grid.blocks * grid.threads,     grid.threads};
  if constexpr (may_go_bare<Problem>) {
    const scatter_grid bare = detail::shape_of_pass<bare_keys, Problem>(device, size.capacity);
    tiles.bare_items = larger(bare.tile_items, grid.tile_items);
    grid.shared_bytes = larger(bare.shared_bytes, grid.shared_bytes);
  }
  const int passes = digits + (splits ? levels.count : 0);
  storage_layout space(call);
  levels.reserve_spare(space, problem, start);
  levels.reserve_control(space, passes, larger(grid.most_tiles, splits ? levels.most_tiles() : 0));
  if constexpr (may_split) {
    levels.reserve_tables(space, 0, 0, 2 * tiles.states_per_set * bytes_of<std::uint32_t>);
    tiles.states = reinterpret_cast<std::uint32_t*>(levels.work.bucket_of_item);
  } else {
    tiles.states = space.take<std::uint32_t>(2 * tiles.states_per_set);
  }
  if (!space.ready()) return space.status();
  if (size.capacity == 0) return cudaSuccess;
  return detail::with_spare(problem, size, start, call.stream, [&](sort_start from) {
    if constexpr (may_split) {
      if (is_wide && !plans) return levels.launch_whole(problem, size, from.buffer, call.stream);
    }
    if (!Size::is_on_device && finish_layout<Problem, no_segments>::spreads && levels.is_small())
      return levels.launch_small(problem, from.buffer, call.stream);
    return detail::launch_passes(problem, size, from, {device, grid, tiles, passes, plans}, levels, call.stream);
  });
}

/// `bits` is a `begin_bit` and an `end_bit`, or nothing.
template <bool Descending, class Keys, class Values, class Size, class Decomposer, class... Bits>
cudaError_t radix_sort(call_context call, Keys keys, Values values, Size size, Decomposer decomposer, Bits... bits) {
  const radix_order<typename Keys::item, Decomposer> order(Descending, decomposer, bits...);
  const auto known_size = detail::as_size(size);
  if (!order.valid()) return cudaErrorInvalidValue;
  const bool may_swap = detail::digits_of(order) % 2 == 1 && known_size.capacity > 0;
  return detail::sort_arrays(
      call, keys, values, known_size.capacity, order, may_swap,
      [&](auto problem, sort_start start) { return detail::sort_numbers(call, problem, known_size, start); });
}

template <bool Descending, class Key, class Position, class Size, class... Order>
cudaError_t radix_arg_sort(call_context call, two_arrays<Key> keys, Position* positions, Size size, Order... order) {
  if (!detail::can_number<Position>(detail::as_size(size).capacity)) return cudaErrorInvalidValue;
  return detail::radix_sort<Descending>(call, keys, two_arrays<Position, own_positions>{{}, positions}, size, order...);
}

template <class Decomposer, class Key>
using if_decomposer = std::enable_if_t<cuda::std::is_invocable_v<Decomposer&, Key&>, int>;

CUB_EXT_DETAIL_END
