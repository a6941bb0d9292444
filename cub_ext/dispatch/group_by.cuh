// Launches a grouping by any key. A table and a sort are both launched, and the device gives the rows to one of them.
// See docs/design-keys.md.
#pragma once

#include <cub_ext/dispatch/group_by_sort.cuh>
#include <cub_ext/dispatch/group_by_table.cuh>

CUB_EXT_DETAIL_BEGIN

/// Whether each output has room that is not negative, and group numbers fit theirs.
template <class Aggregate>
bool is_valid_aggregate(const Aggregate& aggregate, [[maybe_unused]] std::int64_t rows) {
  if constexpr (Aggregate::kind == aggregate_kind::group_number && is_word_integer<typename Aggregate::result>) {
    return detail::can_number<typename Aggregate::result>(rows);
  } else {
    return detail::as_sink(aggregate.out).valid();
  }
}

/// The routes take turns in the same storage, as the table's has ended when the sort's begins.
template <class Keys, class KeysOut, class Count, class Size, class... Aggregates>
cudaError_t run_grouping(call_context call, Keys keys, KeysOut keys_out, Count count, Size size,
                         const Aggregates&... each) {
  using key = value_of<Keys>;
  using aggregates = decltype(detail::list_aggregates(each...));
  using job_type = grouping<key, decltype(detail::codes_of(keys)), KeysOut, aggregates>;
  const std::int64_t most_rows = aggregates::has_others ? UINT32_MAX : INT64_MAX;
  const bool is_valid = size.capacity >= 0 && size.capacity <= most_rows && detail::as_sink(keys_out).valid() &&
                        (detail::is_valid_aggregate(each, size.capacity) && ...);
  if (!is_valid) return cudaErrorInvalidValue;
  keys_setting setting{};
  CUB_EXT_TRY(find_setting(call, setting));

  storage_layout space(call);
  auto* const control = space.take<group_control>(1);
  const job_type job{setting, detail::codes_of(keys), keys_out, detail::list_aggregates(each...), size.capacity,
                     control};
  const auto by_table = [&](call_context nested) {
    if constexpr (key_coding<key>::fits_word && !aggregates::needs_order) {
      if (size.capacity >= setting.thresholds.tabled_rows) return table_route_of<job_type>::run(nested, job, size);
    }
    if (!nested.runs()) return cudaSuccess;
    return detail::launch(start_without_table_kernel<Size>, {1, 1, 0, call.stream, launch_order::beside_previous},
                          control, size);
  };
  const auto by_sort = [&](call_context nested) { return detail::group_by_sort(nested, job); };
  nested_storage nested = space.take_for(by_table, by_sort);
  if (!space.ready()) return space.status();
  CUB_EXT_TRY(by_table(nested.call()));
  CUB_EXT_TRY(by_sort(nested.call()));
  return setting.run_step(writing_group_count<Count>{count, control}, host_size{1});
}

template <class Keys, class KeysOut, class Count, class Size, class... Aggregates>
cudaError_t group_by(call_context call, Keys keys, KeysOut keys_out, Count count, Size size,
                     const Aggregates&... aggregates) {
  return detail::run_grouping(call, detail::unwrap_input(keys), keys_out, detail::as_counter(count),
                              detail::as_size(size), detail::as_aggregate(aggregates)...);
}

template <class Keys, class KeysOut, class Count, class Size, class... Aggregates>
cudaError_t group_by(call_context call, Keys keys, KeysOut keys_out, Count count, Size size,
                     const cuda::std::tuple<Aggregates...>& aggregates) {
  const auto run = [&](const auto&... each) { return detail::group_by(call, keys, keys_out, count, size, each...); };
  return detail::unpacked(run, aggregates);
}

CUB_EXT_DETAIL_END
