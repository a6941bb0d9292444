#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/top_k.cuh>

#if CCCL_VERSION >= 3005000
CUB_EXT_DETAIL_BEGIN
template <class It, class Bounds>
inline constexpr bool is_sequence<cuda::args::deferred_sequence<It, Bounds>> = true;
CUB_EXT_DETAIL_END
#endif

#define CUB_EXT_BATCHED_TOP_K(Name, function, types, parameters, ...)                                           \
  CUB_EXT_CALL(Name,                                                                                            \
               (class KeyInputs, class KeyOutputs, CUB_EXT_UNPACK types class Sizes, class K, class Count,      \
                detail::if_size<Count, KeyOutputs> = 0),                                                        \
               (KeyInputs d_keys_in, KeyOutputs d_keys_out, CUB_EXT_UNPACK parameters Sizes segment_sizes, K k, \
                Count num_segments),                                                                            \
               CUB_EXT_UNPACK function(call, detail::make_batched_column(d_keys_in, d_keys_out), __VA_ARGS__,   \
                                       segment_sizes, k, detail::as_host_size(num_segments), detail::whole_key{}))

#define CUB_EXT_BATCHED_TOP_KEYS(Name, greatest) \
  CUB_EXT_BATCHED_TOP_K(Name, (detail::top_k<greatest, true>), (), (), detail::no_values{})

#define CUB_EXT_BATCHED_TOP_PAIRS(Name, greatest)                                                         \
  CUB_EXT_BATCHED_TOP_K(Name, (detail::top_k<greatest, true>), (class ValueInputs, class ValueOutputs, ), \
                        (ValueInputs d_values_in, ValueOutputs d_values_out, ),                           \
                        detail::make_batched_column(d_values_in, d_values_out))

#define CUB_EXT_BATCHED_TOP_POSITIONS(Name, greatest)                                                                \
  CUB_EXT_BATCHED_TOP_K(                                                                                             \
      Name, (detail::arg_top_k<greatest, true, detail::output_value_of<detail::value_of<Positions>, std::int64_t>>), \
      (class Positions, ), (Positions d_positions_out, ), d_positions_out)

namespace cub_ext {

/// `DeviceTopK` of each of many segments, of any length. Item i of each iterator is an iterator to segment i's items.
///
/// After the iterators come `segment_sizes, k, num_segments`. The sizes and k may each be one for all segments, from
/// the host or `args::deferred`, or an `args::deferred_sequence`. Sizes on the device need bounds.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceBatchedTopK {
  CUB_EXT_BATCHED_TOP_KEYS(MaxKeys, true)
  CUB_EXT_BATCHED_TOP_KEYS(MinKeys, false)
  CUB_EXT_BATCHED_TOP_PAIRS(MaxPairs, true)
  CUB_EXT_BATCHED_TOP_PAIRS(MinPairs, false)

  /// Positions are counted from the start of each segment.
  CUB_EXT_BATCHED_TOP_POSITIONS(ArgMax, true)
  CUB_EXT_BATCHED_TOP_POSITIONS(ArgMin, false)
};

}  // namespace cub_ext

#undef CUB_EXT_BATCHED_TOP_K
#undef CUB_EXT_BATCHED_TOP_KEYS
#undef CUB_EXT_BATCHED_TOP_PAIRS
#undef CUB_EXT_BATCHED_TOP_POSITIONS
