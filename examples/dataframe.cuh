// The job of dataframe_tables.cuh as one CUDA graph with two branches. All of its sizes stay on the device.
//
// The job asks for both tables in the order of their customers. So it groups and joins sorted rows, which is several
// times as fast as `group_by` and `inner_hash_join` would be.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>

#include <climits>

#include <cub_ext/cub_ext.cuh>

#include "dataframe_tables.cuh"
#include "replay.cuh"

namespace dataframe {

namespace args = cub_ext::args;
using example::read_only;

/// A customer, a quantity and cents.
using order = thrust::tuple<int, int, int>;

struct is_kept_order {
  __host__ __device__ bool operator()(const order& row) const { return is_kept{}(thrust::get<1>(row)); }
};

/// These travel through the sort with their key, which costs less than gathering them afterwards.
struct alignas(8) sale {
  int quantity, cents;
};

struct customer_and_sale {
  __host__ __device__ thrust::tuple<int, sale> operator()(const order& row) const {
    return {thrust::get<0>(row), sale{thrust::get<1>(row), thrust::get<2>(row)}};
  }
};

struct totals {
  std::int64_t cents = 0;
  int count = 0, quantity = 0, least = INT_MAX, greatest = INT_MIN;
};

struct totals_of {
  __host__ __device__ totals operator()(sale one) const { return {one.cents, 1, one.quantity, one.cents, one.cents}; }
};

struct add_totals {
  __host__ __device__ totals operator()(const totals& a, const totals& b) const {
    return {a.cents + b.cents, a.count + b.count, a.quantity + b.quantity, a.least < b.least ? a.least : b.least,
            a.greatest > b.greatest ? a.greatest : b.greatest};
  }
};

struct fields_of {
  __host__ __device__ thrust::tuple<std::int64_t, int, int, int, int> operator()(const totals& found) const {
    return {found.cents, found.count, found.quantity, found.least, found.greatest};
  }
};

inline auto totals_in(results& out) {
  const auto columns =
      thrust::make_zip_iterator(raw(out.cents), raw(out.count), raw(out.quantity), raw(out.least), raw(out.greatest));
  return thrust::make_transform_output_iterator(columns, fields_of{});
}

/// In a sorted table, a customer's rows run from `offsets[customer]` up to `offsets[customer + 1]`.
struct rows_by_customer {
  const int* offsets;

  __device__ int first(int customer) const { return read_only(offsets + customer); }
  __device__ int count(int customer) const { return first(customer + 1) - first(customer); }
};

struct has_rows {
  rows_by_customer table;
  __device__ bool operator()(int customer) const { return table.count(customer) > 0; }
};

/// Each of a customer's orders pairs with each of that customer's addresses.
struct count_pairs {
  rows_by_customer orders, addresses;
  __device__ int operator()(int customer) const { return orders.count(customer) * addresses.count(customer); }
};

struct write_pair {
  rows_by_customer orders, addresses;
  int most_pairs;
  int *order_row, *address_row;

  __device__ void operator()(std::int64_t pair, std::int64_t segment, std::int64_t rank) const {
    const auto customer = static_cast<int>(segment);
    const unsigned choices = addresses.count(customer);
    const int its_order = orders.first(customer) + static_cast<int>(static_cast<unsigned>(rank) / choices);
    const int its_address = addresses.first(customer) + static_cast<int>(static_cast<unsigned>(rank) % choices);
    if (pair >= most_pairs) return;
    order_row[pair] = its_order;
    address_row[pair] = its_address;
  }
};

/// What the stages hand to each other.
struct workspace {
  workspace(const tables& in, results& out) : in(in), out(out) {}

  auto orders() const { return thrust::make_zip_iterator(raw(in.customer), raw(in.quantity), raw(in.cents)); }

  auto kept_orders() {
    return thrust::make_transform_output_iterator(thrust::make_zip_iterator(raw(kept_customer), raw(kept_sale)),
                                                  customer_and_sale{});
  }

  auto pairs_of_customers() const {
    return thrust::make_transform_iterator(numbers, count_pairs{{raw(order_offsets)}, {raw(address_offsets)}});
  }

  write_pair pair_writer() {
    return {{raw(order_offsets)}, {raw(address_offsets)}, out.most_pairs, raw(out.order_row), raw(out.address_row)};
  }

  const tables& in;
  results& out;
  thrust::counting_iterator<int> numbers{0};
  column<int> kept = column<int>(1), kept_customer = column<int>(in.orders), sorted_customer = kept_customer;
  column<sale> kept_sale = column<sale>(in.orders), sorted_sale = kept_sale;
  column<int> order_offsets = column<int>(in.customers + 1), address_offsets = order_offsets,
              pair_offsets = order_offsets;
};

struct job : workspace {
  using workspace::workspace;

  /// `group_by_key` has fewer launches than `group_segments`, but takes about twice as long for each row.
  bool groups_by_key = in.orders <= 4000000;

  void operator()(example::branch& main, example::branch& side) {
    sort_addresses(side);
    filter(main);
    sort_orders(main);
    side.wait_for(main);
    find_order_offsets(side);
    if (groups_by_key) {
      group_by_key(main);
    } else {
      main.wait_for(side);
      group_segments(main);
    }
    rank(main);
    join(side);
  }

  void sort_addresses(const cub_ext::env& where) {
    example::check(cub_ext::DeviceRadixSort::SortPairs(raw(in.resident), raw(out.resident), raw(in.postcode),
                                                       raw(out.postcode), in.addresses, 0, in.customer_bits, where));
    cub_ext::sorted_keys_to_offsets(out.resident, address_offsets, in.customers, where);
  }

  void filter(const cub_ext::env& where) {
    cub_ext::copy_if(args::counted(orders(), in.orders), kept_orders(), kept, is_kept_order{}, where);
  }

  void sort_orders(const cub_ext::env& where) {
    const args::deferred size(raw(kept), args::bounds(0, in.orders));
    example::check(cub_ext::DeviceRadixSort::SortPairs(raw(kept_customer), raw(sorted_customer), raw(kept_sale),
                                                       raw(sorted_sale), size, 0, in.customer_bits, where));
  }

  void find_order_offsets(const cub_ext::env& where) {
    cub_ext::sorted_keys_to_offsets(args::first(sorted_customer, raw(kept)), order_offsets, in.customers, where);
  }

  void group_by_key(const cub_ext::env& where) {
    const auto sales = thrust::make_transform_iterator(raw(sorted_sale), totals_of{});
    cub_ext::reduce_by_key(args::first(sorted_customer, raw(kept)), sales, out.customer, totals_in(out), out.groups, {},
                           add_totals{}, where);
  }

  /// Lists the customers who have orders, and reduces the rows of each.
  void group_segments(const cub_ext::env& where) {
    cub_ext::copy_if(args::counted(numbers, in.customers), out.customer, out.groups, has_rows{{raw(order_offsets)}},
                     where);
    const auto sales = thrust::make_transform_iterator(raw(sorted_sale), totals_of{});
    const auto groups = args::first(out.customer, raw(out.groups)).size();
    const auto begins = thrust::make_permutation_iterator(raw(order_offsets), raw(out.customer));
    const auto ends = thrust::make_permutation_iterator(raw(order_offsets) + 1, raw(out.customer));
    cub_ext::segmented_reduce(sales, totals_in(out), args::counted(begins, groups), ends, totals{}, add_totals{},
                              where);
  }

  void rank(const cub_ext::env& where) {
    cub_ext::top_k_by_key(args::first(out.cents, raw(out.groups)), out.customer, out.top_cents, out.top_customer,
                          top_size, {}, where);
  }

  void join(const cub_ext::env& where) {
    cub_ext::sizes_to_offsets(args::counted(pairs_of_customers(), in.customers), pair_offsets, out.pairs, where);
    cub_ext::expand(pair_offsets, in.customers, pair_writer(), where);
  }
};

}  // namespace dataframe
