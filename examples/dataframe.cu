#include "dataframe.cuh"

#include <algorithm>
#include <map>

#include "example.cuh"

namespace {

bool agrees_with_cpu(bool groups_by_key) {
  const dataframe::tables in(/*orders=*/60000);
  dataframe::results out(in, /*most_pairs=*/2 * in.orders);
  dataframe::job job(in, out);
  job.groups_by_key = groups_by_key;
  example::replay graph(std::ref(job));
  graph();
  const int groups = out.groups[0];
  const std::int64_t pairs = out.pairs[0];
  std::printf("%d orders make %d groups and %lld pairs.\n", in.orders, groups, static_cast<long long>(pairs));

  using example::to_host;
  const auto customer = to_host(in.customer), quantity = to_host(in.quantity), cents = to_host(in.cents);
  const auto resident = to_host(in.resident), postcode = to_host(in.postcode);
  std::map<int, std::vector<int>> orders_of, postcodes_of;
  for (int row = 0; row < in.orders; ++row) {
    if (quantity[row] < 25) orders_of[customer[row]].push_back(row);
  }
  for (int row = 0; row < in.addresses; ++row) postcodes_of[resident[row]].push_back(postcode[row]);

  using group = std::tuple<int, int, int, std::int64_t, int, int>;
  std::vector<group> expected_groups, found_groups;
  using joined_row = std::tuple<int, int, int, int>;  // A customer, a quantity, cents and a postcode.
  std::vector<joined_row> expected_pairs, found_pairs;
  for (const auto& [key, rows] : orders_of) {
    auto& [its_key, count, units, sum, least, greatest] = expected_groups.emplace_back(key, 0, 0, 0, INT_MAX, 0);
    for (const int row : rows) {
      ++count;
      units += quantity[row];
      sum += cents[row];
      least = std::min(least, cents[row]);
      greatest = std::max(greatest, cents[row]);
      for (const int code : postcodes_of[key]) expected_pairs.emplace_back(key, quantity[row], cents[row], code);
    }
  }

  found_groups.reserve(groups);
  for (int index = 0; index < groups; ++index) {
    found_groups.emplace_back(out.customer[index], out.count[index], out.quantity[index], out.cents[index],
                              out.least[index], out.greatest[index]);
  }
  const auto order_row = to_host(out.order_row), address_row = to_host(out.address_row);
  const auto sorted_customer = to_host(job.sorted_customer), sorted_postcode = to_host(out.postcode);
  const auto sorted_sale = to_host(job.sorted_sale);
  found_pairs.reserve(pairs);
  for (int pair = 0; pair < pairs; ++pair) {
    const int row = order_row.at(pair);
    found_pairs.emplace_back(sorted_customer.at(row), sorted_sale.at(row).quantity, sorted_sale.at(row).cents,
                             sorted_postcode.at(address_row.at(pair)));
  }
  bool same = found_groups == expected_groups && found_pairs == expected_pairs;

  std::stable_sort(expected_groups.begin(), expected_groups.end(),
                   [](const group& a, const group& b) { return std::get<3>(a) > std::get<3>(b); });
  for (int place = 0; place < dataframe::top_size; ++place) {
    same = same && out.top_customer[place] == std::get<0>(expected_groups[place]) &&
           out.top_cents[place] == std::get<3>(expected_groups[place]);
  }
  return same;
}

}  // namespace

int main() {
  return example::run(
      [] { return agrees_with_cpu(/*groups_by_key=*/true) && agrees_with_cpu(/*groups_by_key=*/false); });
}
