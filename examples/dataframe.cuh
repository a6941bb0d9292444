// A dataframe job whose sizes all stay on the device, so that it is one CUDA graph:
//
//   kept   = SELECT * FROM orders WHERE quantity < 25 ORDER BY customer
//   groups = SELECT customer, COUNT(*), SUM(quantity), SUM(cents), MIN(cents), MAX(cents) FROM kept GROUP BY customer
//   pairs  = kept JOIN (SELECT * FROM addresses ORDER BY customer) USING (customer)
//   top    = SELECT customer, SUM(cents) FROM groups ORDER BY SUM(cents) DESC LIMIT 100
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>

#include <climits>

#include <cub_ext/cub_ext.cuh>

#include "columns.cuh"
#include "replay.cuh"

namespace dataframe {

namespace args = cub_ext::args;
using example::column;
using example::random_below;
using example::raw;
using example::tabulated;

inline constexpr int top_size = 100;

/// Random tables, in no order. A customer has about 14 orders and 2 addresses.
struct tables {
  explicit tables(int orders) : orders(orders) {}

  int orders, customers = orders / 100 * 7, addresses = orders / 15 * 2;
  int customer_bits = example::bits_below(customers);
  column<int> customer = tabulated(orders, random_below{customers, 1});
  column<int> quantity = tabulated(orders, random_below{50, 2});
  column<int> cents = tabulated(orders, random_below{1000000, 3});
  column<int> resident = tabulated(addresses, random_below{customers, 4});
  column<int> postcode = tabulated(addresses, random_below{100000, 5});
};

struct results {
  results(const tables& in, int most_pairs)
      : most_groups(in.customers), most_pairs(most_pairs), resident(in.addresses), postcode(in.addresses) {}

  int most_groups, most_pairs;
  column<int> resident, postcode;  ///< The sorted addresses.

  column<int> groups = column<int>(1), customer = column<int>(most_groups), count = customer, quantity = customer,
              least = customer, greatest = customer;
  column<std::int64_t> cents = column<std::int64_t>(most_groups);

  column<std::int64_t> pairs = column<std::int64_t>(1);  ///< Those past `most_pairs` are counted, but not written.
  column<int> order_row = column<int>(most_pairs), address_row = order_row;  ///< In the two sorted tables.

  column<int> top_customer = column<int>(top_size);
  column<std::int64_t> top_cents = column<std::int64_t>(top_size);
};

struct is_kept {
  __host__ __device__ bool operator()(int quantity) const { return quantity < 25; }
};

/// These travel through the sort with their key, which costs less than gathering them afterwards.
struct alignas(8) sale {
  int quantity, cents;
};

struct read_sale {
  const int *quantity, *cents;
  __host__ __device__ sale operator()(int row) const { return {quantity[row], cents[row]}; }
};

struct read_order {
  const int* customer;
  read_sale sale_of;
  __host__ __device__ cuda::std::tuple<int, sale> operator()(int row) const { return {customer[row], sale_of(row)}; }
};

struct totals {
  std::int64_t cents = 0;
  int quantity = 0, least = INT_MAX, greatest = INT_MIN;
};

struct totals_of {
  __host__ __device__ totals operator()(sale one) const { return {one.cents, one.quantity, one.cents, one.cents}; }
};

struct add_totals {
  __host__ __device__ totals operator()(const totals& a, const totals& b) const {
    return {a.cents + b.cents, a.quantity + b.quantity, a.least < b.least ? a.least : b.least,
            a.greatest > b.greatest ? a.greatest : b.greatest};
  }
};

struct fields_of {
  __host__ __device__ thrust::tuple<std::int64_t, int, int, int> operator()(const totals& found) const {
    return {found.cents, found.quantity, found.least, found.greatest};
  }
};

inline auto totals_in(results& out) {
  return thrust::make_transform_output_iterator(
      thrust::make_zip_iterator(raw(out.cents), raw(out.quantity), raw(out.least), raw(out.greatest)), fields_of{});
}

/// A group's orders start at `starts[group]`, and each matches the addresses from `lower[group]` to `upper[group]`.
struct matches {
  const int *starts, *lower, *upper;

  __host__ __device__ int operator()(int group) const {
    return (starts[group + 1] - starts[group]) * (upper[group] - lower[group]);
  }
};

struct write_pair {
  write_pair(matches groups, results& out)
      : groups(groups), most_pairs(out.most_pairs), order_row(raw(out.order_row)), address_row(raw(out.address_row)) {}

  __host__ __device__ void operator()(std::int64_t pair, std::int64_t group, std::int64_t rank) const {
    if (pair >= most_pairs) return;
    const int start = groups.starts[group];
    const int lower = groups.lower[group];
    const unsigned addresses = groups.upper[group] - lower;
    order_row[pair] = start + static_cast<int>(static_cast<unsigned>(rank) / addresses);
    address_row[pair] = lower + static_cast<int>(static_cast<unsigned>(rank) % addresses);
  }

  matches groups;
  int most_pairs;
  int *order_row, *address_row;
};

/// What the stages hand to each other.
struct workspace {
  workspace(const tables& in, results& out) : in(in), out(out) {}

  auto orders() const {
    const read_sale read{raw(in.quantity), raw(in.cents)};
    return thrust::make_zip_iterator(raw(in.customer),
                                     thrust::make_transform_iterator(thrust::counting_iterator<int>(0), read));
  }
  auto flags() const { return thrust::make_transform_iterator(raw(in.quantity), is_kept{}); }
  auto kept_orders() { return thrust::make_zip_iterator(raw(kept_customer), raw(kept_sale)); }
  matches matched() const { return {raw(starts), raw(lower), raw(upper)}; }

  const tables& in;
  results& out;
  column<int> kept = column<int>(1), kept_customer = column<int>(in.orders), sorted_customer = kept_customer;
  column<sale> kept_sale = column<sale>(in.orders), sorted_sale = kept_sale;
  column<int> starts = column<int>(out.most_groups + 1), lower = starts, upper = starts, first_pair = starts;
};

struct job : workspace {
  using workspace::workspace;

  void operator()(const cub_ext::env& where) {
    filter(where);
    sort(where);
    group(where);
    join(where);
    rank(where);
  }

  /// Selects row numbers first. A selection must assume that a computed input reads its output, and then reads it all.
  void filter(const cub_ext::env& where) {
    column<int>& kept_rows = sorted_customer;  // Free until the sort.
    cub_ext::copy_flagged(args::counted(thrust::counting_iterator<int>(0), in.orders), flags(), kept_rows, kept, where);
    const read_order read{raw(in.customer), {raw(in.quantity), raw(in.cents)}};
    cub_ext::transform(args::first(kept_rows, raw(kept)), kept_orders(), read, where);
  }

  void sort(const cub_ext::env& where) {
    example::replay::check(cub_ext::DeviceRadixSort::SortPairs(
        raw(kept_customer), raw(sorted_customer), raw(kept_sale), raw(sorted_sale),
        args::deferred(raw(kept), args::bounds(0, in.orders)), 0, in.customer_bits, where));
    example::replay::check(cub_ext::DeviceRadixSort::SortPairs(raw(in.resident), raw(out.resident), raw(in.postcode),
                                                               raw(out.postcode), in.addresses, 0, in.customer_bits,
                                                               where));
  }

  void group(const cub_ext::env& where) {
    cub_ext::run_length_encode(args::first(sorted_customer, raw(kept)), out.customer, out.count, out.groups, where);
    cub_ext::sizes_to_offsets(each_group(raw(out.count)), starts, thrust::make_discard_iterator(), where);
    cub_ext::segmented_reduce(thrust::make_transform_iterator(raw(sorted_sale), totals_of{}), totals_in(out),
                              each_group(raw(starts)), raw(starts) + 1, totals{}, add_totals{}, where);
  }

  /// The groups are known, so this searches once for each, where `inner_join` would for each order.
  void join(const cub_ext::env& where) {
    cub_ext::equal_range_sorted_values(out.resident, each_group(raw(out.customer)), lower, upper, {}, where);
    const auto sizes = each_group(thrust::make_transform_iterator(thrust::counting_iterator<int>(0), matched()));
    cub_ext::sizes_to_offsets(sizes, first_pair, out.pairs, where);
    cub_ext::expand(first_pair, sizes.size(), write_pair(matched(), out), where);
  }

  void rank(const cub_ext::env& where) {
    cub_ext::top_k_by_key(each_group(raw(out.cents)), out.customer, out.top_cents, out.top_customer, top_size, {},
                          where);
  }

  template <class It>
  auto each_group(It items) const -> decltype(args::counted(items, args::first(out.count, raw(out.groups)).size())) {
    return {items, args::first(out.count, raw(out.groups)).size()};
  }
};

}  // namespace dataframe
