// The shared memory in which one block sorts a tile.
#pragma once

#include <cub_ext/agent/bucket/columns.cuh>
#include <cub_ext/agent/tile_sort/tuning.cuh>
#include <cub_ext/block/radix_rank.cuh>
#include <cub_ext/tile/block_steps.cuh>
#include <cub_ext/tile/shared_carver.cuh>

CUB_EXT_DETAIL_BEGIN

/// A *pack* is a tile of several segments, each of which is sorted by itself. This says where its items lie.
struct pack_table {
  std::int64_t* shifts;       ///< For each segment, its position less its place.
  std::uint16_t* starts;      ///< For each segment, and one more.
  std::uint16_t* segment_of;  ///< For each place.

  CUB_EXT_HOST_DEVICE pack_table(shared_carver& carver, int threads, int items)
      : shifts(carver.take<std::int64_t>(threads)),
        starts(carver.take<std::uint16_t>(threads + 1)),
        segment_of(carver.take<std::uint16_t>(items)) {}
};

/// `Problem` has the types of a `sort_problem`. A tile with fewer `MostItems` for each thread is done sooner. One
/// that `IsQuick` also has fewer slots, and sorts nothing but itself.
template <class Problem, bool HasPacks, int MostItems = most_tile_sort_items, bool IsQuick = false>
struct tile_sort_layout {
  using key = typename Problem::key;
  using order = typename Problem::order_type;
  static constexpr bool stages_keys = Problem::keys_type::staged_bytes > 0;
  static constexpr bool stages_values = Problem::values_type::staged_bytes > 0;
  static constexpr bool stages_all = stages_keys && (stages_values || !Problem::has_values);
  static constexpr bool spreads = order::is_numeric && sizeof(key) <= 16 && stages_keys;

  /// What the block moves about: keys, or the places of wide ones.
  using held = std::conditional_t<stages_keys, key, int>;
  static constexpr int usual_items = detail::tile_sort_items(bytes_of<held>, order::looks_up || !stages_keys, spreads);
  static constexpr int items = smaller(usual_items, MostItems);
  static constexpr bool is_quick = IsQuick;
  static constexpr int slots_per_thread = is_quick ? quick_tile_slots : tile_slots;

  using number = std::conditional_t<spreads, typename order::projection, unsigned>;

  struct scalars {
    warp_words<unsigned> sums, fullest, low_extremes[2];
    std::uint16_t cuts[128];          ///< Where each warp's part of the spread keys begins.
    int warp_cuts[warp_threads + 1];  ///< For `share_merge`. The caller may use them between tiles.
    std::int64_t broadcast;           ///< For the caller.
    warp_words<number> extremes[2], differing;
  };

  scalars* shared;
  uninitialized<held>* keys;
  uninitialized<typename Problem::value>* values;
  std::uint16_t* indices;  ///< The place that each key came from. While keys are spread, where each slot starts.
  unsigned* counters;      ///< For each slot. Once keys are spread, their entries.
  digit_counters* digit_totals;
  std::int64_t* digit_shifts;  ///< For the caller, if it sorts more than a tile by digits.
  pack_table pack;

  CUB_EXT_HOST_DEVICE tile_sort_layout(shared_carver& carver, int threads)
      : shared(carver.take<scalars>(1)),
        keys(carver.take<uninitialized<held>>(threads * items)),
        values(carver.take<uninitialized<typename Problem::value>>(stages_values ? threads * items : 0)),
        indices(carver.take<std::uint16_t>(threads * (spreads ? slots_per_thread : items) + 1)),
        counters(carver.take<unsigned>(spreads ? threads * slots_per_thread : 0)),
        digit_totals(carver.take<digit_counters>(spreads ? 1 : 0)),
        digit_shifts(carver.take<std::int64_t>(spreads && stages_all && !is_quick ? 1 << ranked_digit_bits : 0)),
        pack(carver, HasPacks ? threads : 0, HasPacks ? threads * items : 0) {}
};

CUB_EXT_DETAIL_END
