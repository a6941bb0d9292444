// Runs a call on items that cannot move as bytes. Its kernels move an `original` in the place of each.
//
// Functions then get the items where they lie, and outputs are assigned from there. Items that the call may overwrite,
// or that lie nowhere, are first copied to temporary storage. For items that move as bytes, all of this does nothing.
#pragma once

#include <cub_ext/agent/for_each/problems/copies.cuh>
#include <cub_ext/core/computed.cuh>
#include <cub_ext/core/stand_ins.cuh>
#include <cub_ext/dispatch/for_each.cuh>
#include <cub_ext/dispatch/overlap.cuh>

CUB_EXT_DETAIL_BEGIN

/// A predicate, an equality or a comparator of `T`, for what `with_movable_items` gives.
template <class T, class Function>
auto movable_test(Function function) {
  if constexpr (moves_as_bytes<T>) {
    return function;
  } else {
    return stand_in_function<Function>{function};
  }
}

/// An output of `T`, for what `with_movable_items` gives.
template <class T, class Out>
auto movable_output(Out out) {
  if constexpr (moves_as_bytes<T>) {
    return out;
  } else {
    return stand_in_output<decltype(detail::unwrap(out))>{detail::unwrap(out)};
  }
}

template <class T, class Out>
auto movable_output(args::bounded<Out> out) {
  return args::bounded(detail::movable_output<T>(out.items), out.capacity);
}

/// Both phases of `run(call, items)`, where `items` points to copies of the input that live until its work ends.
/// An array of `T` that `is_safe` from the call's outputs serves as it is.
template <class T, class In, class Size, class Run>
cudaError_t with_copies(call_context call, In in, Size size, [[maybe_unused]] bool is_safe, Run run) {
  storage_layout space(call);
  T* const copies = space.take<T>(size.capacity);
  auto* const kept_size = space.take<std::int64_t>(1);
  nested_storage inner = space.take_for([&](call_context query) { return run(query, static_cast<const T*>(nullptr)); });
  const call_context nested = inner.call();
  if (!space.ready()) return space.status();
  if constexpr (points_to<In, T>) {
    if (is_safe) return run(nested, static_cast<const T*>(in));
  }

  CUB_EXT_TRY(detail::for_each(constructing_copies<T, In>{in, copies}, size, call.stream));
  if constexpr (std::is_trivially_destructible_v<T>) {
    return run(nested, static_cast<const T*>(copies));
  } else {
    CUB_EXT_TRY(detail::for_each(keeping_size<Size>{size, kept_size}, 1, call.stream));
    CUB_EXT_TRY(run(nested, static_cast<const T*>(copies)));
    return detail::for_each(destroying_copies<T>{copies}, detail::make_device_size(kept_size, 0, size.capacity),
                            call.stream);
  }
}

/// Both phases of `run(call, items)`, where `items` are the input's, or stand for them as `T`. `outputs` are the spans
/// that may overlap the input.
template <class T, class In, class Size, class Run, class... Outputs>
cudaError_t with_movable_items(call_context call, In in, [[maybe_unused]] Size num_items, Run run,
                               [[maybe_unused]] Outputs... outputs) {
  auto items = detail::unwrap_input(in);
  if constexpr (moves_as_bytes<T>) {
    return run(call, items);
  } else {
    const auto run_on_stand_ins = [&](call_context nested, const T* originals) {
      return run(nested, computed<original<const T*>, stand_in_at<T>>{{originals}});
    };
    if constexpr (sizeof...(Outputs) == 0 && points_to<decltype(items), T>) {
      return run_on_stand_ins(call, items);
    } else {
      const auto size = detail::as_size(num_items);
      const bool is_safe = detail::is_apart_from(detail::span_of(items, size.capacity), outputs...);
      return detail::with_copies<T>(call, items, size, is_safe, run_on_stand_ins);
    }
  }
}

/// The span of an output that gets at most one item for each of `size`.
template <class Out, class Size, class Count>
auto output_span(Out out, Size size, Count count) {
  return detail::span_of(detail::as_sink(out), detail::as_size(size).capacity, detail::as_counter(count));
}

CUB_EXT_DETAIL_END
