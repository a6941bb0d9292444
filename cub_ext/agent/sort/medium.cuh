// A sort of up to about a million numbers, in three short kernels. See docs/design-sort.md.
//
// 1. Blocks rank a sample, and so find splitters.
// 2. Each block orders one tile by bucket, where it lies, and notes where each bucket starts in it.
// 3. Each block collects one bucket from all tiles, and sorts it.
//
// Invariant: each kernel starts its work when the one before it has ended, and within a kernel no block reads what
// another writes. So no table needs clearing, and no block waits for another.
#pragma once

#include <cub_ext/agent/bucket/problems/splitters.cuh>
#include <cub_ext/agent/sort/ranks.cuh>
#include <cub_ext/agent/tile_sort/sort_tile.cuh>

CUB_EXT_DETAIL_BEGIN

/// An item goes after a splitter with a lesser number, or with the same number and no later position. So equal keys
/// spread over buckets like any others, and keep their order.
template <class Number>
struct alignas(2 * sizeof(Number)) medium_splitter {
  unsigned position;
  Number number;

  CUB_EXT_DEVICE bool is_passed_by(Number other, unsigned other_position) const {
    return !detail::is_before(other, other_position, number, position);
  }
};

template <class Number>
struct medium_work {
  int buckets, samples;  ///< Powers of two.
  int tile_items;
  unsigned seed;
  column_buffer from;
  medium_splitter<Number>* splitters;  ///< A binary tree, whose root is node 1.
  std::uint16_t* starts;               ///< For each tile, where each bucket starts in it, and then its count.

  CUB_EXT_DEVICE std::uint16_t* starts_of(int tile) const { return starts + tile * (buckets + 1); }

  /// Each sample comes from its own stretch of the items, so positions never fall.
  CUB_EXT_DEVICE int sample_position(int sample, int size) const {
    const std::int64_t scaled = std::int64_t{sample} * size + __umulhi(noise_of(seed + sample), size);
    return static_cast<int>(scaled >> (__ffs(samples) - 1));
  }
};

template <class Problem>
using medium_work_of = medium_work<typename finish_layout<Problem, no_segments>::number>;

/// Each block ranks a row of the samples, and writes those that are splitters.
template <class Problem, class Size>
__global__ void __launch_bounds__(ranking_threads<Problem>)
    rank_samples_kernel(Problem problem, medium_work_of<Problem> work, Size size) {
  follow_previous_kernel();
  const auto count = static_cast<int>(size.get());
  if (count == 0) return;
  shared_carver carver{dynamic_shared()};
  const ranker_of<Problem> samples(carver, work.samples);
  const auto keys = detail::view_of(problem.keys, work.from);
  const int rank =
      samples.rank([&](int sample) { return problem.order.project(keys[work.sample_position(sample, count)]); });
  const int scaled_rank = rank * work.buckets;
  if (warp_rank() > 0 || rank == 0 || (scaled_rank & (work.samples - 1)) != 0) return;
  const int bucket = scaled_rank >> (__ffs(work.samples) - 1);
  const int node = splitter_tree<typename Problem::order_type>::node_of(bucket - 1, work.buckets);
  const int own = samples.own_index();
  work.splitters[node] = {static_cast<unsigned>(work.sample_position(own, count)), samples[own]};
}

template <class Problem>
struct ordering_memory {
  using splitter = medium_splitter<typename Problem::order_type::projection>;

  splitter* splitters;
  finish_layout<Problem, no_segments> tile;

  CUB_EXT_HOST_DEVICE ordering_memory(shared_carver& carver, int threads)
      : splitters(carver.take<splitter>(most_buckets)), tile(carver, threads) {}

  /// The tree is filled up to `most_buckets` leaves, since a test for its depth at each level would cost more.
  template <class Number>
  CUB_EXT_DEVICE unsigned leaf_of(Number number, unsigned position) const {
    constexpr unsigned node_bytes = sizeof(splitter);
    unsigned offset = node_bytes;
#pragma unroll
    for (int width = 1; width < most_buckets; width *= 2) {
      const splitter found = *reinterpret_cast<const splitter*>(reinterpret_cast<const char*>(splitters) + offset);
      offset *= 2;
      detail::add_in_place_if(found.is_passed_by(number, position), offset, node_bytes);
    }
    return offset / node_bytes - most_buckets;
  }
};

/// Each block moves its tile to the same positions of the spare buffer, in the stable order of the buckets.
template <class Problem, class Size>
__global__ void __launch_bounds__(Problem::most_threads)
    order_tiles_kernel(Problem problem, medium_work_of<Problem> work, Size size) {
  using layout = finish_layout<Problem, no_segments>;
  follow_previous_kernel();
  shared_carver carver{dynamic_shared()};
  const ordering_memory<Problem> memory(carver, block_threads());
  const auto begin = static_cast<int>(blockIdx.x) * work.tile_items;
  const int count = clamp(static_cast<int>(size.get()) - begin, 0, work.tile_items);
  std::uint16_t* const starts = work.starts_of(static_cast<int>(blockIdx.x));
  if (count == 0) {
    for (int bucket = thread_rank(); bucket <= work.buckets; bucket += block_threads()) starts[bucket] = 0;
    return;
  }

  detail::stage_items(problem, memory.tile, {work.from, begin}, thread_rows(count), [](int place) { return place; });
  for (int node = thread_rank(); node < most_buckets; node += block_threads())
    memory.splitters[node] = work.splitters[clamp(node, 1, work.buckets - 1)];
  finish_staging();
  __syncthreads();

  const bucket_ordering<layout> ordering(memory.tile, count);
  unsigned* const order = ordering.order();  // Until that is known, it holds each place's bucket.
  const int unused_levels = __ffs(most_buckets) - __ffs(work.buckets);
#pragma unroll 2
  for (int place = thread_rank(); place < count; place += block_threads()) {
    const auto number = problem.order.project(memory.tile.keys[place].get());
    order[place] = memory.leaf_of(number, begin + place) >> unused_levels;
  }
  __syncthreads();
  ordering.run([&](unsigned place) { return bucketed_item{place, order[place]}; });

  for (int bucket = thread_rank(); bucket <= work.buckets; bucket += block_threads())
    starts[bucket] = static_cast<std::uint16_t>(bucket < work.buckets ? ordering.start_of(bucket) : count);
#pragma unroll 2
  for (int place = thread_rank(); place < count; place += block_threads()) {
    const unsigned origin = order[place];
    detail::view_of(problem.keys, column_buffer::spare, begin).write(place, memory.tile.keys[origin].get());
    if constexpr (Problem::has_values)
      detail::view_of(problem.values, column_buffer::spare, begin).write(place, memory.tile.values[origin].get());
  }
}

/// Where a bucket's items lie in the spare buffer: a *run* in each tile. In the bucket, they are numbered run by run.
struct bucket_runs {
  int starts[most_medium_tiles];  ///< The number of each run's first item. Past the last tile, the bucket's size.
  int shifts[most_medium_tiles];  ///< An item's position less its number.
  warp_words<unsigned> sizes, earlier;

  CUB_EXT_DEVICE int position_of(int item) const {
    const int* run = starts;
#pragma unroll
    for (int step = most_medium_tiles / 2; step > 0; step /= 2) {
      if (run[step] <= item) run += step;
    }
    return item + shifts[run - starts];
  }
};

template <class Problem, bool IsQuick>
struct collecting_memory {
  using layout =
      tile_sort_layout<Problem, /*HasPacks=*/false, IsQuick ? quick_tile_items : most_tile_sort_items, IsQuick>;

  bucket_runs* runs;
  layout tile;

  CUB_EXT_HOST_DEVICE collecting_memory(shared_carver& carver, int threads)
      : runs(carver.take<bucket_runs>(1)), tile(carver, threads) {}
};

/// A bucket, as a tile for `sort_tile`. If the bucket is too full, this is a part of it, which is sorted where it lies.
template <class Problem, class Layout>
struct collected_tile {
  using layout = Layout;
  using held = typename layout::held;

  Problem& problem;
  const layout& memory;
  const bucket_runs& runs;
  int output_begin, bucket_size;
  int first = 0, count = 0;

  static CUB_EXT_DEVICE bool is_pack() { return false; }
  static CUB_EXT_DEVICE bool needs_indices() { return Problem::has_values; }
  CUB_EXT_DEVICE typename layout::order& order() const { return problem.order; }

  /// All warps share the searches, however few items there are.
  CUB_EXT_DEVICE void load(thread_rows /*own*/) const {
    const thread_rows shared_out(count);
    unsigned* const positions = memory.counters;
#pragma unroll 2
    for (int place = shared_out.first; place < shared_out.end; place += warp_threads)
      positions[place] = runs.position_of(first + place);
    detail::stage_items(problem, memory, {column_buffer::spare, 0}, shared_out,
                        [&](int place) { return positions[place]; });
    finish_staging();
    __syncthreads();
  }

  CUB_EXT_DEVICE bool operator()(held& later, held& earlier, int /*later_place*/, int /*earlier_place*/) const {
    return problem.order(later, earlier);
  }

  template <class KeyAt, class IndexAt>
  CUB_EXT_DEVICE void write(int low, int end, int rank, int step, KeyAt key_at, IndexAt index_at) const {
    const auto write_one = [&](int place, column_buffer to, int position) {
      detail::view_of(problem.keys, to).write(position, key_at(place));
      if constexpr (Problem::has_values)
        detail::view_of(problem.values, to).write(position, memory.values[index_at(place)].get());
    };
    if (count == bucket_size) {
#pragma unroll 2
      for (int place = low + rank; place < end; place += step)
        write_one(place, column_buffer::output, output_begin + place);
    } else {
#pragma unroll 1
      for (int place = low + rank; place < end; place += step)
        write_one(place, column_buffer::spare, runs.position_of(first + place));
    }
  }

  /// Merges a bucket that is sorted in parts of `part_items`: an item's rank is the sum of its ranks in the parts.
  CUB_EXT_DEVICE void merge_parts(int part_items) const {
    const auto keys = detail::view_of(problem.keys, column_buffer::spare);
#pragma unroll 1
    for (int item = thread_rank(); item < bucket_size; item += block_threads()) {
      const int position = runs.position_of(item);
      const auto own = problem.order.project(keys[position]);
      const auto precedes = [&](int other) {
        const auto theirs = problem.order.project(keys[runs.position_of(other)]);
        return other < item ? theirs <= own : theirs < own;
      };
      int rank = output_begin;
#pragma unroll 1
      for (int part = 0; part < bucket_size; part += part_items)
        rank += detail::bisect(part, smaller(part + part_items, bucket_size), precedes) - part;
      detail::view_of(problem.keys, column_buffer::output).write(rank, keys[position]);
      if constexpr (Problem::has_values) {
        detail::view_of(problem.values, column_buffer::output)
            .write(rank, detail::view_of(problem.values, column_buffer::spare)[position]);
      }
    }
  }
};

/// Each block sorts one bucket to the output. It has a thread for each of the `tiles`.
template <class Problem, bool IsQuick>
__global__ void __launch_bounds__(Problem::most_threads)
    sort_buckets_kernel(Problem problem, medium_work_of<Problem> work, int tiles) {
  follow_previous_kernel(/*is_last=*/true);
  shared_carver carver{dynamic_shared()};
  using layout = typename collecting_memory<Problem, IsQuick>::layout;
  const collecting_memory<Problem, IsQuick> memory(carver, block_threads());
  bucket_runs& runs = *memory.runs;
  const int own_tile = thread_rank();
  const std::uint16_t* const bounds = work.starts_of(smaller(own_tile, tiles - 1)) + blockIdx.x;
  const unsigned start = own_tile < tiles ? bounds[0] : 0;
  const unsigned run_size = own_tile < tiles ? bounds[1] - start : 0;
  unsigned before = runs.sizes.give_sum(run_size);
  runs.earlier.give(detail::warp_sum(start));
  __syncthreads();
  before += runs.sizes.take_sum(warp_rank());
  const auto output_begin = static_cast<int>(runs.earlier.take_sum(block_warps()));
  const auto bucket_size = static_cast<int>(runs.sizes.take_sum(block_warps()));
  for (int run = own_tile; run < most_medium_tiles; run += block_threads())
    runs.starts[run] = run < tiles ? static_cast<int>(before) : bucket_size;
  if (own_tile < tiles) runs.shifts[own_tile] = own_tile * work.tile_items + static_cast<int>(start - before);
  collected_tile<Problem, layout> tile{problem, memory.tile, runs, output_begin, bucket_size};
  __syncthreads();

  const int most = block_threads() * layout::items;
  sort_history history;
#pragma unroll 1
  for (; tile.first < tile.bucket_size; tile.first += most) {
    tile.count = smaller(tile.bucket_size - tile.first, most);
    static_cast<void>(detail::sort_tile(tile, history, [] {}));  // Only a comparator can fail.
  }
  if (tile.bucket_size > most) tile.merge_parts(most);
}

CUB_EXT_DETAIL_END
