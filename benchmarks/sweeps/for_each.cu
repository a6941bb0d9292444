// For-each calls whose items are cheap, costly, or costly only in places.
#include <cub/device/device_for.cuh>

#include <cub_ext/device/device_for.cuh>

#include "sizes.cuh"

namespace {

using namespace bench;

/// Takes many steps for the first items, as for the vertices of a graph that is sorted by degree.
struct iterate {
  unsigned* out;
  int costly_items, steps;

  __device__ void operator()(int index) const {
    std::uint64_t state = index;
    for (int step = index < costly_items ? steps : 1; step > 0; --step) state = random_bits(state);
    out[index] = static_cast<unsigned>(state);
  }
};

/// Each step waits for the one before.
struct follow_links {
  const int* links;
  unsigned* out;

  __device__ void operator()(int index) const {
    int node = index;
    for (int step = 0; step < 8; ++step) node = links[node];
    out[index] = node;
  }
};

struct smooth {
  const int* in;
  unsigned* out;
  int width, size;

  __device__ void operator()(int index) const {
    const auto at = [&](int place) { return in[min(max(place, 0), size - 1)]; };
    out[index] = at(index - width) + at(index - 1) + at(index + 1) + at(index + width);
  }
};

void rows(int size) {
  const buffer<unsigned> out(size);
  const auto row = [&](const std::string& name, auto function) {
    sweep("for-each/" + name, size, OURS_AND_CUB(DeviceFor::Bulk, size, function), {out});
  };
  row("cheap", iterate{out.data(), 0, 0});
  row("costly", iterate{out.data(), size, 30});
  row("first 4096 costly", iterate{out.data(), 4096, 3000});
  const buffer<int> links(size,
                          [] __device__(std::int64_t node) { return node - uniform<int>{node % 999 + 1ULL}(node); });
  row("links", follow_links{links.data(), out.data()});
  row("stencil", smooth{links.data(), out.data(), 1000, size});
}

}  // namespace

void bench::run_all() {
  for_each_size(rows);
  for (const int size : {1 << 19, (1 << 19) + 1}) rows(size);
  print_worst_rows();
}
