#include "query.cuh"

#include <map>

#include "example.cuh"

int main() {
  return example::run([] {
    const int rows = 300000;
    const auto sales = query::random_sales(rows, /*seed=*/1);
    const query::filter passes{sales.day.data(), sales.discount.data(), sales.quantity.data()};
    std::map<int, std::int64_t> expected;
    for (int row = 0; row < rows; ++row) {
      if (passes(row)) expected[sales.store[row]] += sales.cents[row];
    }
    const auto agrees = [&](auto plan) {
      query::result out(rows);
      plan(query::upload(sales), out);
      const int groups = out.counts[1];
      std::printf("%d of %d rows passed, in %d groups.\n", int{out.counts[0]}, rows, groups);
      const auto stores = example::to_host(out.store, groups);
      const auto cents = example::to_host(out.cents, groups);
      std::map<int, std::int64_t> found;
      for (int group = 0; group < groups; ++group) found[stores[group]] = cents[group];
      return found == expected && found.size() == stores.size();
    };
    return agrees(query::by_columns) && agrees(query::by_row_numbers);
  });
}
