// The k greatest of each row, with their positions. From CCCL 3.6 on, the peer is CUB's `DeviceBatchedTopK`, which is
// told the length and k at compile time, and may break ties as it likes. Before that, it is a sort of each row.
#include <cuda_bf16.h>

#include <cub/device/device_segmented_radix_sort.cuh>
#if CCCL_VERSION >= 3006000
#include <cuda/iterator>

#include <cub/device/device_batched_topk.cuh>
#endif

#include <cub_ext/device/device_batched_topk.cuh>

#include "support/rows.cuh"
#include "support/sort_keys.cuh"

namespace {

using namespace bench;

enum class scores : std::uint8_t { normal, ascending, sixteen_values, mostly_masked };

template <class Key>
struct score {
  scores kind;
  int length;

  __device__ Key operator()(std::int64_t index) const {
    const float normal = sort_key<float>{keys::normal, 0}(index);
    const std::uint64_t other = random_bits(random_bits(index));
    if (kind == scores::ascending) return static_cast<Key>(static_cast<float>(index % length));
    if (kind == scores::sixteen_values) return static_cast<Key>(static_cast<float>(other % 16));
    return static_cast<Key>(kind == scores::mostly_masked && other % 256 != 0 ? -INFINITY : normal);
  }
};

template <class T>
void copy_first_of_rows(T* to, const T* from, int rows, int length, int k) {
  check(cudaMemcpy2DAsync(to, k * sizeof(T), from, length * sizeof(T), k * sizeof(T), rows, cudaMemcpyDeviceToDevice));
}

template <class Key, int Length, int K>
void greatest(int rows, scores kind = scores::normal) {
  const char* const kinds[] = {"", ", ascending", ", 16 values", ", mostly minus infinity"};
  const std::string name = std::string("batched top-k/") + (sizeof(Key) == 4 ? "f32/" : "bf16/") +
                           std::to_string(rows) + " x " + std::to_string(Length) + ", k " + std::to_string(K) +
                           kinds[static_cast<int>(kind)];
  if (!wanted(name)) return;
  const int size = rows * Length;
  const buffer<Key> in(size, score<Key>{kind, Length}), sorted(size), top(rows * K);
  const buffer<int> places(size, [] __device__(std::int64_t index) { return static_cast<int>(index % Length); });
  const buffer<int> sorted_places(size), positions(rows * K);
  const buffer<int> offsets(rows + 1, [] __device__(std::int64_t index) { return own_index{}(index * Length); });
  const auto inputs = rows_of<const Key>(in.data(), Length);
  const auto outputs = rows_of(top.data(), K);
  const auto position_outputs = rows_of(positions.data(), K);

  const call sort = CUB(DeviceSegmentedRadixSort::SortPairsDescending, in.data(), sorted.data(), places.data(),
                        sorted_places.data(), size, rows, offsets.data(), offsets.data() + 1);
#if CCCL_VERSION >= 3006000
  namespace execution = cuda::execution;
  const cuda::std::execution::env in_order{execution::require(
      execution::determinism::not_guaranteed, execution::tie_break::unspecified, execution::output_ordering::sorted)};
  const call peer =
      CUB(DeviceBatchedTopK::MaxPairs, inputs, outputs, cuda::make_constant_iterator(cuda::counting_iterator<int>(0)),
          position_outputs, cuda::args::constant<Length>{}, cuda::args::constant<K>{}, rows, in_order);
#else
  const call& peer = sort;
#endif
  measure({name,
           OURS(DeviceBatchedTopK::ArgMax, inputs, outputs, position_outputs, Length, K, rows),
           peer,
           {top, positions},
           exactly(0),
           timing::compute,
           [] {},
           [&] {
             sort();
             copy_first_of_rows(top.data(), sorted.data(), rows, Length, K);
             copy_first_of_rows(positions.data(), sorted_places.data(), rows, Length, K);
           }});
}

template <class Key>
void every_shape() {
  greatest<Key, 128, 8>(16384);  // Routing to experts.
  greatest<Key, 64, 2>(65536);
  greatest<Key, 1024, 32>(10000);  // Nearest neighbours.
  greatest<Key, 4096, 10>(10000);
  greatest<Key, 10000, 100>(10000);
  greatest<Key, 151936, 50>(1024);  // Logits.
  greatest<Key, 131072, 2048>(16);  // Sparse attention.
  greatest<Key, 8192, 2048>(4096);
}

}  // namespace

void bench::run_all() {
  every_shape<float>();
  every_shape<__nv_bfloat16>();
  for (const scores kind : {scores::ascending, scores::sixteen_values, scores::mostly_masked}) {
    greatest<float, 128, 8>(16384, kind);
    greatest<float, 10000, 100>(10000, kind);
    greatest<float, 8192, 2048>(4096, kind);
  }
}
