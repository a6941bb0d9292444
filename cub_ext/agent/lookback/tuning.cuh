// Every number and choice that the lookback kernel is tuned by. TUNING_METHOD
#pragma once

#include <cub_ext/core/may_read_memory.cuh>
#include <cub_ext/core/operators.cuh>
#include <cub_ext/tile/arrangement.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

// ---- Tiles. Their shapes decide how floating-point items are grouped, so a change here may change the tests' digests.

/// Seven of these fit on a Hopper multiprocessor, which keeps enough bytes in flight while tiles wait. MEASURED_usual
inline constexpr tile_budget usual_tile{4, 30 * 1024, {7}};

/// For lanes that pack their items in registers beside many flags or cursors. MEASURED_tight
inline constexpr tile_budget tight_tile{4, 26 * 1024, {7}};

/// For keys with values, which the usual size cuts into more tiles than the scanner can serve on an H200.
/// MEASURED_keyed
inline constexpr tile_budget keyed_tile{4, 36 * 1024, {7}};

/// Reductions wait for no prefix, and fewer tiles mean less work for the scanner. MEASURED_reduction
inline constexpr tile_budget reduction_tile{8, 46 * 1024, {4}};

/// Set operations keep their merged keys in registers. MEASURED_set
inline constexpr tile_budget set_keys_tile{4, 28 * 1024, {7}}, set_pairs_tile{4, 24 * 1024, {7}};

/// For items over 8 bytes, whose aggregates slow the scanner. Over 32 bytes, fewer warps give a lane several items.
/// MEASURED_wide
constexpr tile_budget reduction_tile_for(int item_bytes) {
  return item_bytes <= 8 ? reduction_tile : tile_budget{item_bytes > 32 ? 4 : 8, 62 * 1024, {3}};
}

/// The same for keys with values over 8 bytes. MEASURED_wide_keyed
inline constexpr tile_budget wide_keyed_tile{4, 55 * 1024, {4}};

/// A user's operator may be slow, and a lane calls it twice for each item in turn. So lanes have fewer.
/// MEASURED_operator
inline constexpr tile_budget operator_tile{8, 36 * 1024, {6}};

// ---- Calls whose functions or iterators `may_read_memory`. Their look-ups need L1, and warps to hide their latency.

/// MEASURED_lookup_tile
inline constexpr tile_budget lookup_tile{8, 20 * 1024, {6, 132}};

/// A partition's cursors need more registers. MEASURED_lookup_partition
inline constexpr tile_budget partition_lookup_tile{8, 20 * 1024, {5, 132}};

/// The same for keys with values, or items with flags. MEASURED_keyed_lookup
inline constexpr tile_budget keyed_lookup_tile{4, 28 * 1024, {6, 196}};

/// MEASURED_set_lookup
inline constexpr tile_budget set_lookup_tile{8, 16 * 1024, {5, 132}};

/// Narrow items have many flags, and a partition has cursors unless its own flags shorten the lanes.
constexpr tile_budget selection_tile(int item_bytes, int flag_bytes, int value_bytes, bool writes_rest, bool looks_up) {
  if (looks_up && flag_bytes + value_bytes >= 4) return keyed_lookup_tile;
  if (looks_up) return writes_rest ? partition_lookup_tile : lookup_tile;
  if (value_bytes > 0) return keyed_tile;
  return item_bytes < 4 || (writes_rest && flag_bytes == 0) ? tight_tile : usual_tile;
}

/// For tiles whose shape must stay as it is, since it groups floating-point items. MEASURED_cache
constexpr tile_budget leaving_cache(tile_budget budget, bool looks_up) {
  return looks_up ? tile_budget{budget.warps, budget.bytes, {budget.resident.blocks, 164}} : budget;
}

/// The order in which lanes call a predicate, an equality or a transform on items of type `T`. No result depends on it.
///
/// Items are often row numbers, and neighbours then look up neighbouring rows. MEASURED_order
template <class T, class... Functions>
inline constexpr arrangement call_order =
    sizeof(T) >= 4 && may_read_memory<T, Functions...> ? arrangement::striped : arrangement::blocked;

/// Computed integers are often row numbers even for a predicate or a transform that has no state.
template <class In, class... Functions>
inline constexpr arrangement unary_call_order =
    !std::is_pointer_v<In> && std::is_integral_v<value_of<In>> && sizeof(value_of<In>) >= 4
        ? arrangement::striped
        : call_order<value_of<In>, Functions...>;

// ---- Loads.

/// How far ahead a warp asks L2 for items: about 2 MB. That pays only where a call writes as much as it reads.
/// MEASURED_prefetch
inline constexpr int prefetch_warp_tiles = 256;

/// The same for set operations: about 5 MB. MEASURED_set_prefetch
inline constexpr int set_prefetch_tiles = 192;

/// Nothing else in a reduction needs registers, so plain loads bring all of a lane's items in one trip. MEASURED_rbatch
CUB_EXT_HOST_DEVICE constexpr int reduction_load_batch(int lane_bytes) { return clamp(lane_bytes / 4, 1, 62); }

/// MEASURED_rprefetch
inline constexpr int reduction_prefetch_warp_tiles = 3072;

// ---- The scanner.

/// Tiles that wait need its rounds short. Those that do not can outrun it, unless its rounds are wide. MEASURED_rounds
constexpr int scanner_groups_per_warp(bool tiles_wait, int aggregate_bytes) {
  return tiles_wait || aggregate_bytes > 32 ? 1 : 2;
}

/// After this many idle rounds the scanner gives up its place. That is some 50 us, several times what a full device
/// takes to load its first tiles. MEASURED_leave
inline constexpr unsigned polls_before_leaving = 64;

/// A tile sleeps this long between polls for its prefix. MEASURED_pause
inline constexpr unsigned poll_nanoseconds = 100;

/// A tile looks this seldom at whether it must take over, since all tiles read that one word. MEASURED_handover
inline constexpr unsigned polls_per_handover_check = 4;

// ---- Launches.

/// Up to this many waves of tiles, a call clears its own states and saves a launch. MEASURED_waves
constexpr int small_call_waves(bool tiles_wait) { return tiles_wait ? 2 : 1; }

/// MEASURED_clear
inline constexpr int clear_threads = 256;

/// A set operation's look-up of one key costs about as much as streaming this many bytes. MEASURED_lookup
inline constexpr int bytes_per_lookup = 384;

/// A segmented scan stores where every `32 * segments_per_lane`-th segment starts. MEASURED_segments
inline constexpr int segments_per_lane = 8;

/// How many of those groups a warp measures. MEASURED_groups
inline constexpr int segment_groups_per_warp = 4;

/// Groups with few items are padded, so that a warp of the scan reads about this many at most. MEASURED_pad
inline constexpr int most_segment_groups = 16;

CUB_EXT_DETAIL_END
