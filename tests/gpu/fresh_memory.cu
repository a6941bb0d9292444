// Calls whose storage and outputs nothing has written. Under initcheck and the leak check, this program is clean.
#include <thrust/device_vector.h>

#include <thrust_ext/thrust_ext.cuh>

#include "../support/call_buffers.cuh"

using namespace test;

namespace {

/// Device memory that nothing has written.
template <class T>
class fresh_array {
 public:
  explicit fresh_array(std::size_t size) { REQUIRE_CUDA(cudaMalloc(&items_, size * sizeof(T))); }
  fresh_array(const fresh_array&) = delete;
  fresh_array& operator=(const fresh_array&) = delete;
  ~fresh_array() { cudaFree(items_); }

  T* data() const { return items_; }

  /// Copies it to the host, where initcheck reports any word that it has not seen written.
  std::vector<T> front(std::size_t count) const {
    std::vector<T> found(count);
    REQUIRE_CUDA(cudaMemcpy(found.data(), items_, count * sizeof(T), cudaMemcpyDeviceToHost));
    return found;
  }

 private:
  T* items_ = nullptr;
};

}  // namespace

TEST_CASE("Every call reads only what was written, and its outputs count as written", "[fresh memory]") {
  const std::int64_t size = GENERATE(3000, 200000);
  const call_inputs inputs(size);
  for (const listed_call& call : every_call()) {
    CAPTURE(call.name, size);
    const call_buffers given(inputs);
    std::vector<std::uint32_t> expected = usual_results(call, inputs);
    expected.erase(expected.begin(), expected.begin() + size);  // The first output follows the data.
    expected.erase(std::find(expected.begin(), expected.end(), garbage * 0x01010101U), expected.end());

    const fresh_array<std::uint32_t> first(inputs.output_size());
    const fresh_array<std::uint32_t> second(inputs.output_size());
    const fresh_array<std::uint32_t> third(inputs.output_size());
    const fresh_array<std::int64_t> counts(2);
    call_arrays arrays = given.arrays();
    arrays.first = first.data();
    arrays.second = second.data();
    arrays.third = third.data();
    arrays.counts = counts.data();
    std::size_t bytes = storage_bytes(call, arrays, size);
    const fresh_array<char> storage(bytes);
    REQUIRE_CUDA(call.run(storage.data(), bytes, arrays, size, nullptr));
    REQUIRE(first_difference(first.front(expected.size()), expected) == -1);
  }
}

TEST_CASE("Thrust calls leave no memory behind", "[fresh memory]") {
  const int size = GENERATE(1000, 3000000);
  thrust::device_vector<int> items(size, 1);
  thrust::inclusive_scan(thrust_ext::par, items.begin(), items.end(), items.begin());
  thrust::sort(thrust_ext::par_nosync, items.begin(), items.end(), cuda::std::greater<>{});
  REQUIRE(thrust::reduce(thrust_ext::par, items.begin(), items.end(), std::int64_t{0}) == size * (size + 1LL) / 2);
  REQUIRE(thrust::max_element(thrust_ext::par, items.begin(), items.end()) == items.begin());
}
