// Each block counts its share of the samples in shared memory, and then adds its counts to the histograms.
#pragma once

#include <cub_ext/agent/histogram/tuning.cuh>
#include <cub_ext/core/hash.cuh>
#include <cub_ext/core/iterators.cuh>
#include <cub_ext/tile/item_vector.cuh>
#include <cub_ext/tile/ranks.cuh>

CUB_EXT_DETAIL_BEGIN

/// Rows of pixels, of which each has `Channels` samples. The first `Active` of those count.
template <int Channels, int Active, class Samples, class Size>
struct pixel_rows {
  using sample = value_of<Samples>;
  static constexpr int active = Active;
  static constexpr int most_threads = smaller(histogram_threads, most_block_threads<!std::is_pointer_v<Samples>>);
  static constexpr int pixel_bytes = Channels * bytes_of<sample>;
  static constexpr bool has_vectors = points_to<Samples, sample> && vector_bytes % pixel_bytes == 0;
  static constexpr int width = has_vectors ? vector_bytes / pixel_bytes : 1;
  static constexpr int steps = has_vectors ? histogram_vectors : histogram_pixels;
  static constexpr int warp_pixels = steps * warp_threads * width;

  Samples samples;
  Size row_pixels;
  std::int64_t rows, row_samples;

  /// A row may start inside a vector.
  static CUB_EXT_HOST_DEVICE std::int64_t parts_of(std::int64_t pixels) {
    return divide_up<std::int64_t>(pixels + width - 1, warp_pixels);
  }

  /// The grid calls `count(channel, sample)` for every sample that counts.
  template <class Count>
  CUB_EXT_DEVICE void for_each_sample(Count count) {
    const std::int64_t pixels = row_pixels.get();
    const std::int64_t parts = parts_of(pixels);
    const std::int64_t warps = std::int64_t{gridDim.x} * block_warps();
    for (std::int64_t part = std::int64_t{warp_rank()} * gridDim.x + blockIdx.x; part < rows * parts; part += warps) {
      const std::int64_t row = rows == 1 ? 0 : part / parts;
      visit(samples + row * row_samples, (part - row * parts) * warp_pixels + lane_rank() * width, pixels, count);
    }
  }

 private:
  template <class Count>
  static CUB_EXT_DEVICE void visit(Samples row, std::int64_t first, std::int64_t pixels, Count& count) {
    using vector = item_vector<sample, has_vectors ? width * Channels : Active>;
    bool is_aligned = true;
    if constexpr (has_vectors) {
      is_aligned = detail::misalignment(row) % pixel_bytes == 0;
      first -= detail::misalignment(row) / pixel_bytes;
    }
    const auto first_of = [&](int step) { return first + step * warp_threads * width; };
    const int remaining = is_aligned ? static_cast<int>(clamp<std::int64_t>(pixels - first, 0, int{warp_pixels})) : 0;
    const auto is_whole = [&](int step) {
      return (step > 0 || first >= 0) && step * warp_threads * width + width <= remaining;
    };
    vector loaded[steps] = {};
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      if (!is_whole(step)) continue;
      if constexpr (has_vectors) {
        loaded[step] = *reinterpret_cast<const vector*>(row + first_of(step) * Channels);
      } else {
#pragma unroll
        for (int channel = 0; channel < Active; ++channel)
          loaded[step].set(channel, static_cast<sample>(row[first_of(step) * Channels + channel]));
      }
    }
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      if (!is_whole(step)) continue;
#pragma unroll
      for (int index = 0; index < width * Active; ++index)
        count(index % Active, loaded[step].get(index / Active * Channels + index % Active));
    }
    const int uneven_steps = !has_vectors || (is_whole(0) && is_whole(steps - 1)) ? 0 : steps;
#pragma unroll 1
    for (int step = 0; step < uneven_steps; ++step) {
      const std::int64_t end = is_whole(step) ? 0 : smaller(first_of(step) + width, pixels);
#pragma unroll 1
      for (std::int64_t pixel = larger<std::int64_t>(first_of(step), 0); pixel < end; ++pixel) {
#pragma unroll
        for (int channel = 0; channel < Active; ++channel)
          count(channel, static_cast<sample>(row[pixel * Channels + channel]));
      }
    }
  }
};

/// A block's table has an entry for each bin of each channel. For bytes it has one for each value instead, and bins are
/// found only at the end.
template <class Sample, class Bins, class Counter, int Active>
struct channel_histograms {
  static constexpr bool counts_values = sizeof(Sample) == 1;

  Bins bins[Active];
  Counter* counters[Active];
  unsigned first_entries[Active + 1];

  CUB_EXT_DEVICE void add_to_bin(int channel, unsigned bin, unsigned count) const {
    using word = std::conditional_t<sizeof(Counter) == 4, unsigned, unsigned long long>;
    if (bin < bins[channel].count) atomicAdd(reinterpret_cast<word*>(counters[channel] + bin), word{count});
  }

  CUB_EXT_DEVICE void add_to_entry(unsigned entry, unsigned count) const {
#pragma unroll
    for (int channel = 0; channel < Active; ++channel) {
      if (count == 0 || entry < first_entries[channel] || entry >= first_entries[channel + 1]) continue;
      unsigned bin = entry - first_entries[channel];
      if constexpr (counts_values) bin = bins[channel](detail::from_bytes<Sample>(&bin));
      add_to_bin(channel, bin, count);
    }
  }

  /// As a for-each problem, it zeroes the histograms.
  CUB_EXT_DEVICE void visit(std::int64_t bin) const {
#pragma unroll
    for (int channel = 0; channel < Active; ++channel) {
      if (bin < bins[channel].count) counters[channel][bin] = 0;
    }
  }
};

/// Each entry has a power of two of `copies`, so that lanes seldom share a bank. One more entry counts the samples that
/// are in no bin, which saves a branch.
template <class Pixels, class Histograms>
CUB_EXT_DEVICE void count_in_table(Pixels& pixels, const Histograms& histograms, unsigned* table, int copies) {
  const unsigned entries = histograms.first_entries[Pixels::active];
  unsigned* const own = table + (thread_rank() & (copies - 1));
  pixels.for_each_sample([&](int channel, const typename Pixels::sample& sample) {
    if constexpr (Histograms::counts_values) {
      atomicAdd(own + (channel * 256 + detail::from_bytes<std::uint8_t>(&sample)) * copies, 1U);
    } else {
      const unsigned bin = histograms.bins[channel](sample);
      const unsigned entry = bin < histograms.bins[channel].count ? histograms.first_entries[channel] + bin : entries;
      atomicAdd(own + entry * copies, 1U);
    }
  });
  __syncthreads();
  for (unsigned entry = threadIdx.x; entry < entries; entry += blockDim.x) {
    unsigned sum = 0;
    for (int copy = 0; copy < copies; ++copy) sum += table[entry * copies + ((copy + entry) & (copies - 1))];
    histograms.add_to_entry(entry, sum);
  }
}

/// A thread's latest samples of one channel, which are all in one bin.
struct bin_run {
  unsigned bin = UINT_MAX;
  unsigned samples = 0;
};

/// For more entries than fit. The first to reach a slot keeps it, and the others count in global memory. A crowded bin,
/// whose atomics would queue there, comes early. A thread adds up a run of samples in one bin before it counts them.
template <class Pixels, class Histograms>
CUB_EXT_DEVICE void count_in_cache(Pixels& pixels, const Histograms& histograms, unsigned* owners, unsigned capacity) {
  unsigned* const counts = owners + capacity;
  const auto count_run = [&](int channel, const bin_run& run) {
    if (run.bin >= histograms.bins[channel].count) return;
    const unsigned owner = histograms.first_entries[channel] + run.bin + 1;
    const unsigned slot = __umulhi(hash_of(owner), capacity);
    unsigned found = peek_shared(owners + slot);
    if (found == 0) found = atomicCAS(owners + slot, 0U, owner);
    if (found == 0 || found == owner) {
      atomicAdd(counts + slot, run.samples);
    } else {
      histograms.add_to_bin(channel, run.bin, run.samples);
    }
  };
  bin_run runs[Pixels::active];
  pixels.for_each_sample([&](int channel, const typename Pixels::sample& sample) {
    const unsigned bin = histograms.bins[channel](sample);
    if (bin != runs[channel].bin) {
      count_run(channel, runs[channel]);
      runs[channel] = {bin, 0};
    }
    ++runs[channel].samples;
  });
#pragma unroll
  for (int channel = 0; channel < Pixels::active; ++channel) count_run(channel, runs[channel]);
  __syncthreads();
  for (unsigned slot = threadIdx.x; slot < capacity; slot += blockDim.x)
    histograms.add_to_entry(owners[slot] - 1, counts[slot]);
}

/// The block has `words` of shared memory, which are a cache if there are no `copies`.
template <class Pixels, class Histograms>
__global__ void __launch_bounds__(Pixels::most_threads)
    histogram_kernel(Pixels pixels, Histograms histograms, int words, int copies) {
  auto* const table = reinterpret_cast<unsigned*>(dynamic_shared());
  for (int word = thread_rank(); word < words; word += block_threads()) table[word] = 0;
  wait_for_previous_grid();
  __syncthreads();
  if (Histograms::counts_values || copies > 0) {
    detail::count_in_table(pixels, histograms, table, copies);
  } else {
    detail::count_in_cache(pixels, histograms, table, words / 2);
  }
}

CUB_EXT_DETAIL_END
