// Merges sorted runs where they lie in global memory: for small sorts, and as the last resort of large ones.
#pragma once

#include <cub_ext/agent/sort/work.cuh>
#include <cub_ext/tile/search.cuh>
#include <cub_ext/warp/merge_cuts.cuh>

CUB_EXT_DETAIL_BEGIN

/// Two neighbouring sorted runs, and where their merge goes. Cuts are counted from the start of the first.
template <class Problem, class Index>
struct run_merge {
  Problem& problem;
  buffer_place from, to;
  Index first_size, size;

  /// The merge of the two runs of `run` items that start at `begin`, in a range of `all`.
  static CUB_EXT_DEVICE run_merge at(Problem& problem, buffer_place from, buffer_place to, Index begin, Index run,
                                     Index all) {
    return {problem,
            {from.buffer, from.begin + begin},
            {to.buffer, to.begin + begin},
            smaller(run, all - begin),
            smaller<Index>(2 * run, all - begin)};
  }

  CUB_EXT_DEVICE merge_part<Index> whole() const { return {{0, 0}, {first_size, size}}; }

  /// Searches for the cut after `merged` items, among those that `within` allows.
  CUB_EXT_DEVICE merge_cut<Index> cut(merge_part<Index> within, Index merged) const {
    const Index least = within.nearest_cut({0, merged}).taken;
    const Index most = within.nearest_cut({first_size, merged}).taken;
    const auto stays_first = [&](Index index) { return !precedes(first_size + merged - 1 - index, index); };
    return {detail::bisect(least, most, stays_first), merged};
  }

  CUB_EXT_DEVICE void move(merge_part<Index> part) const {
    const Index later_end = first_size + part.end.merged - part.end.taken;
    Index earlier = part.begin.taken;
    Index later = first_size + part.begin.merged - earlier;
#pragma unroll 1
    for (Index place = part.begin.merged; place < part.end.merged; ++place) {
      const bool takes_later = later < later_end && (earlier >= part.end.taken || precedes(later, earlier));
      const Index taken = takes_later ? later++ : earlier++;
      move(problem.keys, taken, place);
      if constexpr (Problem::has_values) move(problem.values, taken, place);
    }
  }

 private:
  CUB_EXT_DEVICE bool precedes(Index a, Index b) const {
    const auto keys = detail::view_of(problem.keys, from.buffer, from.begin);
    auto&& left = keys[a];
    auto&& right = keys[b];
    return problem.order(left, right);
  }

  template <class Column>
  CUB_EXT_DEVICE void move(Column& column, Index taken, Index place) const {
    detail::view_of(column, to.buffer, to.begin).write(place, detail::view_of(column, from.buffer, from.begin)[taken]);
  }
};

/// The block merges two runs, some thousand items at a time. `warp_cuts` has a word for each warp, and one more.
template <class Problem>
CUB_EXT_DEVICE void merge_as_block(const run_merge<Problem, std::int64_t>& runs, int* warp_cuts) {
  constexpr int items = 8;
  const merging_threads threads{thread_rank(), 1024, items};
  for (merge_part<std::int64_t> rest = runs.whole(); rest.begin.merged < runs.size;) {
    const merge_cut<std::int64_t> origin = rest.begin;
    const auto count = static_cast<int>(smaller<std::int64_t>(runs.size - origin.merged, block_threads() * items));
    const auto from_origin = [&](merge_cut<int> cut) {
      return merge_cut<std::int64_t>{origin.taken + cut.taken, origin.merged + cut.merged};
    };

    // The first thread knows its own cut, so it finds the last.
    const int merged = threads.rank == 0 ? count : smaller(threads.rank * items, count);
    const auto taken = static_cast<int>(runs.cut(rest, origin.merged + merged).taken - origin.taken);
    if (threads.rank == 0) warp_cuts[warp_threads] = taken;
    __syncthreads();
    const merge_cut<int> last{warp_cuts[warp_threads], count};
    merge_cut<int> found = merged == count ? last : merge_cut<int>{taken, merged};
    if (threads.rank == 0) found = {0, 0};
    const merge_part<int> own = share_merge(found, {{0, 0}, last}, threads, warp_cuts);
    runs.move({from_origin(own.begin), from_origin(own.end)});
    rest.begin = from_origin(last);
  }
}

/// One block merges `size` items of the `output` that are sorted in runs. That takes O(n log n), whatever the samples
/// were.
template <class Problem>
CUB_EXT_DEVICE void merge_runs(Problem& problem, buffer_place output, buffer_place spare, std::int64_t size,
                               std::int64_t run, int* warp_cuts) {
  buffer_place from = output;
  for (; run < size; run *= 2) {
    const buffer_place to = from.buffer == column_buffer::output ? spare : output;
    for (std::int64_t begin = 0; begin < size; begin += 2 * run)
      detail::merge_as_block(run_merge<Problem, std::int64_t>::at(problem, from, to, begin, run, size), warp_cuts);
    __syncthreads();
    from = to;
  }
  if (from.buffer != column_buffer::output) problem.copy(from, output, size);
}

/// A block of `merge_runs_kernel` has a thread for each of so many items, and a warp that finds its `nested_cuts`.
inline constexpr int merged_run_items = most_buckets - warp_threads;

struct merge_runs_memory {
  int taken[most_cut_levels];
  int warp_cuts[most_buckets / warp_threads];
};

/// Each two runs have `tiles_each` blocks. A thread for each item has the least latency.
template <class Problem>
__global__ void __launch_bounds__(most_buckets)
    merge_runs_kernel(Problem problem, column_buffer from, int size, int run, int tiles_each, bool is_last) {
  follow_previous_kernel(is_last);
  auto& shared = *reinterpret_cast<merge_runs_memory*>(dynamic_shared());
  const auto block = static_cast<int>(blockIdx.x);
  const auto runs =
      run_merge<Problem, int>::at(problem, {from, 0}, {next_buffer(from), 0}, block / tiles_each * 2 * run, run, size);
  const nested_cuts<int> cuts{block % tiles_each, merged_run_items, runs.whole()};
  const int first = cuts.tile * merged_run_items;
  if (first >= runs.size) return;

  // The last warp has no items. Its lanes search for the tile's nested cuts, one on each level.
  const int level = thread_rank() - merged_run_items;
  int merged = smaller(first + thread_rank(), runs.size);
  if (level >= 0) merged = level < cuts.levels() ? cuts.diagonal(level) : 0;
  const merge_cut<int> found = runs.cut(runs.whole(), merged);
  if (level >= 0 && level < cuts.levels()) shared.taken[level] = found.taken;
  __syncthreads();

  const merge_part<int> tile = cuts.part(shared.taken, lane_rank());
  merge_cut<int> start = level < 0 ? found : tile.end;
  if (thread_rank() == 0) start = tile.begin;
  runs.move(share_merge(start, tile, {thread_rank(), most_buckets, 1}, shared.warp_cuts));
}

CUB_EXT_DETAIL_END
