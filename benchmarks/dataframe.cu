// The job of examples/dataframe.cuh: as most people write it, and as an expert would with CCCL.
#if __has_include(<cub/device/device_topk.cuh>) && __has_include(<cub/device/device_find.cuh>)
#include <cub/device/device_find.cuh>
#include <cub/device/device_topk.cuh>
#define CUB_SELECTS_AND_FINDS
#endif

#include "../examples/dataframe.cuh"

#include <thrust/binary_search.h>
#include <thrust/gather.h>
#include <thrust/sequence.h>

#include <cub/device/device_select.cuh>
#include <cub/thread/thread_search.cuh>
#include <cuda/functional>
#include <cuda/std/bit>

#include "support/programs.cuh"

namespace {

using namespace bench;
using namespace dataframe;

struct one {
  __host__ __device__ int operator()(int /*row*/) const { return 1; }
};

struct widen {
  __host__ __device__ std::int64_t operator()(int cents) const { return cents; }
};

struct match_count {
  const int *lower, *upper;
  __host__ __device__ int operator()(int row) const { return upper[row] - lower[row]; }
};

struct write_matches {
  const int *lower, *upper, *first_pair;
  int most_pairs;
  int *order_row, *address_row;

  __device__ void operator()(int row) const {
    const int end = upper[row];
    for (int address = lower[row], pair = first_pair[row]; address < end && pair < most_pairs; ++address, ++pair) {
      order_row[pair] = row;
      address_row[pair] = address;
    }
  }
};

/// A call for each operator of the query, and for each aggregate, as a dataframe library makes them.
template <class Library>
struct usual_job : host_program {
  usual_job(const tables& in, results& out) : host_program(in.orders), in(in), out(out) {}

  void operator()() {
    const auto policy = Library::policy();
    const auto orders = thrust::make_zip_iterator(raw(in.customer), raw(in.quantity), raw(in.cents));
    const auto kept_orders = thrust::make_zip_iterator(kept_customer.data(), kept_quantity.data(), kept_cents.data());
    const auto kept = static_cast<int>(
        thrust::copy_if(policy, orders, orders + in.orders, raw(in.quantity), kept_orders, is_kept{}) - kept_orders);

    thrust::sequence(policy, rows.data(), rows.data() + kept);
    WITH_STORAGE(Library::RadixSort::SortPairs, kept_customer.data(), customer.data(), rows.data(), order.data(), kept,
                 0, in.customer_bits);
    WITH_STORAGE(Library::RadixSort::SortPairs, raw(in.resident), raw(out.resident), raw(in.postcode),
                 raw(out.postcode), in.addresses, 0, in.customer_bits);
    thrust::gather(policy, order.data(), order.data() + kept, kept_quantity.data(), quantity.data());
    thrust::gather(policy, order.data(), order.data() + kept, kept_cents.data(), cents.data());

    const int* const keys = customer.data();
    const auto aggregate = [&](auto values, auto& into, auto op) {
      const auto ends = thrust::reduce_by_key(policy, keys, keys + kept, values, raw(out.customer), raw(into),
                                              cuda::std::equal_to<>{}, op);
      return static_cast<int>(ends.first - raw(out.customer));
    };
    const int groups = aggregate(thrust::make_transform_iterator(row_numbers, one{}), out.count, cuda::std::plus<>{});
    aggregate(quantity.data(), out.quantity, cuda::std::plus<>{});
    aggregate(thrust::make_transform_iterator(cents.data(), widen{}), out.cents, cuda::std::plus<>{});
    aggregate(cents.data(), out.least, cuda::minimum<>{});
    aggregate(cents.data(), out.greatest, cuda::maximum<>{});

    const int* const residents = raw(out.resident);
    thrust::lower_bound(policy, residents, residents + in.addresses, keys, keys + kept, lower.data());
    thrust::upper_bound(policy, residents, residents + in.addresses, keys, keys + kept, upper.data());
    WITH_STORAGE(Library::Scan::ExclusiveSum,
                 thrust::make_transform_iterator(row_numbers, match_count{lower.data(), upper.data()}),
                 first_pair.data(), kept);
    check(Library::For::Bulk(kept, write_matches{lower.data(), upper.data(), first_pair.data(), out.most_pairs,
                                                 raw(out.order_row), raw(out.address_row)}));

    WITH_STORAGE(Library::RadixSort::SortPairsDescending, raw(out.cents), ranked_cents.data(), raw(out.customer),
                 ranked_customer.data(), groups, 0, 64);
    thrust::copy_n(policy, thrust::make_zip_iterator(ranked_cents.data(), ranked_customer.data()), top_size,
                   thrust::make_zip_iterator(raw(out.top_cents), raw(out.top_customer)));
  }

  const tables& in;
  results& out;
  buffer<int> kept_customer{in.orders}, kept_quantity{in.orders}, kept_cents{in.orders}, rows{in.orders},
      order{in.orders}, customer{in.orders}, quantity{in.orders}, cents{in.orders}, lower{in.orders}, upper{in.orders},
      first_pair{in.orders}, ranked_customer{out.most_groups};
  buffer<std::int64_t> ranked_cents{out.most_groups};
};

/// CUB is tuned for items that are numbers.
struct sale_as_word {
  read_sale read;
  __host__ __device__ std::uint64_t operator()(int row) const { return cuda::std::bit_cast<std::uint64_t>(read(row)); }
};

struct is_kept_word {
  __device__ bool operator()(std::uint64_t word) const { return is_kept{}(cuda::std::bit_cast<sale>(word).quantity); }
};

/// Groups past the last one are empty and sort last, so that their number can stay on the device.
struct padded_customer {
  const int *groups, *customer;
  __host__ __device__ int operator()(int group) const { return group < *groups ? customer[group] : INT_MAX; }
};

/// A thread for each group, which suits these short ones, finds its aggregates and its addresses.
template <bool Searches>
struct visit_group {
  padded_customer key_of;
  const int *kept, *resident;
  int addresses;
  const sale* sales;
  int *starts, *count, *lower, *upper;
  decltype(totals_in(std::declval<results&>())) found;

  __device__ void operator()(int group) const {
    const int groups = *key_of.groups;
    const int start = group < groups ? starts[group] : *kept;
    const int end = group + 1 < groups ? starts[group + 1] : *kept;
    const int key = key_of(group);
    totals sums;
    for (int row = start; row < end; ++row) sums = add_totals{}(sums, totals_of{}(sales[row]));
    const int first = Searches ? cub::LowerBound(resident, addresses, key) : lower[group];
    int last = first;
    while (last < addresses && resident[last] == key) ++last;

    if (group >= groups) sums.cents = INT64_MIN;
    if (group + 1 >= groups) starts[group + 1] = end;
    if (Searches) lower[group] = first;
    upper[group] = last;
    count[group] = end - start;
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

/// The example's plan. Its one trip to the host hides behind the sort of the addresses, and it times its choices.
struct expert_job : workspace, host_program {
  expert_job(const tables& in, results& out) : workspace(in, out), host_program(in.orders) {
    filter = faster([this] { filter_rows(); }, [this] { filter_columns(); });
    sort_addresses = maybe_captured([this] {
      WITH_STORAGE(cub::DeviceRadixSort::SortPairs, raw(this->in.resident), raw(this->out.resident),
                   raw(this->in.postcode), raw(this->out.postcode), this->in.addresses, 0, this->in.customer_bits);
    });
    find_groups();
    call aggregate = [this] { visit_groups<true>(); };
    call choose = [this] { sort_groups(); };
#ifdef CUB_SELECTS_AND_FINDS
    aggregate = faster(aggregate, [this] { merge_and_visit_groups(); });
    choose = faster(choose, [this] { select_groups(); });
#endif
    aggregate();
    count_pairs();
    const call write_pairs = fastest_expansion(raw(first_pair), out.most_groups, write_pair(matched(), out));
    const place_candidate place{ranked_cents.data(), ranked_customer.data(), raw(out.top_cents), raw(out.top_customer)};
    finish = maybe_captured([=] {
      aggregate();
      count_pairs();
      write_pairs();
      choose();
      check(cub::DeviceFor::Bulk(top_size, place, stream));
    });
  }

  void operator()() {
    find_groups();
    finish();
  }

  void filter_rows() {
    WITH_STORAGE(cub::DeviceSelect::Flagged, orders(), flags(), kept_orders(), raw(kept), in.orders);
  }

  void filter_columns() {
    WITH_STORAGE(cub::DeviceSelect::FlaggedIf, raw(in.customer), raw(in.quantity), raw(kept_customer), raw(kept),
                 in.orders, is_kept{});
    WITH_STORAGE(cub::DeviceSelect::If,
                 thrust::make_transform_iterator(row_numbers, sale_as_word{{raw(in.quantity), raw(in.cents)}}),
                 reinterpret_cast<std::uint64_t*>(raw(kept_sale)), raw(kept), in.orders, is_kept_word{});
  }

  void find_groups() {
    filter();
    const int size = read_count(raw(kept), sort_addresses);
    WITH_STORAGE(cub::DeviceRadixSort::SortPairs, raw(kept_customer), raw(sorted_customer), raw(kept_sale),
                 raw(sorted_sale), size, 0, in.customer_bits);
    WITH_STORAGE(cub::DeviceSelect::UniqueByKey, raw(sorted_customer), row_numbers, raw(out.customer), raw(starts),
                 raw(out.groups), size);
  }

  padded_customer customer_of() { return {raw(out.groups), raw(out.customer)}; }

  template <bool Searches>
  void visit_groups() {
    check(cub::DeviceFor::Bulk(
        out.most_groups,
        visit_group<Searches>{customer_of(), raw(kept), raw(out.resident), in.addresses, raw(sorted_sale), raw(starts),
                              raw(out.count), raw(lower), raw(upper), totals_in(out)},
        stream));
  }

  void count_pairs() {
    WITH_STORAGE(cub::DeviceScan::InclusiveSum, thrust::make_transform_iterator(row_numbers, matched()),
                 raw(first_pair) + 1, out.most_groups);
  }

  void sort_groups() {
    WITH_STORAGE(cub::DeviceRadixSort::SortPairsDescending, raw(out.cents), ranked_cents.data(), raw(out.customer),
                 ranked_customer.data(), out.most_groups, 0, 64);
  }

#ifdef CUB_SELECTS_AND_FINDS
  void merge_and_visit_groups() {
    WITH_STORAGE(cub::DeviceFind::LowerBoundSortedValues, raw(out.resident), in.addresses,
                 thrust::make_transform_iterator(row_numbers, customer_of()), out.most_groups, raw(lower),
                 cuda::std::less<>{});
    visit_groups<false>();
  }

  void select_groups() {
    namespace execution = cuda::execution;
    const cuda::std::execution::env any_order{
        cuda::stream_ref(stream),
        execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted)};
    std::size_t bytes = storage.size();
    check(cub::DeviceTopK::MaxPairs(storage.data(), bytes, raw(out.cents), ranked_cents.data(), raw(out.customer),
                                    ranked_customer.data(), out.most_groups, top_size, any_order));
  }
#endif

  buffer<int> ranked_customer{out.most_groups};
  buffer<std::int64_t> ranked_cents{out.most_groups};
  call filter, sort_addresses, finish;
};

void measure_job(const std::string& name, int orders) {
  if (!program_wanted(name)) return;
  const tables in(orders);
  results out(in, orders);
  usual_job<stock_library> stock(in, out);
  usual_job<drop_in_library> drop_in(in, out);
  expert_job best(in, out);
  job ours(in, out);
  example::replay graph(std::ref(ours));

  std::vector<output> outputs;
  const auto add = [&](std::size_t size, auto&... columns) { (outputs.emplace_back(raw(columns), size), ...); };
  add(in.addresses, out.resident, out.postcode);
  add(out.groups[0], out.customer, out.count, out.quantity, out.cents, out.least, out.greatest);
  add(out.most_pairs, out.order_row, out.address_row);
  add(top_size, out.top_customer, out.top_cents);
  measure_program(name, std::ref(stock), std::ref(drop_in), std::ref(best), std::ref(graph), outputs);
}

}  // namespace

void bench::run_all() {
  measure_job("program/dataframe job, 60M rows", 60000000);
  measure_job("program/dataframe job, 1M rows", 1000000);
}
