// Reserves storage for a clustered gather, and launches its plan and its passes. A direct gather must follow.
#pragma once

#include <cuda/std/span>

#include <cub_ext/agent/gather/kernels.cuh>
#include <cub_ext/dispatch/overlap.cuh>
#include <cub_ext/dispatch/transform.cuh>
#include <cub_ext/runtime/launch.cuh>
#include <cub_ext/runtime/storage_layout.cuh>

CUB_EXT_DETAIL_BEGIN

/// Whether a gather between these iterators is one between columns that could move in clusters.
template <class Map, class In, class Out, class Item = value_of<In>>
inline constexpr bool are_gathered_arrays =
    std::is_pointer_v<Map> && std::is_integral_v<value_of<Map>> && sizeof(value_of<Map>) <= 8 &&
    is_plain_memory<In, Item> && std::is_same_v<Out, Item*> && is_clustered_width(sizeof(Item));

inline bool is_host_memory(const void* pointer) {
  cudaPointerAttributes attributes{};
  return reported(cudaPointerGetAttributes(&attributes, pointer)) == cudaSuccess &&
         attributes.type == cudaMemoryTypeHost;
}

/// The width of the narrowest of these columns that may move in clusters, or zero if none may.
///
/// The passes work in the outputs. So none may if one of those is in the host's memory.
inline int clustered_item_bytes(cuda::std::span<const Column> columns, std::int64_t rows, std::int64_t source_rows) {
  if (rows < least_clustered_rows || columns.size() > static_cast<std::size_t>(most_clustered_items / rows)) return 0;
  int narrowest = 0;
  for (const Column& column : columns) {
    if (!suits_clusters(column, source_rows)) continue;
    if (is_host_memory(column.d_out)) return 0;
    if (narrowest != 4) narrowest = column.item_bytes;
  }
  return narrowest;
}

class clustered_launch {
 public:
  /// Storage follows from the sizes alone, since a size query need not have the columns' addresses.
  clustered_launch(storage_layout& space, std::int64_t rows, std::int64_t source_rows) {
    const bool is_large = rows >= least_clustered_rows && source_rows >= least_clustered_bytes / 8;
    const std::int64_t tiles = is_large ? divide_up<std::int64_t>(rows, cluster_tile) : 0;
    plan_ = space.take<gather_plan>(is_large ? 1 : 0);
    ranks_ = space.take<std::uint16_t>(tiles * cluster_tile);
    cluster_starts_ = space.take<std::uint16_t>(tiles * (gather_slices + 1));
  }

  const std::int64_t* direct_rows() const { return &plan_->direct_rows; }

  template <class Rows>
  cudaError_t operator()(const column_list& columns, int item_bytes, const Rows& rows, cudaStream_t stream) const {
    launch_shape grid{sampled_tiles, cluster_threads, 0, stream, launch_order::beside_previous};
    CUB_EXT_TRY(detail::launch(gather_plan_kernel<Rows>, grid, rows, item_bytes, plan_));
    for (const auto kernel : {cluster_kernel<Rows>, fetch_kernel<Rows>, decluster_kernel<Rows>}) {
      kernel_properties properties{};
      CUB_EXT_TRY(detail::describe(kernel, grid, properties));
      grid.blocks = larger(properties.resident_blocks, 1);  // One block at a time would do.
      CUB_EXT_TRY(detail::launch(kernel, grid, clustered_gather<Rows>{columns, rows, plan_, ranks_, cluster_starts_}));
    }
    return cudaSuccess;
  }

 private:
  gather_plan* plan_;
  std::uint16_t* ranks_;
  std::uint16_t* cluster_starts_;
};

/// A gather from an array of unknown length, as Thrust's is.
template <class Number, class Item>
struct array_gather {
  const Number* map;
  std::int64_t size;
  const Item* in;
  Item* out;

  /// The passes read the map again, so the output must be apart from it. Only they can tell whether the output
  /// overlaps the source: see `clustered_gather::postpone`.
  bool may_cluster() const {
    const Column column{in, out, sizeof(Item)};
    return clustered_item_bytes({&column, 1}, size, no_capacity) > 0 &&
           detail::are_apart(detail::span_of(map, size), detail::span_of(out, size));
  }

  /// Both phases. `gathered` is an iterator over `in[map[row]]`, for the rows that the passes leave.
  template <class Gathered>
  cudaError_t run_in_clusters(call_context call, Gathered gathered) const {
    storage_layout space(call);
    const clustered_launch cluster(space, size, no_capacity);
    if (!space.ready()) return space.status();
    const gathered_rows<const Number*, host_size, unchecked_size> rows{map, {size}, {}};
    CUB_EXT_TRY(cluster({{Column{in, out, sizeof(Item)}}, nullptr, 1}, sizeof(Item), rows, call.stream));
    return detail::transform(call, gathered, out, detail::make_device_size(cluster.direct_rows(), 0, size),
                             cuda::std::identity{});
  }
};

template <class Number, class Item>
array_gather<Number, Item> make_array_gather(const Number* map, std::int64_t size, const Item* in, Item* out) {
  return {map, size, in, out};
}

CUB_EXT_DETAIL_END
