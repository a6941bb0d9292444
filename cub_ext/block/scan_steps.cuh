// The two ways to scan a block's items. Both work in place on blocked items, and take:
//
// - `seed`, which comes before the first item: `no_seed`, a `T`, or a `seed_callback`.
// - `aggregate`, null or where each thread wants the total of the items, without the seed.
#pragma once

#include <cub_ext/block/block_thread.cuh>
#include <cub_ext/warp/shared_tile.cuh>
#include <cub_ext/warp/warp_steps.cuh>

namespace cub_ext::detail {

struct no_seed {};

/// The whole first warp calls `function(aggregate)`, and lane 0's result is the seed.
template <class Function>
struct seed_callback {
  Function& function;
};

/// Each warp scans by shuffles, and only the warps' totals pass through shared memory.
template <class T, int Threads>
class scan_by_warps {
  static constexpr int warps = block_thread<Threads>::warps;

 public:
  template <bool Inclusive, int Items, class Operator, class Seed>
  CUB_EXT_DEVICE void scan(block_thread<Threads> thread, T (&items)[Items], Operator& op, const Seed& seed,
                           T* aggregate) {
    const T own = detail::thread_reduce(items, op);
    const T inclusive = detail::warp_inclusive_scan<smaller(Threads, warp_threads)>(own, op, thread.lane());
    uninitialized<T> total;
    uninitialized<T> earlier_warps;
    if constexpr (warps > 1) {
      if (thread.lane() == thread.lanes() - 1) totals_[thread.warp()].set(inclusive);
      __syncthreads();
      total.set(totals_[0].get());
      earlier_warps = total;
#pragma unroll
      for (int warp = 1; warp < warps; ++warp) {
        if (warp == thread.warp()) earlier_warps = total;
        total.set(static_cast<T>(op(total.get(), totals_[warp].get())));
      }
    } else if (aggregate != nullptr || !(std::is_same_v<Seed, T> || std::is_same_v<Seed, no_seed>)) {
      total.set(detail::shuffle(inclusive, Threads - 1));
    }

    maybe<T> prefix = start(seed, thread, total);
    if (thread.warp() > 0) prefix.append(earlier_warps.get(), op);
    if constexpr (Inclusive && Items == 1) {
      items[0] = inclusive;
    } else {
      detail::append_earlier_lanes(prefix, own, inclusive, op, thread.lane());
    }
    detail::thread_scan<Inclusive>(items, op, prefix);
    if (aggregate != nullptr) *aggregate = total.get();
  }

 private:
  CUB_EXT_DEVICE maybe<T> start(no_seed /*seed*/, block_thread<Threads> /*thread*/, const uninitialized<T>& /*total*/) {
    return {};
  }
  CUB_EXT_DEVICE maybe<T> start(const T& seed, block_thread<Threads> /*thread*/, const uninitialized<T>& /*total*/) {
    return detail::just(seed);
  }

  template <class Function>
  CUB_EXT_DEVICE maybe<T> start(seed_callback<Function> callback, [[maybe_unused]] block_thread<Threads> thread,
                                uninitialized<T> total) {
    if constexpr (warps == 1) {
      return detail::just(detail::shuffle(static_cast<T>(callback.function(total.get())), 0));
    } else {
      if (thread.warp() == 0) {
        const auto seed = static_cast<T>(callback.function(total.get()));
        if (thread.lane() == 0) seed_.set(seed);
      }
      __syncthreads();
      return detail::just(seed_.get());
    }
  }

  alignas(larger<std::size_t>(vector_bytes, alignof(T))) uninitialized<T> totals_[warps];
  uninitialized<T> seed_;
};

/// The same for one warp of `Lanes` lanes, which never touches the storage.
template <bool Inclusive, int Lanes, class T, int Items, class Operator, class Seed>
CUB_EXT_DEVICE void scan_in_warp(int lane, T (&items)[Items], Operator& op, const Seed& seed, T* aggregate) {
  scan_by_warps<T, Lanes>().template scan<Inclusive>({lane}, items, op, seed, aggregate);
}

/// A row of `Items` for each lane of a warp, padded to an odd length. It has the calls of a `shared_tile`.
template <class T, int Items>
class padded_rows {
 public:
  CUB_EXT_DEVICE void put(int place, const T& item) { at(place).set(item); }
  CUB_EXT_DEVICE T get(int place) { return at(place).get(); }
  CUB_EXT_DEVICE void write(blocked_layout<Items> to, const T (&items)[Items]) { detail::assign_items(row(to), items); }
  CUB_EXT_DEVICE void read(blocked_layout<Items> from, T (&items)[Items]) { detail::assign_items(items, row(from)); }

 private:
  CUB_EXT_DEVICE uninitialized<T>& at(unsigned place) { return items_[place + place / Items * (1 - Items % 2)]; }
  CUB_EXT_DEVICE auto& row(blocked_layout<Items> which) {
    return reinterpret_cast<T(&)[Items]>(items_[which.thread * (Items | 1)]);
  }

  uninitialized<T> items_[warp_threads * (Items | 1)];
};

/// Every thread's total passes through shared memory, and the first warp scans them all. That takes fewer shuffles.
template <class T, int Threads>
class scan_by_raking {
  static constexpr int warps = Threads / warp_threads;

 public:
  template <bool Inclusive, int Items, class Operator, class Seed>
  CUB_EXT_DEVICE void scan(block_thread<Threads> thread, T (&items)[Items], Operator& op, const Seed& seed,
                           T* aggregate) {
    constexpr bool rakes_results = Inclusive && Items == 1;
    auto& totals = totals_for<Items>();
    totals.put(thread.rank, detail::thread_reduce(items, op));
    __syncthreads();
    if (thread.warp() == 0) {
      const blocked_layout<warps> mine{thread.rank};
      item_array<T, warps> row;
      uninitialized<T> total;
      totals.read(mine, row.get());
      detail::scan_in_warp<rakes_results, warp_threads>(thread.rank, row.get(), op, seed,
                                                        aggregate != nullptr ? &total.get() : nullptr);
      totals.write(mine, row.get());
      if (aggregate != nullptr && thread.rank == 0) aggregate_ = total;
    }
    __syncthreads();
    if constexpr (rakes_results) {
      items[0] = totals.get(thread.rank);
    } else {
      maybe<T> prefix = detail::just(totals.get(thread.rank));
      prefix.present = thread.rank > 0 || !std::is_same_v<Seed, no_seed> || is_integer_sum<Operator, T>;
      detail::thread_scan<Inclusive>(items, op, prefix);
    }
    if (aggregate != nullptr) *aggregate = aggregate_.get();
  }

 private:
  /// Vector accesses are faster for one item a thread. With more, their address arithmetic costs more than they save.
  template <int Items>
  CUB_EXT_DEVICE auto& totals_for() {
    if constexpr (Items == 1) {
      return in_vectors_;
    } else {
      return in_words_;
    }
  }

  union {
    shared_tile<T, warp_threads, warps> in_vectors_;
    padded_rows<T, warps> in_words_;
  };
  uninitialized<T> aggregate_;
};

}  // namespace cub_ext::detail
