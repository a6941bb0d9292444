// A dataframe query over a table sorted by store, with the filter of TPC-H's sixth query:
//
//   SELECT store, SUM(cents) FROM sales
//   WHERE day BETWEEN 365 AND 729 AND discount BETWEEN 5 AND 7 AND quantity < 24 GROUP BY store
#pragma once

#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <random>
#include <vector>

#include <cub_ext/cub_ext.cuh>

#include "columns.cuh"

namespace query {

using example::raw;

template <template <class...> class Column>
struct table {
  Column<int> store, day, discount, quantity;
  Column<std::int64_t> cents;
};

inline table<std::vector> random_sales(int rows, unsigned seed) {
  std::mt19937_64 random(seed);
  table<std::vector> sales;
  for (int row = 0, store = 0; row < rows; ++row) {
    store += random() % 1000 == 0 ? 1 : 0;
    sales.store.push_back(store);
    sales.day.push_back(static_cast<int>(random() % 2555));
    sales.discount.push_back(static_cast<int>(random() % 11));
    sales.quantity.push_back(static_cast<int>(1 + random() % 50));
    sales.cents.push_back(static_cast<std::int64_t>(random() % 1000000));
  }
  return sales;
}

inline table<thrust::device_vector> upload(const table<std::vector>& sales) {
  return {sales.store, sales.day, sales.discount, sales.quantity, sales.cents};
}

struct filter {
  const int *day, *discount, *quantity;

  /// Reads all three columns before it tests any, so that the reads overlap.
  __host__ __device__ bool operator()(int row) const {
    const int its_day = day[row];
    const int its_discount = discount[row];
    const int its_quantity = quantity[row];
    return its_day >= 365 && its_day <= 729 && its_discount >= 5 && its_discount <= 7 && its_quantity < 24;
  }
};

inline filter filter_of(const table<thrust::device_vector>& sales) {
  return {sales.day.data().get(), sales.discount.data().get(), sales.quantity.data().get()};
}

struct result {
  explicit result(std::size_t capacity)
      : rows(capacity), kept_store(capacity), store(capacity), kept_cents(capacity), cents(capacity) {}

  thrust::device_vector<int> rows, kept_store, store;
  thrust::device_vector<std::int64_t> kept_cents, cents;
  thrust::device_vector<int> counts = thrust::device_vector<int>(2);  ///< Of the rows that passed, and of the groups.
};

/// Filters the two columns, and then sums. Never waits: the first call's count reaches the second on the device.
inline void by_columns(const table<thrust::device_vector>& sales, result& out) {
  namespace args = cub_ext::args;
  const args::counted columns(thrust::make_zip_iterator(raw(sales.store), raw(sales.cents)), sales.store.size());
  const auto passes = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), filter_of(sales));
  cub_ext::copy_flagged(columns, passes, thrust::make_zip_iterator(raw(out.kept_store), raw(out.kept_cents)),
                        raw(out.counts));
  cub_ext::reduce_by_key(args::first(out.kept_store, raw(out.counts)), out.kept_cents, out.store, out.cents,
                         raw(out.counts) + 1);
}

/// The same, but the filter keeps only row numbers, through which the sum reads the columns.
inline void by_row_numbers(const table<thrust::device_vector>& sales, result& out) {
  namespace args = cub_ext::args;
  cub_ext::copy_if(args::counted(thrust::counting_iterator<int>(0), sales.store.size()), out.rows, raw(out.counts),
                   filter_of(sales));
  const auto kept = [&](const auto& column) {
    return args::counted(thrust::make_permutation_iterator(raw(column), raw(out.rows)),
                         args::first(out.rows, raw(out.counts)).size());
  };
  cub_ext::reduce_by_key(kept(sales.store), kept(sales.cents), out.store, out.cents, raw(out.counts) + 1);
}

}  // namespace query
