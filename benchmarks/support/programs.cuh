// What the peers of the whole programs share. A peer is the best that we can write with CCCL and kernels of our own.
#pragma once

#include <cub/device/device_for.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <memory>

#include "../../examples/replay.cuh"
#include "../usual/usual.cuh"
#include "columns.cuh"

/// Calls a function of CUB's on a `cub_stream`.
#define CALL_ON(where, function, ...)                                            \
  do {                                                                           \
    std::size_t bytes = (where).storage.size();                                  \
    check(function((where).storage.data(), bytes, __VA_ARGS__, (where).stream)); \
  } while (false)

namespace bench {

/// A stream, and the storage that CUB's calls on it share.
struct cub_stream {
  cudaStream_t stream;
  const buffer<char>& storage;

  template <class Visit>
  void for_each(int size, Visit visit) const {
    check(cub::DeviceFor::Bulk(size, visit, stream));
  }
};

using stage = std::function<void(const cub_stream&)>;

/// In this expansion, a team of `Lanes` threads shares the items of `Segments` segments. It suits even segments.
template <int Lanes, int Segments, class Visit>
struct expand_by_teams {
  const int* offsets;
  int segments;
  int most_items;
  Visit visit;

  __device__ void operator()(int thread) const {
    const int first = thread / Lanes * Segments;
    const int end = min(offsets[min(first + Segments, segments)], most_items);
    for (int item = offsets[first] + thread % Lanes; item < end; item += Lanes) {
      int segment = first;
      for (int step = Segments / 2; step > 0; step /= 2)
        segment += offsets[min(segment + step, segments)] <= item ? step : 0;
      visit(item, segment, item - offsets[segment]);
    }
  }
};

/// In this expansion, each warp takes a *span* of equally many items, so it suits uneven segments too.
inline constexpr int span_rows = 4;
inline constexpr int span_items = 32 * span_rows;

/// Its first kernel notes in which segment each span starts. The span after the last starts in the last segment.
struct mark_spans {
  const int* offsets;
  int segments;
  int most_items;
  int* first_segment;

  __device__ void operator()(int segment) const {
    const int end = min(offsets[segment + 1], most_items);
    int span = (min(offsets[segment], most_items) + span_items - 1) / span_items;
    for (; span * span_items < end; ++span) first_segment[span] = segment;
    const bool is_last = segment + 1 == segments;
    if (is_last) first_segment[span] = segment;
  }
};

/// Its second kernel bisects between those marks, for all of a thread's items at once.
template <class Visit>
struct expand_spans {
  const int* offsets;
  int segments;
  int most_items;
  const int* first_segment;
  Visit visit;

  __device__ void operator()(int thread) const {
    const int span = thread / 32;
    const int first_item = span * span_items + thread % 32;
    const int end = min(offsets[segments], most_items);
    if (first_item >= end) return;
    const int first = first_segment[span];
    const int last = first_segment[span + 1];
    int items[span_rows];
    int found[span_rows];
    for (int row = 0; row < span_rows; ++row) {
      items[row] = min(first_item + 32 * row, end - 1);  // Writing the last item again costs less than a branch.
      found[row] = first;
    }
    for (int step = 1 << (31 - __clz((last - first) | 1)); step > 0; step /= 2) {
      for (int row = 0; row < span_rows; ++row) {
        const int next = min(found[row] + step, last);
        if (__ldg(offsets + next) <= items[row]) found[row] = next;
      }
    }
    for (int row = 0; row < span_rows; ++row) visit(items[row], found[row], items[row] - __ldg(offsets + found[row]));
  }
};

/// A peer has two streams, and times its alternatives when it is made.
struct expert_program {
  /// Each stream's storage serves a sort of so many pairs.
  explicit expert_program(std::int64_t most_items)
      : main_storage(14 * most_items + (16 << 20)),
        side_storage(main_storage.size()),
        first_segment(most_items / span_items + 2) {}

  cub_stream on_main(const example::branch& main) const { return {main.stream(), main_storage}; }
  cub_stream on_side(const example::branch& side) const { return {side.stream(), side_storage}; }

  template <class Enqueue>
  static call as_graph(Enqueue enqueue) {
    return [graph = std::make_shared<example::replay>(enqueue)] { (*graph)(); };
  }

  /// Runs a stage on the default stream, as it is or as a graph, whichever is faster.
  call as_call(const stage& enqueue) const {
    return faster([=] { enqueue(on_default); }, as_graph([=](example::branch& main) { enqueue(on_main(main)); }));
  }

  stage fastest(const std::vector<stage>& stages) const {
    stage best = stages.front();
    for (const stage& other : stages) {
      if (!is_faster(as_call(best), as_call(other))) best = other;
    }
    return best;
  }

  /// Calls `visit(item, segment, rank)` for up to `most_items`, in the way that is fastest for these offsets.
  template <class Visit>
  stage fastest_expansion(const int* offsets, int segments, int most_items, Visit visit) const {
    const auto by_teams = [&](auto lanes, auto shared) -> stage {
      const expand_by_teams<lanes, shared, Visit> expand{offsets, segments, most_items, visit};
      const int threads = (segments + shared - 1) / shared * lanes;
      return [=](const cub_stream& where) { where.for_each(threads, expand); };
    };
    const stage by_spans = [=](const cub_stream& where) {
      where.for_each(segments, mark_spans{offsets, segments, most_items, first_segment.data()});
      where.for_each((most_items + span_items - 1) / span_items * 32,
                     expand_spans<Visit>{offsets, segments, most_items, first_segment.data(), visit});
    };
    return fastest({by_spans, by_teams(constant<32>, constant<32>), by_teams(constant<32>, constant<16>),
                    by_teams(constant<32>, constant<8>), by_teams(constant<32>, constant<4>),
                    by_teams(constant<8>, constant<1>)});
  }

  template <int Number>
  static constexpr std::integral_constant<int, Number> constant{};

  buffer<char> main_storage, side_storage;
  buffer<int> first_segment;
  cub_stream on_default{nullptr, main_storage};
  count_reader read_count;
};

inline bool program_wanted(const std::string& name) {
  return wanted(name + ", drop-in") || wanted(name + ", one graph against stock") ||
         wanted(name + ", one graph against the best") || wanted(name + ", one graph against atomics");
}

inline void measure_program(const std::string& name, const call& ours, const call& peer,
                            const std::vector<output>& outputs) {
  measure({name, ours, peer, outputs, exactly(0), timing::compute});
}

}  // namespace bench
