// Histograms with few bins and many, of samples that are even, clustered or in runs.
#include <cub/device/device_histogram.cuh>

#include <cub_ext/device/device_histogram.cuh>

#include "sizes.cuh"

namespace {

using namespace bench;

void rows(int size, int bins) {
  const std::string name = "histogram/" + std::to_string(bins) + " bins/";
  const buffer<unsigned> counts(bins);
  const buffer<std::uint16_t> pixels(size);
  const auto even = [&](const std::string& kind, auto make_sample) {
    fill(pixels, make_sample);
    sweep(name + kind, size,
          OURS_AND_CUB(DeviceHistogram::HistogramEven, pixels.data(), counts.data(), bins + 1, 0, 1 << 16, size),
          {counts});
  };
  even("random", uniform<std::uint16_t>{1 << 16});
  even("runs of 300", [] __device__(std::int64_t index) { return random_bits(index / 300); });
  even("Zipf", [] __device__(std::int64_t index) { return random_bits(zipf_rank(index, 1e5)); });

  const buffer<float> normal(size, [] __device__(std::int64_t index) { return normcdfinv(random_fraction(index)); });
  const buffer<float> levels(
      bins + 1, [=] __device__(std::int64_t level) { return 8.0 * static_cast<double>(level) / bins - 4; });
  sweep(name + "normal, by levels", size,
        OURS_AND_CUB(DeviceHistogram::HistogramRange, normal.data(), counts.data(), bins + 1, levels.data(), size),
        {counts});
}

}  // namespace

void bench::run_all() {
  for (const int bins : {256, 8192, 50000, 65536}) for_each_size([=](int size) { rows(size, bins); });
  print_worst_rows();
}
