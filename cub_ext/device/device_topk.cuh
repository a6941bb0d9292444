#pragma once

#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/top_k.cuh>

/// Two overloads, of which the second ends with a decomposer.
#define CUB_EXT_TOP_K(Name, function, types, parameters, ...)                                                        \
  CUB_EXT_CALL(Name,                                                                                                 \
               (class KeyInputIt, class KeyOutputIt, CUB_EXT_UNPACK types class Size, class K,                       \
                detail::if_size<Size, KeyOutputIt> = 0),                                                             \
               (KeyInputIt d_keys_in, KeyOutputIt d_keys_out, CUB_EXT_UNPACK parameters Size num_items, K k),        \
               CUB_EXT_UNPACK function(call, detail::batch_of_one(d_keys_in, d_keys_out), __VA_ARGS__, num_items, k, \
                                       1, detail::whole_key{}))                                                      \
  CUB_EXT_CALL(                                                                                                      \
      Name,                                                                                                          \
      (class KeyInputIt, class KeyOutputIt, CUB_EXT_UNPACK types class Size, class K, class Decomposer,              \
       detail::if_size<Size, KeyOutputIt> = 0,                                                                       \
       detail::if_decomposer<Decomposer,                                                                             \
                             detail::value_of<std::enable_if_t<detail::is_iterator<KeyInputIt>, KeyInputIt>>> = 0),  \
      (KeyInputIt d_keys_in, KeyOutputIt d_keys_out, CUB_EXT_UNPACK parameters Size num_items, K k,                  \
       Decomposer decomposer),                                                                                       \
      CUB_EXT_UNPACK function(call, detail::batch_of_one(d_keys_in, d_keys_out), __VA_ARGS__, num_items, k, 1,       \
                              decomposer))

#define CUB_EXT_TOP_KEYS(Name, greatest) \
  CUB_EXT_TOP_K(Name, (detail::top_k<greatest, false>), (), (), detail::no_values{})

#define CUB_EXT_TOP_PAIRS(Name, greatest)                                                            \
  CUB_EXT_TOP_K(Name, (detail::top_k<greatest, false>), (class ValueInputIt, class ValueOutputIt, ), \
                (ValueInputIt d_values_in, ValueOutputIt d_values_out, ),                            \
                detail::batch_of_one(d_values_in, d_values_out))

#define CUB_EXT_TOP_POSITIONS(Name, greatest)                                                                  \
  CUB_EXT_TOP_K(Name, (detail::arg_top_k<greatest, false, detail::output_value_of<PositionIt, std::int64_t>>), \
                (class PositionIt, ), (PositionIt d_positions_out, ),                                          \
                detail::batch_of_one(detail::own_positions{}, d_positions_out).outputs)

namespace cub_ext {

/// The k greatest or least keys, in `DeviceRadixSort`'s order: the first k that a stable sort would give.
///
/// After the iterators come `num_items, k` and perhaps a decomposer. A k above the size means all items. Either may be
/// `args::deferred`, and k then needs no bounds, though temporary storage follows them. `args::any_order(k)`, or an
/// environment that requires only unsorted output, gives the same items sooner, in any order. Outputs lie apart from
/// the inputs, which are read more than once.
///
/// Each call may take temporary storage before these arguments, and a stream or environment after: see call_forms.cuh.
struct DeviceTopK {
  /// Takes `d_keys_in, d_keys_out`.
  CUB_EXT_TOP_KEYS(MaxKeys, true)
  CUB_EXT_TOP_KEYS(MinKeys, false)

  /// Takes `d_keys_in, d_keys_out, d_values_in, d_values_out`. Only the values that are written are read.
  CUB_EXT_TOP_PAIRS(MaxPairs, true)
  CUB_EXT_TOP_PAIRS(MinPairs, false)

  /// Takes `d_keys_in, d_keys_out, d_positions_out`. A size that the positions' type cannot number is refused.
  CUB_EXT_TOP_POSITIONS(ArgMax, true)
  CUB_EXT_TOP_POSITIONS(ArgMin, false)
};

}  // namespace cub_ext

#undef CUB_EXT_TOP_K
#undef CUB_EXT_TOP_KEYS
#undef CUB_EXT_TOP_PAIRS
#undef CUB_EXT_TOP_POSITIONS
