// Builds the transforms from a call's arguments.
#pragma once

#include <cub_ext/agent/for_each/problems/transform.cuh>
#include <cub_ext/dispatch/for_each.cuh>

CUB_EXT_DETAIL_BEGIN

template <class T>
inline constexpr bool is_tuple = false;
template <class... Iterators>
inline constexpr bool is_tuple<cuda::std::tuple<Iterators...>> = true;

template <class It>
auto unwrap_all(It iterator) {
  return cuda::std::make_tuple(detail::unwrap(iterator));
}

template <class... Iterators, std::size_t... Index>
auto unwrap_all([[maybe_unused]] const cuda::std::tuple<Iterators...>& iterators,
                std::index_sequence<Index...> /*indices*/) {
  return cuda::std::make_tuple(detail::unwrap(cuda::std::get<Index>(iterators))...);
}

template <class... Iterators>
auto unwrap_all(cuda::std::tuple<Iterators...> iterators) {
  return detail::unwrap_all(iterators, std::index_sequence_for<Iterators...>{});
}

/// `inputs` and `outputs` are each an iterator, or a tuple of them.
template <class Inputs, class Outputs, class Size, class Function, class Predicate = unconditional>
cudaError_t transform(call_context call, Inputs inputs, Outputs outputs, Size num_items, Function function,
                      Predicate predicate = {}) {
  auto size = detail::as_size(num_items);
  using problem = transform_problem<decltype(detail::unwrap_all(inputs)), decltype(detail::unwrap_all(outputs)),
                                    decltype(size), Predicate, Function, is_tuple<Outputs>>;
  problem made{detail::unwrap_all(inputs), detail::unwrap_all(outputs), size, predicate, function};
  if constexpr (problem::width > 1) {
    const auto* const leader = cuda::std::get<0>(made.outputs);
    made.head =
        static_cast<int>((0 - reinterpret_cast<std::uintptr_t>(leader)) % transform_line_bytes / sizeof(*leader));
    const all_aligned<problem::width> aligned{made.head};
    if (cuda::std::apply(aligned, made.outputs))
      made.aligned = cuda::std::apply(aligned, made.inputs) ? aligned_arrays::all : aligned_arrays::outputs;
  }
  return detail::for_each(call, made, detail::groups_of<problem::width>(size));
}

template <class... In, class Out, class Size, class Function>
cudaError_t transform_by_reference(call_context call, cuda::std::tuple<In...> inputs, Out output, Size size,
                                   Function function) {
  return detail::for_each(
      call,
      transform_references<decltype(detail::unwrap(output)), Function, In...>{inputs, detail::unwrap(output), function},
      size);
}

CUB_EXT_DETAIL_END
