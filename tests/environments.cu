// Every call takes a stream or an environment, with and without storage of the caller's.
#include <cuda_fp16.h>

#include <cuda/stream_ref>
#include <cuda/version>
#include <numeric>
#include <stdexcept>

#if CCCL_VERSION >= 3005000
#include <cuda/argument>
#include <cuda/execution>
#include <cuda/std/span>
#define HAS_NEWEST_CCCL
#endif

#include <cub_ext/cub.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "support/draws.cuh"
#include "support/resource.cuh"
#include "support/streams.cuh"

#define UNPACK(...) __VA_ARGS__

using namespace test;
using namespace cub_ext;

namespace {

struct is_odd {
  __host__ __device__ bool operator()(int item) const { return item % 2 != 0; }
};

struct converts_once {
  cudaStream_t handle;
  converts_once(const converts_once&) = delete;
  operator cudaStream_t() { return handle; }  // NOLINT(readability-make-member-function-const): as some wrappers have.
};

/// An equality that also has a stream.
struct same_tens {
  cudaStream_t stream() const { return nullptr; }
  __host__ __device__ bool operator()(int a, int b) const { return a / 10 == b / 10; }
};

struct final_same_tens final : same_tens {};

struct nullable_output {
  using value_type = int;
  int* items;
  __host__ __device__ operator bool() const { return items != nullptr; }
  __host__ __device__ int& operator*() const { return *items; }
  __host__ __device__ int& operator[](std::ptrdiff_t index) const { return items[index]; }
};

struct has_stream_ref {
  cudaStream_t handle;
  cuda::stream_ref stream() const { return handle; }
};

struct exhausted : recording_resource {
  static void* allocate(cudaStream_t /*stream*/, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    throw std::runtime_error("no memory");
  }
};

struct note_point {
  int* out;
  __host__ __device__ void operator()(int index, int row, int column) const { out[index] = 10 * row + column; }
};

/// Runs `call(out, count)`, and checks what it wrote.
template <class Call>
void require_result(const std::vector<int>& expected, Call call) {
  const device_buffer<int> out(20);
  const device_buffer<int> count(20);
  REQUIRE_CUDA(call(out.data(), count.data()));
  REQUIRE_CUDA(cudaDeviceSynchronize());
  REQUIRE(out.to_host(expected.size()) == expected);
}

/// One call of each class, and each call whose overloads could take an environment for something else.
template <class Env>
void call_without_storage(const Env& env) {
  const device_buffer<int> items(std::vector{1, 1, 2, 3, 3});
  const device_buffer<int> offsets(std::vector{0, 2, 5});
  int* const in = items.data();
  const std::size_t size = 5;  // Not to be taken for the size of a storage.
  const cuda::std::plus<> plus;
#define GIVES(expected, function, ...) \
  require_result(UNPACK expected, [&](int* out, [[maybe_unused]] int* count) { return function(__VA_ARGS__, env); })
  GIVES(({0, 1, 2, 4, 7}), DeviceScan::ExclusiveSum, in, out, size);
  GIVES(({9, 10, 11, 13, 16}), DeviceScan::ExclusiveScan, in, out, plus, 9, size);
  GIVES(({1, 2, 2, 3, 6}), DeviceScan::InclusiveSumByKey, in, in, out, size, {});
  GIVES(({10}), DeviceReduce::Sum, in, out, size);
  GIVES(({3}), DeviceReduce::ArgMax, in, count, out, size);
  GIVES(({2, 2, 6}), DeviceReduce::ReduceByKey, in, count + 1, in, out, count, plus, size);
  GIVES(({1, 1, 3, 3}), DeviceSelect::If, in, out, count, size, is_odd{});
  GIVES(({1, 2, 3}), DeviceSelect::Unique, in, out, count, size);
  GIVES(({1}), DeviceSelect::Unique, in, out, count, size, same_tens{});
  GIVES(({1, 1, 3, 3, 2}), DevicePartition::If, in, out, count, size, is_odd{});
  GIVES(({2, 1, 2}), DeviceRunLengthEncode::Encode, in, count + 1, out, count, size);
  GIVES(({1, 1, 1, 2}), DeviceMerge::MergeKeys, in, size - 3, in + 1, 2, out, {});
  GIVES(({1, 1, 2}), DeviceSetOperations::Union, in, size - 3, in + 1, 2, out, count, {});
  GIVES(({1, 2, 2, 5, 8}), DeviceSegmentedScan::InclusiveSegmentedSum, in, out, offsets.data(), offsets.data() + 1, 2);
#undef GIVES
}
constexpr int calls_without_storage = 14;

template <class Env>
cudaStream_t stream_of(Env&& env) {
  return cub_ext::env(env).stream();
}

}  // namespace

TEST_CASE("Calls without storage take it from the pool, or from the environment's resource", "[environment]") {
  const own_stream stream;
  call_without_storage(cuda::stream_ref(stream.handle));
  recording_resource resource;
  call_without_storage(env(stream.handle, resource));
  REQUIRE(resource.record->allocations == calls_without_storage);
  REQUIRE(resource.record->bytes_out == 0);
  REQUIRE(resource.record->last_stream == stream.handle);
}

TEST_CASE("The one-call API and the Device calls take the same environments", "[environment]") {
  const own_stream stream;
  const device_buffer<int> data(std::vector{1, 1, 1});
  const args::counted items(data.data(), 3);
  recording_resource resource;
  inclusive_scan(items, items, {}, resource);
  REQUIRE_CUDA(cudaDeviceSynchronize());
  REQUIRE(resource.record->allocations == 1);
  REQUIRE_CUDA(DeviceScan::InclusiveSum(data.data(), 3, {stream.handle, resource}));
  REQUIRE_CUDA(cudaDeviceSynchronize());
  REQUIRE(resource.record->allocations == 2);
  REQUIRE(resource.record->last_stream == stream.handle);
  REQUIRE(resource.record->bytes_out == 0);
  require_only(data, {1, 3, 6});
}

TEST_CASE("The stream is found in whatever holds one", "[environment]") {
  const own_stream stream;
  REQUIRE(stream_of(stream) == stream.handle);
  REQUIRE(stream_of(converts_once{stream}) == stream.handle);
  REQUIRE(stream_of(cuda::stream_ref(stream.handle)) == stream.handle);
  REQUIRE(stream_of(env(stream.handle)) == stream.handle);
  REQUIRE(stream_of(has_stream_ref{stream}) == stream.handle);
  REQUIRE(stream_of(thrust_ext::par.on(stream.handle)) == stream.handle);
  REQUIRE(stream_of(recording_resource{}) == nullptr);
}

TEST_CASE("Forms with as many arguments as each other keep their meanings", "[environment]") {
  const device_buffer<int> data(std::vector{1, 1, 2, 13});
  const device_buffer<int> out(4);
  const device_buffer<int> count(1);
  const cuda::stream_ref stream(cudaStream_t{});
  // NOLINTBEGIN(modernize-use-nullptr): a literal zero is both a size and a stream.
  RUN(DeviceScan::ExclusiveScan, data.data(), cuda::std::plus<>{}, 7, 0);
  RUN(DeviceScan::ExclusiveSumByKey, data.data(), data.data(), out.data(), 0);
  REQUIRE(out.untouched_from(0));
  REQUIRE_CUDA(DeviceScan::InclusiveSum(data.data(), out.data(), 4, 0));
  REQUIRE_CUDA(DeviceScan::InclusiveSum(out.data(), 4, 0));
  // NOLINTEND(modernize-use-nullptr)
  REQUIRE_CUDA(DeviceScan::InclusiveSum(out.data(), 4, {}));
  REQUIRE_CUDA(DeviceScan::InclusiveSum(out.data(), 2));
  require_only(out, {1, 5, 11, 35});
  RUN(DevicePartition::If, data.data(), out.data(), count.data(), 4, is_odd{}, stream);
  require_only(out, {1, 1, 13, 2});
  RUN(DeviceReduce::ArgMax, data.data(), out.data(), count.data(), 4, stream);
  REQUIRE(count.front() == 3);
  RUN(DeviceSelect::Unique, data.data(), out.data(), count.data(), 4, same_tens{});
  REQUIRE(count.front() == 2);
  RUN(DeviceSelect::Unique, data.data(), count.data(), 4, stream);
  REQUIRE(count.front() == 3);
}

TEST_CASE("Final functors, iterators that convert to bool and addresses of calls are taken for what they are",
          "[environment]") {
  const device_buffer<int> data(std::vector{1, 1, 2, 13});
  const device_buffer<int> out(4);
  const device_buffer<int> count(1);
  RUN(DeviceSelect::Unique, data.data(), out.data(), count.data(), 4, final_same_tens{});
  REQUIRE(count.front() == 2);
  RUN(DeviceReduce::Sum, data.data(), nullable_output{count.data()}, 4);
  REQUIRE(count.front() == 17);
  REQUIRE(static_cast<bool>(nullable_output{count.data()}));
  const auto by_arguments = &DeviceReduce::Sum<int*, int*, int>;
  cudaError_t (*const by_type)(void*, std::size_t&, int*, int*, int, cudaStream_t) = DeviceReduce::Sum;
  REQUIRE(by_arguments == by_type);
  run_two_phase([&](void* storage, std::size_t& bytes) {
    return by_type(storage, bytes, data.data(), count.data(), 3, nullptr);
  });
  REQUIRE(count.front() == 4);
}

TEST_CASE("Explicit template arguments come in CUB's order, with a stream or an environment", "[environment]") {
  using plus = cuda::std::plus<>;
  using less = cuda::std::less<>;
  using equal = cuda::std::equal_to<>;
  const device_buffer<int> items(std::vector{1, 1, 2, 3});
  int* const in = items.data();
  const cuda::stream_ref stream(cudaStream_t{});
  const auto require_each_form = [&](const std::vector<int>& expected, auto call) {
    require_result(expected, [&](int* out, int* count) { return call(out, count, stream); });
    require_result(expected, [&](int* out, int* count) { return call(out, count, stream.get()); });
    require_result(expected, [&](int* out, int* count) {
      run_two_phase([&](void* storage, std::size_t& bytes) { return call(out, count, stream, storage, bytes); });
      return cudaSuccess;
    });
  };
#define GIVES(expected, function, ...)                                                                        \
  require_each_form(UNPACK expected, [&](int* out, [[maybe_unused]] int* count, auto env, auto&... storage) { \
    return UNPACK function(storage..., __VA_ARGS__, env);                                                     \
  })
  GIVES(({12}), (DeviceReduce::Reduce<int*, int*, plus, int, int>), in, out, 4, {}, 5);
  GIVES(({3}), (DeviceReduce::ArgMax<int*, int*, int*, less>), in, count, out, 4, {});
  GIVES(({1, 1, 3}), (DeviceSelect::If<int*, int*, int*, is_odd>), in, out, count, 4, {});
  GIVES(({1, 2, 3}), (DeviceSelect::Unique<int*, int*, int*, equal>), in, out, count, 4, {});
  GIVES(({1, 1, 3, 2}), (DevicePartition::If<int*, int*, int*, is_odd, int>), in, out, count, 4, {});
  GIVES(({1, 2, 2, 3}), (DeviceScan::InclusiveSumByKey<int*, int*, int*, equal, int>), in, in, out, 4, {});
  GIVES(({1, 1, 2}), (DeviceMerge::MergeKeys<int*, int*, int*, less>), in, 1, in + 1, 2, out, {});
  GIVES(({7, 7}), (DeviceTransform::Fill<int*, int, int>), out, 2, 7);
#undef GIVES
}

TEST_CASE("A call without storage reports errors as codes, and writes nothing", "[environment]") {
  const device_buffer<int> data(4);
  REQUIRE(DeviceScan::InclusiveSum(data.data(), 4, exhausted{}) == cudaErrorMemoryAllocation);
  const recording_resource resource;
  REQUIRE(DeviceScan::InclusiveSum(data.data(), -1, resource) == cudaErrorInvalidValue);
  REQUIRE(resource.record->allocations == 0);
  REQUIRE(data.untouched_from(0));
}

TEST_CASE("ForEachInLayout counts in the layout's order, and allocates nothing", "[environment]") {
  using extents = cuda::std::extents<int, 2, cuda::std::dynamic_extent>;
  const device_buffer<int> out(6);
  REQUIRE_CUDA(DeviceFor::ForEachInLayout(cuda::std::layout_left::mapping<extents>(extents(3)), note_point{out.data()},
                                          exhausted{}));
  require_only(out, {0, 10, 1, 11, 2, 12});
  RUN(DeviceFor::ForEachInLayout, cuda::std::layout_right::mapping<extents>(extents(3)), note_point{out.data()});
  require_only(out, {0, 1, 2, 10, 11, 12});
}

TEST_CASE("A reduction takes a size without bounds, and gives the same bits as with one", "[environment]") {
  for_each_draw([](draw& random) {
    const auto size = static_cast<int>(random.size<float>());
    const device_buffer<float> in(random.fractions<float>(size), random.shift());
    const device_buffer<float> sums(2);
    const device_buffer<int> cell(std::vector{size});
    RUN(DeviceReduce::Sum, in.data(), sums.data(), size);
    RUN(DeviceReduce::Sum, in.data(), sums.data() + 1, args::deferred(cell.data()));
    REQUIRE(sums.to_host()[1] == sums.front());
    const device_buffer<int> twos(std::vector<int>(size, 2));
    RUN(DeviceReduce::Sum, twos.data(), cell.data(), args::deferred(cell.data()));
    REQUIRE(cell.front() == 2 * size);
  });
  std::size_t bytes = 0;
  std::int64_t* const none = nullptr;
  REQUIRE_CUDA(DeviceReduce::Sum(nullptr, bytes, none, none, args::deferred(none)));
  REQUIRE(bytes < 1100000);
}

TEST_CASE("Sums of 16-bit floats into a float add in float", "[environment]") {
  const device_buffer<__half> ones(std::vector<__half>(4099, 1.0F));
  const device_buffer<float> sum(1);
  RUN(DeviceReduce::Sum, ones.data(), sum.data(), 4099);
  REQUIRE(sum.front() == 4099.0F);
}

#ifdef HAS_NEWEST_CCCL
TEST_CASE("An execution environment gives its stream and its resource, with any determinism", "[environment]") {
  namespace execution = cuda::execution;
  using cuda::std::execution::prop;
  const own_stream stream;
  const recording_resource resource;
  const prop memory{cuda::mr::get_memory_resource, resource};
  const prop where{cuda::get_stream, cuda::stream_ref(stream.handle)};
  const cuda::std::execution::env whole{cuda::stream_ref(stream.handle), memory,
                                        execution::require(execution::determinism::gpu_to_gpu)};
  call_without_storage(whole);
  REQUIRE(resource.record->allocations == calls_without_storage);
  REQUIRE(resource.record->bytes_out == 0);
  REQUIRE(resource.record->last_stream == stream.handle);
  REQUIRE(stream_of(where) == stream.handle);
  REQUIRE(stream_of(cuda::std::execution::env<>{}) == nullptr);
  REQUIRE(stream_of(execution::require(execution::determinism::run_to_run)) == nullptr);
  REQUIRE(stream_of(execution::require(execution::determinism::not_guaranteed)) == nullptr);
}

namespace {

struct holds_nothing {};

struct queried_for_stream final {
  cudaStream_t handle;
  cuda::stream_ref query(cuda::get_stream_t /*query*/) const noexcept { return handle; }
};

struct with_getters {
  cudaStream_t handle;
  recording_resource resource;
  cuda::stream_ref get_stream() const noexcept { return handle; }
  recording_resource get_memory_resource() const noexcept { return resource; }
};

/// Calls with and without storage, among them ones in which an operator could stand in the environment's place.
template <class Env>
void call_in_each_form(const Env& env) {
  call_without_storage(env);
  const device_buffer<int> items(std::vector{1, 1, 2});
  const device_buffer<int> out(3);
  const device_buffer<int> count(1);
  RUN(DeviceSelect::Unique, items.data(), out.data(), count.data(), 3, env);
  require_only(out, {1, 2});
  RUN(DeviceScan::ExclusiveSum, items.data(), out.data(), 3, env);
  require_only(out, {0, 1, 2});
  REQUIRE_CUDA(DeviceTransform::Fill(out.data(), 3, 7, env));
  REQUIRE_CUDA(cudaDeviceSynchronize());
  require_only(out, {7, 7, 7});
}

}  // namespace

TEST_CASE("Any class is an environment, and gives whatever CCCL's queries find in it", "[environment]") {
  const own_stream stream;
  call_in_each_form(holds_nothing{});
  call_in_each_form(queried_for_stream{stream.handle});
  REQUIRE(stream_of(queried_for_stream{stream.handle}) == stream.handle);
  const with_getters getters{stream.handle, {}};
  call_in_each_form(getters);
  REQUIRE(getters.resource.record->allocations == calls_without_storage);
  REQUIRE(getters.resource.record->last_stream == stream.handle);
  STATIC_REQUIRE(!detail::is_environment<keep_first>);
}

#ifdef __CUDACC__
TEST_CASE("CCCL's execution policies are environments", "[environment]") {
  const own_stream stream;
  call_in_each_form(cuda::execution::gpu);
  const auto on_stream = cuda::execution::gpu.with(cuda::get_stream, cuda::stream_ref(stream.handle));
  call_in_each_form(on_stream);
  REQUIRE(stream_of(on_stream) == stream.handle);
}
#endif

TEST_CASE("Top-k takes CCCL's requirements", "[environment]") {
  namespace execution = cuda::execution;
  const device_buffer<int> in(std::vector{4, 9, 1, 7, 9, 3});
  const device_buffer<int> out(3);
  const auto any_order =
      execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted);
  REQUIRE(DeviceTopK::MaxKeys(in.data(), out.data(), 6, 3, any_order) == cudaSuccess);
  std::vector<int> found = out.to_host();
  std::sort(found.begin(), found.end());
  REQUIRE(found == std::vector{7, 9, 9});

  const auto in_order =
      execution::require(execution::determinism::gpu_to_gpu, execution::output_ordering::stable_sorted,
                         execution::tie_break::prefer_smaller_index);
  RUN(DeviceTopK::MaxKeys, in.data(), out.data(), 6, 3, in_order);
  require_only(out, {9, 9, 7});
  const cuda::std::execution::env nested{cuda::stream_ref(cudaStream_t{}), any_order};
  STATIC_REQUIRE(detail::accepts_any_order<decltype(nested)>());
  STATIC_REQUIRE(!detail::accepts_any_order<decltype(in_order)>());
  STATIC_REQUIRE(env::can_serve<decltype(in_order)>);
  STATIC_REQUIRE(!env::can_serve<decltype(execution::require(execution::determinism::gpu_to_gpu,
                                                             execution::tie_break::prefer_larger_index))>);
}

TEST_CASE("CCCL's deferred values serve as sizes and as initial values", "[environment]") {
  const device_buffer<int> in(std::vector{1, 2, 3, 4, 5});
  const device_buffer<int> three(std::vector{3});
  const cuda::args::deferred unbounded{three.data()};
  require_result({6}, [&](int* out, int*) { return DeviceReduce::Sum(in.data(), out, unbounded); });
  require_result({3}, [&](int* out, int*) {
    return DeviceReduce::Max(in.data(), out, cuda::args::deferred{cuda::std::span<int, 1>(three.data(), 1)});
  });
  require_result({4, 6, 9}, [&](int* out, int*) {
    const cuda::args::deferred size{three.data(), cuda::args::bounds(0, 5)};
    return DeviceScan::InclusiveScanInit(in.data(), out, cuda::std::plus<>{}, unbounded, size);
  });
  require_result({2}, [&](int* out, int* count) {
    return DeviceSelect::If(in.data(), count, out, cuda::args::deferred{three.data(), cuda::args::bounds<0, 5>()},
                            is_odd{});
  });
  require_result({3}, [&](int* out, int*) { return DeviceReduce::Sum(in.data(), out, cuda::args::constant<2>{}); });
  require_result({16}, [&](int* out, int*) {
    return DeviceReduce::Reduce(in.data(), out, cuda::args::immediate{3}, cuda::std::plus<>{},
                                cuda::args::immediate{10});
  });
  REQUIRE(DeviceScan::InclusiveSum(in.data(), unbounded) == cudaErrorInvalidValue);
}
#endif
