// Shapes a small or medium sort of numbers to its size and its device, and launches a medium one.
#pragma once

#include <cmath>

#include <cub_ext/agent/sort/medium.cuh>
#include <cub_ext/dispatch/thresholds.cuh>
#include <cub_ext/runtime/looping_grid.cuh>
#include <cub_ext/runtime/secret.cuh>

CUB_EXT_DETAIL_BEGIN

/// The launch of a kernel that ranks `count` numbers. Each warp gets at least two rows of them.
template <class Problem>
looping_grid ranking_grid(int count, const device_properties& device) {
  const int rows = divide_up(larger(count, 1), warp_threads);
  return {rows, smaller(divide_up(rows, 2) * warp_threads, ranking_threads<Problem>),
          detail::carved_bytes<ranker_of<Problem>>(count), device.shared_bytes};
}

/// The most items that are sorted by ranking them. A block holds all their numbers.
template <class Problem>
int most_ranked_numbers(const device_properties& device) {
  constexpr int number_bytes = bytes_of<typename Problem::order_type::projection>;
  const double worth_it = ranked_items_per_root * std::sqrt(device.multiprocessors * 4.0 / number_bytes);
  return smaller(static_cast<int>(worth_it), device.shared_bytes / 2 / number_bytes);
}

struct medium_plan {
  int buckets;  ///< Zero if the sort is too large to be a medium one.
  int samples;
  int tile_items;
  bool is_quick;                                ///< Whether buckets are small enough for the tiles of that name.
  looping_grid sampling, ordering, collecting;  ///< These need all their blocks.
};

/// The most shared memory that its kernels need beside that of a block's sort.
template <class Problem, class Splitter = typename ordering_memory<Problem>::splitter>
inline constexpr int medium_table_bytes = larger<int>(sizeof(bucket_runs), sizeof(Splitter) * most_buckets);

/// The size of `medium_work::starts` for this capacity or any less, if a block holds `most_items`.
inline std::int64_t most_medium_starts(std::int64_t capacity, int most_items) {
  const std::int64_t tiles = divide_up<std::int64_t>(capacity, smaller(least_medium_tile, most_items));
  return smaller<std::int64_t>(tiles, most_medium_tiles) * (most_buckets + 1);
}

/// The size of a bucket that is so many standard `deviations` fuller than the mean. Sizes have a gamma distribution,
/// whose cube root is close to normal.
inline double bucket_size_at(double deviations, std::int64_t size, const medium_plan& plan) {
  const double samples_each = static_cast<double>(plan.samples) / plan.buckets;
  const double root = 1 - 1 / (9 * samples_each) + deviations / (3 * std::sqrt(samples_each));
  return root * root * root * static_cast<double>(size) / plan.buckets;
}

/// Blocks may have up to `most_threads`.
template <class Problem>
medium_plan plan_medium_sort(std::int64_t capacity, int most_threads, const device_properties& device,
                             const plan_thresholds& thresholds) {
  constexpr int items = finish_layout<Problem, no_segments>::items;
  const int most_items = most_threads * items;
  // A block that collects needs a thread for each tile. It has `least_medium_threads`, or else `most_threads`.
  static_assert(least_medium_threads >= most_medium_tiles);
  const int most_tiles = smaller(most_medium_tiles, most_threads);
  if (capacity > smaller(thresholds.medium_items, most_tiles * most_items)) return {};
  const auto size = static_cast<int>(larger<std::int64_t>(capacity, 1));

  medium_plan plan{};
  plan.buckets = 2;
  plan.samples = least_medium_samples;
  while (plan.samples < smaller<double>(samples_per_root * std::sqrt(size), most_medium_samples)) plan.samples *= 2;
  while (2 * plan.buckets <= smaller(smaller(size / least_medium_bucket, device.multiprocessors), most_buckets))
    plan.buckets *= 2;
  while (detail::bucket_size_at(thresholds.bucket_deviations, size, plan) > most_items) {
    if (plan.buckets < smaller(most_buckets, plan.samples / 4)) {
      plan.buckets *= 2;
    } else if (plan.samples < most_medium_samples) {
      plan.samples *= 2;
    } else {
      return {};
    }
  }

  const int for_all_multiprocessors = larger(divide_up(size, device.multiprocessors), least_medium_tile);
  plan.tile_items =
      smaller(round_up(larger(for_all_multiprocessors, divide_up(size, most_tiles)), warp_threads), most_items);
  const auto threads_for = [&](int wanted) {
    return smaller(larger(round_up(wanted, warp_threads), least_medium_threads), most_threads);
  };
  plan.is_quick = detail::bucket_size_at(thresholds.bucket_deviations, size, plan) <= most_threads * quick_tile_items;
  const auto fullest = static_cast<int>(detail::bucket_size_at(thresholds.bucket_deviations + 1, size, plan));
  const int ordering = threads_for(divide_up(plan.tile_items, quick_tile_items));
  const int collecting = threads_for(divide_up(fullest, plan.is_quick ? quick_tile_items : items));
  const int collecting_bytes = plan.is_quick ? detail::carved_bytes<collecting_memory<Problem, true>>(collecting)
                                             : detail::carved_bytes<collecting_memory<Problem, false>>(collecting);
  plan.sampling = detail::ranking_grid<Problem>(plan.samples, device);
  plan.ordering = {divide_up(size, plan.tile_items), ordering, detail::carved_bytes<ordering_memory<Problem>>(ordering),
                   device.shared_bytes};
  plan.collecting = {plan.buckets, collecting, collecting_bytes, device.shared_bytes};
  return plan;
}

/// `work` has only its tables and `from` filled in.
template <class Problem, class Size>
cudaError_t launch_medium_sort(const medium_plan& plan, const Problem& problem, medium_work_of<Problem> work, Size size,
                               cudaStream_t stream) {
  // All blocks must draw the same sample, so the seed comes from the host.
  std::uint64_t secret = 0;
  CUB_EXT_TRY(get_secret(secret));
  work.seed = static_cast<unsigned>(detail::noise_of(secret + size.capacity) >> 32);
  work.buckets = plan.buckets;
  work.samples = plan.samples;
  work.tile_items = plan.tile_items;
  CUB_EXT_TRY(detail::launch(rank_samples_kernel<Problem, Size>, plan.sampling.on(stream), problem, work, size));
  CUB_EXT_TRY(detail::launch(order_tiles_kernel<Problem, Size>, plan.ordering.on(stream), problem, work, size));
  const auto collect = plan.is_quick ? sort_buckets_kernel<Problem, true> : sort_buckets_kernel<Problem, false>;
  return detail::launch(collect, plan.collecting.on(stream), problem, work, plan.ordering.blocks);
}

CUB_EXT_DETAIL_END
