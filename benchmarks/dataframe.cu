// The job of examples/dataframe.cuh, beside the usual code and beside the best that CCCL can do.
#if __has_include(<cub/device/device_topk.cuh>)
#include <cub/device/device_topk.cuh>
#define CUB_HAS_TOP_K
#endif

#include "../examples/dataframe.cuh"

#include <cub/device/device_select.cuh>
#include <cuda/std/bit>

#include "support/programs.cuh"

namespace {

using namespace bench;
using namespace dataframe;
using example::branch;

// ---- The steps of all plans.

/// A thread for each group, which suits these short ones, finds its aggregates. Groups past the last one rank last, so
/// that their number can stay on the device.
struct add_up_group {
  const int *groups, *customer;
  rows_by_customer orders;
  const sale* sales;
  decltype(totals_in(std::declval<results&>())) found;

  __device__ void operator()(int group) const {
    totals sums;
    if (group < *groups) {
      const int end = orders.first(customer[group] + 1);
      for (int row = orders.first(customer[group]); row < end; ++row)
        sums = add_totals{}(sums, totals_of{}(sales[row]));
    } else {
      sums.cents = INT64_MIN;
    }
    found[group] = sums;
  }
};

/// Puts the first `top_size` candidates in order, each by counting those before it.
struct place_candidate {
  const std::int64_t* cents;
  const int* customer;
  std::int64_t* top_cents;
  int* top_customer;

  __device__ void operator()(int own) const {
    int place = 0;
#pragma unroll 25
    for (int other = 0; other < top_size; ++other) {
      const bool wins_tie = customer[other] < customer[own];
      place += (wins_tie ? cents[other] >= cents[own] : cents[other] > cents[own]) ? 1 : 0;
    }
    top_cents[place] = cents[own];
    top_customer[place] = customer[own];
  }
};

struct expert_job : workspace, expert_program {
  expert_job(const tables& in, results& out) : workspace(in, out), expert_program(in.orders) {}

  void count_pairs(const cub_stream& where) {
    CALL_ON(where, cub::DeviceScan::InclusiveSum, pairs_of_customers(), raw(pair_offsets) + 1, in.customers);
  }

  /// Both tables' offsets must be ready.
  stage fastest_join() {
    count_pairs(on_default);
    const stage write_pairs = fastest_expansion(raw(pair_offsets), in.customers, out.most_pairs, pair_writer());
    return [=](const cub_stream& where) {
      count_pairs(where);
      write_pairs(where);
    };
  }

  void group(const cub_stream& where) {
    const rows_by_customer table{raw(order_offsets)};
    CALL_ON(where, cub::DeviceSelect::If, numbers, raw(out.customer), raw(out.groups), in.customers, has_rows{table});
    where.for_each(out.most_groups,
                   add_up_group{raw(out.groups), raw(out.customer), table, raw(sorted_sale), totals_in(out)});
  }

  /// If customers tie for the last place, CUB's top-k may take another of them on each run.
  void rank(const cub_stream& where, const std::int64_t* cents, const int* customers) {
#ifdef CUB_HAS_TOP_K
    namespace execution = cuda::execution;
    const cuda::std::execution::env any_order{
        cuda::stream_ref(where.stream),
        execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted)};
    std::size_t bytes = where.storage.size();
    check(cub::DeviceTopK::MaxPairs(where.storage.data(), bytes, cents, ranked_cents.data(), customers,
                                    ranked_customer.data(), out.most_groups, top_size, any_order));
#else
    CALL_ON(where, cub::DeviceRadixSort::SortPairsDescending, cents, ranked_cents.data(), customers,
            ranked_customer.data(), out.most_groups, 0, 64);
#endif
    where.for_each(top_size, place_candidate{ranked_cents.data(), ranked_customer.data(), raw(out.top_cents),
                                             raw(out.top_customer)});
  }

  buffer<int> ranked_customer{out.most_groups};
  buffer<std::int64_t> ranked_cents{out.most_groups};
};

// ---- Plans that sort. Their tables are the same on every run.

/// CUB is tuned for items that are numbers.
struct sale_as_word {
  const int *quantity, *cents;

  __host__ __device__ std::uint64_t operator()(int row) const {
    return cuda::std::bit_cast<std::uint64_t>(sale{quantity[row], cents[row]});
  }
};

struct is_kept_word {
  __device__ bool operator()(std::uint64_t word) const { return is_kept{}(cuda::std::bit_cast<sale>(word).quantity); }
};

/// In the place of a filter, gives a dropped order a customer after the last one.
struct mark_dropped {
  const int *customer, *quantity, *cents;
  int customers;
  int* keys;
  sale* sales;

  __device__ void operator()(int row) const {
    const sale sold{quantity[row], cents[row]};
    const int key = customer[row];
    keys[row] = is_kept{}(sold.quantity) ? key : customers;
    sales[row] = sold;
  }
};

/// Writes the offsets of the customers that start at a few of the sorted rows, or at their end.
struct mark_offsets {
  static constexpr int rows_each = 4;

  const int* sorted;
  int size, customers;
  int* offsets;

  __device__ void operator()(int thread) const {
    const int first = thread * rows_each;
    int keys[rows_each];
    for (int step = 0; step < rows_each; ++step) keys[step] = first + step < size ? sorted[first + step] : customers;
    int customer = first > 0 ? sorted[first - 1] + 1 : 0;
    for (int step = 0; step < rows_each; ++step) {
      for (; customer <= keys[step]; ++customer) offsets[customer] = first + step;
    }
  }
};

struct sorting_job : expert_job {
  sorting_job(const tables& in, results& out) : expert_job(in, out) {
    sort_addresses(on_default);
    sort_all_orders(on_default);
    join = fastest_join();
    run = faster(with_a_filter(), without_a_filter());
  }

  /// CUB's sort needs the number of kept rows on the host. That trip hides behind the sort of the addresses.
  call with_a_filter() {
    const call filter = as_call(fastest({[this](const cub_stream& where) { filter_rows(where); },
                                         [this](const cub_stream& where) { filter_columns(where); }}));
    const call addresses = as_call([this](const cub_stream& where) { sort_addresses(where); });
    const call rest = as_graph([this](branch& main, branch& side) { finish(main, side); });
    return [=] {
      filter();
      sort_orders(on_default, read_count(raw(kept), addresses), in.customer_bits);
      rest();
    };
  }

  /// This plan sorts the dropped rows too, and so is one graph.
  call without_a_filter() {
    return as_graph([this](branch& main, branch& side) {
      sort_addresses(on_side(side));
      sort_all_orders(on_main(main));
      finish(main, side);
    });
  }

  void filter_rows(const cub_stream& where) {
    CALL_ON(where, cub::DeviceSelect::If, orders(), kept_orders(), raw(kept), in.orders, is_kept_order{});
  }

  void filter_columns(const cub_stream& where) {
    CALL_ON(where, cub::DeviceSelect::FlaggedIf, raw(in.customer), raw(in.quantity), raw(kept_customer), raw(kept),
            in.orders, is_kept{});
    CALL_ON(where, cub::DeviceSelect::If,
            thrust::make_transform_iterator(numbers, sale_as_word{raw(in.quantity), raw(in.cents)}),
            reinterpret_cast<std::uint64_t*>(raw(kept_sale)), raw(kept), in.orders, is_kept_word{});
  }

  void sort_all_orders(const cub_stream& where) {
    where.for_each(in.orders, mark_dropped{raw(in.customer), raw(in.quantity), raw(in.cents), in.customers,
                                           raw(kept_customer), raw(kept_sale)});
    sort_orders(where, in.orders, example::bits_below(in.customers + 1));
  }

  void sort_orders(const cub_stream& where, int size, int bits) {
    CALL_ON(where, cub::DeviceRadixSort::SortPairs, raw(kept_customer), raw(sorted_customer), raw(kept_sale),
            raw(sorted_sale), size, 0, bits);
    find_offsets(where, raw(sorted_customer), size, raw(order_offsets));
  }

  void sort_addresses(const cub_stream& where) {
    CALL_ON(where, cub::DeviceRadixSort::SortPairs, raw(in.resident), raw(out.resident), raw(in.postcode),
            raw(out.postcode), in.addresses, 0, in.customer_bits);
    find_offsets(where, raw(out.resident), in.addresses, raw(address_offsets));
  }

  void find_offsets(const cub_stream& where, const int* sorted, int size, int* offsets) const {
    where.for_each(size / mark_offsets::rows_each + 1, mark_offsets{sorted, size, in.customers, offsets});
  }

  void finish(branch& main, branch& side) {
    side.wait_for(main);
    join(on_side(side));
    group(on_main(main));
    rank(on_main(main), raw(out.cents), raw(out.customer));
  }

  stage join;
  call run;
};

// ---- A plan with atomics. The order of a customer's rows, in both tables, changes from run to run.

struct count_order {
  const int *customer, *quantity, *cents;
  int *counts, *ranks;
  unsigned long long* sums;

  __device__ void operator()(int row) const {
    const int key = customer[row];
    const sale sold{quantity[row], cents[row]};
    if (!is_kept{}(sold.quantity)) return;
    atomicAdd(sums + key, sold.cents);
    ranks[row] = atomicAdd(counts + key, 1);
  }
};

struct place_order {
  const int *customer, *quantity, *cents, *offsets, *ranks;
  sale* sales;

  __device__ void operator()(int row) const {
    const int key = customer[row];
    const sale sold{quantity[row], cents[row]};
    if (is_kept{}(sold.quantity)) sales[offsets[key] + ranks[row]] = sold;
  }
};

struct count_address {
  const int* resident;
  int *counts, *ranks;

  __device__ void operator()(int row) const { ranks[row] = atomicAdd(counts + resident[row], 1); }
};

struct place_address {
  const int *resident, *postcode, *offsets, *ranks;
  int *sorted_resident, *sorted_postcode;

  __device__ void operator()(int row) const {
    const int key = resident[row];
    const int code = postcode[row];
    const int place = offsets[key] + ranks[row];
    sorted_resident[place] = key;
    sorted_postcode[place] = code;
  }
};

struct rank_last_if_empty {
  const int* counts;
  std::int64_t* sums;

  __device__ void operator()(int customer) const {
    if (counts[customer] == 0) sums[customer] = INT64_MIN;
  }
};

/// Counts each customer's rows, and then puts each row in its place. It sums the cents while it counts, so that the
/// top-k can start early.
struct counting_job : expert_job {
  counting_job(const tables& in, results& out) : expert_job(in, out) {
    place_addresses(on_default);
    count_orders(on_default);
    place_orders(on_default);
    const stage join = fastest_join();
    run = as_graph([=](branch& main, branch& side) {
      place_addresses(on_side(side));
      count_orders(on_main(main));
      main.wait_for(side);
      side.wait_for(main);
      rank_customers(on_side(side));
      place_orders(on_main(main));
      group(on_main(main));
      join(on_main(main));
    });
  }

  void place_addresses(const cub_stream& where) {
    check(cudaMemsetAsync(address_counts.data(), 0, in.customers * sizeof(int), where.stream));
    where.for_each(in.addresses, count_address{raw(in.resident), address_counts.data(), address_ranks.data()});
    CALL_ON(where, cub::DeviceScan::InclusiveSum, address_counts.data(), raw(address_offsets) + 1, in.customers);
    where.for_each(in.addresses, place_address{raw(in.resident), raw(in.postcode), raw(address_offsets),
                                               address_ranks.data(), raw(out.resident), raw(out.postcode)});
  }

  void count_orders(const cub_stream& where) {
    check(cudaMemsetAsync(sums.data(), 0, in.customers * (sizeof(std::int64_t) + sizeof(int)), where.stream));
    where.for_each(in.orders, count_order{raw(in.customer), raw(in.quantity), raw(in.cents), order_counts,
                                          order_ranks.data(), reinterpret_cast<unsigned long long*>(sums.data())});
  }

  void place_orders(const cub_stream& where) {
    CALL_ON(where, cub::DeviceScan::InclusiveSum, order_counts, raw(order_offsets) + 1, in.customers);
    where.for_each(in.orders, place_order{raw(in.customer), raw(in.quantity), raw(in.cents), raw(order_offsets),
                                          order_ranks.data(), raw(sorted_sale)});
  }

  void rank_customers(const cub_stream& where) {
    where.for_each(in.customers, rank_last_if_empty{order_counts, sums.data()});
    rank(where, sums.data(), every_customer.data());
  }

  buffer<std::int64_t> sums{2LL * in.customers};  ///< The counts follow them, so that one call clears both.
  int* order_counts = reinterpret_cast<int*>(sums.data() + in.customers);
  buffer<int> order_ranks{in.orders}, address_counts{in.customers}, address_ranks{in.addresses};
  buffer<int> every_customer{in.customers, own_index{}};
  call run;
};

void measure_job(const std::string& name, int orders) {
  if (!program_wanted(name)) return;
  const tables in(orders);
  results out(in, orders);
  const call stock = usual_dataframe_job(stock_build{}, in, out);
  const call drop_in = usual_dataframe_job(overlay_build{}, in, out);
  const sorting_job best(in, out);
  const counting_job with_atomics(in, out);
  job ours(in, out);
  example::replay graph(std::ref(ours));

  std::vector<output> outputs;
  const auto add = [&](std::size_t size, auto&... columns) { (outputs.emplace_back(raw(columns), size), ...); };
  add(in.addresses, out.resident);
  add(out.groups[0], out.customer, out.count, out.quantity, out.cents, out.least, out.greatest);
  add(out.most_pairs, out.order_row, out.address_row);
  add(top_size, out.top_customer, out.top_cents);
  measure_program(name + ", one graph against atomics", std::ref(graph), with_atomics.run, outputs);
  add(in.addresses, out.postcode);
  measure_program(name + ", drop-in", drop_in, stock, outputs);
  measure_program(name + ", one graph against stock", std::ref(graph), stock, outputs);
  measure_program(name + ", one graph against the best", std::ref(graph), best.run, outputs);
}

}  // namespace

void bench::run_all() {
  measure_job("program/dataframe job, 60M rows", 60000000);
  measure_job("program/dataframe job, 1M rows", 1000000);
}
