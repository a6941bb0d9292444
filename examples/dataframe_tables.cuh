// What the dataframe job reads and writes:
//
//   kept   = SELECT * FROM orders WHERE quantity < 25 ORDER BY customer
//   groups = SELECT customer, COUNT(*), SUM(quantity), SUM(cents), MIN(cents), MAX(cents) FROM kept GROUP BY customer
//   pairs  = kept JOIN (SELECT * FROM addresses ORDER BY customer) USING (customer)
//   top    = SELECT customer, SUM(cents) FROM groups ORDER BY SUM(cents) DESC LIMIT 100
#pragma once

#include "columns.cuh"

namespace dataframe {

using example::column;
using example::random_below;
using example::raw;
using example::tabulated;

inline constexpr int top_size = 100;

/// Random tables, in no order. Customers are numbered from zero, and each has about 14 orders and 2 addresses.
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

}  // namespace dataframe
