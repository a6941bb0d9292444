// The Thrust policies in each of their forms, and every algorithm that they cover.
#include <thrust/device_allocator.h>
#include <thrust/device_ptr.h>
#include <thrust/mr/memory_resource.h>

#include <thrust_ext/thrust_ext.cuh>

#include "program.cuh"

// NOLINTBEGIN(modernize-use-nullptr): 0 is one of the spellings.

using namespace released;

struct own_resource final : thrust::mr::memory_resource<> {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* memory = nullptr;
    EXPECT(cudaMalloc(&memory, bytes) == cudaSuccess);
    return memory;
  }
  void do_deallocate(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) override { cudaFree(memory); }
};

namespace {

template <class Policy>
bool sums(const Policy& policy) {
  arrays v;
  return thrust::reduce(policy, v.values.begin(), v.values.end()) == 29;
}

void forms() {
  thrust::device_allocator<char> allocator;
  const thrust::device_allocator<int> fixed_allocator;
  own_resource resource;
  for (const thrust_ext::policy<>& policy : {thrust_ext::par, thrust_ext::par_nosync, thrust_ext::policy<>(true)}) {
    EXPECT(sums(policy));
    EXPECT(sums(policy.on(0)) && sums(policy.on(nullptr)) && sums(policy.on({})) && sums(policy.on(cudaStreamLegacy)));
    EXPECT(sums(policy(allocator).on(0)) && sums(policy.on(0)(allocator)));
    EXPECT(sums(policy(fixed_allocator)) && sums(policy(thrust::device_allocator<int>())));
    EXPECT(sums(policy(&resource)));
    EXPECT(get_stream(policy.on(cudaStreamPerThread)) == cudaStreamPerThread);
  }
  static_assert(std::is_base_of_v<thrust::device_execution_policy<thrust_ext::policy<>>, thrust_ext::policy<>>);
  thrust_ext::release_scratch();
}

}  // namespace

#define LIST(...) {__VA_ARGS__}
#define CALL(name, ...) thrust::name(thrust_ext::par, __VA_ARGS__)
#define ALL(array) v.array.begin(), v.array.end()
#define AT(array) v.array.begin()

/// After the call, the array `which` starts with `expected`.
#define GIVES(which, expected, ...)              \
  {                                              \
    arrays v;                                    \
    CALL(__VA_ARGS__);                           \
    EXPECT(starts_with(v.which, LIST expected)); \
  }

namespace {

constexpr cuda::std::plus<> plus{};

void selections() {
  GIVES(x, (5, 9, 9, 0), copy_if, ALL(values), AT(x), is_odd{});
  GIVES(values, (5, 4, 2), remove, ALL(values), 9);
  GIVES(values, (4, 2), remove_if, ALL(values), is_odd{});
  GIVES(x, (5, 4, 2, 0), remove_copy, ALL(values), AT(x), 9);
  GIVES(x, (4, 2, 0), remove_copy_if, ALL(values), AT(x), is_odd{});
  GIVES(a, (1, 2, 3), unique, ALL(a));
  GIVES(x, (1, 2, 3, 0), unique_copy, ALL(a), AT(x));
  GIVES(values, (5, 9, 2), unique_by_key, ALL(a), AT(values));
  GIVES(y, (5, 9, 2, 0), unique_by_key_copy, ALL(a), AT(values), AT(x), AT(y));
  GIVES(values, (5, 9, 9, 2, 4), partition, ALL(values), is_odd{});
  GIVES(values, (5, 9, 9, 4, 2), stable_partition, ALL(values), is_odd{});
  GIVES(y, (4, 2, 0), partition_copy, ALL(values), AT(x), AT(y), is_odd{});
  GIVES(y, (4, 2, 0), stable_partition_copy, ALL(values), AT(x), AT(y), is_odd{});
}

void scans() {
  GIVES(x, (1, 2, 4, 7, 10), inclusive_scan, ALL(a), AT(x));
  GIVES(x, (0, 1, 2, 4, 7), exclusive_scan, ALL(a), AT(x));
  GIVES(x, (2, 4, 8, 14, 20), transform_inclusive_scan, ALL(a), AT(x), twice{}, plus);
  GIVES(x, (1, 3, 5, 9, 15), transform_exclusive_scan, ALL(a), AT(x), twice{}, 1, plus);
  GIVES(x, (5, 9, 9, 2, 11), inclusive_scan_by_key, ALL(a), AT(values), AT(x));
  GIVES(x, (0, 5, 0, 0, 2), exclusive_scan_by_key, ALL(a), AT(values), AT(x));
  GIVES(y, (9, 9, 11, 0), reduce_by_key, ALL(a), AT(values), AT(x), AT(y));
  GIVES(a, (2, 2, 3, 4, 4), for_each, ALL(a), increment{});
  GIVES(a, (2, 2, 3, 3, 3), for_each_n, AT(a), 3, increment{});
}

void reductions() {
  arrays v;
  EXPECT(CALL(unique_count, ALL(a)) == 3);
  EXPECT(CALL(transform_reduce, ALL(values), twice{}, 1, plus) == 59);
  EXPECT(CALL(count, ALL(values), 9) == 2);
  EXPECT(CALL(count_if, ALL(values), is_odd{}) == 3);
  EXPECT(CALL(min_element, ALL(values)) == AT(values) + 3);
  EXPECT(CALL(max_element, ALL(values)) == AT(values) + 2);
  EXPECT(CALL(minmax_element, ALL(values)).second == AT(values) + 2);
}

void merges() {
#define KEYS ALL(a), ALL(b), AT(x)
#define PAIRS ALL(a), ALL(b), AT(values), AT(flags), AT(x), AT(y)
  GIVES(x, (1, 1, 1, 2, 3, 3, 3, 4, 4, 6), merge, KEYS);
  GIVES(y, (5, 4, 0, 9, 2, 9, 1, 0, 3, 1), merge_by_key, PAIRS);
  GIVES(x, (1, 1, 2, 3, 3, 4, 4, 6, 0), set_union, KEYS);
  GIVES(y, (5, 4, 9, 2, 9, 0, 3, 1, 0), set_union_by_key, PAIRS);
  GIVES(x, (1, 3, 0), set_intersection, KEYS);
  GIVES(y, (5, 2, 0), set_intersection_by_key, ALL(a), ALL(b), AT(values), AT(x), AT(y));
  GIVES(x, (1, 2, 3, 0), set_difference, KEYS);
  GIVES(y, (4, 9, 9, 0), set_difference_by_key, PAIRS);
  GIVES(x, (1, 2, 3, 4, 4, 6, 0), set_symmetric_difference, KEYS);
  GIVES(y, (4, 9, 9, 0, 3, 1, 0), set_symmetric_difference_by_key, PAIRS);
}

}  // namespace

int main() {
  return run([] {
    for (const auto family : {forms, selections, scans, reductions, merges}) family();
  });
}

// NOLINTEND(modernize-use-nullptr)
