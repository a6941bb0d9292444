// Builds the histograms from a call's arguments, and launches them.
#pragma once

#include <cub_ext/agent/histogram/bins.cuh>
#include <cub_ext/agent/histogram/kernel.cuh>
#include <cub_ext/dispatch/for_each.cuh>

CUB_EXT_DETAIL_BEGIN

template <int Channels, int Active, class Samples, class Size>
auto pixels_of(Samples samples, Size num_pixels) {
  static_assert(0 < Active && Active <= Channels && Active <= 32, "from 1 to 32 of the channels may be active");
  return pixel_rows<Channels, Active, decltype(detail::unwrap(samples)), decltype(detail::as_size(num_pixels))>{
      detail::unwrap_input(samples), detail::as_size(num_pixels), 1, 0};
}

/// Rows that follow each other become one. A stride that splits a sample gives an invalid size.
template <int Channels, int Active, class Samples>
auto pixels_of(Samples samples, std::int64_t row_pixels, std::int64_t rows, std::size_t stride_bytes) {
  auto pixels = detail::pixels_of<Channels, Active>(samples, row_pixels);
  const std::size_t stride = stride_bytes / sizeof(value_of<Samples>);
  if (row_pixels < 0 || rows < 0 ||
      (rows > 1 && (stride_bytes % sizeof(value_of<Samples>) != 0 || row_pixels > INT64_MAX / rows))) {
    pixels.row_pixels = {-1};
  } else if (rows <= 1 || stride == static_cast<std::size_t>(row_pixels) * Channels) {
    pixels.row_pixels = {row_pixels * rows};
  } else {
    pixels.rows = rows;
    pixels.row_samples = static_cast<std::int64_t>(stride);
  }
  return pixels;
}

struct histogram_plan {
  std::int64_t blocks;
  unsigned threads;
  int words;   ///< Of shared memory.
  int copies;  ///< Of each counter. Zero if the counters do not fit, and the words are a cache.
};

/// The shared memory that a block's counters may take. Bytes search the levels only once for each value.
template <class Histograms>
int counter_bytes(const Histograms& histograms, const device_properties& device) {
  if (Histograms::counts_values) return device.shared_bytes;
  std::int64_t left = device.shared_bytes;
  for (const auto& bins : histograms.bins) left -= detail::searched_bytes(bins);
  return static_cast<int>(larger<std::int64_t>(left, smaller(least_counter_bytes, device.shared_bytes)));
}

template <class Pixels, class Histograms>
histogram_plan plan_histogram(const Pixels& pixels, const Histograms& histograms, const device_properties& device) {
  histogram_plan plan{};
  const std::int64_t size = pixels.rows * pixels.row_pixels.capacity;
  const std::int64_t parts = pixels.rows * Pixels::parts_of(pixels.row_pixels.capacity);
  const bool is_guest = size <= most_guest_pixels;
  // No block has enough pixels to overflow a counter.
  plan.blocks = larger(clamp<std::int64_t>(parts / 8, 1, device.multiprocessors), size >> 30);
  plan.threads = static_cast<unsigned>(smaller(is_guest ? guest_histogram_threads : INT_MAX, Pixels::most_threads));

  const std::int64_t samples_each = size / plan.blocks * Pixels::active + 1;
  const std::int64_t entries = histograms.first_entries[Pixels::active];
  // Bytes are always counted in a table.
  const auto least_room = static_cast<int>(Histograms::counts_values ? entries + 1 : 0);
  const int room = larger(
      (is_guest ? guest_table_bytes : detail::counter_bytes(histograms, device)) / bytes_of<unsigned>, least_room);
  if (entries >= room) {
    plan.words = static_cast<int>(smaller<std::int64_t>(room, 2 * samples_each));
    return plan;
  }
  const std::int64_t most_repeated =
      smaller<std::int64_t>(smaller(room - warp_threads, most_repeated_bytes / bytes_of<unsigned>), samples_each);
  plan.copies = warp_threads;
  while (plan.copies > 1 && plan.copies * entries > most_repeated) plan.copies /= 2;
  plan.words = static_cast<int>(plan.copies * (entries + 1));
  return plan;
}

template <class Pixels, class Histograms>
cudaError_t launch_histogram(const Pixels& pixels, const Histograms& histograms, cudaStream_t stream) {
  device_properties device{};
  CUB_EXT_TRY(describe(device));
  CUB_EXT_TRY(detail::leave_room_for(histogram_kernel<Pixels, Histograms>, device));
  const histogram_plan plan = detail::plan_histogram(pixels, histograms, device);
  const launch_shape shape{
      plan.blocks, plan.threads,       plan.words * bytes_of<unsigned>, stream, launch_order::beside_previous,
      {},          device.shared_bytes};
  return detail::launch(histogram_kernel<Pixels, Histograms>, shape, pixels, histograms, plan.words, plan.copies);
}

template <class Sample, class Level>
even_bins<Sample, Level> bins_of(unsigned count, Level lower, Level upper) {
  return even_bins<Sample, Level>::between(count, lower, upper);
}

template <class Sample, class Level>
range_bins<Sample, Level> bins_of(unsigned count, const Level* levels) {
  return {count, levels};
}

/// The arrays have an element for each active channel. `levels` are the lower and the upper ones, or pointers to all.
template <class Pixels, class Counter, class... Levels>
cudaError_t histogram(call_context call, const Pixels& pixels, Counter* const* counters, const int* num_levels,
                      const Levels*... levels) {
  static_assert(std::is_integral_v<Counter> && (sizeof(Counter) == 4 || sizeof(Counter) == 8),
                "a histogram's counters must be integers of 32 or 64 bits");
  using sample = typename Pixels::sample;
  static_assert(sizeof(sample) <= 8 && ((sizeof(std::remove_pointer_t<Levels>) <= 8) && ...),
                "a histogram's samples and levels have at most 64 bits");
  channel_histograms<sample, decltype(detail::bins_of<sample>(0, *levels...)), Counter, Pixels::active> histograms{};
  unsigned most_bins = 0;
  for (int channel = 0; channel < Pixels::active; ++channel) {
    if (num_levels[channel] < 2) return cudaErrorInvalidValue;
    histograms.bins[channel] = detail::bins_of<sample>(num_levels[channel] - 1, levels[channel]...);
    histograms.counters[channel] = counters[channel];
    const unsigned bins = histograms.bins[channel].count;
    histograms.first_entries[channel + 1] = histograms.first_entries[channel] + (histograms.counts_values ? 256 : bins);
    if (bins == 0 || histograms.first_entries[channel + 1] > INT_MAX) return cudaErrorInvalidValue;
    most_bins = larger(most_bins, bins);
  }
  const std::int64_t row_pixels = pixels.row_pixels.capacity;
  if (row_pixels < 0 || pixels.rows * row_pixels >= std::int64_t{1} << 56) return cudaErrorInvalidValue;
  CUB_EXT_TRY(detail::for_each(call, histograms, most_bins));
  return call.storage != nullptr && row_pixels > 0 ? detail::launch_histogram(pixels, histograms, call.stream)
                                                   : cudaSuccess;
}

CUB_EXT_DETAIL_END
