// BlockReduce: sums and reductions over the threads of a block.
#pragma once

#include <cub_ext/block/block_thread.cuh>
#include <cub_ext/warp/algorithm_names.cuh>
#include <cub_ext/warp/reduce_steps.cuh>
#include <cub_ext/warp/shared_tile.cuh>

namespace cub_ext {

enum BlockReduceAlgorithm : std::uint8_t {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,  ///< `BLOCK_REDUCE_RAKING` for operators that commute.
  BLOCK_REDUCE_RAKING,                   ///< One warp reduces for the block, with storage for a value per thread.
  BLOCK_REDUCE_WARP_REDUCTIONS,          ///< Every warp reduces, with storage for a value per warp.
  BLOCK_REDUCE_WARP_REDUCTIONS_NONDETERMINISTIC,  ///< The same as `BLOCK_REDUCE_WARP_REDUCTIONS`.
};

CUB_EXT_PRINT_BY_NAME(BlockReduceAlgorithm, "BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY", "BLOCK_REDUCE_RAKING",
                      "BLOCK_REDUCE_WARP_REDUCTIONS", "BLOCK_REDUCE_WARP_REDUCTIONS_NONDETERMINISTIC")

/// Reduces one `T` per thread, or a blocked tile of arrays of `T`. Only thread 0 gets the result, except from
/// `AllReduce` and `AllSum`.
///
/// The whole block makes each call, and synchronises before it uses the storage again. `op` must be associative.
template <class T, int DimX, BlockReduceAlgorithm Algorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int DimY = 1, int DimZ = 1>
class BlockReduce {
  static constexpr int threads = detail::block_size<DimX, DimY, DimZ>();
  static constexpr int warps = detail::block_thread<threads>::warps;
  static constexpr int lanes = detail::smaller(threads, detail::warp_threads);
  static constexpr bool rakes = Algorithm <= BLOCK_REDUCE_RAKING && warps > 1 && threads % lanes == 0;

 public:
  struct TempStorage : detail::aliased<TempStorage> {
    detail::shared_tile<T, rakes ? lanes : 1, warps> totals;
  };

  CUB_EXT_DEVICE BlockReduce() : BlockReduce(detail::static_shared<TempStorage>()) {}
  CUB_EXT_DEVICE BlockReduce(TempStorage& storage) : storage_(storage) {}

  /// Only the first `valid` threads count. It is the same positive number in every thread.
  template <class Operator>
  CUB_EXT_DEVICE T Reduce(T input, Operator op, int valid = threads) {
    if constexpr (rakes) {
      const bool any_order = Algorithm == BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY && valid >= threads;
      return any_order ? rake_columns(input, op) : rake_rows(input, op, valid);
    } else {
      return reduce_by_warps<receivers::first_thread>(input, op, detail::smaller(valid, threads));
    }
  }

  template <int Items, class Operator>
  CUB_EXT_DEVICE T Reduce(const T (&input)[Items], Operator op) {
    return Reduce(detail::thread_reduce(input, op), op);
  }

  CUB_EXT_DEVICE T Sum(T input, int valid = threads) { return Reduce(input, cuda::std::plus<>{}, valid); }

  template <int Items>
  CUB_EXT_DEVICE T Sum(const T (&input)[Items]) {
    return Reduce(input, cuda::std::plus<>{});
  }

  /// Gives every thread the total of the first `valid` threads' inputs, with one barrier. Whatever the algorithm, it
  /// has the bits that `Reduce` gives under `BLOCK_REDUCE_WARP_REDUCTIONS`.
  template <class Operator>
  CUB_EXT_DEVICE T AllReduce(T input, Operator op, int valid = threads) {
    if constexpr (warps == 1) {
      return detail::warp_all_reduce<lanes>(input, op, thread_.lane(), valid);
    } else {
      return reduce_by_warps<receivers::every_thread>(input, op, detail::smaller(valid, threads));
    }
  }

  /// Gives every thread the total of a blocked tile.
  template <int Items, class Operator>
  CUB_EXT_DEVICE T AllReduce(const T (&input)[Items], Operator op) {
    return AllReduce(detail::thread_reduce(input, op), op);
  }

  CUB_EXT_DEVICE T AllSum(T input, int valid = threads) { return AllReduce(input, cuda::std::plus<>{}, valid); }

  template <int Items>
  CUB_EXT_DEVICE T AllSum(const T (&input)[Items]) {
    return AllReduce(input, cuda::std::plus<>{});
  }

 private:
  enum class receivers : std::uint8_t { first_thread, every_thread };

  template <receivers Who, class Operator>
  CUB_EXT_DEVICE T reduce_by_warps(const T& input, Operator& op, int valid) {
    const int valid_lanes = valid == threads ? thread_.lanes() : valid - thread_.warp() * lanes;
    T total = detail::warp_reduce<lanes>(input, op, thread_.lane(), valid_lanes);
    if constexpr (warps > 1) {
      const bool receives = Who == receivers::every_thread || thread_.rank == 0;
      if (!detail::takes_vectors(storage_)) return combine_warps_by_items(total, op, valid, receives);
      if (thread_.lane() == 0) storage_.totals.put(thread_.warp(), total);
      __syncthreads();
      if (receives) total = reduce_row(0, op, detail::divide_up(valid, lanes));
    }
    return total;
  }

  /// Gives a thread that `receives` the same total, with no access that is wider than an item's alignment.
  template <class Operator>
  CUB_EXT_DEVICE T combine_warps_by_items(const T& warp_total, Operator& op, int valid, bool receives) {
    auto& totals = reinterpret_cast<detail::item_array<T, warps>&>(storage_);
    if (thread_.lane() == 0) totals.room[thread_.warp()].set(warp_total);
    __syncthreads();
    if (!receives) return warp_total;
    return detail::thread_reduce(totals.get(), op, detail::divide_up(valid, lanes));
  }

  /// Each lane of the first warp adds the same lane of the others to its own input, which stays in its register.
  template <class Operator>
  CUB_EXT_DEVICE T rake_columns(const T& input, Operator& op) {
    if (thread_.warp() > 0) storage_.totals.put(thread_.rank, input);
    __syncthreads();
    if (thread_.warp() > 0) return input;
    detail::item_array<T, warps - 1> others;
    storage_.totals.read(detail::striped_layout{thread_.rank + lanes, lanes}, others.get());
    const auto column = static_cast<T>(op(input, detail::thread_reduce(others.get(), op)));
    return detail::warp_reduce<lanes>(column, op, thread_.lane(), lanes);
  }

  /// Each lane of the first warp reduces a run of adjacent threads, which keeps the order.
  template <class Operator>
  CUB_EXT_DEVICE T rake_rows(const T& input, Operator& op, int valid) {
    storage_.totals.put(thread_.rank, input);
    __syncthreads();
    if (thread_.warp() > 0) return input;
    const T row = reduce_row(thread_.rank, op, valid >= threads ? warps : valid - thread_.rank * warps);
    return detail::warp_reduce<lanes>(row, op, thread_.lane(), detail::divide_up(valid, warps));
  }

  template <class Operator>
  CUB_EXT_DEVICE T reduce_row(int row, Operator& op, int valid) {
    detail::item_array<T, warps> totals;
    storage_.totals.read(detail::blocked_layout<warps>{row}, totals.get());
    return detail::thread_reduce(totals.get(), op, valid);
  }

  TempStorage& storage_;
  detail::block_thread<threads> thread_ = detail::this_thread<DimX, DimY, DimZ>();
};

}  // namespace cub_ext
