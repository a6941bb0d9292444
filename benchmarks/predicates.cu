// Selections and partitions by the predicates and equalities that real programs pass.
#include <cub/device/device_partition.cuh>
#include <cub/device/device_select.cuh>

#include <cub_ext/cub_ext.cuh>

#include "support/functors.cuh"

namespace {

using namespace bench;

struct in_sorted_list {
  const int* list;
  int size;

  __host__ __device__ bool operator()(int item) const {
    int low = 0;
    for (int high = size; low < high;) {
      const int middle = (low + high) / 2;
      if (list[middle] < item) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < size && list[low] == item;
  }
};

/// Open addressing, where -1 marks a free slot.
struct in_hash_set {
  int* slots;
  unsigned mask;

  __host__ __device__ unsigned home(int item) const { return random_bits(item) & mask; }
  __device__ void insert(int item) const {
    for (unsigned slot = home(item); atomicCAS(slots + slot, -1, item) != -1;) slot = (slot + 1) & mask;
  }
  __host__ __device__ bool operator()(int item) const {
    unsigned slot = home(item);
    while (slots[slot] != item && slots[slot] != -1) slot = (slot + 1) & mask;
    return slots[slot] == item;
  }
};

struct in_bloom_filter {
  const unsigned* words;
  unsigned mask;

  __host__ __device__ bool operator()(std::int64_t key) const {
    std::uint64_t hash = random_bits(key);
    for (int probe = 0; probe < 3; ++probe, hash >>= 20) {
      if ((words[hash >> 5 & mask] >> (hash & 31) & 1) == 0) return false;
    }
    return true;
  }
};

struct wave {
  __host__ __device__ bool operator()(float item) const { return sinf(item) > cosf(3 * item); }
};

struct before_string {
  string_less less;
  int pivot;
  __host__ __device__ bool operator()(int row) const { return less(row, pivot); }
};

struct where_clause {
  const int *quantity, *discount;
  int most;
  __host__ __device__ bool operator()(int row) const { return quantity[row] < most && discount[row] >= 20; }
};

struct is_near {
  const int* distances;
  __host__ __device__ bool operator()(int vertex) const { return distances[vertex] < 50; }
};

/// A decision tree's split, on a matrix of quantised features with a row for each sample.
struct goes_left {
  const std::uint8_t* bins;
  int features, feature, split;
  __host__ __device__ bool operator()(unsigned row) const { return bins[1ULL * row * features + feature] <= split; }
};

struct first_below_50 {
  template <class Row>
  __host__ __device__ bool operator()(const Row& row) const {
    return cuda::std::get<0>(row) < 50;
  }
};

/// `read` is the least number of bytes read for each item. Look-ups into small tables count as none.
template <class In, class Predicate>
void select(const std::string& name, In in, int size, double read, Predicate predicate) {
  using item = cuda::std::iter_value_t<In>;
  const buffer<item> out(size);
  const buffer<std::int64_t> count(1);
  measure({"functor/select/" + name,
           OURS_AND_CUB(DeviceSelect::If, in, out.data(), count.data(), size, predicate),
           {out, count},
           counted(read * size, sizeof(item), count)});
}

void tables() {
  for (const int size : {1 << 14, 1 << 20}) {
    const buffer<int> list(size, rising{3});
    const buffer<int> in(table_rows, uniform<int>{3ULL * size, 4});
    select("binary search in " + std::to_string(size), in.data(), table_rows, 4, in_sorted_list{list.data(), size});
  }
  const buffer<int> slots(1 << 15, [] __device__(std::int64_t) { return -1; });
  const in_hash_set set{slots.data(), (1 << 15) - 1};
  check(cub_ext::DeviceFor::Bulk(1 << 14, [=] __device__(int index) { set.insert(2 * index); }));
  select("hash probe", buffer<int>(table_rows, uniform<int>{1 << 15, 5}).data(), table_rows, 4, set);
  const buffer<unsigned> bits(table_rows / 32 + 1, uniform<unsigned>{1ULL << 32, 1});
  select("Bloom filter", buffer<std::int64_t>(table_rows, uniform<std::int64_t>{1 << 30}).data(), table_rows, 8,
         in_bloom_filter{bits.data(), (1 << 15) - 1});
  select("rows without nulls", row_numbers, table_rows, 0.125, is_valid{bits.data()});
  const buffer<int> distances(1 << 22, uniform<int>{100, 3});
  select("vertices by distance", buffer<int>(table_rows, uniform<int>{1 << 22, 2}).data(), table_rows, 4,
         is_near{distances.data()});
  select("sine and cosine", buffer<float>(table_rows, uniform<float>{10000, 6}).data(), table_rows, 4, wave{});
  for_each_permutation([](const std::string& name, auto in) { select(name, in, table_rows, 8, below<int>{50}); });
}

void columns() {
  const buffer<int> rows(table_rows, own_index{});
  const buffer<int> quantity(table_rows, uniform<int>{100, 7});
  const buffer<int> discount(table_rows, uniform<int>{100, 8});
  const auto where = [&](int most) { return where_clause{quantity.data(), discount.data(), most}; };
  select("stored row numbers", rows.data(), table_rows, 12, where(50));
  select("counted row numbers", row_numbers, table_rows, 8, where(50));

  constexpr int strings = table_rows / 4;  // Of 9 to 23 letters, one in 16 of which differs.
  const buffer<int> offsets(strings + 1, [] __device__(std::int64_t row) { return 16 * row + random_bits(row) % 8; });
  const buffer<char> letters(16 * strings + 8, one_in<char>{16});
  select("string comparison", rows.data(), strings, 24, before_string{{offsets.data(), letters.data()}, 7});

  const buffer<int> out(table_rows);
  const buffer<int> second(table_rows);
  const buffer<int> third(table_rows);
  const buffer<std::int64_t> count(2);
  const buffer<std::int64_t> prices(table_rows, uniform<std::int64_t>{1 << 30, 9});
  const buffer<std::int64_t> prices_out(table_rows);
  measure({"functor/select/zip",
           OURS_AND_CUB(DeviceSelect::If, thrust::make_zip_iterator(quantity.data(), prices.data()),
                        thrust::make_zip_iterator(out.data(), prices_out.data()), count.data(), table_rows,
                        first_below_50{}),
           {out, prices_out, count},
           counted(12.0 * table_rows, 12, count)});
  measure({"functor/three-way partition/counted row numbers",
           OURS_AND_CUB(DevicePartition::If, row_numbers, out.data(), second.data(), third.data(), count.data(),
                        table_rows, where(33), where(66)),
           {out, second, third, count},
           exactly(12.0 * table_rows)});
  const buffer<std::uint8_t> bins(8LL * table_rows, uniform<std::uint8_t>{256});
  measure({"functor/partition/split of a decision tree",
           OURS_AND_CUB(DevicePartition::If, rows.data(), out.data(), count.data(), table_rows,
                        goes_left{bins.data(), 8, 5, 90}),
           {out, count},
           exactly(16.0 * table_rows)});

  const buffer<int> groups(table_rows, runs_of{4});
  const buffer<int> wider(table_rows, runs_of{10});
  const buffer<unsigned> mask(table_rows / 32 + 1, [] __device__(std::int64_t word) { return ~(1U << word % 32); });
  measure({"functor/unique by key/equality through a column",
           OURS_AND_CUB(DeviceSelect::UniqueByKey, rows.data(), discount.data(), out.data(), second.data(),
                        count.data(), table_rows, column_equal{groups.data()}),
           {out, second, count},
           counted(12.0 * table_rows, 8, count)});
  measure({"functor/unique by key/equality of rows with nulls",
           OURS_AND_CUB(DeviceSelect::UniqueByKey, rows.data(), discount.data(), out.data(), second.data(),
                        count.data(), table_rows, rows_equal{{wider.data()}, {groups.data()}, {mask.data()}}),
           {out, second, count},
           counted(16.0 * table_rows, 8, count)});
}

}  // namespace

void bench::run_all() {
  tables();
  columns();
}
