// A whole program is timed as most people write it, and as an expert would with CCCL, beside its example.
#pragma once

#include <cub/device/device_for.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <memory>

#include <cub_ext/cub_ext.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "../../examples/replay.cuh"
#include "columns.cuh"
#include "warm_thrust.cuh"

/// Calls `function` with the `storage` and the `stream` in scope.
#define WITH_STORAGE(function, ...)                                     \
  do {                                                                  \
    std::size_t bytes = storage.size();                                 \
    bench::check(function(storage.data(), bytes, __VA_ARGS__, stream)); \
  } while (false)

namespace bench {

struct stock_library {
  using For = cub::DeviceFor;
  using RadixSort = cub::DeviceRadixSort;
  using Scan = cub::DeviceScan;
  static auto policy() { return warm_thrust(); }
};

/// The other namespace, and what `everywhere.cuh` makes of the policy. That header would also take the peer's calls.
struct drop_in_library {
  using For = cub_ext::DeviceFor;
  using RadixSort = cub_ext::DeviceRadixSort;
  using Scan = cub_ext::DeviceScan;
  static auto policy() { return thrust_ext::adopt(warm_thrust()); }
};

/// Brings a count to the host on a stream of its own, so that the default stream can go on working.
class count_reader {
 public:
  count_reader() {
    check(cudaMallocHost(&pinned_, sizeof(int)));
    check(cudaEventCreateWithFlags(&written_, cudaEventDisableTiming));
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  }
  count_reader(const count_reader&) = delete;
  count_reader& operator=(const count_reader&) = delete;
  ~count_reader() {
    cudaStreamDestroy(stream_);
    cudaEventDestroy(written_);
    cudaFreeHost(pinned_);
  }

  /// Enqueues `meanwhile` before it waits.
  int operator()(const int* count, const call& meanwhile = [] {}) const {
    check(cudaEventRecord(written_));
    meanwhile();
    check(cudaStreamWaitEvent(stream_, written_));
    check(cudaMemcpyAsync(pinned_, count, sizeof(int), cudaMemcpyDeviceToHost, stream_));
    check(cudaStreamSynchronize(stream_));
    return *pinned_;
  }

 private:
  int* pinned_ = nullptr;
  cudaEvent_t written_ = nullptr;
  cudaStream_t stream_ = nullptr;
};

/// A team of `Lanes` threads shares the items of `Segments` segments.
template <int Lanes, int Segments, class Visit>
struct expand_by_teams {
  const int* offsets;
  int segments;
  Visit visit;

  __device__ void operator()(int thread) const {
    const int first = thread / Lanes * Segments;
    const int end = offsets[min(first + Segments, segments)];
    for (int item = offsets[first] + thread % Lanes; item < end; item += Lanes) {
      int segment = first;
      for (int step = Segments / 2; step > 0; step /= 2)
        segment += offsets[min(segment + step, segments)] <= item ? step : 0;
      visit(item, segment, item - offsets[segment]);
    }
  }
};

/// What a program written with CUB has beside its arrays.
struct host_program {
  /// Its storage serves a sort of so many pairs.
  explicit host_program(std::int64_t most_items) : storage(14 * most_items + (16 << 20)) {}

  /// The faster of `stages` as they are, and as a graph.
  call maybe_captured(const call& stages) {
    const auto graph = std::make_shared<example::replay>([&](const cub_ext::env& where) {
      stream = where.stream();
      stages();
      stream = nullptr;
    });
    return faster(stages, [=] { (*graph)(); });
  }

  /// Calls `visit(item, segment, rank)` by the teams that are fastest for these offsets.
  template <class Visit>
  call fastest_expansion(const int* offsets, int segments, Visit visit) {
    call best = by_teams<32, 32>(offsets, segments, visit);
    for (const call& other : {by_teams<32, 16>(offsets, segments, visit), by_teams<32, 8>(offsets, segments, visit),
                              by_teams<32, 4>(offsets, segments, visit), by_teams<8, 1>(offsets, segments, visit)})
      best = faster(best, other);
    return best;
  }

  template <int Lanes, int Segments, class Visit>
  call by_teams(const int* offsets, int segments, Visit visit) {
    return [=] {
      check(cub::DeviceFor::Bulk((segments + Segments - 1) / Segments * Lanes,
                                 expand_by_teams<Lanes, Segments, Visit>{offsets, segments, visit}, stream));
    };
  }

  buffer<char> storage;
  cudaStream_t stream = nullptr;
  count_reader read_count;
};

inline bool program_wanted(const std::string& name) {
  return wanted(name + ", drop-in") || wanted(name + ", one graph against stock") ||
         wanted(name + ", one graph against the best");
}

inline void measure_program(const std::string& name, const call& stock, const call& drop_in, const call& best,
                            const call& graph, const std::vector<output>& outputs) {
  const auto compare = [&](const char* way, const call& ours, const call& peer) {
    row timed{name + way, ours, peer, outputs};
    timed.kind = timing::compute;
    measure(timed);
  };
  compare(", drop-in", drop_in, stock);
  compare(", one graph against stock", graph, stock);
  compare(", one graph against the best", graph, best);
}

}  // namespace bench
