// DeviceHistogram.
#include <thrust/iterator/reverse_iterator.h>

#include <cmath>
#include <cuda/stream_ref>
#include <limits>
#include <numeric>

#include <cub_ext/device/device_histogram.cuh>

#include "support/draws.cuh"
#include "support/launches.cuh"

using namespace test;
using cub_ext::DeviceHistogram;
using ints = std::vector<int>;

namespace {

enum code : int { first_code = 1 << 30, second_code, end_of_codes };

/// From one to more than a block's table holds.
int some_bins(draw& random) { return 1 + static_cast<int>(random.below(std::size_t{1} << (2 * random.below(10)))); }

}  // namespace

TEMPLATE_TEST_CASE("Integers have exact bins, between any levels", "[histogram]", std::int8_t, std::uint16_t, int,
                   std::int64_t) {
  for_each_draw([](draw& random) {
    using limits = std::numeric_limits<TestType>;
    const auto any = [&] { return static_cast<TestType>(random.below(SIZE_MAX)); };
    const TestType lower = random.chance(2) ? limits::min() : std::min<TestType>(any(), limits::max() - 13);
    const TestType upper = random.chance(2) ? limits::max() : static_cast<TestType>(lower + 12);
    const __int128_t width = __int128_t{upper} - lower;
    const int bins = some_bins(random);
    CAPTURE(lower, upper, bins);
    std::vector<TestType> samples(random.size<TestType>() / (on_gpu ? 1 : 4));
    std::vector<unsigned long long> expected(bins);
    for (TestType& sample : samples) {
      const __int128_t level = lower + width * random.below(random.chance(2) ? 2 : bins + 1) / bins;
      sample = random.chance(4) ? any() : static_cast<TestType>(level + random.below(3) - 1);
      if (lower <= sample && sample < upper) ++expected[(__int128_t{sample} - lower) * bins / width];
    }
    const device_buffer in(samples, random.shift());
    const device_buffer<unsigned long long> counts(bins + 1);
    RUN(DeviceHistogram::HistogramEven, in.data(), counts.data(), bins + 1, lower, upper, samples.size());
    require_only(counts, expected);
  });
}

TEST_CASE("Tables that just fit in shared memory, or just do not, leave out the samples in no bin", "[histogram]") {
  cub_ext::detail::device_properties device{};
  REQUIRE_CUDA(cub_ext::detail::describe(device));
  const int bins = device.shared_bytes / static_cast<int>(sizeof(unsigned)) / GENERATE(1, 2) - GENERATE(0, 1);
  std::vector<int> samples(3 * bins);
  std::iota(samples.begin(), samples.end(), -bins);
  const device_buffer in(samples);
  const device_buffer<int> counts(bins + 1);
  RUN(DeviceHistogram::HistogramEven, in.data(), counts.data(), bins + 1, 0, bins, samples.size());
  require_only(counts, std::vector(bins, 1));
}

TEST_CASE("Samples in runs find their bins among any number of levels, of which some repeat", "[histogram]") {
  for_each_draw([](draw& random) {
    ints levels(some_bins(random) + 1);
    int level = 0;
    for (int& each : levels) each = level += static_cast<int>(random.below(3));
    const std::size_t mean_run = random.run_length();
    ints samples(random.size<int>() / (on_gpu ? 1 : 4));
    ints expected(levels.size() - 1);
    int value = -1;
    for (int& sample : samples) {
      if (random.chance(mean_run)) value = static_cast<int>(random.below(level + 3)) - 1;
      sample = value;
      const auto above = std::upper_bound(levels.begin(), levels.end(), sample);
      if (above != levels.begin() && above != levels.end()) ++expected[above - levels.begin() - 1];
    }
    const device_buffer in(samples, random.shift());
    const device_buffer levels_in(levels);
    const device_buffer<int> counts(levels.size());
    RUN(DeviceHistogram::HistogramRange, in.data(), counts.data(), static_cast<int>(levels.size()), levels_in.data(),
        samples.size());
    require_only(counts, expected);
  });
}

TEST_CASE("Enumerations have exact bins too, through any iterator", "[histogram]") {
  const device_buffer in(std::vector<code>{first_code, second_code, second_code});
  const device_buffer<int> counts(2);
  RUN(DeviceHistogram::HistogramEven, thrust::make_reverse_iterator(in.data() + 3), counts.data(), 3, first_code,
      end_of_codes, 3);
  require_only(counts, {1, 2});
}

TEST_CASE("Rounding keeps a float in the last bin, and NaNs and the upper level are in none", "[histogram]") {
  const float upper = 0.7F;
  const device_buffer in(
      std::vector<float>{std::nextafter(upper, 0.0F), upper, NAN, -5, INFINITY, std::nextafter(-5.0F, -6.0F)});
  const device_buffer<int> counts(4);
  const device_buffer levels(std::vector<float>{-5, -1, 0, upper});
  RUN(DeviceHistogram::HistogramEven, in.data(), counts.data(), 4, -5.0F, upper, 6);
  require_only(counts, {1, 0, 1});
  RUN(DeviceHistogram::HistogramRange, in.data(), counts.data(), 4, levels.data(), 6);
  require_only(counts, {1, 0, 1});

  const device_buffer count(ints{1});
  REQUIRE_CUDA(DeviceHistogram::HistogramEven(in.data(), counts.data(), 4, -5.0F, upper,
                                              cub_ext::args::deferred(count.data(), cub_ext::args::bounds(0, 6))));
  require_only(counts, {0, 0, 1});
}

TEMPLATE_TEST_CASE_SIG("Each active channel of pitched rows has its own levels", "[histogram]",
                       ((class Sample, int Channels), Sample, Channels), (std::uint8_t, 4), (std::int16_t, 3),
                       (std::int16_t, 2)) {
  for_each_draw([](draw& random) {
    const std::size_t rows = random.below(random.chance(2) ? 3 : 40);
    const std::size_t pixels = random.below(random.chance(2) ? 20 : on_gpu ? 50000 : 1100);
    const std::size_t stride = Channels * pixels + (random.chance(3) ? 0 : random.below(9));
    CAPTURE(rows, pixels, stride);
    std::vector<Sample> samples(rows * stride);
    for (Sample& sample : samples) sample = static_cast<Sample>(random.below(400) - 100);
    const ints levels[2] = {{-20, 30, 80, 130}, {0, 100, 200}};
    ints expected[2] = {ints(3), ints(2)};
    for (std::size_t index = 0; index < 2 * rows * pixels; ++index) {
      const ints& own = levels[index % 2];
      const int sample = samples[index / 2 / pixels * stride + index / 2 % pixels * Channels + index % 2];
      if (own.front() <= sample && sample < own.back()) ++expected[index % 2][(sample - own[0]) / (own[1] - own[0])];
    }
    const device_buffer in(samples, random.shift());
    const device_buffer<int> first(4), second(3), first_levels(levels[0]), second_levels(levels[1]);
    const bool is_even = random.chance(2);
    run_two_phase([&](void* storage, std::size_t& bytes) {
      if (is_even) {
        using two = cuda::std::array<int, 2>;
        return DeviceHistogram::MultiHistogramEven<Channels, 2>(
            storage, bytes, in.data(), cuda::std::array<int*, 2>{first.data(), second.data()}, two{4, 3}, two{-20, 0},
            two{130, 200}, pixels, rows, stride * sizeof(Sample));
      }
      int* counts[2] = {first.data(), second.data()};
      int* all_levels[2] = {first_levels.data(), second_levels.data()};
      const int num_levels[2] = {4, 3};
      return DeviceHistogram::MultiHistogramRange<Channels, 2>(storage, bytes, in.data(), counts, num_levels,
                                                               all_levels, pixels, rows, stride * sizeof(Sample),
                                                               cuda::stream_ref{cudaStream_t{}});
    });
    require_only(first, expected[0]);
    require_only(second, expected[1]);
  });
}

TEST_CASE("Too few levels, an empty range, a negative size and a split sample are refused", "[histogram]") {
  const float* const samples = nullptr;
  int* const counts = nullptr;
  require_launches(0, 0, [&] {
    for (const cudaError_t status : {
             DeviceHistogram::HistogramEven(samples, counts, 1, 0.0F, 1.0F, 5),
             DeviceHistogram::HistogramRange(samples, counts, -3, samples, 5),
             DeviceHistogram::HistogramEven(samples, counts, 2, 1.0F, 1.0F, 5),
             DeviceHistogram::HistogramEven(samples, counts, 2, 0.0F, NAN, 5),
             DeviceHistogram::HistogramEven(samples, counts, 2, 0.0F, INFINITY, 5),
             DeviceHistogram::HistogramEven(counts, counts, 2, 3, 2, 5),
             DeviceHistogram::HistogramEven(samples, counts, 2, 0.0F, 1.0F, -1),
             DeviceHistogram::HistogramEven(samples, counts, 2, 0.0F, 1.0F, -1, -1, 4),
             DeviceHistogram::HistogramEven(samples, counts, 2, 0.0F, 1.0F, 1, 2, 6),
         }) {
      REQUIRE(status == cudaErrorInvalidValue);
    }
  });
}
