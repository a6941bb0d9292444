// Thrust's gather under each policy, by the size of the source and by how its rows are named.
#include <thrust_ext/thrust_ext.cuh>

#include "support/inputs.cuh"

namespace {

using namespace bench;

template <class T, class Make>
void gather(const std::string& kind, std::int64_t size, std::int64_t rows, Make row_at) {
  const std::string name = "gather/" + std::to_string(size / 1000000) + "M of " + std::to_string(rows / 1000000) +
                           "M " + (sizeof(T) == 4 ? "u32" : "u64") + "/" + kind;
  if (!wanted(name)) return;
  const buffer<T> in(rows, uniform<T>{1 << 30});
  const buffer<int> map(size, row_at);
  const buffer<T> out(size);
  const auto under = [&](auto policy) -> call {
    return [&, policy] { thrust::gather(policy, map.data(), map.data() + size, in.data(), out.data()); };
  };
  measure({name,
           under(thrust_ext::par_nosync),
           under(thrust::cuda::par_nosync),
           {out},
           exactly(size * (sizeof(int) + 2 * sizeof(T)))});
}

/// Row i of the output has one of the `reach` rows from i on.
struct nearby {
  std::uint64_t rows, reach;
  __device__ int operator()(std::int64_t index) const {
    return static_cast<int>((index + random_bits(index) % reach) % rows);
  }
};

/// So many rows, which lie anywhere.
struct hot {
  std::uint64_t rows, count;
  __device__ int operator()(std::int64_t index) const {
    return static_cast<int>(random_bits(random_bits(index) % count) % rows);
  }
};

struct transposed {
  std::int64_t height, width;
  __device__ int operator()(std::int64_t index) const {
    return static_cast<int>(index % height * width + index / height);
  }
};

template <class T>
void all_patterns() {
  constexpr std::int64_t million = 1000000;
  for (const auto& [size, rows] : {std::pair{17, 2},
                                   {17, 10},
                                   {17, 20},
                                   {17, 60},
                                   {30, 2},
                                   {30, 12},
                                   {30, 30},
                                   {30, 110},
                                   {30, 230},
                                   {30, 500},
                                   {250, 250}})
    gather<T>("random", size * million, rows * million, uniform<int>{1ULL * rows * million});
  gather<T>("nearby", 17 * million, 17 * million, nearby{17 * million, 64});
  constexpr std::int64_t size = 30 * million;
  gather<T>("nearby", size, size, nearby{size, 64});
  gather<T>("100K hot rows", size, size, hot{size, million / 10});
  gather<T>("1M hot rows", size, size, hot{size, million});
  gather<T>("transposed", size, size, transposed{20000, size / 20000});
}

}  // namespace

void bench::run_all() {
  all_patterns<std::uint32_t>();
  all_patterns<std::uint64_t>();
}
