#pragma once

#include <cub_ext/core/computed.cuh>
#include <cub_ext/device/call_forms.cuh>
#include <cub_ext/dispatch/transform.cuh>

namespace cub_ext {

/// Writes one result for each index, in no particular order. `inputs` is an iterator, or a `cuda::std::tuple` of any
/// number of them, whose items are the function's arguments. An output may be exactly an input.
///
/// Each call has the forms in call_forms.cuh, but needs no storage: it asks for one byte, and allocates none.
struct DeviceTransform {
  /// Writes `transform_op` of copies of the items. With a tuple of outputs, it returns a tuple of as many results.
  CUB_EXT_CALL_WITHOUT_STORAGE(Transform, (class Inputs, class Outputs, class Size, class Operator),
                               (Inputs inputs, Outputs output, Size num_items, Operator transform_op),
                               detail::transform(call, inputs, output, num_items, transform_op))

  /// The same where `predicate` holds for the items. Elsewhere the output stays as it is.
  CUB_EXT_CALL_WITHOUT_STORAGE(TransformIf, (class Inputs, class Outputs, class Size, class Predicate, class Operator),
                               (Inputs inputs, Outputs output, Size num_items, Predicate predicate,
                                Operator transform_op),
                               detail::transform(call, inputs, output, num_items, transform_op, predicate))

  /// Writes `transform_op` of the items themselves, so that it may use their addresses.
  CUB_EXT_CALL_WITHOUT_STORAGE(TransformStableArgumentAddresses,
                               (class Inputs, class OutputIt, class Size, class Operator),
                               (Inputs inputs, OutputIt output, Size num_items, Operator transform_op),
                               detail::transform_by_reference(call, detail::unwrap_all(inputs), output, num_items,
                                                              transform_op))

  /// Writes what `generator()` returns, which is called once for each index.
  CUB_EXT_CALL_WITHOUT_STORAGE(Generate, (class OutputIt, class Size, class Generator),
                               (OutputIt output, Size num_items, Generator generator),
                               detail::transform(call, cuda::std::tuple<>{}, output, num_items, generator))

  CUB_EXT_CALL_WITHOUT_STORAGE(Fill, (class OutputIt, class Size, class Value),
                               (OutputIt output, Size num_items, Value value),
                               detail::transform(call, cuda::std::tuple<>{}, output, num_items,
                                                 detail::same_value<Value>{value}))
};

}  // namespace cub_ext
