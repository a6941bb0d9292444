// Merges and set operations on the zipped rows and columns of two sparse matrices.
#include <thrust/iterator/discard_iterator.h>
#include <thrust/merge.h>
#include <thrust/set_operations.h>

#include <thrust_ext/thrust_ext.cuh>

#include "../support/warm_thrust.cuh"
#include "sizes.cuh"

namespace {

using namespace bench;

/// One coordinate of a matrix's entries, in order.
struct coordinate {
  static constexpr int width = 1000;
  rising places;
  bool is_row;

  __device__ int operator()(std::int64_t index) const { return is_row ? places(index) / width : places(index) % width; }
};

struct entries {
  entries(int size, std::uint64_t seed)
      : rows(size, coordinate{{seed}, true}), columns(size, coordinate{{seed}, false}) {}

  auto begin() const { return thrust::make_zip_iterator(rows.data(), columns.data()); }
  auto end() const { return begin() + rows.size(); }

  buffer<int> rows, columns;
};

void rows(int size) {
  const entries first(size / 2, 1);
  const entries second(size / 2, 2);
  const entries out(size, 3);
  const auto row = [&](const std::string& name, auto run) {
    sweep(name, size, [&] { run(thrust_ext::par_nosync); }, [&] { run(warm_thrust()); }, {out.rows, out.columns});
  };
  row("merge by key/zipped keys, counted values", [&](auto policy) {
    thrust::merge_by_key(policy, first.begin(), first.end(), second.begin(), second.end(), row_numbers,
                         row_numbers + size / 2, thrust::make_discard_iterator(), out.rows.data());
  });
  row("union/zipped keys", [&](auto policy) {
    thrust::set_union(policy, first.begin(), first.end(), second.begin(), second.end(), out.begin());
  });
  row("intersection/zipped keys", [&](auto policy) {
    thrust::set_intersection(policy, first.begin(), first.end(), second.begin(), second.end(), out.begin());
  });
}

}  // namespace

void bench::run_all() {
  for_each_size(rows);
  rows(20000000);
  print_worst_rows();
}
