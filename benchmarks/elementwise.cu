// Transforms, adjacent differences, batched copies and histograms.
#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_memcpy.cuh>
#include <cub/device/device_transform.cuh>

#include <cub_ext/device/device_adjacent_difference.cuh>
#include <cub_ext/device/device_histogram.cuh>
#include <cub_ext/device/device_memcpy.cuh>
#include <cub_ext/device/device_transform.cuh>

#include "support/sort_keys.cuh"

namespace {

using namespace bench;

struct one_value {
  __host__ __device__ int operator()() const { return 7; }
};

template <class T>
void items(const std::string& type) {
  const buffer<T> first(large + 1, uniform<T>{100, 1});
  const buffer<T> second(large, uniform<T>{100, 2});
  const buffer<T> out(large);
  const auto row = [&](const std::string& name, int arrays, const call& ours, const call& peer) {
    measure({name + "/" + type, ours, peer, {out}, exactly(arrays * large * sizeof(T))});
  };
  const auto transform = [&](const std::string& name, auto op, auto... in) {
    row("transform/" + name, 1 + sizeof...(in),
        OURS_AND_CUB(DeviceTransform::Transform, cuda::std::make_tuple(in...), out.data(), large, op));
  };
  transform("fill", one_value{});
  transform("one input", cuda::std::negate<T>{}, first.data());
  transform("one input, misaligned", cuda::std::negate<T>{}, first.data() + 1);
  transform("two inputs", cuda::std::plus<T>{}, first.data(), second.data());
  row("adjacent difference/left", 2,
      OURS_AND_CUB(DeviceAdjacentDifference::SubtractLeftCopy, first.data(), out.data(), large));
  row("adjacent difference/right", 2,
      OURS_AND_CUB(DeviceAdjacentDifference::SubtractRightCopy, first.data(), out.data(), large));
}

/// Buffers of random sizes follow each other in the output, and lie `gap` bytes apart in the input.
void buffers(int mean, int gap) {
  const auto count = static_cast<int>(std::min<std::int64_t>(2 * large / mean, 1 << 23));
  const buffer<std::int64_t> offsets(count + 1);
  fill_sorted(offsets,
              [=] __device__(std::int64_t index) { return index == 0 ? 0 : random_bits(index) % (2 * mean + 1); });
  std::int64_t total = 0;
  check(cudaMemcpy(&total, offsets.data() + count, sizeof total, cudaMemcpyDeviceToHost));
  const buffer<char> in(total + std::int64_t{gap} * count, uniform<char>{100});
  const buffer<char> out(total);
  const buffer<char*> inputs(count, [gap, in = in.data(), offsets = offsets.data()]
                             __device__(std::int64_t index) { return in + offsets[index] + gap * index; });
  const buffer<char*> outputs(count, [out = out.data(), offsets = offsets.data()]
                              __device__(std::int64_t index) { return out + offsets[index]; });
  const buffer<unsigned> sizes(
      count, [offsets = offsets.data()] __device__(std::int64_t index) { return offsets[index + 1] - offsets[index]; });
  measure({"batched copy/mean " + std::to_string(mean) + " bytes" + (gap > 0 ? ", misaligned" : ""),
           OURS_AND_CUB(DeviceMemcpy::Batched, inputs.data(), outputs.data(), sizes.data(), count),
           {out},
           exactly(2 * total + 20LL * count)});
}

template <class Sample, class Level, class Make>
void even(const std::string& name, int bins, Level upper, Make make, int size = large) {
  if (!wanted("histogram/" + name)) return;
  const buffer<Sample> in(size, make);
  const buffer<int> counts(bins);
  measure({"histogram/" + name,
           OURS_AND_CUB(DeviceHistogram::HistogramEven, in.data(), counts.data(), bins + 1, Level{0}, upper, size),
           {counts},
           exactly(size * sizeof(Sample))});
}

void histograms() {
  for (const int bins : {256, 4096, 65536, 1 << 20})
    even<float>("f32, " + std::to_string(bins) + " bins", bins, 0x1p20F, uniform<float>{1 << 20});
  even<float>("f32, 256 bins, one value", 256, 256.0F, uniform<float>{1});
  even<float>("f32, 256 bins, 1M samples", 256, 256.0F, uniform<float>{256}, 1000000);
  even<int>("i32, 1000 bins", 1000, 777777, uniform<int>{777777});
  even<int>("i32, 65536 bins, Zipf", 65536, 65536,
            [] __device__(std::int64_t index) { return sort_key<std::uint16_t>{keys::zipf, large}(index); });
  even<std::uint8_t>("u8, 2^30 samples", 256, 256, uniform<std::uint8_t>{256}, 4 * large);

  const buffer<float> in(large, uniform<float>{1 << 16});
  const buffer<float> levels(257, [] __device__(std::int64_t index) { return static_cast<float>(index * index); });
  const buffer<int> counts(768);
  measure({"histogram/f32, 256 bins by levels",
           OURS_AND_CUB(DeviceHistogram::HistogramRange, in.data(), counts.data(), 257, levels.data(), int{large}),
           {counts},
           exactly(4 * large)});
  const buffer<std::uint8_t> image(4 * large, uniform<std::uint8_t>{256});
  const auto channels = [&](auto library) {
    return two_phase([&](void* storage, std::size_t& bytes) {
      using three = cuda::std::array<int, 3>;
      return decltype(library)::template MultiHistogramEven<4, 3>(
          storage, bytes, image.data(),
          cuda::std::array<int*, 3>{counts.data(), counts.data() + 256, counts.data() + 512}, three{257, 257, 257},
          three{}, three{256, 256, 256}, int{large});
    });
  };
  measure({"histogram/u8, three of four channels",
           channels(cub_ext::DeviceHistogram{}),
           channels(cub::DeviceHistogram{}),
           {counts},
           exactly(4 * large)});
}

}  // namespace

void bench::run_all() {
  items<std::int8_t>("i8");
  items<int>("i32");
  for (const int mean : {16, 256, 4096, 1 << 22}) buffers(mean, 0);
  for (const int mean : {256, 1 << 22}) buffers(mean, 3);
  histograms();
}
