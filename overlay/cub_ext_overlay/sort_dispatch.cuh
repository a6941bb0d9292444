// Turns the arguments of CUB's `DispatchRadixSort` and `DispatchSegmentedRadixSort` into those of our sorts.
#pragma once

#include <cub_ext/core/arguments.cuh>
#include <cub_ext_overlay/dispatch.cuh>

CUB_EXT_DETAIL_BEGIN
namespace overlay {

/// `Sort` is `DeviceRadixSort`, or with `Segments` it is `DeviceSegmentedRadixSort`. Those are the number of segments
/// and their offsets. `Order` is CUB's `SortOrder`, or before CCCL 3.0 whether the sort descends.
template <class Sort, auto Order, class Key, class Value, class... Segments>
struct sort_dispatch {
  static constexpr const char* name = sizeof...(Segments) > 0 ? "DispatchSegmentedRadixSort" : "DispatchRadixSort";
  static constexpr bool is_served =
      Sort::can_serve::template SortPairs<const Key*, Key*, const Value*, Value*, std::int64_t, Segments...>;

  /// A sort that may not overwrite its input ends in the other buffers, as CUB's does.
  template <class Keys, class Values>
  static cudaError_t Dispatch(void* storage, std::size_t& bytes, Keys& keys, Values& values, std::int64_t size,
                              Segments... segments, int begin_bit, int end_bit, bool may_overwrite,
                              cudaStream_t stream) {
    const traced_call trace(storage != nullptr, name, size);
    end_bit = overlay::within_key<Key>(end_bit);
    if (may_overwrite) return sort(storage, bytes, keys, values, size, segments..., begin_bit, end_bit, stream);
    CUB_EXT_TRY(sort(storage, bytes, keys.Current(), keys.Alternate(), values.Current(), values.Alternate(), size,
                     segments..., begin_bit, end_bit, stream));
    if (storage != nullptr && size != 0 && has_segments(segments...)) {
      keys.selector ^= 1;
      values.selector ^= 1;
    }
    return cudaSuccess;
  }

 private:
  static constexpr bool descends() {
    if constexpr (std::is_enum_v<decltype(Order)>) {
      return Order == decltype(Order)::Descending;
    } else {
      return static_cast<bool>(Order);
    }
  }

  template <class... Offsets>
  static bool has_segments(std::int64_t count = 1, const Offsets&... /*offsets*/) {
    return count != 0;
  }

  /// Values of `NullType` are none.
  template <class... Arguments>
  static cudaError_t sort(Arguments&&... arguments) {
    if constexpr (descends()) {
      return Sort::SortPairsDescending(arguments...);
    } else {
      return Sort::SortPairs(arguments...);
    }
  }
};

}  // namespace overlay
CUB_EXT_DETAIL_END
