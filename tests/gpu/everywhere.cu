// Calls written for stock Thrust reach our kernels, and keep their stream, their allocator and their waiting rule.
#include <thrust_ext/everywhere.cuh>
// The line above comes first.
#include <thrust/device_vector.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include "../support/launches.cuh"
#include "../support/resource.cuh"
#include "../support/streams.cuh"

using namespace test;

namespace {

/// Exists on the host alone, as RMM's does.
struct host_allocator {
  using value_type = char;
  recording_resource resource;

  host_allocator() {}                                                        // NOLINT(*-equals-default)
  host_allocator(const host_allocator& other) : resource(other.resource) {}  // NOLINT(*-equals-default)
  char* allocate(std::size_t bytes) { return static_cast<char*>(resource.allocate_sync(bytes, 1)); }
  void deallocate(char* memory, std::size_t bytes) { resource.deallocate_sync(memory, bytes, 1); }
};

using with_allocator = thrust::detail::execute_with_allocator<host_allocator, thrust::cuda_cub::execute_on_stream_base>;

/// Has the form of `rmm::exec_policy`.
struct derived_policy : with_allocator {
  derived_policy(cudaStream_t stream, const host_allocator& allocator)
      : with_allocator(with_allocator(allocator).on(stream)) {}
};

/// Has its own reduction.
struct own_policy : thrust::cuda::execution_policy<own_policy> {};

template <class It, class T>
T reduce(own_policy& /*policy*/, It /*first*/, It /*last*/, T /*initial*/) {
  return -1;
}

template <class... Policy>
void require_our_scan(const Policy&... policy) {
  thrust::device_vector<int> items(std::vector{1, 2, 3});
  require_launches(1, 1, [&] { thrust::inclusive_scan(policy..., items.begin(), items.end(), items.begin()); });
  REQUIRE_CUDA(cudaDeviceSynchronize());
  require_launches(1, 1, [&] { REQUIRE(thrust::reduce(policy..., items.begin(), items.end()) == 10); });
}

__global__ void sum_in_kernel(int* items) { items[0] = thrust::reduce(thrust::device, items, items + 3); }

__global__ void search_in_kernel(int* items) {
  const int* const found = thrust::lower_bound(thrust::device, items, items + 3, 2, [](int a, int b) { return a < b; });
  items[0] = static_cast<int>(found - items) + (thrust::is_sorted(thrust::device, items, items + 3) ? 10 : 0);
}

__global__ void sort_in_kernel(int* items) {
  thrust::sort(thrust::device, items, items + 3, [](int a, int b) { return a < b; });
}

}  // namespace

TEST_CASE("Every CUDA policy, and none, reaches our kernels", "[everywhere]") {
  const own_stream stream;
  const host_allocator allocator;
  require_our_scan();
  require_our_scan(thrust::device);
  require_our_scan(thrust::cuda::par.on(stream));
  require_our_scan(thrust::cuda::par_nosync.on(stream));
  require_our_scan(thrust_ext::par);
  require_our_scan(derived_policy(stream, allocator));
  require_our_scan(thrust_ext::adopt(derived_policy(stream, allocator)));
  host_allocator variable = allocator;
  require_our_scan(thrust::cuda::par_nosync(variable).on(stream));
  REQUIRE(allocator.resource.record->allocations == 6);
  REQUIRE(allocator.resource.record->bytes_out == 0);
}

TEST_CASE("An adopted policy keeps its stream and its waiting rule", "[everywhere]") {
  const own_stream stream;
  const auto waiting = thrust_ext::adopt(derived_policy(stream, {}));
  const auto hasty = thrust_ext::adopt(thrust::cuda::par_nosync.on(stream));
  REQUIRE(get_stream(waiting) == stream.handle);
  REQUIRE(get_stream(hasty) == stream.handle);
  REQUIRE(must_perform_optional_stream_synchronization(waiting));
  REQUIRE(!must_perform_optional_stream_synchronization(hasty));
}

TEST_CASE("What we do not cover behaves as before", "[everywhere]") {
  thrust::device_vector<int> items(std::vector{1, 3, 6});
  const host_allocator allocator;
  require_launches(0, 0, [&] {
    const auto adopted = thrust_ext::adopt(derived_policy(nullptr, allocator));
    thrust::transform(adopted, items.begin(), items.end(), items.begin(), cuda::std::negate<>{});
    const auto scratch = thrust::get_temporary_buffer<int>(adopted, 3);
    thrust::return_temporary_buffer(adopted, scratch.first, scratch.second);
    REQUIRE(thrust::reduce(own_policy{}, items.begin(), items.end(), 0) == -1);
    sum_in_kernel<<<1, 1>>>(items.data().get());
    const std::vector<int> on_host{4, 5};
    REQUIRE(thrust::reduce(on_host.begin(), on_host.end()) == 9);
  });
  REQUIRE(allocator.resource.record->allocations > 0);
  REQUIRE(items[0] == -10);
  REQUIRE(items[2] == -6);
}

TEST_CASE("Searches reach our kernels from the host, and are sequential inside a kernel", "[everywhere]") {
  thrust::device_vector<int> items(std::vector{1, 2, 3});
  require_launches(1, 1,
                   [&] { REQUIRE(thrust::upper_bound(items.begin(), items.end(), items[1]) - items.begin() == 2); });
  require_launches(0, 0, [&] { search_in_kernel<<<1, 1>>>(items.data().get()); });
  REQUIRE(items[0] == 11);
}

TEST_CASE("Sorts reach our kernels from the host, and are sequential inside a kernel", "[everywhere]") {
  thrust::device_vector<int> items(std::vector{3, 1, 2});
  require_launches(1, 1,
                   [&] { thrust::sort(items.begin(), items.end(), [] __device__(int a, int b) { return a > b; }); });
  REQUIRE(items[2] == 1);
  require_launches(0, 0, [&] { sort_in_kernel<<<1, 1>>>(items.data().get()); });
  REQUIRE(items[2] == 3);
}

TEST_CASE("Differences by a device lambda go to any output", "[everywhere]") {
  const thrust::device_vector<float> items(std::vector{1.0F, 1.5F});
  thrust::device_vector<float> out(2);
  const auto subtract = [] __device__(float later, float earlier) { return later - earlier; };
  require_launches(1, 1, [&] { thrust::adjacent_difference(items.begin(), items.end(), out.begin(), subtract); });
  REQUIRE(out[1] == 0.5F);
  thrust::adjacent_difference(items.begin(), items.end(), out.rbegin(), subtract);
  REQUIRE(out[0] == 0.5F);
  REQUIRE(out[1] == 1.0F);
}

TEST_CASE("A policy takes a memory resource, or an allocator for the host alone", "[everywhere]") {
  const own_stream stream;
  recording_resource resource;
  require_our_scan(thrust_ext::par(resource).on(stream));
  require_our_scan(thrust_ext::par_nosync(&resource).on(stream));
  require_our_scan(thrust_ext::par(recording_resource(resource)).on(stream));
  REQUIRE(resource.record->allocations == 6);
  REQUIRE(resource.record->bytes_out == 0);
  REQUIRE(resource.record->last_stream == stream.handle);
  require_our_scan(thrust_ext::par(host_allocator{}).on(stream));
}
