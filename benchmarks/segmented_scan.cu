// Segmented scans. Where CUB has none, the peer is its scan by key, with a key made beforehand for each item.
#if __has_include(<cub/device/device_segmented_scan.cuh>)
#include <cub/device/device_segmented_scan.cuh>
#define CUB_SCANS_SEGMENTS
#endif

#include <cub_ext/cub_ext.cuh>

#include "support/lengths.cuh"

namespace {

using namespace bench;

/// Each segment is followed by `padding` unused items. Without any, one array of offsets gives both bounds.
template <class Length>
void segmented(const std::string& lengths, std::int64_t segments, Length length, int padding = 0) {
  const std::string name = "segmented scan/i32/" + lengths;
  if (!wanted(name)) return;
  const buffer<int> begins(segments + 1, [=] __device__(std::int64_t index) { return length(index) + padding; });
  const buffer<std::int64_t> total(1);
  cub_ext::sizes_to_offsets(cub_ext::args::counted(begins.data(), segments), begins, total);
  const int* const starts = begins.data();
  const buffer<int> own_ends(segments, [=] __device__(std::int64_t index) { return starts[index] + length(index); });
  const int* const ends = padding > 0 ? own_ends.data() : starts + 1;
  const buffer<int> keys(total.front(), [=] __device__(std::int64_t index) {
    const auto next = cub_ext::detail::bisect<std::int64_t>(0, segments, [&](auto at) { return starts[at] <= index; });
    return index < ends[next - 1] ? next : -1;
  });
  const buffer<int> in(keys.size(), uniform<int>{4});
  const buffer<int> out(keys.size());
  const call by_key = CUB(DeviceScan::InclusiveSumByKey, keys.data(), in.data(), out.data(), keys.size());
  row timed{name,
            OURS(DeviceSegmentedScan::InclusiveSegmentedSum, in.data(), out.data(), starts, ends, segments),
            by_key,
            {out},
            exactly(8 * (keys.size() - padding * segments) + (padding > 0 ? 8 : 4) * segments)};
  timed.reference = [&] {
    by_key();
    fill(out, [keys = keys.data(), out = out.data()] __device__(std::int64_t index) {
      return keys[index] < 0 ? static_cast<int>(0x01010101U * output::unwritten) : out[index];
    });
  };
#ifdef CUB_SCANS_SEGMENTS
  timed.peer = CUB(DeviceSegmentedScan::InclusiveSegmentedSum, in.data(), out.data(), starts, ends, segments);
#endif
  measure(timed);
}

}  // namespace

void bench::run_all() {
  for (const int mean : {1, 4, 16, 100, 1000})
    segmented("mean " + std::to_string(mean), std::min(large / mean, large / 4), around{1ULL * mean});
  segmented("one segment", 1, [] __device__(std::int64_t) { return static_cast<int>(large); });
  segmented("power law", large / 15, power_law{});
  segmented("mean 4, padded", 1 << 22, around{4}, 1);
  segmented("mean 32, padded", 1 << 19, around{32}, 4);
  segmented("1% filled, mean 100", 1 << 24, mostly_empty{{100}});
  segmented("1% filled, one item", 1 << 24, mostly_empty{{1}});
}
