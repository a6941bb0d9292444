// Counts by group number and by bin.
#include <cub_ext/device/device_scatter.cuh>
#include <cub_ext/tile/search.cuh>

#include "support.cuh"

namespace cub_ext_python {
namespace {

template <class Indices>
void count_each(const context& where, Indices indices, array out, std::int64_t count, std::int64_t groups) {
  with_storage(where, [&](void* storage, std::size_t& bytes) {
    return cub_ext::DeviceScatter::Count(storage, bytes, indices, out.as<std::int64_t>(), count, groups, where.stream);
  });
}

template <class T>
struct even_edge {
  std::int64_t bins;
  double first, last, step;

  CUB_EXT_DEVICE T operator()(std::int64_t index) const {
    // This addition never fuses with the multiplication, which would round otherwise than NumPy's two steps.
    return static_cast<T>(index == bins ? last : __dadd_rn(first, static_cast<double>(index) * step));
  }
};

/// Gives -1 for a sample in no bin. As in NumPy, the edges decide, and a width only says where to look first.
template <class T>
struct bin_of_sample {
  const T* edges;
  int bins;
  T bins_per_unit;

  CUB_EXT_DEVICE int operator()(T sample) const {
    const T first = edges[0];
    if (!(sample >= first && sample <= edges[bins])) return -1;
    if (bins_per_unit > 0) {
      const T estimate = (sample - first) * bins_per_unit;
      const int guess = estimate < static_cast<T>(bins - 1) ? static_cast<int>(estimate) : bins - 1;
      if (edges[guess] <= sample && sample < edges[guess + 1]) return guess;
    }
    return cub_ext::detail::bisect(1, bins, [&](int edge) { return edges[edge] <= sample; }) - 1;
  }
};

template <class T>
void fill_bins(const context& where, array samples, array weights, array edges, array out, std::int64_t count,
               std::int64_t bins, double bins_per_unit) {
  const input_as items(where, samples, edges.type, count);
  const bin_of_sample<T> bin{edges.as<T>(), static_cast<int>(bins), static_cast<T>(bins_per_unit)};
  if (!weights.is_given())
    return count_each(where, thrust::make_transform_iterator(items.as<const T>(), bin), out, count, bins);
  const temporary indices(where, dtype::int64, count);
  transform_items(where, items.as<T>(), indices.as<std::int64_t>(), count, bin);
  fill(where, out, bins, signed_number(0));
  index_reduce(where, weights, indices, out, count, /*width=*/1, bins, operation::sum, /*is_strict=*/false);
}

}  // namespace

void count_indices(const context& where, array indices, array out, std::int64_t count, std::int64_t groups) {
  if (groups == 0) return;
  if (indices.type == dtype::int32) return count_each(where, indices.as<const std::int32_t>(), out, count, groups);
  if (indices.type == dtype::uint8) return count_each(where, indices.as<const std::uint8_t>(), out, count, groups);
  const input_as wide(where, indices, dtype::int64, count);
  count_each(where, wide.as<const std::int64_t>(), out, count, groups);
}

void even_edges(const context& where, array edges, std::int64_t bins, double first, double last) {
  const double step = (last - first) / static_cast<double>(bins);
  if (edges.type == dtype::float32)
    return tabulate(where, edges.as<float>(), bins + 1, even_edge<float>{bins, first, last, step});
  tabulate(where, edges.as<double>(), bins + 1, even_edge<double>{bins, first, last, step});
}

void histogram(const context& where, array samples, array weights, array edges, array out, std::int64_t count,
               std::int64_t bins, double bins_per_unit) {
  if (count == 0) return fill(where, out, bins, signed_number(0));
  const auto method = edges.type == dtype::float32 ? fill_bins<float> : fill_bins<double>;
  method(where, samples, weights, edges, out, count, bins, bins_per_unit);
}

}  // namespace cub_ext_python
