// The three passes of a clustered gather. See docs/design-gather.md.
//
// Invariant: blocks of one pass share nothing but a counter. The first and the last pass give each tile to one block,
// and the second gives each cluster to one warp, so no two write the same item. A pass reads what the pass before it
// wrote, and starts only when that one has ended. None waits for another block, so one resident block is enough.
#pragma once

#include <cub_ext/agent/gather/plan.cuh>
#include <cub_ext/tile/shape.cuh>
#include <cub_ext/warp/wide_access.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Rows>
struct clustered_gather {
  using word = typename Rows::word;
  /// In the place of a rank: the row does not exist, or lies in no slice.
  static constexpr unsigned missing = cluster_tile, outlier = cluster_tile + 1;
  /// In the place of every rank of a tile that the passes leave to the direct gather.
  static constexpr unsigned postponed = cluster_tile + 2;

  column_list columns;
  Rows rows;
  gather_plan* plan;
  std::uint16_t* ranks;           ///< Where each row's item is in its tile, until the last pass.
  std::uint16_t* cluster_starts;  ///< By slice and tile. The last slice's ends follow.

  CUB_EXT_DEVICE unsigned tiles() const {
    return static_cast<unsigned>(divide_up<std::int64_t>(rows.size.get(), cluster_tile));
  }

  /// Leaves a tile's offsets into the slices in its part of each output, in clusters of one slice.
  CUB_EXT_DEVICE void cluster(sliced_rows sliced, unsigned tile, unsigned tiles) {
    auto& shared = detail::static_shared<cluster_memory>();
    const std::int64_t first = std::int64_t{tile} * cluster_tile;
    const int count = count_from(first);
    const auto exists = rows.existence();
    const row_range written = rows_under_output();
    bool reads_output = false;
    unsigned offsets[cluster_items];
#pragma unroll
    for (int item = 0; item < cluster_items; ++item) {
      const word row = rows.at(first + smaller(cluster_place(item), count - 1));
      reads_output |= written.has(Rows::number(row));
      offsets[item] =
          cluster_place(item) < count && exists(row)
              ? static_cast<unsigned>(smaller<std::uint64_t>(Rows::number(row) - sliced.least, sliced.count))
              : ~0U;
    }
    const std::uint64_t scale = ~0U / (sliced.count / gather_slices + 1);
    const auto cursor = [&](unsigned offset) { return shared.cursors + (offset * scale >> 32); };
    if (threadIdx.x < gather_slices) shared.cursors[threadIdx.x] = 0;
    const bool tile_reads_output = __syncthreads_count(reads_output) > 0;  // The barrier also guards the cursors.
    if (Rows::may_overlap_output && tile_reads_output) return postpone(tile, tiles);
#pragma unroll
    for (const unsigned offset : offsets) {
      if (offset < sliced.count) atomicAdd(cursor(offset), 1U);
    }
    __syncthreads();
    if (warp_rank() == 0) find_starts(shared.cursors, cluster_starts + tile, tiles);
    __syncthreads();
#pragma unroll
    for (int item = 0; item < cluster_items; ++item) {
      unsigned rank = offsets[item] == sliced.count ? outlier : missing;
      if (offsets[item] < sliced.count) shared.offsets[rank = atomicAdd(cursor(offsets[item]), 1U)] = offsets[item];
      ranks[first + cluster_place(item)] = static_cast<std::uint16_t>(rank);
    }
    __syncthreads();
    const auto clustered = static_cast<int>(shared.cursors[gather_slices - 1]);
    each_column([&](auto* /*in*/, auto* out) {
#pragma unroll
      for (int item = 0; item < cluster_items; ++item) {
        if (cluster_place(item) < clustered) out[first + cluster_place(item)] = {{shared.offsets[cluster_place(item)]}};
      }
    });
    __syncthreads();
  }

  /// A warp replaces the offsets of one cluster by their items.
  template <class Item>
  CUB_EXT_DEVICE void fetch(const Item* in, Item* out, unsigned number, unsigned tiles) const {
    const int end = cluster_starts[number + tiles];
    Item* const places = out + std::int64_t{number % tiles} * cluster_tile;
#pragma unroll 1
    for (int first = cluster_starts[number] + lane_rank(); first < end; first += fetch_items * warp_threads) {
      Item items[fetch_items] = {};
      const auto each = [&](auto step) {
#pragma unroll
        for (int item = 0; item < fetch_items; ++item) {
          if (first + item * warp_threads < end) step(items[item], places[first + item * warp_threads]);
        }
      };
      each([](Item& item, const Item& place) { item.parts[0] = place.parts[0]; });
      each([&](Item& item, const Item& /*place*/) { item = in[item.parts[0]]; });
      each([](const Item& item, Item& place) { place = item; });
    }
  }

  /// Moves each item of a tile from its rank to its place.
  CUB_EXT_DEVICE void decluster(unsigned tile) {
    auto& words = detail::static_shared<unsigned[outlier + 1]>();
    const std::int64_t first = std::int64_t{tile} * cluster_tile;
    const int count = count_from(first);
    unsigned own[cluster_items];
#pragma unroll
    for (int item = 0; item < cluster_items; ++item) own[item] = ranks[first + cluster_place(item)];
    if (Rows::may_overlap_output && own[0] == postponed) return;
    unsigned outliers = 0;
#pragma unroll
    for (int item = 0; item < cluster_items; ++item) outliers |= own[item] == outlier ? 1U << item : 0;
    if (threadIdx.x < 2) words[missing + threadIdx.x] = 0;
    each_column([&](auto* in, auto* out) {
      std::decay_t<decltype(*out)> items[cluster_items];
#pragma unroll
      for (int item = 0; item < cluster_items; ++item)
        items[item] = out[first + smaller(cluster_place(item), count - 1)];
#pragma unroll
      for (unsigned part = 0; part < sizeof(*out) / 4; ++part) {
#pragma unroll
        for (int item = 0; item < cluster_items; ++item) words[cluster_place(item)] = items[item].parts[part];
        __syncthreads();
#pragma unroll
        for (int item = 0; item < cluster_items; ++item) items[item].parts[part] = words[own[item]];
        __syncthreads();
      }
#pragma unroll
      for (int item = 0; item < cluster_items; ++item) {
        if (cluster_place(item) < count) out[first + cluster_place(item)] = items[item];
      }
#pragma unroll 1
      for (unsigned rest = outliers; rest != 0; rest &= rest - 1) {
        const std::int64_t place = first + cluster_place(__ffs(static_cast<int>(rest)) - 1);
        out[place] = in[Rows::number(rows.at(place))];
      }
    });
  }

  /// Calls `move(in, out)` for each column that suits clusters, with its items as words.
  template <class Move>
  CUB_EXT_DEVICE void each_column(Move move) const {
    using narrow = wide_word<std::uint32_t>;
    using wide = wide_word<std::uint64_t>;
#pragma unroll 1
    for (int index = 0; index < columns.count; ++index) {
      const Column column = columns[index];
      if (!detail::suits_clusters(column, rows.source_size.capacity)) continue;
      if (column.item_bytes == 4) move(static_cast<const narrow*>(column.d_in), static_cast<narrow*>(column.d_out));
      if (column.item_bytes == 8) move(static_cast<const wide*>(column.d_in), static_cast<wide*>(column.d_out));
    }
  }

 private:
  struct cluster_memory {
    unsigned offsets[cluster_tile];
    unsigned cursors[gather_slices];
  };

  struct row_range {
    std::int64_t first;
    std::uint64_t count;

    CUB_EXT_DEVICE bool has(std::int64_t row) const { return static_cast<std::uint64_t>(row) - first < count; }
  };

  /// The rows of the source that would lie where the output does, if the source reached that far. A gather whose
  /// source has no known length has one column.
  CUB_EXT_DEVICE row_range rows_under_output() const {
    if constexpr (Rows::may_overlap_output) {
      const Column column = columns[0];
      const auto bytes = reinterpret_cast<std::intptr_t>(column.d_out) - reinterpret_cast<std::intptr_t>(column.d_in);
      return {column.item_bytes == 4 ? bytes / 4 : bytes / 8, static_cast<std::uint64_t>(rows.size.get())};
    } else {
      return {0, 0};
    }
  }

  /// Keeps the passes away from a tile that reads the output, and has the direct gather redo all rows after them.
  ///
  /// Such a gather has a defined result only if every item that it reads ends as it began. The passes keep that true
  /// whenever it matters: they read nothing of the output, they leave this tile's part of it as it was, and every other
  /// part holds its final items by the time that the direct gather reads it.
  CUB_EXT_DEVICE void postpone(unsigned tile, unsigned tiles) {
    if (threadIdx.x == 0) detail::store_relaxed(&plan->direct_rows, rows.size.get());
    if (threadIdx.x <= gather_slices) cluster_starts[std::size_t{threadIdx.x} * tiles + tile] = 0;
#pragma unroll 1
    for (int item = 0; item < cluster_items; ++item)
      ranks[std::int64_t{tile} * cluster_tile + cluster_place(item)] = postponed;
  }

  CUB_EXT_DEVICE int count_from(std::int64_t first) const {
    return static_cast<int>(smaller<std::int64_t>(rows.size.get() - first, cluster_tile));
  }

  /// A warp turns the slices' counts into their starts, and stores those `stride` apart.
  static CUB_EXT_DEVICE void find_starts(unsigned* counts, std::uint16_t* starts, std::size_t stride) {
    unsigned earlier = 0;
#pragma unroll
    for (int first = 0; first < gather_slices; first += warp_threads) {
      const int slice = first + lane_rank();
      const unsigned through = detail::warp_inclusive_scan(counts[slice], cuda::std::plus<>{}, lane_rank());
      counts[slice] = earlier + through - counts[slice];
      starts[slice * stride] = static_cast<std::uint16_t>(counts[slice]);
      earlier += detail::shuffle(through, warp_threads - 1);
    }
    if (lane_rank() == 0) starts[gather_slices * stride] = static_cast<std::uint16_t>(earlier);
  }
};

template <class Rows>
__global__ void CUB_EXT_BOUNDS(cluster_threads, cluster_blocks) cluster_kernel(clustered_gather<Rows> gather) {
  wait_for_previous_grid();
  const sliced_rows sliced = gather.plan->slices();
  const unsigned tiles = sliced.count > 0 ? gather.tiles() : 0;
  if (blockIdx.x == 0 && threadIdx.x == 0 && tiles == 0) gather.plan->direct_rows = gather.rows.size.get();
#pragma unroll 1
  for (unsigned tile = blockIdx.x; tile < tiles; tile += gridDim.x) gather.cluster(sliced, tile, tiles);
}

/// Blocks draw the clusters of one slice after another, and of one column after another, so L2 needs only a few slices.
template <class Rows>
__global__ void CUB_EXT_BOUNDS(cluster_threads, 4) fetch_kernel(clustered_gather<Rows> gather) {
  wait_for_previous_grid();
  const sliced_rows sliced = gather.plan->slices();
  if (sliced.count == 0) return;
  constexpr unsigned warps = cluster_threads / warp_threads;
  const unsigned tiles = gather.tiles();
  const unsigned draws_each = gather_slices / warps * tiles;
  auto& told = detail::static_shared<unsigned[2]>();  // They take turns, which saves a barrier.
  unsigned turn = 0;
  const auto draw = [&] { return threadIdx.x == 0 ? atomicAdd(&gather.plan->drawn, 1U) : 0; };
  const auto tell_all = [&](unsigned number) {
    turn ^= 1;
    if (threadIdx.x == 0) told[turn] = number;
    __syncthreads();
    return told[turn];
  };
  unsigned earlier = 0;
  unsigned drawn = tell_all(draw());
  gather.each_column([&](auto* in, auto* out) {
#pragma unroll 1
    while (drawn - earlier < draws_each) {
      const unsigned next = draw();
      gather.fetch(in + sliced.least, out, (drawn - earlier) * warps + warp_rank(), tiles);
      drawn = tell_all(next);
    }
    earlier += draws_each;
  });
}

template <class Rows>
__global__ void CUB_EXT_BOUNDS(cluster_threads, decluster_blocks) decluster_kernel(clustered_gather<Rows> gather) {
  wait_for_previous_grid();
  const unsigned tiles = gather.plan->slices().count > 0 ? gather.tiles() : 0;
#pragma unroll 1
  for (unsigned tile = blockIdx.x; tile < tiles; tile += gridDim.x) gather.decluster(tile);
}

CUB_EXT_DETAIL_END
