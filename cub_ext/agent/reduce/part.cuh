// How the warps of a block reduce one part of the input.
#pragma once

#include <cub_ext/agent/reduce/lanes.cuh>
#include <cub_ext/agent/reduce/plan.cuh>
#include <cub_ext/tile/stage.cuh>
#include <cub_ext/warp/reduce_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// A reduction with its input. Its parts are shaped for items of `ItemBytes`, whatever a stage holds of them, since
/// floating-point bits must not depend on the kind of iterator.
template <class Reduction, class In, class Size, int ItemBytes>
struct reduce_problem {
  using item = value_of<In>;
  static_assert(holds<reduction_contract<Reduction, item>>);

  using aggregate = typename Reduction::aggregate;
  static constexpr bool reads_originals = Reduction::template reads_originals<In>;

  /// Narrow items in plain memory are quicker to read from a stage, in vectors. Only floats need one grouping for both.
  static constexpr bool is_striped =
      Reduction::is_commutative && (ItemBytes >= 4 || (std::is_integral_v<aggregate> && !std::is_pointer_v<In>));

  /// Large aggregates leave a lane fewer items, which makes more parts.
  static constexpr int shaped_bytes =
      is_striped ? 4 : larger(ItemBytes, sizeof(aggregate) > 32 ? bytes_of<aggregate> : 0);
  static constexpr tile_shape shape =
      is_striped
          ? striped_reduction_shape
          : detail::shape_for(detail::reduction_tile_for(shaped_bytes, 2 * bytes_of<item> <= ItemBytes), shaped_bytes);
  using planner = reduction_planner<shaped_bytes, bytes_of<aggregate>, shape.warps, shape.items, is_striped>;

  /// Where originals are read, a stage holds their aggregates, and a lane's take several rounds.
  using staged = std::conditional_t<reads_originals, aggregate, item>;
  static constexpr int fitting_originals = (larger(most_original_bytes / larger(bytes_of<aggregate>, 4), 1) - 1) | 1;
  static constexpr int originals_in_a_round = divide_up(shape.items, divide_up(shape.items, fitting_originals)) | 1;
  static constexpr bool has_stage = !is_striped && !(reads_originals && originals_in_a_round == 1);
  static constexpr int most_staged = !has_stage ? 0 : reads_originals ? originals_in_a_round : shape.items;

  /// Whether an input that one block takes has a kernel of its own.
  static constexpr bool has_lone_kernel = planner::has_short_lone_lanes && !is_huge<staged>;

  Reduction reduction;
  In in;
  Size size;
  bool skips_stage = false;  ///< So that a small call can be a guest. The grouping is the same.

  /// How many items of each lane the stage holds at a time. With none, lanes read theirs where they lie.
  CUB_EXT_HOST_DEVICE int staged_items_for(const reduction_plan& plan) const {
    if (!has_stage) return 0;
    const bool is_as_good_as_striped = plan.lane_items == 1 && !std::is_pointer_v<In>;
    if (!is_huge<staged> && (plan.has_short_lanes || is_as_good_as_striped || skips_stage)) return 0;
    return smaller(plan.lane_items, int{most_staged});
  }

  /// The whole block reduces the `count` items from `first` on, of an input that has `size`. Returns whether this warp
  /// has written its `total`, as have all before it then.
  template <class Warp, class Index>
  CUB_EXT_DEVICE bool reduce_part(Warp& warp, int own, unsigned char* stage, const reduction_plan& plan, Index first,
                                  Index count, Index size, uninitialized<aggregate>& total) {
    if constexpr (is_striped) {
      if (own * warp_threads >= count) return false;
      const int thread = own * warp_threads + warp.rank;
      aggregate sum = detail::identity_of<decltype(reduction.op), aggregate>();
      if (thread < count) {
        const Index rows = (count - thread - 1) / planner::threads + 1;
        detail::fold_striped_lane<shape.items, planner::threads>(reduction, sum, in + (first + thread), rows);
      }
      sum = detail::warp_reduce<warp_threads>(sum, reduction.op, warp.rank, warp_threads);
      if (warp.rank == 0) total.set(sum);
      return true;
    } else {
      const auto combine = detail::combiner(reduction);
      const int fill_items = plan.lane_items * warp_threads;
      const Index warp_items = static_cast<Index>(plan.fills) * fill_items;
      const Index begin = first + own * warp_items;
      const Index end = smaller(begin + warp_items, first + count);
      auto* const own_stage =
          reinterpret_cast<uninitialized<staged>*>(stage) + own * warp_threads * staged_items_for(plan);
      bool has_total = false;
#pragma unroll 1
      for (Index offset = begin; offset < end; offset += fill_items, has_total = true) {
        // The compiler would otherwise work out an iterator's every address before this loop, and spill them.
        if constexpr (!std::is_pointer_v<In> || reads_originals)
          warp.rank = static_cast<int>(thread_index_afresh() % warp_threads);
        const auto items = static_cast<int>(smaller<Index>(end - offset, fill_items));
        const int lane_first = warp.rank * plan.lane_items;
        const int lane_count = clamp(items - lane_first, 0, plan.lane_items);
        if constexpr (!std::is_pointer_v<In> || reads_originals) {
          const int ahead = reduction_prefetch_fills * fill_items;
          if (!plan.has_short_lanes && size - offset >= ahead + fill_items)
            warp.prefetch(in + (offset + ahead), fill_items);
        }
        uninitialized<aggregate> sum = fold_fill(warp, own_stage, plan, in + offset, items, lane_count);
        if (lane_count > 0) reduction.place(sum.get(), offset + lane_first);
        detail::fold_lanes(sum, combine, warp.rank, __popc(__ballot_sync(all_lanes, lane_count > 0)));
        if (warp.rank != 0) continue;
        if (has_total) sum.set(combine(total.get(), sum.get()));
        total = sum;
      }
      return has_total;
    }
  }

 private:
  /// Each lane folds its `lane_count` of the warp's `count` items.
  template <class Warp, class It>
  CUB_EXT_DEVICE uninitialized<aggregate> fold_fill(Warp& warp, [[maybe_unused]] uninitialized<staged>* stage,
                                                    const reduction_plan& plan, It items, int count, int lane_count) {
    if constexpr (!has_stage || !is_huge<staged>) {
      constexpr int widest = larger(shaped_bytes, bytes_of<aggregate> / 4);
      constexpr int batch = widest <= 4 ? 4 : widest <= 16 ? 2 : 1;
      if (staged_items_for(plan) == 0)
        return detail::fold_unstaged_lane<batch>(reduction, items + smaller(warp.rank * plan.lane_items, count),
                                                 lane_count);
    }
    if constexpr (has_stage && reads_originals) {
      return fold_originals(warp, stage, plan, items, count, lane_count);
    } else if constexpr (has_stage) {
      if constexpr (std::is_pointer_v<It> || is_huge<item> || !moves_as_bytes<item>) {
        warp.hand_over_stage();
        constexpr int words = clamp(shape.items * bytes_of<item>, 4, detail::most_loading_bytes(4)) / 4;
        warp.template load<words>(&stage->get(), items, count);
        warp.finish_loads();
      } else {
        warp.sync();
        detail::stage_striped<shape.items>(stage, warp.rank, count,
                                           [&](std::ptrdiff_t index) { return static_cast<item>(items[index]); });
        warp.sync();
      }
      if (lane_count == 0) return {};
      return detail::fold_staged_lane(
          reduction, staged_lane<item, shape.items>{&stage[warp.rank * plan.lane_items].get(), lane_count});
    } else {
      return {};
    }
  }

  /// Neighbouring lanes lift neighbouring items where they lie, and stage the results for the lanes that own them.
  template <class Warp, class It>
  CUB_EXT_DEVICE uninitialized<aggregate> fold_originals(Warp& warp, uninitialized<aggregate>* stage,
                                                         const reduction_plan& plan, It items, int count,
                                                         int lane_count) {
    constexpr int each = originals_in_a_round;
    const auto combine = detail::combiner(reduction);
    const auto lift = [&](std::ptrdiff_t index) { return reduction.lift_in_place(items, index); };
    const int stride = staged_items_for(plan);
    maybe<aggregate> total{};
#pragma unroll 1
    for (int first = 0; first < plan.lane_items; first += each) {
      warp.sync();
      if (each >= shape.items || plan.lane_items <= each) {
        detail::stage_striped<each>(stage, warp.rank, count, lift);
      } else {
        if (first == 0) warp.prefetch(items, count);
        uninitialized<aggregate> lifted[each] = {};
#pragma unroll
        for (int row = 0; row < each; ++row) {
          const unsigned slot = row * warp_threads + warp.rank;
          const auto rank = static_cast<int>(first + slot % each);
          const auto index = static_cast<int>(slot / each * plan.lane_items + rank);
          if (rank < plan.lane_items && index < count) lifted[row].set(lift(index));
        }
#pragma unroll
        for (int row = 0; row < each; ++row) detail::put_staged(stage, row * warp_threads + warp.rank, lifted[row]);
      }
      warp.sync();
      const staged_lane<aggregate, each, 1> lane{&stage[warp.rank * stride].get(), smaller(lane_count - first, each)};
      lane.visit([&](int /*rank*/, const aggregate& lifted) { total.append(lifted, combine); });
    }
    return total.value;
  }
};

CUB_EXT_DETAIL_END
