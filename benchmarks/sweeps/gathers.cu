// Gathers from random rows, into the device's memory and into the host's.
#include <thrust/gather.h>

#include <thrust_ext/thrust_ext.cuh>

#include "../support/warm_thrust.cuh"
#include "sizes.cuh"

namespace {

using namespace bench;

constexpr int source_rows = 30000000;
constexpr int most_rows_to_host = 17000000;

void gather(const std::string& name, const buffer<unsigned>& source, unsigned* out, int size) {
  const buffer<int> rows(size, uniform<int>{source_rows});
  const auto with = [&](auto policy) -> call {
    return [&, policy] { thrust::gather(policy, rows.data(), rows.data() + size, source.data(), out); };
  };
  sweep("gather/" + name, size, with(thrust_ext::par_nosync), with(warm_thrust()), {output(out, size)});
}

}  // namespace

void bench::run_all() {
  const buffer<unsigned> source(source_rows, uniform<unsigned>{1 << 30, 1});
  for_each_size([&](int size) { gather("to the device", source, buffer<unsigned>(size).data(), size); });

  unsigned* on_host = nullptr;
  check(cudaHostAlloc(&on_host, most_rows_to_host * sizeof(unsigned), cudaHostAllocMapped));
  for (const int size : {100000, most_rows_to_host}) gather("to the host", source, on_host, size);
  check(cudaFreeHost(on_host));
  print_worst_rows();
}
