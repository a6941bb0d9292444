// The numbers by which a sort chooses its route and shapes its levels. No result depends on any of them.
//
// The pass's own numbers are in bucket/tuning.cuh, and those of a block's sort in tile_sort/tuning.cuh.
#pragma once

#include <cub_ext/agent/bucket/tuning.cuh>
#include <cub_ext/agent/tile_sort/tuning.cuh>

CUB_EXT_DETAIL_BEGIN

/// How many bits of a key one pass sorts by. A digit's values must fit the pass's `most_buckets`.
inline constexpr int digit_bits = 8;
inline constexpr int digit_values = 1 << digit_bits;
static_assert(
    digit_bits >= 2 && digit_values <= most_buckets,
    "a digit has 2 to 8 bits: `sort_control` has one bit of a word for each, and a bucket's number is a byte");

/// What a guest's finish leaves of the shared memory. See `most_guest_items`.
inline constexpr int hosts_shared_bytes = 4 * 1024;

/// The most threads of a guest's finish. They have up to 64 registers each, and must leave room for a warp in each
/// quarter of the multiprocessor.
inline constexpr int most_guest_finish_threads = 1024 - 4 * warp_threads;

// ---- Counting and classifying.

template <class Problem>
inline constexpr int count_threads = Problem::most_threads;

/// A block that counts digits has at least so many items, since it must add its sums to the others'. With four times as
/// many, sorts of 20,000 to 300,000 keys take 1.05 to 1.09 of the time on an H200.
inline constexpr int least_counted_items = 4096;

/// How many blocks that classify a multiprocessor has.
inline constexpr int classify_blocks = 4;

/// How many keys a thread takes down the tree of splitters together.
CUB_EXT_HOST_DEVICE constexpr int classified_rows(int key_bytes) {
  if (key_bytes <= 8) return 8;
  return key_bytes <= 16 ? 4 : 2;
}

// ---- The finish.

/// The threads of its usual block, and how many blocks a multiprocessor has. Under a comparator that looks things up it
/// has one, so that L1 holds the rows that are compared.
inline constexpr int finish_threads = 512, finish_blocks = 2;

/// A sort by a comparator of up to this many items is one block's.
inline constexpr int most_lone_merge_items = 4096;

/// In the runs of a small sort, a thread that would have more than `most_kept_run_items` has `run_items`, and runs are
/// half as long. On an H200, sorts of 300 to 100,000 keys of 4 or 8 bytes then take 0.74 to 1.01 of the time, but
/// 3,000 keys by a cheap comparator take 1.12. One block for those takes 0.96, but 1.27 by a costly comparator.
inline constexpr int most_kept_run_items = 7, run_items = 5;

/// Up to this many items, a sort by a comparator merges sorted runs. Levels would cost more.
inline constexpr int most_merged_items = 100000;

// Items that are not staged move slowly through one multiprocessor, so small sorts share them out among blocks. On an
// H100, sorts of 3,000 to 10,000 such items take 2 to 4 times as long without the next two numbers.

/// A sort by a comparator cuts items that are not staged into about this many runs.
inline constexpr int unstaged_runs = 32;

/// Such a run has at least this many items.
inline constexpr int least_unstaged_run = 192;

/// Segments may hold more items than their call says. The table of jobs has room for so many of those.
inline constexpr int most_unforeseen_jobs = 1 << 18;

/// Small sorts have smaller packs, so that every multiprocessor gets some.
inline constexpr int least_pack_items = 1024;

/// One block sorts a segment's sample while the others may idle, so smaller sorts take fewer.
inline constexpr int items_per_sample = 256;
inline constexpr int least_samples_per_bucket = 8, most_samples_per_bucket = 32;

/// A split has fewer buckets, unless a block's tile has room for this many samples for each.
inline constexpr int least_tile_items_per_bucket = 12;

/// Levels go on until a block could finish a bucket this many times as large as expected.
inline constexpr double bucket_headroom = 3;

/// A guest has smaller blocks. With more than so many samples for each bucket, it needs less headroom.
inline constexpr int samples_for_less_headroom = 10;
inline constexpr double guest_bucket_headroom = 2.75;

/// The mean bucket of a sort's first level fills some share of a block. Between these shares, a sort by a comparator
/// has blocks of twice the size, which spare it most of a second level. On an H100 it then takes 0.83 to 1.0 of the
/// time, and beyond them up to 1.2.
inline constexpr double least_fullness_for_large_blocks = 0.45;
constexpr double most_fullness_for_large_blocks(int key_bytes) { return key_bytes <= 4 ? 2.5 : 1.1; }

// ---- Short segments of numbers.

/// Up to this length, one warp can sort a segment.
inline constexpr int longest_short_segment = 512;

/// Beyond this length a pack is quicker, if there are enough such segments to fill it. So in a large sort whose mean is
/// over half as long, only segments up to this length are short, and none is if the mean is longer still.
inline constexpr int shortest_packed_mean = 256;

/// A sort of up to this many items is mostly latency, and a warp has less of that than a pack.
inline constexpr int most_unpacked_items = 1 << 20;

/// Where 32 neighbouring segments have at most this length, a thread sorts each.
inline constexpr int longest_tiny_segment = 4;

/// How many warps of that kernel a multiprocessor should have registers for.
inline constexpr int short_segment_warps = 28;

/// A warp takes segments for up to so many batches, as long as each multiprocessor still gets so many warps.
inline constexpr int most_warp_batches = 8;
inline constexpr int least_short_segment_warps = 64;

/// What the two ways to sort a batch cost, in one unit. To count, an item takes a step for each item of its segment,
/// and some more. A network has `levels` of merges across lanes.
inline constexpr int counting_overhead = 12;
CUB_EXT_HOST_DEVICE constexpr int counting_step_cost(int number_bytes) { return number_bytes / 2 + 1; }
CUB_EXT_HOST_DEVICE constexpr int network_round_cost(int levels) { return 12500 + 5000 * levels; }

/// A sort of up to `most_unpacked_items` in few segments gives each a block, if its mean fits one: that takes two
/// launches in place of seven. So does a sort by one digit of at least this many segments, if their mean lies within
/// these bounds. Keys that are only counted may have fewer segments.
inline constexpr int least_streamed_segments = 32;
inline constexpr int least_streamed_mean = 1400, most_streamed_mean = 65536;

// ---- Small and medium sorts of numbers.

/// Up to this many 4-byte numbers for each root of a multiprocessor are ranked by counting.
inline constexpr int ranked_items_per_root = 560;

/// From this size on, a sort by one digit finds its ranks sooner by tallying the digits.
inline constexpr int least_tallied_items = 2048;

/// A sort by one digit is quicker with a pass than as a medium one, and from this size on so is one by two.
inline constexpr int least_two_pass_items = 300000;

/// A sort of n items draws about this many times the root of n samples, within these bounds. Ranking them takes a time
/// that grows with their square.
inline constexpr double samples_per_root = 2.9;
inline constexpr int least_medium_samples = 256, most_medium_samples = 4096;

/// A mean bucket and a tile have at least so many items.
inline constexpr int least_medium_bucket = 256;
inline constexpr int least_medium_tile = 512;

inline constexpr int most_medium_tiles = 256;

/// The least threads of a block that orders a tile or sorts a bucket.
inline constexpr int least_medium_threads = 256;

/// A sort is medium only if a block can hold a bucket that is so many standard deviations fuller than the mean. At the
/// very limit, one sort in 200 then has a bucket that takes the slow way. Blocks have room for one more if they can.
inline constexpr double medium_bucket_deviations = 4.1;

// ---- Radix sorts.

/// In a sort by a key function, items of up to so many bytes move with their keys. Wider ones are gathered afterwards.
/// Four passes move 16 bytes about as often as passes of positions and a gather do.
inline constexpr int widest_item_beside_key = 16;

/// Up to this many digits, a pass for each takes less time than levels do.
CUB_EXT_HOST_DEVICE constexpr int most_plain_digits(bool spreads) { return spreads ? 4 : 6; }

/// A finish replaces passes only if no bucket has more than its share among so many blocks. That needs a digit with far
/// more values than this.
inline constexpr int least_finishing_blocks = 16;

/// From these sizes on, a plan repays its launches: for keys that plain passes would otherwise sort, and for wider
/// ones.
inline constexpr std::int64_t least_planned_narrow_size = 1 << 25;
inline constexpr std::int64_t least_planned_wide_size = 1 << 20;

/// Below this size, levels gain little on a pass for each digit, and lose where a finish cannot spread the keys.
inline constexpr std::int64_t least_split_size = 1 << 23;

/// Where the top two digits leave long buckets, a key with its value gets a third pass if it has up to so many bytes.
/// On an H100, levels then take 1.02 to 1.09 of the time for 8 bytes, 0.93 to 1.05 for 12, and 0.88 to 0.97 for 16.
inline constexpr int widest_for_third_pass = 12;

CUB_EXT_DETAIL_END
