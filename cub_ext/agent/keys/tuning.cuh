// The numbers of grouping and of joins by a table. See docs/design-keys.md.
#pragma once

#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// A block that keeps a table has its multiprocessor's shared memory to itself.
inline constexpr int table_threads = 1024;

/// The threads of a block in the short kernels before and after such a block's pass.
inline constexpr int step_threads = 512;

/// How many blocks of such a kernel a multiprocessor gets.
inline constexpr int step_blocks_each = 4;

/// How many rows a lane loads before it uses one. A multiprocessor then has up to 64 KB on their way.
CUB_EXT_HOST_DEVICE constexpr int rows_per_lane(int row_bytes) { return clamp(64 / row_bytes, 4, 16); }

/// The same in a look-up, which also holds a bucket for each row.
inline constexpr int lookups_per_lane = 8;

/// No key lies more buckets past its home. An index is half full, and gets that far only on keys that were chosen
/// against the hash.
inline constexpr int most_table_probes = 256;

/// A grouping gives up its table if a key finds no room in so many slots. That starts when it is about 70% full.
inline constexpr int most_grid_table_slots = 128;

/// A key that finds no room in so many slots of a block's table goes to the table in global memory.
inline constexpr int most_block_table_slots = 6;

// ---- Grouping.

/// Fewer rows are sorted in about the time that the table's launches take.
inline constexpr std::int64_t least_tabled_rows = 1 << 21;

/// The table has a slot for so many rows. With more keys than that, sorting them would be much of the whole sort.
inline constexpr int rows_per_slot = 8;

/// More slots, with their sums, would not stay in L2.
inline constexpr int most_group_slots = 1 << 21;

/// How many keys the sample has. About 20 of them repeat if the keys just fit the largest table.
inline constexpr int most_sampled_keys = 8192;

/// Where few groups are allowed, the sample has only one key for so many of them.
inline constexpr int groups_per_sampled_key = 4;

/// The table is tried if the sample has this share of the repeats that the most groups would give. The rest allows for
/// chance.
inline constexpr int least_repeats_percent = 88;

/// The table that counts the sample has up to so many homes of two slots. Its longest probes set the sample's time.
inline constexpr int most_sample_homes = 5 * most_sampled_keys / 2;

/// Where shared memory is scarce, it shrinks by so many homes at a time.
inline constexpr int sample_homes_step = most_sampled_keys / 8;

/// It keeps a slot for each key of the sample.
inline constexpr int least_sample_homes = most_sampled_keys / 2;

/// A block's own table saves nothing unless one in so many sampled keys repeats.
inline constexpr int sampled_keys_per_useful_repeat = 64;

/// With up to so many keys in the sample, lanes would queue at the same sum. So each lane has its own copy of a key.
inline constexpr int most_copied_keys = 32;

/// After a table, other aggregates are scatters, whose plan follows from a bound on the groups. Up to so many groups
/// have a launch of their own, which has room for copies of each total.
inline constexpr int most_copied_groups = 128;

/// Such a scatter beats a sort only while its totals are in shared memory. An exact sum's takes so many bytes there:
/// two limbs and the marks.
inline constexpr int exact_window_bytes = 20;

/// What a scatter needs of shared memory beside those totals.
inline constexpr int scatter_spare_bytes = 16 * 1024;

/// Where scatters limit the groups, the table has so many slots for each group that is allowed.
inline constexpr int slots_per_scattered_group = 4;

/// In an exact sum of sorted rows, a warp takes a cell of at least so many rows. On an H200, group-bys of up to 2
/// million rows take from 0.7 to 2.1 with 2,048. Most of them take longer.
inline constexpr int least_exact_cell_rows = 256;

/// Cells grow once there are so many.
inline constexpr int exact_cells_before_growth = 8192;

/// They grow up to so many rows. On an H200, a group-by of 2^26 rows takes up to 1.04 with half as many.
inline constexpr int most_exact_cell_rows = 4096;

/// A group of up to so many rows is summed by one lane, and a longer one by the warp.
inline constexpr int most_rows_for_a_lane = 128;

/// An exact sum's threads, and how many of its blocks a multiprocessor holds. Left alone the compiler takes registers
/// for every limb, which few sums need. With that, and 64 rows for a lane, such a group-by takes 1.06 to 1.15.
inline constexpr int exact_run_threads = 256, exact_run_blocks = 6;

// ---- Look-ups.

/// A small look-up is a guest, whose blocks have so many threads and no table of their own.
inline constexpr int guest_lookup_threads = 256;

/// An index has this many slots for each key.
inline constexpr int least_slots_per_key = 2;

/// It has up to this many while it still fits in shared memory, so that nearly every look-up takes one probe.
inline constexpr int most_slots_per_key = 16;

CUB_EXT_DETAIL_END
