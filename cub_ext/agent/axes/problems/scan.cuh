// Scans along an axis.
#pragma once

#include <cub_ext/agent/axes/tile_work.cuh>
#include <cub_ext/agent/lookback/problems/scan.cuh>

CUB_EXT_DETAIL_BEGIN

template <scan_kind Kind, class Accumulator, class In, class Out, class Operator, class Initial>
struct axis_scan {
  using item = value_of<In>;

  /// Results are staged in the output's type where that lets them leave in vectors. No bits depend on that choice.
  using output = std::conditional_t<std::is_pointer_v<Out>, value_of<Out>, Accumulator>;
  using result =
      std::conditional_t<std::is_convertible_v<Accumulator, output> && std::is_trivially_copyable_v<output> &&
                             sizeof(output) <= larger(sizeof(Accumulator), sizeof(word_pair)),
                         output, Accumulator>;
  using memory = axis_memory<item, Accumulator, result>;

  static constexpr bool keeps_items = true;
  static constexpr bool has_packs =
      points_to<In, item> && points_to<Out, result> && are_packable<item, Accumulator, result>;

  In in;
  Out out;
  Operator op;
  Initial initial;

  bool is_aligned_for_packs() const { return detail::starts_pack(in) && detail::starts_pack(out); }

  auto in_packs() const {
    using packs_in = const column_pack<item>*;
    using packs_out = column_pack<result>*;
    return axis_scan<Kind, column_pack<Accumulator>, packs_in, packs_out, on_packs<Operator>, initial_pack<Initial>>{
        reinterpret_cast<packs_in>(in), reinterpret_cast<packs_out>(out), {op}, {initial}};
  }

  /// A tile reads and writes only its own items, so the output may be the input.
  CUB_EXT_DEVICE void run(axis_tile_work<memory>& work, posted<Accumulator>* nodes) {
    const axis_tile& tile = work.tile;
    work.load(in, tile, /*is_constant=*/false);
    const maybe<Accumulator> seed = initial.template get<Accumulator>();
    if (memory::has_trees(work.tiling)) {
      work.fold_into_trees(tile, *this);
      work.build_trees(op);
      work.exchange_nodes(nodes, /*needs_prefix=*/true, seed, op);
    }

    const tile_strips strips = tile.strips(work.tiling);
    result* const results = memory::is_overlaid ? reinterpret_cast<result*>(work.items)
                                                : detail::place_in_stage(work.memory.results, out, strips);
    work.for_own_stretches(tile, [&](line_stretch stretch) {
      const maybe<Accumulator> prefix = work.prefix_of(stretch.line, stretch.index, seed, op);
      scan(work.items + stretch.start, results + stretch.start, stretch.items, tile.columns, prefix);
    });
    detail::store_tile(work.block, out, results, strips);
  }

  CUB_EXT_DEVICE Accumulator lift(const item& value, std::int64_t /*rank*/) const {
    return static_cast<Accumulator>(value);
  }

  /// Scans `count` items that lie `step` apart, from left to right. `running` is everything before them.
  CUB_EXT_DEVICE void scan(const item* items, result* results, int count, int step, maybe<Accumulator> running) {
    const auto take = [&](int rank, const item& value) {
      const Accumulator operand = lift(value, rank);
      auto& place = *reinterpret_cast<uninitialized<result>*>(results + rank * step);
      if constexpr (Kind == scan_kind::exclusive) place.set(static_cast<result>(running.get()));
      running.append(operand, op);
      if constexpr (Kind == scan_kind::inclusive) place.set(static_cast<result>(running.get()));
    };
    take(0, *items);
    detail::visit_later_items(items, count, step, take);
  }
};

CUB_EXT_DETAIL_END
