// A filter and a gather of eight columns, beside a call for each column.
#include <thrust/execution_policy.h>
#include <thrust/gather.h>

#include <cub/device/device_select.cuh>

#include <cub_ext/device/device_columns.cuh>

#include "support/sort_keys.cuh"

namespace {

using namespace bench;

constexpr int column_count = 8;
constexpr std::int64_t rows = large / column_count;

template <class T>
void table(const std::string& type) {
  const buffer<T> in(large, uniform<T>{100});
  const buffer<T> out(large);
  std::vector<cub_ext::Column> columns;
  for (std::int64_t first = 0; first < large; first += rows)
    columns.push_back({in.data() + first, out.data() + first, sizeof(T)});

  const buffer<std::int64_t> count(1);
  for (const int percent : {5, 50, 95}) {
    const buffer<bool> flags(rows, [=] __device__(std::int64_t row) { return random_bits(row) % 100 < percent + 0U; });
    measure({"columns/filter " + std::to_string(percent) + "%/" + type,
             two_phase([&](void* storage, std::size_t& bytes) {
               return cub_ext::DeviceColumns::Filter(storage, bytes, columns, flags.data(), count.data(), rows);
             }),
             two_phase([&](void* storage, std::size_t& bytes) {
               for (std::int64_t first = 0; first < large; first += rows) {
                 check(cub::DeviceSelect::Flagged(storage, bytes, in.data() + first, flags.data(), out.data() + first,
                                                  count.data(), rows));
               }
               return cudaSuccess;
             }),
             {out, count},
             [&] { return static_cast<double>(rows + (rows + count.front()) * column_count * sizeof(T)); }});
  }

  for (const std::int64_t reach : {std::int64_t{64}, rows}) {
    const buffer<int> numbers(rows,
                              [=] __device__(std::int64_t row) { return (row + random_bits(row) % reach) % rows; });
    measure({std::string("columns/gather ") + (reach == rows ? "random" : "nearby") + " rows/" + type,
             two_phase([&](void* storage, std::size_t& bytes) {
               return cub_ext::DeviceColumns::Gather(storage, bytes, columns, numbers.data(), rows, rows);
             }),
             [&] {
               for (std::int64_t first = 0; first < large; first += rows) {
                 thrust::gather(thrust::cuda::par_nosync, numbers.data(), numbers.data() + rows, in.data() + first,
                                out.data() + first);
               }
             },
             {out},
             exactly(rows * (sizeof(int) + 2 * sizeof(T) * column_count))});
  }
}

}  // namespace

void bench::run_all() {
  table<std::uint32_t>("u32");
  table<std::uint64_t>("u64");
}
