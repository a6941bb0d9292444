// Every number and choice that the lookback kernel is tuned by. TUNING_METHOD
#pragma once

#include <cub_ext/tile/arrangement.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

// ---- Tiles. Their shapes decide how floating-point items are grouped, so a change here may change the tests' digests.

/// Seven of these fit on a Hopper multiprocessor, which keeps enough bytes in flight while tiles wait. MEASURED_usual
inline constexpr tile_budget usual_tile{4, 30 * 1024};

/// For lanes that pack their items in registers beside many flags or cursors. MEASURED_tight
inline constexpr tile_budget tight_tile{4, 26 * 1024};

/// For keys with values, which the usual size cuts into more tiles than the scanner can serve on an H200.
/// MEASURED_keyed
inline constexpr tile_budget keyed_tile{4, 36 * 1024};

/// Reductions wait for no prefix, and fewer tiles mean less work for the scanner. MEASURED_reduction
inline constexpr tile_budget reduction_tile{8, 46 * 1024};

/// Set operations keep their merged keys in registers. MEASURED_set
inline constexpr tile_budget set_keys_tile{4, 28 * 1024}, set_pairs_tile{4, 24 * 1024};

/// Narrow items have many flags, and a partition has cursors unless its own flags shorten the lanes.
constexpr tile_budget selection_tile(int item_bytes, int flag_bytes, int value_bytes, bool writes_rest) {
  if (value_bytes > 0) return keyed_tile;
  return item_bytes < 4 || (writes_rest && flag_bytes == 0) ? tight_tile : usual_tile;
}

/// How many blocks of a multiprocessor get registers. MEASURED_blocks
constexpr int most_lookback_blocks(tile_shape shape) { return shape.warps <= usual_tile.warps ? 7 : 4; }

// ---- The order in which lanes call a user's predicate or transform on the items of `In`. No result depends on it.

/// Computed integers are often row numbers, through which the function reads memory. MEASURED_order
template <class In>
inline constexpr arrangement call_order =
    !std::is_pointer_v<In> && std::is_integral_v<value_of<In>> && sizeof(value_of<In>) >= 4 ? arrangement::striped
                                                                                            : arrangement::blocked;

// ---- Loads.

/// How far ahead a warp asks L2 for items: about 2 MB. That pays only where a call writes as much as it reads.
/// MEASURED_prefetch
inline constexpr int prefetch_warp_tiles = 256;

/// The same for set operations: about 5 MB. MEASURED_set_prefetch
inline constexpr int set_prefetch_tiles = 192;

/// Nothing else in a reduction needs registers, so plain loads bring all of a lane's items in one trip. MEASURED_rbatch
inline constexpr int reduction_load_batch = shape_for(reduction_tile, 4).items;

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
inline constexpr int small_call_waves = 2;

/// MEASURED_clear
inline constexpr int clear_threads = 256;

/// A set operation's look-up of one key costs about as much as streaming this many bytes. MEASURED_lookup
inline constexpr int bytes_per_lookup = 512;

/// A segmented scan stores where every `32 * segments_per_lane`-th segment starts. MEASURED_segments
inline constexpr int segments_per_lane = 8;

CUB_EXT_DETAIL_END
