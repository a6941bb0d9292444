// The route of a grouping that collects the keys in a table.
#pragma once

#include <cub_ext/dispatch/grouping.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Grouping>
auto leading_amounts(const Grouping& job) {
  using aggregates = typename Grouping::aggregates_type;
  if constexpr (aggregates::has_leading) {
    return detail::amounts_of<typename aggregates::leading_type>(job.aggregates.leading.values);
  } else {
    return no_values{};
  }
}

template <class Amounts>
using amount_of = value_of<std::conditional_t<are_given<Amounts>, Amounts, no_values*>>;

/// Collects the keys in a table and sorts only those. For other aggregates than the leading one, it then numbers the
/// rows and scatters by those numbers.
template <class Grouping>
class table_route_of {
  using coding = typename Grouping::coding;
  using code = typename coding::code;
  using word = typename coding::word;
  using aggregates = typename Grouping::aggregates_type;
  using amounts = decltype(detail::leading_amounts(std::declval<Grouping>()));
  using problem = collect_problem<decltype(Grouping::codes), word, amounts, amount_of<amounts>>;

 public:
  /// Both phases. It gives up the rows by setting `sorted_rows`.
  template <class Size>
  static cudaError_t run(call_context call, const Grouping& job, Size size) {
    storage_layout space(call);
    const table_route_of route(space, job);
    nested_storage nested = route.reserve(space);
    if (!space.ready()) return space.status();
    CUB_EXT_TRY(route.sample_and_clear(size));
    CUB_EXT_TRY(route.collect());
    CUB_EXT_TRY(route.list_keys_and_choose_route());
    CUB_EXT_TRY(route.sort_keys(nested.call()));
    CUB_EXT_TRY(route.write_groups());
    if constexpr (aggregates::has_others_per_group) CUB_EXT_TRY(route.number_rows(route.numbers_));
    return route.reduce_others(nested.call());
  }

 private:
  table_route_of(storage_layout& space, const Grouping& job)
      : job_(job),
        table_(reserve_table(space, job)),
        rows_{job.capacity, 0, job.cell(&group_control::tabled_rows)},
        groups_{smaller(table_.slot_count(), most_scattered_groups(job)), 0, job.cell(&group_control::tabled_groups)},
        sums_(space.take<typename problem::sum>(problem::has_sums ? table_.slot_count() : 0)),
        listed_(space.take<code>(table_.slot_count())),
        codes_(space.take<code>(groups_.capacity)),
        numbers_(space.take<std::uint32_t>(aggregates::has_others_per_group ? job.capacity : 0)),
        look_up_(space, job.setting, aggregates::has_others ? groups_.capacity : 0) {}

  static int most_scattered_groups([[maybe_unused]] const Grouping& job) {
    if constexpr (aggregates::has_others_per_group) {
      return (job.setting.device.shared_bytes - scatter_spare_bytes) / aggregates::window_bytes;
    } else {
      return INT_MAX;
    }
  }

  static grid_table<word> reserve_table(storage_layout& space, const Grouping& job) {
    constexpr int width = grid_table<word>::width;
    const auto useful_slots = std::int64_t{most_scattered_groups(job)} * slots_per_scattered_group;
    const auto slot_count =
        smaller<std::int64_t>(smaller(job.capacity / rows_per_slot, useful_slots), most_group_slots);
    const auto homes = larger(static_cast<unsigned>(slot_count / width), least_homes);
    const int probes = smaller(most_grid_table_slots / width, job.setting.thresholds.table_probes);
    return {space.take<word_pair>(homes + table_margin), homes, probes};
  }

  nested_storage reserve(storage_layout& space) const {
    return space.take_for([&](call_context query) { return sort_keys(query); },
                          [&](call_context query) { return reduce_others(query); });
  }

  cudaError_t reduce_others(call_context call) const {
    return job_.aggregates.run_others(
        call, [this](call_context part, const auto& other) { return this->reduce(part, other); });
  }

  scrambler<word> scramble() const { return job_.setting.template scramble<word>(); }

  problem collected() const {
    return {job_.codes, detail::leading_amounts(job_), scramble(), table_, sums_, job_.control};
  }

  int most_groups() const { return static_cast<int>(groups_.capacity); }

  /// One block takes the sample, and at least one other clears the table.
  template <class Size>
  cudaError_t sample_and_clear(Size size) const {
    constexpr int least_blocks = 2;
    const keys_setting& setting = job_.setting;
    const auto kernel = start_table_kernel<problem, Size>;
    device_properties left = setting.device;
    CUB_EXT_TRY(detail::leave_room_for(kernel, left));
    int homes = most_sample_homes;
    while (detail::carved_bytes<sample_memory>(homes) > left.shared_bytes && homes > least_sample_homes)
      homes -= sample_homes_step;
    const looping_grid grid{larger(setting.device.multiprocessors, least_blocks), problem::threads,
                            detail::carved_bytes<sample_memory>(homes), setting.device.shared_bytes};
    return detail::launch(kernel, grid.on(setting.stream), collected(), size, most_groups(), homes);
  }

  cudaError_t collect() const {
    constexpr int bucket_bytes = block_groups<problem>::bucket_bytes;
    const keys_setting& setting = job_.setting;
    int room = 0;
    CUB_EXT_TRY(setting.find_table_room(collect_kernel<problem>, room));
    const unsigned buckets = larger<unsigned>(room / bucket_bytes, least_homes + table_margin);
    const looping_grid grid{setting.device.multiprocessors, problem::threads, static_cast<int>(buckets) * bucket_bytes,
                            setting.device.shared_bytes};
    return detail::launch(collect_kernel<problem>, grid.on(setting.stream), collected(), buckets - table_margin);
  }

  cudaError_t list_keys_and_choose_route() const {
    const launch_shape grid = job_.setting.step_grid(table_.bucket_count(), most_block_threads<false>);
    CUB_EXT_TRY(detail::launch(list_table_kernel<code, word>, grid, table_, scramble(), listed_, job_.control));
    return job_.setting.run_step(choosing_route{job_.control, most_groups()}, host_size{1});
  }

  cudaError_t sort_keys(call_context call) const {
    no_values* const none = nullptr;
    return detail::sort_codes<coding>(call, job_.setting, listed_, codes_, no_values{}, none, groups_);
  }

  /// Writes the keys, and the leading aggregate.
  cudaError_t write_groups() const {
    const auto keys = detail::as_sink(job_.codes_out());
    CUB_EXT_TRY(job_.setting.copy(codes_, keys.items, own_size{keys.most(groups_.capacity), 0, groups_.where}));
    if constexpr (aggregates::has_leading) {
      using result = typename aggregates::leading_type::result;
      using sum_at = tabled_sum_at<code, word, typename problem::sum, result>;
      const auto& leading = job_.aggregates.leading;
      const computed<result, sum_at> sums{{codes_, scramble(), table_, sums_}};
      return job_.setting.copy(sums, leading.iterator(), leading.with_room(groups_));
    } else {
      return cudaSuccess;
    }
  }

  template <class Out>
  cudaError_t number_rows(Out out) const {
    const auto fill = [&](const auto& index) {
      return job_.setting.run_step(filling_index<std::decay_t<decltype(index)>>{index}, groups_);
    };
    return look_up_(codes_, groups_, /*least_sorted=*/0, scramble(), {}, fill, job_.codes, out, rows_);
  }

  template <class Aggregate>
  cudaError_t reduce(call_context call, const Aggregate& aggregate) const {
    if constexpr (Aggregate::kind == aggregate_kind::group_number) {
      return detail::without_storage(call, [&] { return number_rows(aggregate.iterator()); });
    } else {
      return detail::aggregate_numbered(call, aggregate, {job_.setting, job_.control, numbers_, rows_, groups_});
    }
  }

  const Grouping& job_;
  grid_table<word> table_;
  own_size rows_, groups_;
  typename problem::sum* sums_;
  code* listed_;
  code* codes_;
  std::uint32_t* numbers_;
  index_launch<code, word, scrambler<word>, own_position> look_up_;
};

CUB_EXT_DETAIL_END
