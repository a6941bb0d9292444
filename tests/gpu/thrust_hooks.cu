// A policy's own overloads and hooks act as they do in stock Thrust, and calls that build there build here.
#include <thrust_ext/everywhere.cuh>
// The line above comes first.
#include <thrust/complex.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reverse.h>

#include <cstdio>

#include "../support/draws.cuh"
#include "../support/launches.cuh"
#include "../support/streams.cuh"

using namespace test;

// ---- Without an overload of the user's, every arity that has a twin is ours.

namespace twins = thrust_ext::detail::twins;

template <class Trial, class Policy, class... Rest>
constexpr bool takes_every_twinned_arity() {
  using by_twin = decltype(Trial::template with_twins<Policy&, int*&, Rest&...>(0));
  if (twins::is_routed<Trial, Policy, int*&, Rest...>() != std::is_same_v<by_twin, twins::twin_result>) return false;
  if constexpr (sizeof...(Rest) < 8) {
    return takes_every_twinned_arity<Trial, Policy, Rest..., int*>();
  } else {
    return true;
  }
}

#define THRUST_EXT_ROUTE(name) static_assert(takes_every_twinned_arity<twins::name##_trial, thrust::cuda::tag, int*>());
#include <thrust_ext/detail/algorithms.inc>
#undef THRUST_EXT_ROUTE

static_assert(thrust_ext::detail::is_bare_policy<decltype(thrust::cuda::par_nosync.on(nullptr))>);
static_assert(!thrust_ext::detail::has_own_waits<thrust_ext::policy<>>);

namespace user {

// ---- Overloads. Each `reduce` returns a number of its own.

template <class Policy>
struct own_base : thrust::cuda::execution_policy<Policy> {};  // NOLINT(*-crtp-*): Thrust's bases are as open.

struct by_reference : thrust::cuda::execution_policy<by_reference> {};
struct by_const_reference : thrust::cuda::execution_policy<by_const_reference> {};
struct by_value : thrust::cuda::execution_policy<by_value> {};
struct by_thrust_base : thrust::cuda::execution_policy<by_thrust_base> {};
struct by_own_base final : own_base<by_own_base> {};
struct by_device_base : thrust::device_execution_policy<by_device_base> {};

template <class It, class T>
T reduce(by_reference& /*policy*/, It /*first*/, It /*last*/, T /*initial*/) {
  return -1;
}

template <class... Arguments>
int reduce(const by_const_reference& /*policy*/, Arguments&&... /*arguments*/) {
  return -2;
}

inline int reduce(by_value /*policy*/, const int* /*first*/, const int* /*last*/, int /*initial*/) { return -3; }

template <class It, class T>
T reduce(thrust::cuda::execution_policy<by_thrust_base>& /*policy*/, It /*first*/, It /*last*/, T /*initial*/) {
  return -4;
}

template <class Policy, class It, class T>
T reduce(const own_base<Policy>& /*policy*/, It /*first*/, It /*last*/, T /*initial*/) {
  return -5;
}

template <class Policy, class It, class T, std::enable_if_t<std::is_same_v<Policy, by_device_base>, int> = 0>
T reduce(thrust::device_execution_policy<Policy>& /*policy*/, It /*first*/, It /*last*/, T /*initial*/) {
  return -6;
}

/// An operator that has an overload under every policy.
struct own_operator {};

template <class Policy, class It, class T>
T reduce(thrust::cuda::execution_policy<Policy>& /*policy*/, It /*first*/, It /*last*/, T /*initial*/, own_operator) {
  return -7;
}

/// Has the algorithms on which Thrust builds others, and one on which its CUDA system builds none.
struct with_steps : thrust::cuda::execution_policy<with_steps> {
  int visits = 0;
};

template <class It, class Predicate>
It find_if(with_steps& /*policy*/, It first, It /*last*/, Predicate /*predicate*/) {
  return first;
}

template <class It, class Predicate>
std::ptrdiff_t count_if(with_steps& /*policy*/, It /*first*/, It /*last*/, Predicate /*predicate*/) {
  return 99;
}

template <class It, class Function>
It for_each(with_steps& policy, It /*first*/, It last, Function /*function*/) {
  ++policy.visits;
  return last;
}

template <class... Arguments>
void stable_sort(with_steps& policy, Arguments... arguments);

struct with_bound : thrust::cuda::execution_policy<with_bound> {};

template <class It, class T, class Less>
It lower_bound(thrust::execution_policy<with_bound>& /*policy*/, It first, It /*last*/, const T& /*value*/, Less) {
  return first;
}

// ---- Hooks.

struct hook_calls {
  int waits = 0;
  int optional_waits = 0;
  int buffers_out = 0;
};

/// Takes its scratch from an arena, and never waits. `Hook` says how it tells Thrust so.
template <int Hook>
struct idle : thrust::cuda::execution_policy<idle<Hook>> {
  cudaStream_t stream;
  const device_buffer<char>* arena;
  hook_calls* calls;

  idle(cudaStream_t stream, const device_buffer<char>& arena, hook_calls& calls)
      : stream(stream), arena(&arena), calls(&calls) {}

  friend __host__ __device__ cudaStream_t get_stream(const idle& self) { return self.stream; }
};

/// Thrust's optional wait passes on its policy as this base, so it reaches only a hook that takes the base.
__host__ __device__ inline cudaError_t synchronize_stream(thrust::cuda::execution_policy<idle<0>>& self) {
  ++static_cast<idle<0>&>(self).calls->waits;
  return cudaSuccess;
}

__host__ __device__ inline cudaError_t synchronize_stream_optional(idle<1>& self) {
  ++self.calls->optional_waits;
  return cudaSuccess;
}

template <class T, int Hook>
cuda::std::pair<T*, std::ptrdiff_t> get_temporary_buffer(idle<Hook>& self, std::ptrdiff_t count) {
  ++self.calls->buffers_out;
  const auto room = static_cast<std::ptrdiff_t>(self.arena->size() / sizeof(T));
  return {reinterpret_cast<T*>(self.arena->data()), std::min(count, room)};
}

template <class Pointer, int Hook>
void return_temporary_buffer(idle<Hook>& self, Pointer /*buffer*/, std::ptrdiff_t /*count*/) {
  --self.calls->buffers_out;
}

struct failing_wait : thrust::cuda::execution_policy<failing_wait> {};

__host__ __device__ inline cudaError_t synchronize_stream(const failing_wait& /*policy*/) { return cudaErrorTimeout; }

// ---- Iterators and items that have only what stock Thrust asks for.

/// Has no `==`, no `!=` and no `++`.
struct bare_iterator {
  using iterator_category = thrust::random_access_device_iterator_tag;
  using value_type = int;
  using difference_type = std::ptrdiff_t;
  using pointer = int*;
  using reference = int&;

  int* place;

  __host__ __device__ int& operator*() const { return *place; }
  __host__ __device__ int& operator[](std::ptrdiff_t index) const { return place[index]; }
  __host__ __device__ bare_iterator operator+(std::ptrdiff_t steps) const { return {place + steps}; }
  __host__ __device__ std::ptrdiff_t operator-(bare_iterator other) const { return place - other.place; }
};

struct destroyed_on_host {
  int value;

  ~destroyed_on_host() { std::fflush(stdout); }
  __host__ __device__ bool operator==(const destroyed_on_host& other) const { return value == other.value; }
  __host__ __device__ bool operator<(const destroyed_on_host& other) const { return value < other.value; }
};

}  // namespace user

namespace {

struct increment {
  __host__ __device__ void operator()(int& item) const { ++item; }
};

struct is_odd {
  __host__ __device__ bool operator()(int item) const { return item % 2 == 1; }
};

struct slow_sum {
  __device__ int operator()(int a, int b) const {
    __nanosleep(1000000);
    return a + b;
  }
};

/// Captures `calls()` in a graph, and replays that twice.
template <class Calls>
void replay_twice(cudaStream_t stream, Calls calls) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  REQUIRE_CUDA(cudaDeviceSynchronize());
  REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  calls();
  REQUIRE_CUDA(cudaStreamEndCapture(stream, &graph));
  REQUIRE_CUDA(cudaGraphInstantiate(&runnable, graph));
  REQUIRE_CUDA(cudaGraphLaunch(runnable, stream));
  REQUIRE_CUDA(cudaGraphLaunch(runnable, stream));
  REQUIRE_CUDA(cudaStreamSynchronize(stream));
  REQUIRE_CUDA(cudaGraphExecDestroy(runnable));
  REQUIRE_CUDA(cudaGraphDestroy(graph));
}

__global__ void count_in_kernel(int* items) {
  thrust::for_each(thrust::device, user::bare_iterator{items}, user::bare_iterator{items + 3}, increment{});
  items[0] = static_cast<int>(thrust::count_if(thrust::device, items, items + 3, is_odd{}));
}

}  // namespace

TEST_CASE("A user's overload is chosen however it takes the policy", "[thrust]") {
  const device_buffer items(std::vector{1, 2, 3});
  const int* const first = items.data();
  require_launches(0, 0, [&] {
    REQUIRE(thrust::reduce(user::by_reference{}, first, first + 3, 0) == -1);
    REQUIRE(thrust::reduce(user::by_const_reference{}, first, first + 3, 0) == -2);
    REQUIRE(thrust::reduce(user::by_value{}, first, first + 3, 0) == -3);
    REQUIRE(thrust::reduce(user::by_thrust_base{}, first, first + 3, 0) == -4);
    REQUIRE(thrust::reduce(user::by_own_base{}, first, first + 3, 0) == -5);
    REQUIRE(thrust::reduce(user::by_device_base{}, first, first + 3, 0) == -6);
    REQUIRE(thrust::reduce(thrust::device, first, first + 3, 0, user::own_operator{}) == -7);
    REQUIRE(thrust::reduce(thrust_ext::par, first, first + 3, 0, user::own_operator{}) == -7);
  });
  // Thrust's CUDA system does not pass a short form on to a user's longer one.
  require_launches(1, 1, [&] { REQUIRE(thrust::reduce(user::by_thrust_base{}, first, first + 3) == 6); });
}

TEST_CASE("A user's overload is reached through the algorithms that Thrust builds on it", "[thrust]") {
  const device_buffer items(std::vector{2, 4, 6});
  int* const first = items.data();
  user::with_steps policy;
  REQUIRE(thrust::any_of(policy, first, first + 3, is_odd{}));
  REQUIRE(!thrust::none_of(policy, first, first + 3, is_odd{}));
  REQUIRE(!thrust::is_sorted(policy, first, first + 3));
  REQUIRE(thrust::unique_count(policy, first, first + 3) == 100);
  thrust::upper_bound(policy, first, first + 3, first, first + 3, thrust::make_discard_iterator());
  REQUIRE(policy.visits == 1);

  REQUIRE(thrust::lower_bound(user::with_bound{}, first, first + 3, 4) == first);
  const auto range = thrust::equal_range(user::with_bound{}, first, first + 3, 4);
  REQUIRE((range.first == first && range.second == first + 2));

  REQUIRE(thrust::count(policy, first, first + 3, 4) == 1);
  REQUIRE(thrust::find(policy, first, first + 3, 4) == first + 1);
  static_assert(twins::is_routed<twins::sort_trial, user::with_steps, int*&, int*>());
}

TEMPLATE_TEST_CASE("A policy whose hook does not wait can be captured", "[thrust]", user::idle<0>, user::idle<1>) {
  const own_stream stream;
  const device_buffer<char> arena(1 << 20);
  const device_buffer items(std::vector{0, 0, 0});
  int* const first = items.data();
  user::hook_calls calls;
  const TestType policy(stream, arena, calls);
  replay_twice(stream, [&] {
    require_launches(2, 2, [&] {
      thrust::for_each(policy, first, first + 3, increment{});
      thrust::inclusive_scan(thrust_ext::adopt(policy), first, first + 3, first);
    });
    thrust::reverse(thrust_ext::adopt(policy), first, first + 3);  // A stock kernel.
  });
  require_only(items, {9, 7, 4});
  REQUIRE(calls.waits + calls.optional_waits == 3);
  REQUIRE(calls.buffers_out == 0);
}

TEST_CASE("A result is waited for even if the hook does not wait, and a hook's error is thrown", "[thrust]") {
  const own_stream stream;
  const device_buffer<char> arena(1 << 20);
  const device_buffer items(std::vector{1, 2, 3});
  const int* const first = items.data();
  user::hook_calls calls;
  REQUIRE(thrust::reduce(user::idle<0>(stream, arena, calls), first, first + 3, 10, slow_sum{}) == 16);
  REQUIRE(calls.waits == 1);
  REQUIRE_THROWS_AS(thrust::reduce(user::failing_wait{}, first, first + 3), thrust::system_error);
}

TEST_CASE("An adopted policy that gets another stream waits for that one", "[thrust]") {
  const own_stream stream, other;
  const device_buffer<char> arena(1 << 20);
  const device_buffer items(std::vector{1, 2, 3});
  user::hook_calls calls;
  const auto policy = thrust_ext::adopt(user::idle<0>(stream, arena, calls)).on(other);
  thrust::inclusive_scan(policy, items.data(), items.data() + 3, items.data(), slow_sum{});
  REQUIRE_CUDA(cudaStreamQuery(other));
  REQUIRE(calls.waits == 0);
}

TEST_CASE("A search for many needles needs no scratch, in a capture or with a full allocator", "[thrust]") {
  constexpr int count = cub_ext::detail::least_guided_needles;
  const own_stream stream;
  const thrust::counting_iterator<int> zero(0);
  const device_buffer<char> arena(GENERATE(1, 1 << 24));
  const device_buffer<int> bounds(count);
  user::hook_calls calls;
  const auto search = [&] {
    const user::idle<0> policy(stream, arena, calls);
    require_launches(1, 1, [&] { thrust::lower_bound(policy, zero, zero + count, zero, zero + count, bounds.data()); });
  };
  REQUIRE_CUDA(cudaDeviceSynchronize());
  if (arena.size() == 1) {
    search();
  } else {
    replay_twice(stream, search);
  }
  REQUIRE_CUDA(cudaStreamSynchronize(stream));
  require_only(bounds, std::vector<int>(zero, zero + count));
  REQUIRE(calls.buffers_out == 0);
}

TEST_CASE("Calls ask no more of iterators and items than stock Thrust does", "[thrust]") {
  using complex = thrust::complex<double>;
  const device_buffer numbers(std::vector<complex>{{1, 2}, {3, 4}, {1, 2}});
  REQUIRE(thrust::count(thrust::device, numbers.data(), numbers.data() + 3, complex(1, 2)) == 2);

  const device_buffer items(std::vector{1, 2, 3});
  thrust::for_each(thrust::device, user::bare_iterator{items.data()}, user::bare_iterator{items.data() + 3},
                   increment{});
  run_kernel(count_in_kernel, 1, 1, items.data());
  require_only(items, {2, 4, 5});
  const user::bare_iterator bare{items.data()};
  REQUIRE(thrust::upper_bound(thrust::device, bare, bare + 3, 4) - bare == 2);

  const device_buffer other(std::vector{2, 4, 3});
  const auto* const first = reinterpret_cast<const user::destroyed_on_host*>(items.data());
  const auto* const second = reinterpret_cast<const user::destroyed_on_host*>(other.data());
  REQUIRE(thrust::equal(thrust::device, first, first + 2, second));
  REQUIRE(thrust::mismatch(thrust::device, first, first + 3, second).first == first + 2);
  REQUIRE(thrust::is_sorted_until(thrust::device, second, second + 3) == second + 2);
}

TEST_CASE("The transform of an exclusive scan may be a device lambda that hides its result", "[thrust]") {
  const device_buffer items(std::vector{1.0F, 2.0F, 3.0F});
  const auto halve = [] __device__(float item) { return item / 2; };
  thrust::transform_exclusive_scan(thrust::device, items.data(), items.data() + 3, items.data(), halve, 0.0F,
                                   cuda::std::plus<>{});
  require_only(items, {0.0F, 0.5F, 1.5F});
}
