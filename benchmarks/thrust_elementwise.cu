// Our item-by-item calls beside the stock Thrust algorithms that they could stand in for. Only winners are routed.
#include <thrust/adjacent_difference.h>
#include <thrust/copy.h>
#include <thrust/fill.h>
#include <thrust/gather.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

#include <cub_ext/device/device_adjacent_difference.cuh>
#include <cub_ext/device/device_transform.cuh>

#include "support/inputs.cuh"
#include "support/warm_thrust.cuh"

namespace {

using namespace bench;

template <class T>
struct converted {
  template <class Item>
  __host__ __device__ T operator()(Item item) const {
    return static_cast<T>(item);
  }
};

template <class T>
void algorithms(const std::string& type, std::int64_t size) {
  const buffer<T> items(size, uniform<T>{100});
  const buffer<T> results(size);
  const buffer<int> numbers(size,
                            [=] __device__(std::int64_t index) { return (index ^ 5) < size ? index ^ 5 : index; });
  T* const in = items.data();
  T* const out = results.data();
  const int* const map = numbers.data();
  const auto stock = warm_thrust();
  const auto against = [&](const std::string& name, int item_bytes, const call& ours, const call& peer) {
    return row{"stock thrust/" + name + "/" + type + (size == large ? "" : "/" + std::to_string(size)),
               ours,
               peer,
               {results},
               exactly(size * item_bytes),
               size == large ? timing::bandwidth : timing::back_to_back};
  };
  const auto transform = [&](auto from, auto to, auto op) -> call {
    return [=] { check(cub_ext::DeviceTransform::Transform(from, to, size, op)); };
  };
  constexpr int bytes = sizeof(T);
  constexpr converted<T> same;
  const thrust::counting_iterator<std::int64_t> indices(0);

  measure(against("transform", 2 * bytes, transform(in, out, cuda::std::negate<T>{}),
                  [&] { thrust::transform(stock, in, in + size, out, cuda::std::negate<T>{}); }));
  measure(against("tabulate", bytes, transform(indices, out, same),
                  [&] { thrust::tabulate(stock, out, out + size, same); }));
  measure(against("sequence", bytes, transform(indices, out, same), [&] { thrust::sequence(stock, out, out + size); }));
  measure(against(
      "fill", bytes, [&] { check(cub_ext::DeviceTransform::Fill(out, size, T{7})); },
      [&] { thrust::fill(stock, out, out + size, T{7}); }));
  measure(against("copy", 2 * bytes, transform(in, out, same), [&] { thrust::copy(stock, in, in + size, out); }));
  measure(against("gather", 2 * bytes + 4, transform(thrust::make_permutation_iterator(in, map), out, same),
                  [&] { thrust::gather(stock, map, map + size, in, out); }));
  const buffer<int> anywhere(size, uniform<int>{static_cast<std::uint64_t>(size)});
  measure(against("gather at random", 2 * bytes + 4,
                  transform(thrust::make_permutation_iterator(in, anywhere.data()), out, same),
                  [&] { thrust::gather(stock, anywhere.data(), anywhere.data() + size, in, out); }));
  measure(against("scatter", 2 * bytes + 4, transform(in, thrust::make_permutation_iterator(out, map), same),
                  [&] { thrust::scatter(stock, in, in + size, map, out); }));

  const auto differences = [&](T* from) -> call {
    return [=] { check(cub_ext::DeviceAdjacentDifference::SubtractLeftCopy(from, out, size)); };
  };
  measure(against("adjacent_difference", 2 * bytes, differences(in),
                  [&] { thrust::adjacent_difference(stock, in, in + size, out); }));
  row in_place = against("adjacent_difference in place", 2 * bytes, differences(out),
                         [&] { thrust::adjacent_difference(stock, out, out + size, out); });
  in_place.restore = [&] { check(cudaMemcpyAsync(out, in, size * bytes, cudaMemcpyDeviceToDevice)); };
  measure(in_place);
}

}  // namespace

void bench::run_all() {
  algorithms<std::int8_t>("i8", large);
  algorithms<std::int16_t>("i16", large);
  algorithms<int>("i32", large);
  algorithms<std::int64_t>("i64", large);
  algorithms<std::int8_t>("i8", 100000);
  algorithms<int>("i32", 100000);
}
