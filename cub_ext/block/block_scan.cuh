// BlockScan: prefix sums and scans over the threads of a block.
#pragma once

#include <cub_ext/block/scan_steps.cuh>
#include <cub_ext/warp/algorithm_names.cuh>

namespace cub_ext {

enum BlockScanAlgorithm : std::uint8_t {
  BLOCK_SCAN_RAKING,          ///< One warp scans for the block, with storage for a value per thread.
  BLOCK_SCAN_RAKING_MEMOIZE,  ///< The same as `BLOCK_SCAN_RAKING`.
  BLOCK_SCAN_WARP_SCANS,      ///< Every warp scans, with storage for a value per warp.
};

CUB_EXT_PRINT_BY_NAME(BlockScanAlgorithm, "BLOCK_SCAN_RAKING", "BLOCK_SCAN_RAKING_MEMOIZE", "BLOCK_SCAN_WARP_SCANS")

/// Scans one `T` per thread, or a blocked tile of arrays of `T`. `input` and `output` may be one variable or array.
///
/// The whole block makes each call, and synchronises before it uses the storage again. `op` must be associative, and
/// need not commute. Every thread gets `aggregate`, the total of the inputs without `init`. The whole first warp calls
/// `callback(aggregate)`, and lane 0's result takes the place of `init`.
template <class T, int DimX, BlockScanAlgorithm Algorithm = BLOCK_SCAN_RAKING, int DimY = 1, int DimZ = 1>
class BlockScan {
  static constexpr int threads = detail::block_size<DimX, DimY, DimZ>();
  static constexpr bool rakes =
      Algorithm != BLOCK_SCAN_WARP_SCANS && threads > detail::warp_threads&& threads % detail::warp_threads == 0;

  using plus = cuda::std::plus<>;

  /// Keeps `(init, op)` from binding as `(op, callback)` when `init` needs a conversion.
  template <class Operator>
  using if_operator = std::enable_if_t<cuda::std::is_invocable_v<Operator&, T&, T&>>;

 public:
  struct TempStorage : detail::aliased<TempStorage> {
    std::conditional_t<rakes, detail::scan_by_raking<T, threads>, detail::scan_by_warps<T, threads>> steps;
  };

  CUB_EXT_DEVICE BlockScan() : BlockScan(detail::static_shared<TempStorage>()) {}
  CUB_EXT_DEVICE BlockScan(TempStorage& storage) : storage_(storage) {}

  // ---- One item for each thread.

  CUB_EXT_DEVICE void InclusiveSum(T input, T& output) { scan<true>(input, output, plus{}, detail::no_seed{}); }

  CUB_EXT_DEVICE void InclusiveSum(T input, T& output, T& aggregate) {
    scan<true>(input, output, plus{}, detail::no_seed{}, &aggregate);
  }

  template <class Callback>
  CUB_EXT_DEVICE void InclusiveSum(T input, T& output, Callback& callback) {
    scan<true>(input, output, plus{}, detail::seed_callback<Callback>{callback});
  }

  /// Exclusive sums start from `T{}`, or from the callback's result.
  CUB_EXT_DEVICE void ExclusiveSum(T input, T& output) { scan<false>(input, output, plus{}, T{}); }

  CUB_EXT_DEVICE void ExclusiveSum(T input, T& output, T& aggregate) {
    scan<false>(input, output, plus{}, T{}, &aggregate);
  }

  template <class Callback>
  CUB_EXT_DEVICE void ExclusiveSum(T input, T& output, Callback& callback) {
    scan<false>(input, output, plus{}, detail::seed_callback<Callback>{callback});
  }

  template <class Operator>
  CUB_EXT_DEVICE void InclusiveScan(T input, T& output, Operator op) {
    scan<true>(input, output, op, detail::no_seed{});
  }

  template <class Operator>
  CUB_EXT_DEVICE void InclusiveScan(T input, T& output, Operator op, T& aggregate) {
    scan<true>(input, output, op, detail::no_seed{}, &aggregate);
  }

  template <class Operator>
  CUB_EXT_DEVICE void InclusiveScan(T input, T& output, T init, Operator op) {
    scan<true>(input, output, op, init);
  }

  template <class Operator>
  CUB_EXT_DEVICE void InclusiveScan(T input, T& output, T init, Operator op, T& aggregate) {
    scan<true>(input, output, op, init, &aggregate);
  }

  template <class Operator, class Callback, class = if_operator<Operator>>
  CUB_EXT_DEVICE void InclusiveScan(T input, T& output, Operator op, Callback& callback) {
    scan<true>(input, output, op, detail::seed_callback<Callback>{callback});
  }

  /// Without `init` or a callback, the tile's first output is unspecified.
  template <class Operator>
  CUB_EXT_DEVICE void ExclusiveScan(T input, T& output, Operator op) {
    scan<false>(input, output, op, detail::no_seed{});
  }

  template <class Operator>
  CUB_EXT_DEVICE void ExclusiveScan(T input, T& output, Operator op, T& aggregate) {
    scan<false>(input, output, op, detail::no_seed{}, &aggregate);
  }

  template <class Operator>
  CUB_EXT_DEVICE void ExclusiveScan(T input, T& output, T init, Operator op) {
    scan<false>(input, output, op, init);
  }

  template <class Operator>
  CUB_EXT_DEVICE void ExclusiveScan(T input, T& output, T init, Operator op, T& aggregate) {
    scan<false>(input, output, op, init, &aggregate);
  }

  template <class Operator, class Callback, class = if_operator<Operator>>
  CUB_EXT_DEVICE void ExclusiveScan(T input, T& output, Operator op, Callback& callback) {
    scan<false>(input, output, op, detail::seed_callback<Callback>{callback});
  }

  // ---- A blocked array for each thread.

  template <int Items>
  CUB_EXT_DEVICE void InclusiveSum(const T (&input)[Items], T (&output)[Items]) {
    scan<true>(input, output, plus{}, detail::no_seed{});
  }

  template <int Items>
  CUB_EXT_DEVICE void InclusiveSum(const T (&input)[Items], T (&output)[Items], T& aggregate) {
    scan<true>(input, output, plus{}, detail::no_seed{}, &aggregate);
  }

  template <int Items, class Callback>
  CUB_EXT_DEVICE void InclusiveSum(const T (&input)[Items], T (&output)[Items], Callback& callback) {
    scan<true>(input, output, plus{}, detail::seed_callback<Callback>{callback});
  }

  /// Exclusive sums start from `T{}`, or from the callback's result.
  template <int Items>
  CUB_EXT_DEVICE void ExclusiveSum(const T (&input)[Items], T (&output)[Items]) {
    scan<false>(input, output, plus{}, T{});
  }

  template <int Items>
  CUB_EXT_DEVICE void ExclusiveSum(const T (&input)[Items], T (&output)[Items], T& aggregate) {
    scan<false>(input, output, plus{}, T{}, &aggregate);
  }

  template <int Items, class Callback>
  CUB_EXT_DEVICE void ExclusiveSum(const T (&input)[Items], T (&output)[Items], Callback& callback) {
    scan<false>(input, output, plus{}, detail::seed_callback<Callback>{callback});
  }

  template <int Items, class Operator>
  CUB_EXT_DEVICE void InclusiveScan(const T (&input)[Items], T (&output)[Items], Operator op) {
    scan<true>(input, output, op, detail::no_seed{});
  }

  template <int Items, class Operator>
  CUB_EXT_DEVICE void InclusiveScan(const T (&input)[Items], T (&output)[Items], Operator op, T& aggregate) {
    scan<true>(input, output, op, detail::no_seed{}, &aggregate);
  }

  template <int Items, class Operator>
  CUB_EXT_DEVICE void InclusiveScan(const T (&input)[Items], T (&output)[Items], T init, Operator op) {
    scan<true>(input, output, op, init);
  }

  template <int Items, class Operator>
  CUB_EXT_DEVICE void InclusiveScan(const T (&input)[Items], T (&output)[Items], T init, Operator op, T& aggregate) {
    scan<true>(input, output, op, init, &aggregate);
  }

  template <int Items, class Operator, class Callback, class = if_operator<Operator>>
  CUB_EXT_DEVICE void InclusiveScan(const T (&input)[Items], T (&output)[Items], Operator op, Callback& callback) {
    scan<true>(input, output, op, detail::seed_callback<Callback>{callback});
  }

  /// Without `init` or a callback, the tile's first output is unspecified.
  template <int Items, class Operator>
  CUB_EXT_DEVICE void ExclusiveScan(const T (&input)[Items], T (&output)[Items], Operator op) {
    scan<false>(input, output, op, detail::no_seed{});
  }

  template <int Items, class Operator>
  CUB_EXT_DEVICE void ExclusiveScan(const T (&input)[Items], T (&output)[Items], Operator op, T& aggregate) {
    scan<false>(input, output, op, detail::no_seed{}, &aggregate);
  }

  template <int Items, class Operator>
  CUB_EXT_DEVICE void ExclusiveScan(const T (&input)[Items], T (&output)[Items], T init, Operator op) {
    scan<false>(input, output, op, init);
  }

  template <int Items, class Operator>
  CUB_EXT_DEVICE void ExclusiveScan(const T (&input)[Items], T (&output)[Items], T init, Operator op, T& aggregate) {
    scan<false>(input, output, op, init, &aggregate);
  }

  template <int Items, class Operator, class Callback, class = if_operator<Operator>>
  CUB_EXT_DEVICE void ExclusiveScan(const T (&input)[Items], T (&output)[Items], Operator op, Callback& callback) {
    scan<false>(input, output, op, detail::seed_callback<Callback>{callback});
  }

 private:
  template <bool Inclusive, int Items, class Operator, class Seed>
  CUB_EXT_DEVICE void scan(const T (&input)[Items], T (&output)[Items], Operator op, const Seed& seed,
                           T* aggregate = nullptr) {
    detail::assign_items(output, input);
    storage_.steps.template scan<Inclusive>(detail::this_thread<DimX, DimY, DimZ>(), output, op, seed, aggregate);
  }

  template <bool Inclusive, class Operator, class Seed>
  CUB_EXT_DEVICE void scan(T input, T& output, Operator op, const Seed& seed, T* aggregate = nullptr) {
    T items[] = {input};
    scan<Inclusive>(items, items, op, seed, aggregate);
    output = items[0];
  }

  TempStorage& storage_;
};

}  // namespace cub_ext
