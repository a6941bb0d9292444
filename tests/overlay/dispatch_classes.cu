// CUB's `Dispatch*` classes reach our kernels if they have the default tuning, and leave what CUB's leave.
#include <cub/device/dispatch/dispatch_radix_sort.cuh>
#include <cub/device/dispatch/dispatch_scan.cuh>
// An older CCCL has no header for the segmented sort's class.
#include <cub/device/device_segmented_radix_sort.cuh>

#include "program.cuh"

namespace cubs = CUB_NS_QUALIFIER;
using test::device_buffer;

namespace {

using ints = std::vector<int>;

#if CUB_VERSION >= 300000
constexpr auto ascending = cubs::SortOrder::Ascending;
constexpr auto descending = cubs::SortOrder::Descending;
#else
constexpr bool ascending = false;
constexpr bool descending = true;
#endif

struct add {
  template <class A, class B>
  __host__ __device__ auto operator()(A a, B b) const {
    return a + b;
  }
};

}  // namespace

TEST_CASE("A radix sort that may not overwrite its input ends in the other buffers", "[overlay]") {
  const bool may_overwrite = GENERATE(false, true);
  const device_buffer<int> key_arrays[] = {device_buffer<int>(ints{2, 3, 1}), device_buffer<int>(3)};
  const device_buffer<int> value_arrays[] = {device_buffer<int>(ints{0, 1, 2}), device_buffer<int>(3)};
  cubs::DoubleBuffer<int> keys(key_arrays[0].data(), key_arrays[1].data());
  cubs::DoubleBuffer<int> values(value_arrays[0].data(), value_arrays[1].data());
  using sort = cubs::DispatchRadixSort<descending, int, int, std::uint64_t>;
  REQUIRE_OURS(sort::Dispatch, keys, values, 3, 0, 32, may_overwrite, nullptr);
  REQUIRE(key_arrays[keys.selector].to_host() == ints{3, 2, 1});
  REQUIRE(value_arrays[values.selector].to_host() == ints{1, 0, 2});
  if (!may_overwrite) REQUIRE(key_arrays[0].to_host() == ints{2, 3, 1});
}

TEST_CASE("A segmented sort takes keys alone", "[overlay]") {
  const device_buffer<int> in(ints{3, 2, 1});
  const device_buffer<int> out(3);
  const device_buffer<int> offsets(ints{0, 2, 3});
  cubs::DoubleBuffer<int> keys(in.data(), out.data());
  cubs::DoubleBuffer<cubs::NullType> none;
  using sort = cubs::DispatchSegmentedRadixSort<ascending, int, cubs::NullType, int*, int*, int>;
  REQUIRE_OURS(sort::Dispatch, keys, none, 3, 2, offsets.data(), offsets.data() + 1, 0, 32, false, nullptr);
  REQUIRE(keys.Current() == out.data());
  REQUIRE(out.to_host() == ints{2, 3, 1});
}

TEST_CASE("A scan has the initial value and the accumulator that it is given", "[overlay]") {
  const device_buffer<int> in(ints{200, 100, 1});
  const device_buffer<int> out(3);
  using inclusive = cubs::DispatchScan<int*, int*, add, cubs::NullType, std::uint64_t>;
  REQUIRE_OURS(inclusive::Dispatch, in.data(), out.data(), add{}, cubs::NullType{}, 3, nullptr);
  REQUIRE(out.to_host() == ints{200, 300, 301});

  using in_bytes = cubs::DispatchScan<int*, int*, add, cubs::NullType, std::uint32_t, std::uint8_t>;
  REQUIRE_OURS(in_bytes::Dispatch, in.data(), out.data(), add{}, cubs::NullType{}, 3, nullptr);
  REQUIRE(out.to_host() == ints{200, 44, 45});

  using initial = cubs::detail::InputValue<int>;
  using exclusive = cubs::DispatchScan<int*, int*, add, initial, std::uint32_t>;
  REQUIRE_OURS(exclusive::Dispatch, in.data(), out.data(), add{}, initial(5), 3, nullptr);
  REQUIRE(out.to_host() == ints{5, 205, 305});
  const initial on_device(cubs::FutureValue<int>(in.data() + 2));
  REQUIRE_OURS(exclusive::Dispatch, in.data(), out.data(), add{}, on_device, 3, nullptr);
  REQUIRE(out.to_host() == ints{1, 201, 301});

#if CUB_VERSION >= 300000
  using forced = cubs::DispatchScan<int*, int*, add, initial, std::uint32_t, int, cubs::ForceInclusive::Yes>;
  REQUIRE_OURS(forced::Dispatch, in.data(), out.data(), add{}, initial(5), 3, nullptr);
  REQUIRE(out.to_host() == ints{205, 305, 306});
#endif
}
