// What the plan of a top-k or of a list of ranks is made from, and how it sizes a block that selects.
#pragma once

#include <cub_ext/agent/top_k/contract.cuh>
#include <cub_ext/dispatch/thresholds.cuh>
#include <cub_ext/runtime/looping_grid.cuh>

CUB_EXT_DETAIL_BEGIN

/// What the host knows of a call.
struct selection_request {
  std::int64_t segments;
  std::int64_t longest;
  std::int64_t most_k;        ///< At most `longest`.
  std::int64_t most_ranked;   ///< The most results that a group could put in order.
  int queries = 1;            ///< For each segment.
  bool keeps_first = false;   ///< Whether a group does so. Filters then keep all of the first k, and take none.
  bool needs_bounds = false;  ///< Whether a later kernel goes by the bound of the first k.
  bool is_ragged = false;     ///< Whether each segment has a size of its own.
  bool shares_bound = false;  ///< Whether `longest` is also what they have in all, unless they overlap.

  std::int64_t ranked() const { return keeps_first ? most_ranked : 0; }
};

/// A kernel whose warps or blocks select.
struct group_plan {
  looping_grid grid;  ///< Without blocks, the kernel does not run.
  int room = 0;
  int group_bytes = 0;
};

template <class Order>
struct selection_setting {
  static constexpr int most_threads = detail::most_select_threads<Order>();

  selection_request request;
  device_properties device;
  plan_thresholds thresholds;

  bool are_many(std::int64_t blocks) const { return blocks > 2 * device.multiprocessors; }

  /// A small call is a guest. Its kernels spare registers, but on Turing the largest block takes all of the threads.
  int thread_limit() const {
    const std::int64_t items = request.longest * (request.shares_bound ? 1 : request.segments);
    const bool spares_threads = items <= thresholds.guest_items && device.threads <= most_threads;
    return spares_threads ? smaller(most_threads, most_guest_finish_threads) : most_threads;
  }

  static int room_of(std::int64_t ranked, int threads) {
    return ranked == 0 ? 0 : room_for(static_cast<int>(ranked), threads);
  }

  /// So many `blocks` each have `size` candidates, and put `ranked` of them in order. They get enough threads to hold
  /// those, and for a small k, enough to find a bound from the threads' own.
  group_plan plan_blocks(std::int64_t blocks, std::int64_t size, int held, std::int64_t ranked,
                         int limit = most_threads) const {
    const auto to_hold = divide_up<std::int64_t>(size, are_many(blocks) ? held : smaller(held, quick_held_items));
    const bool is_large = large_k_ratio * ranked > size;
    const std::int64_t for_k = is_large ? ranked / large_k_ratio : smaller(2 * ranked, size / large_k_ratio);
    const auto wanted = round_up<std::int64_t>(larger(to_hold, for_k), warp_threads);
    const int most = smaller(smaller(limit, thread_limit()), thresholds.most_select_threads);
    auto threads = static_cast<int>(clamp<std::int64_t>(wanted, warp_threads, most));
    const auto bytes_for = [&](int count) {
      return detail::carved_bytes<select_layout<Order>>(count, room_of(ranked, count));
    };
    while (threads > warp_threads && bytes_for(threads) > max_shared_bytes) threads -= warp_threads;
    const int room = room_of(ranked, threads);
    const int bytes = bytes_for(threads);
    return {{INT_MAX, threads, bytes, max_shared_bytes}, room, bytes};
  }
};

CUB_EXT_DETAIL_END
