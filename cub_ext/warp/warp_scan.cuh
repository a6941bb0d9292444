// WarpScan: prefix sums and scans over the lanes of a warp, by shuffles.
#pragma once

#include <cub_ext/warp/logical_warp.cuh>
#include <cub_ext/warp/warp_steps.cuh>

namespace cub_ext {

/// Scans one `T` per lane, within each logical warp of `Lanes` adjacent lanes.
///
/// The whole logical warp makes each call. `op` must be associative, and need not commute. Every lane gets `aggregate`,
/// the total of the inputs without `init`. Without `init`, lane 0's exclusive scan is unspecified.
template <class T, int Lanes = detail::warp_threads>
class WarpScan {
  using plus = cuda::std::plus<>;

 public:
  using TempStorage = detail::no_storage;

  WarpScan() = default;
  CUB_EXT_DEVICE WarpScan(TempStorage& /*storage*/) {}

  CUB_EXT_DEVICE void InclusiveSum(T input, T& output) { InclusiveScan(input, output, plus{}); }
  CUB_EXT_DEVICE void InclusiveSum(T input, T& output, T& aggregate) {
    InclusiveScan(input, output, plus{}, aggregate);
  }
  CUB_EXT_DEVICE void ExclusiveSum(T input, T& output) { ExclusiveScan(input, output, T{}, plus{}); }
  CUB_EXT_DEVICE void ExclusiveSum(T input, T& output, T& aggregate) {
    ExclusiveScan(input, output, T{}, plus{}, aggregate);
  }

  template <class Operator>
  CUB_EXT_DEVICE void InclusiveScan(T input, T& output, Operator op) {
    scan(input, op, {}, &output, nullptr, nullptr);
  }

  template <class Operator>
  CUB_EXT_DEVICE void InclusiveScan(T input, T& output, Operator op, T& aggregate) {
    scan(input, op, {}, &output, nullptr, &aggregate);
  }

  template <class Operator>
  CUB_EXT_DEVICE void InclusiveScan(T input, T& output, T init, Operator op) {
    scan(input, op, detail::just(init), &output, nullptr, nullptr);
  }

  template <class Operator>
  CUB_EXT_DEVICE void InclusiveScan(T input, T& output, T init, Operator op, T& aggregate) {
    scan(input, op, detail::just(init), &output, nullptr, &aggregate);
  }

  template <class Operator>
  CUB_EXT_DEVICE void ExclusiveScan(T input, T& output, Operator op) {
    scan(input, op, {}, nullptr, &output, nullptr);
  }

  template <class Operator>
  CUB_EXT_DEVICE void ExclusiveScan(T input, T& output, Operator op, T& aggregate) {
    scan(input, op, {}, nullptr, &output, &aggregate);
  }

  template <class Operator>
  CUB_EXT_DEVICE void ExclusiveScan(T input, T& output, T init, Operator op) {
    scan(input, op, detail::just(init), nullptr, &output, nullptr);
  }

  template <class Operator>
  CUB_EXT_DEVICE void ExclusiveScan(T input, T& output, T init, Operator op, T& aggregate) {
    scan(input, op, detail::just(init), nullptr, &output, &aggregate);
  }

  template <class Operator>
  CUB_EXT_DEVICE void Scan(T input, T& inclusive, T& exclusive, Operator op) {
    scan(input, op, {}, &inclusive, &exclusive, nullptr);
  }

  template <class Operator>
  CUB_EXT_DEVICE void Scan(T input, T& inclusive, T& exclusive, T init, Operator op) {
    scan(input, op, detail::just(init), &inclusive, &exclusive, nullptr);
  }

  // The `Partial` calls scan only the first `valid` lanes, which is the same number in every lane. The other lanes'
  // outputs keep their values, and `op` never sees their inputs. With no valid lane, `aggregate` is unspecified.

  template <class Operator>
  CUB_EXT_DEVICE void InclusiveScanPartial(T input, T& output, Operator op, int valid) {
    scan_partial(input, op, valid, {}, &output, nullptr, nullptr);
  }

  template <class Operator>
  CUB_EXT_DEVICE void InclusiveScanPartial(T input, T& output, Operator op, int valid, T& aggregate) {
    scan_partial(input, op, valid, {}, &output, nullptr, &aggregate);
  }

  template <class Operator>
  CUB_EXT_DEVICE void InclusiveScanPartial(T input, T& output, T init, Operator op, int valid) {
    scan_partial(input, op, valid, detail::just(init), &output, nullptr, nullptr);
  }

  template <class Operator>
  CUB_EXT_DEVICE void InclusiveScanPartial(T input, T& output, T init, Operator op, int valid, T& aggregate) {
    scan_partial(input, op, valid, detail::just(init), &output, nullptr, &aggregate);
  }

  template <class Operator>
  CUB_EXT_DEVICE void ExclusiveScanPartial(T input, T& output, Operator op, int valid) {
    scan_partial(input, op, valid, {}, nullptr, &output, nullptr);
  }

  template <class Operator>
  CUB_EXT_DEVICE void ExclusiveScanPartial(T input, T& output, Operator op, int valid, T& aggregate) {
    scan_partial(input, op, valid, {}, nullptr, &output, &aggregate);
  }

  template <class Operator>
  CUB_EXT_DEVICE void ExclusiveScanPartial(T input, T& output, T init, Operator op, int valid) {
    scan_partial(input, op, valid, detail::just(init), nullptr, &output, nullptr);
  }

  template <class Operator>
  CUB_EXT_DEVICE void ExclusiveScanPartial(T input, T& output, T init, Operator op, int valid, T& aggregate) {
    scan_partial(input, op, valid, detail::just(init), nullptr, &output, &aggregate);
  }

  template <class Operator>
  CUB_EXT_DEVICE void ScanPartial(T input, T& inclusive, T& exclusive, Operator op, int valid) {
    scan_partial(input, op, valid, {}, &inclusive, &exclusive, nullptr);
  }

  template <class Operator>
  CUB_EXT_DEVICE void ScanPartial(T input, T& inclusive, T& exclusive, T init, Operator op, int valid) {
    scan_partial(input, op, valid, detail::just(init), &inclusive, &exclusive, nullptr);
  }

  /// The `input` of lane `source` of this logical warp.
  CUB_EXT_DEVICE T Broadcast(T input, unsigned source) {
    return detail::shuffle(input, warp_.first + static_cast<int>(source), warp_.members);
  }

 private:
  /// Computes the results whose pointers are not null.
  template <class Operator>
  CUB_EXT_DEVICE void scan(const T& input, Operator& op, detail::maybe<T> prefix, T* inclusive, T* exclusive,
                           T* aggregate) {
    const T scanned = detail::warp_inclusive_scan<Lanes>(input, op, warp_.lane, Lanes, warp_.members);
    if (aggregate != nullptr) *aggregate = Broadcast(scanned, Lanes - 1);
    if (inclusive != nullptr) *inclusive = prefix.present ? static_cast<T>(op(prefix.get(), scanned)) : scanned;
    if (exclusive != nullptr) {
      detail::append_earlier_lanes(prefix, input, scanned, op, warp_.lane, warp_.members);
      *exclusive = prefix.get();
    }
  }

  template <class Operator>
  CUB_EXT_DEVICE void scan_partial(const T& input, Operator& op, int valid, detail::maybe<T> prefix, T* inclusive,
                                   T* exclusive, T* aggregate) {
    const bool is_valid = warp_.lane < valid;
    const T scanned = detail::warp_inclusive_scan<Lanes>(input, op, warp_.lane, valid, warp_.members);
    if (aggregate != nullptr) *aggregate = Broadcast(scanned, detail::clamp(valid, 1, Lanes) - 1);
    if (inclusive != nullptr && is_valid) {
      *inclusive = prefix.present ? static_cast<T>(op(prefix.get(), scanned)) : scanned;
    }
    if (exclusive != nullptr) {
      // A lane that is not valid joins the shuffle as if it were the first, which combines nothing.
      detail::append_earlier_lanes(prefix, input, scanned, op, is_valid ? warp_.lane : 0, warp_.members);
      if (is_valid) *exclusive = prefix.get();
    }
  }

  detail::logical_warp<Lanes> warp_;
};

}  // namespace cub_ext
