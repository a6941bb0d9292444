// Builds the expansions from a call's arguments.
#pragma once

#include <cub_ext/agent/segments/problems/expand.cuh>
#include <cub_ext/core/outputs.cuh>
#include <cub_ext/dispatch/line.cuh>
#include <cub_ext/dispatch/stand_ins.cuh>

CUB_EXT_DETAIL_BEGIN

template <class It>
std::int64_t limit_of(const open_sink<It>& /*sink*/) {
  return INT64_MAX;
}

template <class It>
std::int64_t limit_of(const bounded_sink<It>& sink) {
  return sink.capacity;
}

inline line_grid expand_grid(std::int64_t segments) { return {segments / line_group, true, most_expand_waves}; }

/// An expansion of segments that have only lengths. Its first pass also writes their total to the `Counter`.
template <class Counts, class Size, class Counter, class Action>
class counts_expansion {
  using measuring = measuring_launch<computed<int, no_offset>, Counts, Size, counting_items<Counter>>;
  using problem = expand_problem<typename measuring::line_type, Action>;
  static_assert(sizeof(output_value_of<decltype(Counter::where), std::int64_t>) >= 8,
                "the count must have 64 bits: it may exceed any input's size");

 public:
  counts_expansion(storage_layout& space, Counts counts, Size size, Counter counter, Action action)
      : measure_(space, {}, counts, size),
        start_(space),
        grid_(detail::expand_grid(size.capacity)),
        counter_(counter),
        action_(action) {}

  cudaError_t operator()(cudaStream_t stream) const {
    CUB_EXT_TRY(measure_({counter_}, stream));
    return action_.limit > 0 ? start_({measure_.line(), action_}, grid_, stream) : cudaSuccess;
  }

 private:
  measuring measure_;
  line_launch<problem> start_;
  line_grid grid_;
  Counter counter_;
  Action action_;
};

template <class Offsets, class Size, class Function>
cudaError_t expand(call_context call, Offsets offsets, Size segments, Function function) {
  static_assert(std::is_integral_v<value_of<Offsets>>, "segment offsets must be integers");
  auto line = detail::make_offsets_line(detail::unwrap(offsets), detail::as_size(segments));
  storage_layout space(call);
  space.require(line.size.capacity >= 0);
  const line_launch<expand_problem<decltype(line), on_each_item<Function>>> start(space);
  if (!space.ready()) return space.status();
  return line.size.capacity > 0 ? start({line, {function}}, detail::expand_grid(line.size.capacity), call.stream)
                                : cudaSuccess;
}

template <class Values, class Counts, class Out, class Count, class Size>
cudaError_t repeat(call_context call, Values values, Counts counts, Out out, Count count, Size size) {
  static_assert(std::is_integral_v<value_of<Counts>>, "counts must be integers");
  const auto sink = detail::as_sink(detail::movable_output<value_of<Values>>(out));
  const auto run = [&](call_context nested, auto items) {
    const repeating<decltype(items), decltype(sink.items)> action{detail::limit_of(sink), items, sink.items};
    storage_layout space(nested);
    space.require(detail::can_write(size, count, out));
    const counts_expansion start(space, detail::unwrap(counts), detail::as_size(size), detail::as_counter(count),
                                 action);
    return space.ready() ? start(call.stream) : space.status();
  };
  return detail::with_movable_items<value_of<Values>>(call, values, size, run);
}

CUB_EXT_DETAIL_END
