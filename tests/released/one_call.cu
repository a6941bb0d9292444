// Every function of the one-call API, with each way to spell where it runs.
#include <cuda/std/span>
#include <cuda/stream_ref>
#include <stdexcept>

#include <cub_ext/device/one_call.cuh>

#include "program.cuh"

// NOLINTBEGIN(modernize-use-nullptr): 0 is one of the spellings.

using namespace released;
namespace args = cub_ext::args;

namespace {

struct lender {
  thrust::device_vector<char> memory = thrust::device_vector<char>(1 << 20);

  void* allocate(cudaStream_t /*stream*/, std::size_t bytes, std::size_t /*alignment*/) {
    EXPECT(bytes <= memory.size());
    return raw(memory);
  }
  void deallocate(cudaStream_t /*stream*/, void* lent, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    EXPECT(lent == raw(memory));
  }
};

void check(int line, ints arrays::* which, const std::vector<int>& expected,
           std::initializer_list<void (*)(arrays&, lender&)> spellings) {
  lender resource;
  for (const auto function : spellings) {
    arrays fresh;
    function(fresh, resource);
    expect(starts_with(fresh.*which, expected), "the result is right", line);
  }
}

constexpr cuda::std::plus<> plus{};

}  // namespace

#define LIST(...) {__VA_ARGS__}
#define ONE(function, ...) [](arrays& v, [[maybe_unused]] lender& resource) { cub_ext::function(__VA_ARGS__); }

/// After the call, the array `which` starts with `expected`.
#define GIVES(which, expected, ...)                                                                \
  check(__LINE__, &arrays::which, LIST expected,                                                   \
        {ONE(__VA_ARGS__), ONE(__VA_ARGS__, 0), ONE(__VA_ARGS__, nullptr), ONE(__VA_ARGS__, {}),   \
         ONE(__VA_ARGS__, cudaStreamLegacy), ONE(__VA_ARGS__, cuda::stream_ref(cudaStreamLegacy)), \
         ONE(__VA_ARGS__, {cudaStreamLegacy, resource})})
/// The same for a call with one operator that has a default, or with two.
#define GIVES_1(which, expected, ...)                                 \
  check(__LINE__, &arrays::which, LIST expected, {ONE(__VA_ARGS__)}); \
  GIVES(which, expected, __VA_ARGS__, {})
#define GIVES_2(which, expected, ...)                                 \
  check(__LINE__, &arrays::which, LIST expected, {ONE(__VA_ARGS__)}); \
  GIVES_1(which, expected, __VA_ARGS__, {})

namespace {

void scans() {
  GIVES_1(x, (1, 2, 4, 7, 10), inclusive_scan, v.a, v.x);
  GIVES_1(x, (4, 5, 7, 10, 13), inclusive_scan_init, v.a, v.x, 3);
  GIVES_1(x, (3, 4, 5, 7, 10), exclusive_scan, v.a, v.x.begin(), 3);
  GIVES_2(x, (5, 9, 9, 2, 11), inclusive_scan_by_key, v.a, v.values, v.x);
  GIVES_2(x, (1, 6, 1, 1, 3), exclusive_scan_by_key, v.a, v.values, v.x, 1);
  GIVES(x, (0, 1, 2, 4, 7, 10), sizes_to_offsets, v.a, v.x, v.total);
#define SEGMENTS v.a, v.x, args::counted(v.offsets.data(), 2), v.offsets.data() + 1
  GIVES_1(x, (1, 2, 2, 5, 8), inclusive_segmented_scan, SEGMENTS);
  GIVES_1(x, (1, 2, 1, 3, 6), exclusive_segmented_scan, SEGMENTS, 1);
  GIVES(x, (1, 2, 0), inclusive_scan, args::first(v.a, v.offsets.data() + 1), v.x, plus);
  GIVES(x, (1, 2, 4, 0), inclusive_scan, cuda::std::span<int>(raw(v.a), 3), raw(v.x), plus);
}

void selections() {
  GIVES(x, (5, 9, 9, 0), copy_if, v.values, v.x, v.count, is_odd{});
  GIVES(x, (4, 2, 9, 0), copy_flagged, v.values, v.flags, v.x, v.count);
  GIVES(values, (5, 9, 9), keep_if, v.values, v.count, is_odd{});
  GIVES_1(x, (1, 2, 3, 0), unique_copy, v.a, v.x, v.count);
  GIVES_1(y, (5, 9, 2, 0), unique_by_key_copy, v.a, v.values, v.x, v.y, v.count);
  GIVES(x, (5, 9, 9, 2, 4), partition, v.values, v.x, v.count, is_odd{});
  GIVES(y, (4, 2, 0), partition_copy, v.values, v.x, v.y, v.count, is_odd{});
  GIVES(y, (5, 9, 0), partition_copy_flagged, v.values, v.flags, v.x, v.y, v.count);
  GIVES(count, (3, 1), three_way_partition, v.values, v.x, v.y, v.z, v.count, is_odd{}, is_two{});
  GIVES(values, (5, 9, 9, 4, 2), stable_partition, v.values, v.count, is_odd{});
}

void reductions() {
  GIVES_1(x, (30), reduce, v.values, v.x, 1);
  GIVES_1(x, (59), transform_reduce, v.values, v.x, twice{}, 1);
  GIVES_1(y, (3), arg_min, v.values, v.x, v.y);
  GIVES_1(y, (2), arg_max, v.values, v.x, v.y);
  GIVES_1(count, (2), arg_min_max, v.values, v.x, v.y, v.z, v.count);
  GIVES_2(y, (9, 9, 11, 0), reduce_by_key, v.a, v.values, v.x, v.y, v.count);
  GIVES(y, (2, 1, 2, 0), run_length_encode, v.a, v.x, v.y, v.count);
  GIVES(x, (0, 3, 0), non_trivial_runs, v.a, v.x, v.y, v.count);
  GIVES(a, (2, 2, 3, 4, 4), for_each, v.a, increment{});
}

void merges() {
#define PAIRS v.a, v.values, v.b, v.flags, v.x, v.y
  GIVES_1(x, (1, 1, 1, 2, 3, 3, 3, 4, 4, 6), merge, v.a, v.b, v.x);
  GIVES_1(y, (5, 4, 0, 9, 2, 9, 1, 0, 3, 1), merge_by_key, PAIRS);
  GIVES_1(x, (1, 1, 2, 3, 3, 4, 4, 6, 0), set_union, v.a, v.b, v.x, v.count);
  GIVES_2(y, (5, 4, 9, 2, 9, 0, 3, 1, 0), set_union_by_key, PAIRS, v.count);
  GIVES(y, (5, 4, 9, 3, 9, 0, 3, 1, 0), set_union_by_key, PAIRS, v.count, {}, plus);
  GIVES_1(x, (1, 3, 0), set_intersection, v.a, v.b, v.x, v.count);
  GIVES_2(y, (5, 2, 0), set_intersection_by_key, PAIRS, v.count);
  GIVES(y, (5, 3, 0), set_intersection_by_key, PAIRS, v.count, {}, plus);
  GIVES_1(x, (1, 2, 3, 0), set_difference, v.a, v.b, v.x, v.count);
  GIVES_1(y, (4, 9, 9, 0), set_difference_by_key, PAIRS, v.count);
  GIVES_1(x, (1, 2, 3, 4, 4, 6, 0), set_symmetric_difference, v.a, v.b, v.x, v.count);
  GIVES_1(y, (4, 9, 9, 0, 3, 1, 0), set_symmetric_difference_by_key, PAIRS, v.count);
}

void environments() {
  const cub_ext::env where(cudaStreamPerThread);
  EXPECT(where.stream() == cudaStreamPerThread && cub_ext::env().stream() == nullptr);
  void* const memory = where.allocate(where.stream(), 64, 8);
  EXPECT(memory != nullptr);
  where.deallocate(where.stream(), memory, 64, 8);
  cub_ext::release_scratch();

  arrays v;
  bool refused = false;
  try {
    cub_ext::inclusive_scan(v.x, v.a);
  } catch (const std::length_error&) {
    refused = true;
  }
  EXPECT(refused);
}

}  // namespace

int main() {
  return run([] {
    for (const auto family : {scans, selections, reductions, merges, environments}) family();
  });
}

// NOLINTEND(modernize-use-nullptr)
