// Launches a join: a search for each left row, and then an expansion or a selection.
#pragma once

#include <cub_ext/agent/search/join.cuh>
#include <cub_ext/dispatch/bounds.cuh>
#include <cub_ext/dispatch/expand.cuh>
#include <cub_ext/dispatch/select.cuh>

CUB_EXT_DETAIL_BEGIN

/// The checks on the arguments of any join into pairs. Each output must be able to hold the row indices of its side.
template <class LeftSize, class RightSize, class LeftOut, class RightOut, class Count>
bool can_write_pairs(LeftSize left_size, RightSize right_size, LeftOut left_out, RightOut right_out, Count count) {
  const bool indices_fit = detail::can_index<LeftOut>(left_size) && detail::can_index<RightOut>(right_size);
  return indices_fit && detail::can_write(left_size, count, left_out, right_out);
}

/// Runs `search(call)` in a part of the storage, and then `finish()`.
template <class Search, class Finish>
cudaError_t run_join(storage_layout& space, Search search, Finish finish) {
  nested_storage nested = space.take_for(search);
  if (!space.ready()) return space.status();
  CUB_EXT_TRY(search(nested.call()));
  return finish();
}

template <bool KeepsUnmatched, class Left, class LeftSize, class Right, class RightSize, class LeftOut, class RightOut,
          class Count, class Less>
cudaError_t join_pairs(call_context call, Left left, LeftSize left_size, Right right, RightSize right_size,
                       LeftOut left_out, RightOut right_out, Count count, Less less) {
  using word = unsigned_of<larger<std::size_t>(sizeof(row_index_of<RightOut>), 4)>;
  const auto rows = detail::as_size(left_size);
  storage_layout space(call);
  space.require(detail::can_write_pairs(left_size, right_size, left_out, right_out, count));
  const match_table<word, KeepsUnmatched> matches{space.take<word>(rows.capacity), space.take<word>(rows.capacity)};
  auto lefts = detail::as_sink(left_out);
  auto rights = detail::as_sink(right_out);
  const listing_pairs<word, decltype(lefts), decltype(rights)> listing{
      larger(detail::limit_of(lefts), detail::limit_of(rights)), matches.firsts, lefts, rights};
  const counts_expansion list(space, matches.counts, rows, detail::as_counter(count), listing);
  return detail::run_join(
      space,
      [&](call_context part) {
        return detail::find_sorted_bounds(part, right, right_size, left, left_size, matches, less);
      },
      [&] { return list(call.stream); });
}

/// Runs `search(call, is_matched)`, which flags the left rows, and lists those with a match or those without.
template <bool KeepsMatched, class LeftSize, class Out, class Count, class Search>
cudaError_t select_by_search(call_context call, LeftSize left_size, Out out, Count count, Search search) {
  using keeps = std::conditional_t<KeepsMatched, to_bool, cuda::std::logical_not<>>;
  const auto rows = detail::as_size(left_size);
  storage_layout space(call);
  space.require(detail::can_write(left_size, count, out) && detail::can_index<Out>(left_size));
  bool* const is_matched = space.take<bool>(rows.capacity);
  auto problem = detail::make_select_problem(detail::by_flag(is_matched, keeps{}), detail::as_counter(count), rows,
                                             detail::make_transfer<selected_only>(indices<row_index_of<Out>>{}, out));
  const lookback_launch<decltype(problem)> list(space, rows.capacity);
  return detail::run_join(
      space, [&](call_context part) { return search(part, is_matched); }, [&] { return list(problem, call.stream); });
}

template <bool KeepsMatched, class Left, class LeftSize, class Right, class RightSize, class Out, class Count,
          class Less>
cudaError_t join_rows(call_context call, Left left, LeftSize left_size, Right right, RightSize right_size, Out out,
                      Count count, Less less) {
  return detail::select_by_search<KeepsMatched>(call, left_size, out, count, [&](call_context part, bool* is_matched) {
    return detail::find_sorted_bounds(part, right, right_size, left, left_size,
                                      detail::make_one_result<sought::presence>(is_matched), less);
  });
}

CUB_EXT_DETAIL_END
