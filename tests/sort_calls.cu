// Thrust's sorts and the one-call functions choose the right order, and sorts keep to their storage.
#include <thrust/device_ptr.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <array>

#include <cub_ext/cub_ext.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "support/launches.cuh"
#include "support/sorts.cuh"

using namespace test;
namespace args = cub_ext::args;
using ints = device_buffer<int>;
using floats = device_buffer<float>;

TEST_CASE("Thrust's sorts keep equal keys and both zeros in order, through any iterators", "[thrust]") {
  draw random(1);
  std::vector<float> keys = random.fractions<float>(GENERATE(0, 300, 9000));
  for (float& key : keys) key *= random.chance(3) ? 0.0F : 1.0F;
  const auto values = numbered<int>(keys.size());
  const floats data(keys);
  const ints first(values), second(values);
  const thrust::device_ptr<float> begin(data.data()), end(data.data() + keys.size());
  const auto check = [&](auto less, auto sort) {
    require_launches(keys.empty() ? 0 : 1, 20, sort);
    auto order = stable_order(keys.size(), [&](std::size_t a, std::size_t b) { return less(keys[a], keys[b]); });
    require_in_order(data, keys, order);
    return order;
  };
  SECTION("ascending") {
    check(std::less<>{}, [&] { thrust::sort(thrust_ext::par, begin, end); });
  }
  SECTION("descending") {
    check(std::greater<>{}, [&] { thrust::stable_sort(thrust_ext::par, begin, end, cuda::std::greater<float>{}); });
  }
  SECTION("from the back, with two columns of values") {
    const auto columns = thrust::make_zip_iterator(first.data(), second.data());
    const auto order = check(std::greater<>{}, [&] {
      thrust::sort_by_key(thrust_ext::par, thrust::make_reverse_iterator(end), thrust::make_reverse_iterator(begin),
                          thrust::make_reverse_iterator(columns + static_cast<std::ptrdiff_t>(keys.size())));
    });
    require_in_order(first, values, order);
    require_in_order(second, values, order);
  }
  SECTION("by a less of another type, which is not the keys' own order") {
    const auto whole_part = [](float a, float b) { return static_cast<int>(a) < static_cast<int>(b); };
    require_in_order(first, values, check(whole_part, [&] {
                       thrust::stable_sort_by_key(thrust_ext::par, begin, end, first.data(), cuda::std::less<int>{});
                     }));
  }
}

TEST_CASE("One call sorts in place, whole or in segments", "[one call]") {
  const floats keys(std::vector{3.5F, 1.0F, 3.0F, 2.0F, 0.0F});
  const ints values(std::vector{0, 1, 2, 3, 4});
  const ints offsets(std::vector{0, 2, 4});
  const auto begins = args::counted(offsets.data(), 2);
  REQUIRE_THROWS_AS(cub_ext::sort_by_key(keys, ints(4), cuda::std::less<int>{}), std::length_error);
  SECTION("sort") {
    cub_ext::sort(args::first(keys, offsets.data() + 2), std::greater<>{});
    require_only(keys, {3.5F, 3, 2, 1, 0});
  }
  SECTION("sort_by_key") {
    cub_ext::sort_by_key(keys, values, cuda::std::less<int>{});
    require_only(values, {4, 1, 3, 0, 2});
  }
  SECTION("segmented_sort") {
    cub_ext::segmented_sort(keys, begins, offsets.data() + 1);
    require_only(keys, {1, 3.5F, 2, 3, 0});
  }
  SECTION("segmented_sort_by_key") {
    cub_ext::segmented_sort_by_key(keys, values, begins, offsets.data() + 1, cuda::std::less<int>{});
    require_only(values, {1, 0, 3, 2, 4});
  }
}

TEST_CASE("One call finds the first k, of all or of each row", "[one call]") {
  const ints keys(std::vector{5, 9, 7, 9, 1, 8});
  const ints values(std::vector{0, 1, 2, 3, 4, 5});
  const ints out(2), values_out(2);
  const auto rows = [](const ints& items) {
    return device_buffer(std::vector{items.data(), items.data() + items.size() / 2});
  };
  REQUIRE_THROWS_AS(cub_ext::top_k(keys, out, 3), std::length_error);
  SECTION("top_k") {
    cub_ext::top_k(keys, out, 2, cuda::std::less<>{});
    require_only(out, {1, 5});
  }
  SECTION("top_k_by_key") {
    cub_ext::top_k_by_key(keys, values, out, values_out, 2);
    require_only(values_out, {1, 3});
  }
  SECTION("batched_top_k") {
    cub_ext::batched_top_k(rows(keys), rows(out), 3, args::any_order(1), cuda::std::less<>{});
    require_only(out, {5, 1});
  }
  SECTION("batched_top_k_by_key") {
    cub_ext::batched_top_k_by_key(rows(keys), rows(values), rows(out), rows(values_out), 3, args::any_order(1));
    require_only(values_out, {1, 3});
  }
}

namespace {

/// While it lives, the simulator has in turn the properties of several GPUs.
class each_device {
 public:
#ifdef __CUDACC__
  each_device() {}  // NOLINT(*-use-equals-default): it then counts as used.
#else
  each_device() {
    using cub_ext::detail::device_properties;
    cub_ext::detail::simulated_device = GENERATE(
        device_properties{40, 64 * 1024, 1024}, device_properties{108, 163 * 1024}, device_properties{132, 227 * 1024});
  }
  ~each_device() { cub_ext::detail::simulated_device = before_; }

 private:
  cub_ext::detail::device_properties before_ = cub_ext::detail::simulated_device;
#endif
};

}  // namespace

TEST_CASE("Beyond a copy, storage is a byte an item, 2% and 4 MB, and never shrinks as sizes grow", "[storage]") {
  const each_device gpu;
  float* const none = nullptr;
  const int* const offsets = nullptr;
  cub_ext::DoubleBuffer<float> buffer;
  std::array<std::size_t, 4> before{};
  cub_ext::detail::device_properties device{};
  REQUIRE_CUDA(cub_ext::detail::describe(device));
  const double bytes_each = device.shared_bytes > 200000 ? 1 : 2;  // Small tiles have more states.
  for (std::int64_t size = 1; size < std::int64_t{1} << 34; size += size / 11 + 1) {
    CAPTURE(size);
    std::array<std::size_t, 4> bytes{};
    REQUIRE_CUDA(cub_ext::DeviceRadixSort::SortKeys(nullptr, bytes[0], buffer, size));
    REQUIRE_CUDA(cub_ext::DeviceSegmentedSort::SortKeys(nullptr, bytes[1], buffer, size, 1000, offsets, offsets));
    REQUIRE_CUDA(cub_ext::DeviceMergeSort::SortPairs(nullptr, bytes[2], none, static_cast<int*>(nullptr), size,
                                                     cuda::std::less<int>{}));
    REQUIRE_CUDA(cub_ext::DeviceTopK::MinKeys(nullptr, bytes[3], static_cast<int*>(nullptr), static_cast<int*>(nullptr),
                                              size, 100));
    const auto most = [&](double item_bytes, int copies) {
      return static_cast<std::size_t>((bytes_each + (0.02 + copies) * item_bytes) * static_cast<double>(size) + 4e6);
    };
    REQUIRE(bytes[0] <= most(4, 0));
    REQUIRE(bytes[1] <= most(4, 0));
    REQUIRE(bytes[2] <= most(8, 1));
    REQUIRE(bytes[3] <= most(4, 0));
    for (std::size_t call = 0; call < bytes.size(); ++call) {
      CAPTURE(call);
      REQUIRE(bytes[call] >= before[call]);
    }
    before = bytes;
  }
}

TEST_CASE("A sort of 4-byte keys in place takes one copy of them, 5% and 4 MB", "[storage]") {
  const each_device gpu;
  cub_ext::detail::device_properties device{};
  REQUIRE_CUDA(cub_ext::detail::describe(device));
  if (device.shared_bytes < 160000) return;  // Small tiles have more states.
  float* const none = nullptr;
  for (std::int64_t size = 1; size < std::int64_t{1} << 34; size += size / 3 + 1) {
    CAPTURE(size);
    std::size_t keys = 0;
    std::size_t pairs = 0;
    REQUIRE_CUDA(cub_ext::DeviceRadixSort::SortKeys(nullptr, keys, none, none, size));
    REQUIRE_CUDA(cub_ext::DeviceRadixSort::SortPairs(nullptr, pairs, none, none, none, none, size));
    REQUIRE(static_cast<double>(keys) <= 1.05 * 4 * static_cast<double>(size) + 4e6);
    REQUIRE(static_cast<double>(pairs) <= 1.05 * 8 * static_cast<double>(size) + 4e6);
  }
}

TEST_CASE("The storage for all bits serves any fewer", "[storage]") {
  const each_device gpu;
  std::uint64_t* const none = nullptr;
  for (std::int64_t size = 1; size < std::int64_t{1} << 34; size += size / 3 + 1) {
    std::size_t before = 0;
    for (int end_bit = 0; end_bit <= 64; end_bit += 4) {
      CAPTURE(size, end_bit);
      std::size_t bytes = 0;
      REQUIRE_CUDA(cub_ext::DeviceRadixSort::SortKeys(nullptr, bytes, none, none, size, 0, end_bit));
      REQUIRE(bytes >= before);
      before = bytes;
    }
  }
}
