// A filter and a gather of many columns, beside a call for each column.
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_for.cuh>
#include <cub/device/device_select.cuh>

#include <cub_ext/device/device_columns.cuh>

#include "support/inputs.cuh"

namespace {

using namespace bench;

/// Sets the first `*count` bits of a mask to those that `rows` names in another.
struct gather_bits {
  const std::uint32_t* in;
  std::uint32_t* out;
  const int* rows;
  const std::int64_t* count;

  __device__ void operator()(int place) const {
    const bool has_row = place < *count;
    const unsigned written = __ballot_sync(~0U, has_row);
    const unsigned valid = __ballot_sync(~0U, has_row && (in[rows[place] / 32] >> rows[place] % 32 & 1) != 0);
    if (place % 32 == 0 && written != 0)
      out[place / 32] = written == ~0U ? valid : (out[place / 32] & ~written) | valid;
  }
};

template <class T>
struct random_item {
  __device__ T operator()(std::int64_t index) const {
    const std::uint64_t bits[] = {random_bits(index), random_bits(~index)};
    T item;
    memcpy(&item, bits, sizeof(T));
    return item;
  }
};

template <class T>
struct table {
  table(const std::string& type, int column_count, int rows, bool has_masks = false)
      : name(std::to_string(column_count) + " x " + std::to_string(rows) + " " + type + (has_masks ? ", nulls" : "")),
        rows(rows),
        stride(cuda::round_up(rows, 1024)),
        has_masks(has_masks),
        in(stride * column_count, random_item<T>{}),
        out(in.size()),
        masks_in(in.size() / 32, random_item<std::uint32_t>{}),
        masks_out(masks_in.size()) {
    for (std::int64_t first = 0; first < in.size(); first += stride) {
      columns.push_back({in.data() + first, out.data() + first, sizeof(T),
                         has_masks ? masks_in.data() + first / 32 : nullptr,
                         has_masks ? masks_out.data() + first / 32 : nullptr});
    }
  }

  void measure_all() const {
    for (const int percent : {5, 50, 95}) filter(percent);
    gather("nearby", 64);
    gather("random", rows);
  }

  /// The peer finds the rows of its masks with one more selection.
  void filter(int percent) const {
    const buffer<bool> flags(rows, [=] __device__(std::int64_t row) { return random_bits(row) % 100 < percent + 0U; });
    const buffer<int> kept(rows);
    measure({"columns/filter " + std::to_string(percent) + "%/" + name,
             OURS(DeviceColumns::Filter, columns, flags.data(), count.data(), rows),
             two_phase([&](void* storage, std::size_t& bytes) {
               if (has_masks) {
                 check(cub::DeviceSelect::Flagged(storage, bytes, thrust::counting_iterator<int>(0), flags.data(),
                                                  kept.data(), count.data(), rows));
               }
               for (std::int64_t first = 0; first < in.size(); first += stride) {
                 check(cub::DeviceSelect::Flagged(storage, bytes, in.data() + first, flags.data(), out.data() + first,
                                                  count.data(), rows));
                 if (storage != nullptr) gather_mask(first, kept);
               }
               return cudaSuccess;
             }),
             {out, masks_out, count},
             counted(rows * (1 + row_bytes()), row_bytes(), count)});
  }

  void gather(const std::string& kind, int reach) const {
    const buffer<int> numbers(
        rows, [reach, rows = rows] __device__(std::int64_t row) { return (row + random_bits(row) % reach) % rows; });
    count.set_front(rows);
    measure({"columns/gather " + kind + " rows/" + name,
             OURS(DeviceColumns::Gather, columns, numbers.data(), rows, rows),
             [&] {
               for (std::int64_t first = 0; first < in.size(); first += stride) {
                 thrust::gather(thrust::cuda::par_nosync, numbers.data(), numbers.data() + rows, in.data() + first,
                                out.data() + first);
                 gather_mask(first, numbers);
               }
             },
             {out, masks_out},
             exactly(rows * (sizeof(int) + 2 * row_bytes()))});
  }

  void gather_mask(std::int64_t first, const buffer<int>& numbers) const {
    if (!has_masks) return;
    check(cub::DeviceFor::Bulk(
        static_cast<int>(stride),
        gather_bits{masks_in.data() + first / 32, masks_out.data() + first / 32, numbers.data(), count.data()}));
  }

  double row_bytes() const { return static_cast<double>(columns.size()) * (sizeof(T) + (has_masks ? 0.125 : 0.0)); }

  std::string name;
  int rows;
  std::int64_t stride;
  bool has_masks;
  buffer<T> in, out;
  buffer<std::uint32_t> masks_in, masks_out;
  buffer<std::int64_t> count{1};
  std::vector<cub_ext::Column> columns;
};

}  // namespace

void bench::run_all() {
  constexpr int rows = 30000000;
  table<std::uint32_t>("u32", 8, rows).measure_all();
  table<std::uint64_t>("u64", 8, rows).measure_all();
  table<std::uint32_t>("u32", 8, rows, true).measure_all();
  table<std::uint8_t>("u8", 8, rows).measure_all();
  table<int3>("12 bytes", 8, rows).measure_all();
  table<std::uint32_t>("u32", 8, rows / 10).measure_all();
  table<std::uint32_t>("u32", 200, 10000).measure_all();
}
