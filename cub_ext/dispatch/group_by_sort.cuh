// The route of a grouping that sorts all rows.
#pragma once

#include <cub_ext/dispatch/grouping.cuh>
#include <cub_ext/dispatch/runs.cuh>
#include <cub_ext/dispatch/select.cuh>

CUB_EXT_DETAIL_BEGIN

/// Sorts the rows by key, and reduces each run. With `MovesColumn`, the aggregates have one column, which moves with
/// the keys. Otherwise the rows' numbers do, and each aggregate gathers its column.
template <class Grouping, bool MovesColumn>
class sort_route_of {
  using code = typename Grouping::code;
  using aggregates = typename Grouping::aggregates_type;
  using first_column = decltype(std::declval<aggregates>().first_column());

  static constexpr bool moves_rows = !MovesColumn && (aggregates::columns > 0 || aggregates::has_row_outputs);
  using moved = value_of<std::conditional_t<MovesColumn, first_column, std::uint32_t*>>;

 public:
  /// Both phases.
  static cudaError_t run(call_context call, const Grouping& job) {
    storage_layout space(call);
    const sort_route_of route(space, job);
    nested_storage nested = route.reserve(space);
    if (!space.ready()) return space.status();
    CUB_EXT_TRY(route.sort(nested.call()));
    CUB_EXT_TRY(route.reduce_leading(nested.call()));
    CUB_EXT_TRY(route.find_runs(nested.call()));
    return route.reduce_others(nested.call());
  }

 private:
  sort_route_of(storage_layout& space, const Grouping& job)
      : job_(job),
        rows_{job.capacity, 0, job.cell(&group_control::sorted_rows)},
        num_groups_(job.cell(&group_control::sorted_groups)),
        codes_(space.take<code>(job.capacity)),
        moved_(space.take<moved>(MovesColumn || moves_rows ? job.capacity : 0)),
        starts_(space.take<std::uint32_t>(aggregates::has_others_per_group ? job.capacity + 1 : 0)) {}

  nested_storage reserve(storage_layout& space) const {
    return space.take_for(
        [&](call_context query) { return sort(query); }, [&](call_context query) { return reduce_leading(query); },
        [&](call_context query) { return find_runs(query); }, [&](call_context query) { return reduce_others(query); });
  }

  cudaError_t reduce_others(call_context call) const {
    return job_.aggregates.run_others(
        call, [this](call_context part, const auto& other) { return this->reduce(part, other); });
  }

  cudaError_t sort(call_context call) const {
    const auto with = [&](auto values) {
      return detail::sort_codes<typename Grouping::coding>(call, job_.setting, job_.codes, codes_, values, moved_,
                                                           rows_);
    };
    if constexpr (MovesColumn) {
      return with(job_.aggregates.first_column());
    } else if constexpr (moves_rows) {
      return with(indices<std::uint32_t>{});
    } else {
      return with(no_values{});
    }
  }

  template <class Values>
  auto in_sorted_order([[maybe_unused]] Values values) const {
    if constexpr (!are_given<Values>) {
      return no_values{};
    } else if constexpr (MovesColumn) {
      return static_cast<const moved*>(moved_);
    } else {
      return computed<value_of<Values>, value_of_sorted_row<Values>>{{values, moved_}};
    }
  }

  cudaError_t reduce_leading([[maybe_unused]] call_context call) const {
    if constexpr (aggregates::has_leading) {
      const auto& leading = job_.aggregates.leading;
      const auto amounts = detail::amounts_of<typename aggregates::leading_type>(in_sorted_order(leading.values));
      return detail::reduce_by_key(call, sorted_codes(), job_.codes_out(), amounts, leading.out, num_groups_,
                                   cuda::std::plus<>{}, rows_, same_code{});
    } else {
      return cudaSuccess;
    }
  }

  /// Writes the keys and their count unless `reduce_leading` has, and where each group starts if that is needed.
  cudaError_t find_runs([[maybe_unused]] call_context call) const {
    if constexpr (aggregates::has_others_per_group) {
      CUB_EXT_TRY(detail::unique_by_key(call, sorted_codes(), indices<std::uint32_t>{}, job_.codes_out(), starts_,
                                        num_groups_, rows_, same_code{}));
      return call.runs() ? job_.setting.run_step(closing_starts{starts_, job_.control}, host_size{1}) : cudaSuccess;
    } else if constexpr (!aggregates::has_leading) {
      return detail::select<selected_only>(call, detail::by_run(same_code{}), sorted_codes(), num_groups_, rows_,
                                           job_.codes_out());
    } else {
      return cudaSuccess;
    }
  }

  template <class Aggregate>
  cudaError_t reduce(call_context call, const Aggregate& aggregate) const {
    const auto* const rows = moves_rows ? reinterpret_cast<const std::uint32_t*>(moved_) : nullptr;
    const sorted_groups<code> sorted{job_.setting, codes_, rows, starts_, rows_, {job_.capacity, 0, num_groups_}};
    return detail::aggregate_sorted(call, aggregate, sorted, in_sorted_order(aggregate.values));
  }

  const code* sorted_codes() const { return codes_; }

  const Grouping& job_;
  own_size rows_;
  std::int64_t* num_groups_;
  code* codes_;
  moved* moved_;
  std::uint32_t* starts_;
};

/// Whether the types allow that all aggregates read one column, which can move with the keys.
template <class Aggregates>
constexpr bool may_move_column() {
  using first_column = decltype(std::declval<Aggregates>().first_column());
  if constexpr (Aggregates::columns == 0 || Aggregates::has_row_outputs) {
    return false;
  } else {
    const bool may_be_one = Aggregates::columns == 1 || Aggregates::template all_read_arrays_like<first_column>;
    return may_be_one && sizeof(value_of<first_column>) <= widest_item_beside_key;
  }
}

/// Both phases. A query of the storage may have null pointers for its columns, so the storage serves either way.
template <class Grouping>
cudaError_t group_by_sort(call_context call, const Grouping& job) {
  using aggregates = typename Grouping::aggregates_type;
  constexpr bool may_move = detail::may_move_column<aggregates>();
  if constexpr (!may_move || aggregates::columns == 1) {
    return sort_route_of<Grouping, may_move>::run(call, job);
  } else {
    const auto moving = [&](call_context nested) { return sort_route_of<Grouping, true>::run(nested, job); };
    const auto gathering = [&](call_context nested) { return sort_route_of<Grouping, false>::run(nested, job); };
    storage_layout space(call);
    nested_storage nested = space.take_for(moving, gathering);
    if (!space.ready()) return space.status();
    return job.aggregates.read_one_array() ? moving(nested.call()) : gathering(nested.call());
  }
}

CUB_EXT_DETAIL_END
