// Thrust's bounds of needles that are random, skewed, few, sparse, sorted or nearly so.
#include <thrust/binary_search.h>

#include <thrust_ext/thrust_ext.cuh>

#include "../support/warm_thrust.cuh"
#include "sizes.cuh"

namespace {

using namespace bench;

/// Keys are below this.
constexpr std::int64_t key_limit = std::int64_t{1} << 30;

/// Sorted, and evenly spread with some jitter.
template <class Key>
struct spread_keys {
  std::int64_t size;
  __device__ Key operator()(std::int64_t index) const {
    return static_cast<Key>((index * key_limit + uniform<std::int64_t>{key_limit}(index)) / size);
  }
};

template <class Key, class Needles>
void search(const std::string& name, const buffer<Key>& range, Needles needles, int count) {
  const buffer<int> out(count);
  const auto with = [&](auto policy) -> call {
    return [&, policy] {
      thrust::lower_bound(policy, range.data(), range.data() + range.size(), needles, needles + count, out.data());
    };
  };
  sweep("bounds/" + std::to_string(sizeof(Key)) + "-byte/" + name + "/in " + std::to_string(range.size()), count,
        with(thrust_ext::par_nosync), with(warm_thrust()), {out});
}

template <class Key>
void rows(int size, int count) {
  const buffer<Key> range(size, spread_keys<Key>{size});
  const buffer<Key> needles(count);
  const auto row = [&](const std::string& name, auto make_needle) {
    fill(needles, make_needle);
    search(name, range, needles.data(), count);
  };
  const uniform<Key> any{key_limit, 1};
  const spread_keys<Key> sorted{count};
  row("random", any);
  row("Zipf", [=] __device__(std::int64_t index) { return any(zipf_rank(index, 1e7)); });
  row("200 values", [=] __device__(std::int64_t index) { return any(uniform<int>{200}(index)); });
  row("sorted", sorted);
  row("nearly sorted", [=] __device__(std::int64_t index) { return index % 50 == 0 ? any(index) : sorted(index); });
}

/// Where each cell's particles begin.
void cell_starts(int particles) {
  const int cells = particles / 19;
  const buffer<int> sorted(particles, [=] __device__(std::int64_t index) {
    return spread_keys<std::int64_t>{particles}(index)*cells / key_limit;
  });
  search("counted cells", sorted, row_numbers, cells + 1);
}

/// Most of the range has a few popular keys, and so have the needles.
void popular_keys(int size, int count) {
  const auto rank_at = [=] __device__(std::int64_t index) { return pow(1e7, static_cast<double>(index) / size); };
  const buffer<std::int64_t> range(size, rank_at);
  const buffer<std::int64_t> needles(count, [] __device__(std::int64_t index) { return zipf_rank(index, 1e7); });
  search("popular keys", range, needles.data(), count);
}

}  // namespace

void bench::run_all() {
  for (const int size : {1000, 100000, 3000000, 60000000}) {
    for (const int count : {100, 30000, 600000, 2000000, 6000000, 20000000}) {
      rows<int>(size, count);
      rows<std::int64_t>(size, count);
      popular_keys(size, count);
    }
  }
  for_each_size(cell_starts);
  cell_starts(20000000);
  print_worst_rows();
}
