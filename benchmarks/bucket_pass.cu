// The stable pass by itself, with the read that counts its buckets.
#include <cub/device/device_radix_sort.cuh>

#include <cub_ext/agent/bucket/problems/digits.cuh>
#include <cub_ext/dispatch/bucket_pass.cuh>

#include "support/sort_keys.cuh"

namespace {

using namespace bench;
using cub_ext::detail::make_column;

/// Splits keys and so many `Columns` of 4-byte values by the keys' lowest `Bits`. CUB's peer is a sort by those bits.
/// It moves one column of values, so it sorts once for each.
template <class Key, int Bits, std::size_t... Columns>
void split(const std::string& name, keys shape, int size) {
  if (!wanted(name)) return;
  constexpr int columns = sizeof...(Columns);
  const unsorted<Key> data(size, /*has_values=*/false, shape);
  const Key* const in = data.in.data();
  const buffer<unsigned> values(std::int64_t{columns} * size + 1, position{});
  const buffer<unsigned> values_out(values.size());
  const buffer<unsigned long long> totals(cub_ext::detail::most_buckets);
  const cub_ext::detail::digit_buckets<Key, cub_ext::detail::whole_key, Bits> buckets({}, 0, Bits, 0);

  const call ours = two_phase([&](void* storage, std::size_t& bytes) {
    return cub_ext::detail::split_into_buckets(
        {storage, bytes, nullptr}, buckets, totals.data(), size, make_column(in, data.out.data()),
        make_column(values.data() + Columns * size, values_out.data() + Columns * size)...);
  });
  const call peer = two_phase([&](void* storage, std::size_t& bytes) {
    if (columns == 0) return cub::DeviceRadixSort::SortKeys(storage, bytes, in, data.out.data(), size, 0, Bits);
    cudaError_t status = cudaSuccess;
    for (std::int64_t first = 0; first + 1 < values.size() && status == cudaSuccess; first += size) {
      status = cub::DeviceRadixSort::SortPairs(storage, bytes, in, data.out.data(), values.data() + first,
                                               values_out.data() + first, size, 0, Bits);
    }
    return status;
  });
  const double item_bytes = sizeof(Key) + columns * sizeof(unsigned);
  measure({name, ours, peer, {data.out, values_out}, exactly(2 * item_bytes * size)});
}

}  // namespace

void bench::run_all() {
  constexpr int size = large / 2;
  for (const keys shape : {keys::uniform, keys::ascending, keys::two_values, keys::zipf}) {
    split<std::uint32_t, 8>("bucket pass/u32/" + name_of(shape), shape, size);
    split<std::uint32_t, 8, 0>("bucket pass/u32 pairs/" + name_of(shape), shape, size);
  }
  split<std::uint32_t, 4, 0>("bucket pass/u32 pairs/4 bits", keys::uniform, size);
  split<std::uint32_t, 6, 0>("bucket pass/u32 pairs/6 bits", keys::uniform, size);
  split<std::uint64_t, 8, 0>("bucket pass/u64 pairs/uniform", keys::uniform, size);
  split<std::uint32_t, 8, 0, 1, 2>("bucket pass/u32 and three columns/uniform", keys::uniform, size);
  for (const int small : {100000, 3000000})
    split<std::uint32_t, 8, 0>("bucket pass/u32 pairs/" + std::to_string(small) + " items", keys::uniform, small);
}
