// Searches and joins. The peer is CUB's `DeviceFind` where there is one, and otherwise Thrust.
#if __has_include(<cub/device/device_find.cuh>)
#include <cub/device/device_find.cuh>
#define CUB_FINDS
#endif

#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_for.cuh>
#include <cub/device/device_select.cuh>

#include <cub_ext/device/device_find.cuh>
#include <cub_ext/device/device_join.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "support/stock_expansion.cuh"
#include "support/warm_thrust.cuh"

namespace {

using namespace bench;

constexpr int many = large / 4;
[[maybe_unused]] constexpr cuda::std::less<> less{};

/// Steps from one sorted key to the next, so that `size` of them spread over `distinct` values.
struct steps {
  std::int64_t size, distinct;
  std::uint64_t seed;

  __device__ int operator()(std::int64_t index) const {
    const std::uint64_t bits = random_bits(index + (seed << 40));
    return static_cast<int>(distinct >= size ? bits % (2 * distinct / size + 1) : bits % (size / distinct) == 0);
  }
};

struct sorted_keys : buffer<int> {
  sorted_keys(std::int64_t size, std::int64_t distinct, std::uint64_t seed) : buffer(size) {
    fill_sorted(*this, steps{size, distinct, seed});
  }
};

/// The faster of the peers' calls. Thrust's lower bound writes to `lower`, and its upper bound to `upper` if given.
template <class Needles>
call stock_bounds(const buffer<int>& range, Needles needles, int count, [[maybe_unused]] bool is_sorted, int* lower,
                  int* upper = nullptr) {
  const int* const items = range.data();
  const auto size = static_cast<int>(range.size());
  call best = [=] {
    thrust::lower_bound(warm_thrust(), items, items + size, needles, needles + count, lower);
    if (upper != nullptr) thrust::upper_bound(warm_thrust(), items, items + size, needles, needles + count, upper);
  };
#ifdef CUB_FINDS
  if (is_sorted) {
    const call first = two_phase([=](void* storage, std::size_t& bytes) {
      return cub::DeviceFind::LowerBoundSortedValues(storage, bytes, items, size, needles, count, lower, less);
    });
    const call second = two_phase([=](void* storage, std::size_t& bytes) {
      return cub::DeviceFind::UpperBoundSortedValues(storage, bytes, items, size, needles, count, upper, less);
    });
    best = faster(best, [=] {
      first();
      if (upper != nullptr) second();
    });
  }
#endif
  return best;
}

void sorted_needles(const std::string& name, int size, int count, bool finds_both = false) {
  if (!wanted(name)) return;
  const sorted_keys range(size, 1 << 28, 1);
  const sorted_keys needles(count, 1 << 28, 2);
  const buffer<int> lower(count);
  const buffer<int> upper(finds_both ? count : 0);
  const call ours =
      finds_both ? OURS(DeviceFind::EqualRangeSortedValues, range.data(), size, needles.data(), count, lower.data(),
                        upper.data())
                 : OURS(DeviceFind::LowerBoundSortedValues, range.data(), size, needles.data(), count, lower.data());
  measure({name,
           ours,
           stock_bounds(range, needles.data(), count, true, lower.data(), finds_both ? upper.data() : nullptr),
           {lower, upper},
           exactly(4.0 * size + (finds_both ? 12.0 : 8.0) * count)});
}

/// Each needle lies up to `scatter` from where it would if they were sorted.
void any_needles(const std::string& name, int size, int count, int scatter, timing kind = timing::compute) {
  if (!wanted(name)) return;
  const sorted_keys range(size, 1 << 28, 1);
  const sorted_keys needles(count, 1 << 28, 2);
  fill(needles, [=, sorted = needles.data()]
       __device__(std::int64_t index) { return (sorted[index] + uniform<int>{scatter + 1ULL, 3}(index)) % (1 << 28); });
  const buffer<int> out(count);
  const int* const items = range.data();
  measure({name,
           [&] {
             thrust::lower_bound(thrust_ext::par_nosync, items, items + size, needles.data(), needles.data() + count,
                                 out.data());
           },
           stock_bounds(range, needles.data(), count, false, out.data()),
           {out},
           exactly(0),
           kind});
}

void keys_to_offsets(const std::string& name, int size, int num_keys) {
  if (!wanted(name)) return;
  const sorted_keys keys(size, num_keys, 1);
  const buffer<int> offsets(num_keys + 1);
  measure({name,
           OURS(DeviceFind::SortedKeysToOffsets, keys.data(), offsets.data(), size, num_keys),
           stock_bounds(keys, thrust::counting_iterator<int>(0), num_keys + 1, true, offsets.data()),
           {offsets},
           exactly(4.0 * size + 4.0 * num_keys)});
}

/// Only the item at `place` passes, if there is one.
template <class T>
void find_first(const std::string& name, std::int64_t size, std::int64_t place, timing kind = timing::bandwidth) {
  if (!wanted(name)) return;
  const buffer<T> in(size,
                     [=] __device__(std::int64_t index) { return index == place ? 0 : 1 + uniform<T>{99}(index); });
  const buffer<std::int64_t> index(1);
  const auto stock = [&] {
    return thrust::find_if(warm_thrust(), in.data(), in.data() + size, below<T>{1}) - in.data();
  };
  row timed = with_returned_count({name,
                                   OURS(DeviceFind::FindIf, in.data(), index.data(), below<T>{1}, size),
                                   {},
                                   {},
                                   exactly(sizeof(T) * std::min(place, size)),
                                   kind},
                                  stock, index);
#ifdef CUB_FINDS
  timed.peer = CUB(DeviceFind::FindIf, in.data(), index.data(), below<T>{1}, size);
#endif
  measure(timed);
}

struct matches_of {
  const int *lower, *upper;
  __device__ int operator()(int row) const { return upper[row] - lower[row]; }
};

struct write_pair {
  const int* lower;
  int *left, *right;

  __device__ void operator()(int item, int row, int rank) const {
    left[item] = row;
    right[item] = lower[row] + rank;
  }
};

/// The peer is told the number of pairs, which it would have to read back. `heavy` right rows share the first left key.
void inner_join(const std::string& name, int left_size, int right_size, int distinct, int heavy = 0) {
  if (!wanted(name)) return;
  const sorted_keys left(left_size, distinct, 1);
  const sorted_keys right(right_size, distinct, 2);
  fill(right, [=, keys = right.data(), first = left.front()]
       __device__(std::int64_t index) { return index < heavy ? first : keys[index]; });
  const buffer<std::int64_t> count(1);
  const auto join = [&](const buffer<int>& left_out, const buffer<int>& right_out) {
    return OURS(DeviceJoin::Inner, left.data(), left_size, right.data(), right_size,
                cub_ext::args::bounded(left_out.data(), left_out.size()),
                cub_ext::args::bounded(right_out.data(), right_out.size()), count.data());
  };
  const buffer<int> none(0);
  join(none, none)();
  const auto pairs = static_cast<int>(count.front());
  const buffer<int> left_out(pairs);
  const buffer<int> right_out(pairs);
  const buffer<int> lower(left_size + 1);
  const buffer<int> upper(left_size + 1);
  const buffer<int> offsets(left_size + 1);
  const call search = stock_bounds(right, left.data(), left_size, true, lower.data(), upper.data());
  const auto matches =
      thrust::make_transform_iterator(thrust::counting_iterator<int>(0), matches_of{lower.data(), upper.data()});
  const call scan = CUB(DeviceScan::ExclusiveSum, matches, offsets.data(), left_size + 1);
  search();
  scan();
  const call list =
      stock_expansion(offsets.data(), left_size, pairs, write_pair{lower.data(), left_out.data(), right_out.data()});
  measure({name,
           join(left_out, right_out),
           [&] { search(), scan(), list(); },
           {left_out, right_out},
           exactly(4.0 * left_size + 4.0 * right_size + 8.0 * pairs)});
}

void semi_join(const std::string& name, int size) {
  if (!wanted(name)) return;
  const sorted_keys left(size, size, 1);
  const sorted_keys right(size, size, 2);
  const buffer<bool> found(size);
  const buffer<int> rows(size);
  const buffer<std::int64_t> count(1);
  const call select =
      CUB(DeviceSelect::Flagged, thrust::counting_iterator<int>(0), found.data(), rows.data(), count.data(), size);
  measure({name,
           OURS(DeviceJoin::Semi, left.data(), size, right.data(), size, rows.data(), count.data()),
           [&] {
             thrust::binary_search(warm_thrust(), right.data(), right.data() + size, left.data(), left.data() + size,
                                   found.data());
             select();
           },
           {rows, count},
           counted(8.0 * size, 4, count)});
}

}  // namespace

void bench::run_all() {
  sorted_needles("bounds/sorted needles/1:1", many, many);
  sorted_needles("bounds/sorted needles/1:1, both bounds", many, many, true);
  sorted_needles("bounds/sorted needles/16:1", many / 16, many);
  sorted_needles("bounds/sorted needles/1:16", many, many / 16);
  sorted_needles("bounds/sorted needles/1:64", many, many / 64);
  sorted_needles("bounds/sorted needles/1:128", many, many / 128);
  any_needles("bounds/thrust/sorted", many, many, 0);
  any_needles("bounds/thrust/clusters of 1K items", many, many, 1 << 12);
  any_needles("bounds/thrust/clusters of 16K items", many, many, 1 << 16);
  any_needles("bounds/thrust/random", many, many, 1 << 28);
  any_needles("bounds/thrust/random, 1M items", 1000000, many, 1 << 28);
  any_needles("bounds/thrust/random, 1000 items", 1000, many, 1 << 28);
  any_needles("bounds/thrust/random, 1M needles", many, 1000000, 1 << 28);
  any_needles("bounds/thrust/random, 300K of each", 300000, 300000, 1 << 28, timing::back_to_back);
  any_needles("bounds/thrust/random, 10K of each", 10000, 10000, 1 << 28, timing::back_to_back);
  for (const int mean : {1, 4, 16, 64, 1000})
    keys_to_offsets("keys to offsets/mean " + std::to_string(mean), large, static_cast<int>(large / mean));
  keys_to_offsets("keys to offsets/most keys absent", large / 100, large);
  find_first<int>("find/i32/absent", large, large);
  find_first<int>("find/i32/halfway", large, large / 2);
  find_first<int>("find/i32/at the start", large, 1000, timing::back_to_back);
  find_first<std::uint8_t>("find/u8/absent", 4 * large, 4 * large);
  inner_join("join/inner/one match each", many, many, many);
  inner_join("join/inner/a small right side", many, many / 8, many / 8);
  inner_join("join/inner/16 matches each", many / 8, many / 8, many / 128);
  inner_join("join/inner/one key with 10M matches", many / 4, many / 4, many / 4, 10000000);
  semi_join("join/semi", many);
}
