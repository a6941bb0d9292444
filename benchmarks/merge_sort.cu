// Sorts by a comparator.
#include <cub/device/device_merge_sort.cuh>

#include <cub_ext/device/device_merge_sort.cuh>

#include "support/columns.cuh"
#include "support/sort_keys.cuh"

namespace {

using namespace bench;

/// Neither library can tell that this is the plain order.
struct own_less {
  template <class T>
  __host__ __device__ bool operator()(const T& a, const T& b) const {
    return a < b;
  }
};

struct alignas(16) record {
  int region, shop;
  std::int64_t time;

  __host__ __device__ bool operator<(const record& other) const {
    return region != other.region ? region < other.region : shop != other.shop ? shop < other.shop : time < other.time;
  }
};

struct random_record {
  __device__ record operator()(std::int64_t index) const {
    return {uniform<int>{100, 1}(index), uniform<int>{10000, 2}(index), uniform<std::int64_t>{1 << 30, 3}(index)};
  }
};

struct two_columns_less {
  const int* first;
  const float* second;
  __host__ __device__ bool operator()(int a, int b) const {
    return first[a] != first[b] ? first[a] < first[b] : second[a] < second[b];
  }
};

template <class Key, bool Pairs, class Make, class Less = own_less>
void sort(const std::string& name, int size, Make make, Less less = {}) {
  if (!wanted(name)) return;
  const unsorted<Key> data(size, Pairs, make);
  if constexpr (Pairs) {
    data.measure(name, OURS_AND_CUB(DeviceMergeSort::SortPairsCopy, data.in.data(), data.values_in.data(),
                                    data.out.data(), data.values_out.data(), size, less));
  } else {
    data.measure(name, OURS_AND_CUB(DeviceMergeSort::SortKeysCopy, data.in.data(), data.out.data(), size, less));
  }
}

template <class Key, bool Pairs>
void numbers(const std::string& type) {
  for (const keys shape : {keys::uniform, keys::ascending, keys::descending, keys::all_equal, keys::zipf})
    sort<Key, Pairs>("merge sort/" + type + "/" + name_of(shape), large, shape);
  for (const int size : {1000, 3000, 1 << 13, 20000, 1 << 16, 300000, 1 << 20, 2000000, 5000000, 1 << 24})
    sort<Key, Pairs>("sweep/merge sort, " + type + "/" + std::to_string(size), size, keys::uniform);
}

void row_numbers_by_columns(const std::string& count, int size) {
  const buffer<int> first(size, uniform<int>{1000, 1});
  const buffer<float> second(size, sort_key<float>{keys::normal, size});
  sort<int, false>("merge sort/rows by two columns/" + count, size, own_index{},
                   two_columns_less{first.data(), second.data()});

  // Strings of 4 to 19 letters.
  const buffer<int> offsets(size + 1);
  fill_sorted(offsets, [] __device__(std::int64_t index) { return index == 0 ? 0 : 4 + uniform<int>{16}(index); });
  const buffer<char> letters(20LL * size, uniform<char>{26, 1});
  sort<int, false>("merge sort/rows by strings/" + count, size, own_index{},
                   string_less{offsets.data(), letters.data()});
}

}  // namespace

void bench::run_all() {
  numbers<std::uint32_t, false>("u32");
  numbers<std::uint64_t, true>("u64 pairs");
  sort<record, false>("merge sort/16-byte rows by three fields", large / 4, random_record{});
  row_numbers_by_columns("16M", 1 << 24);
  row_numbers_by_columns("1M", 1000000);
  row_numbers_by_columns("500K", 500000);
  row_numbers_by_columns("30K", 30000);
}
