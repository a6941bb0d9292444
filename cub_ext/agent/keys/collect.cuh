// Collects the distinct keys in a table, with an integer sum for each, or finds that the rows had better be sorted.
#pragma once

#include <cub_ext/agent/keys/rows.cuh>
#include <cub_ext/agent/keys/table.cuh>
#include <cub_ext/core/hash.cuh>
#include <cub_ext/core/no_values.cuh>
#include <cub_ext/tile/exact_sums.cuh>
#include <cub_ext/tile/shared_carver.cuh>
#include <cub_ext/warp/word_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// Both routes of a grouping are launched. These are the sizes of their kernels, and those of one route are zero.
struct group_control {
  std::int64_t rows;  ///< A copy of the call's size, which its count may overwrite.
  std::int64_t sorted_rows;
  std::int64_t sorted_groups;
  std::int64_t tabled_rows;
  std::int64_t tabled_groups;
  std::uint32_t gives_up_table;
  bool blocks_have_tables;
  bool lanes_have_copies;
};

template <class Word>
using grid_table = key_table<Word, word_pair>;

template <class Word>
using block_table = key_table<Word, std::uint64_t>;

/// `Values` and `Sum` are both `no_values` if only keys are wanted.
template <class Codes, class Word, class Values, class Sum>
struct collect_problem {
  using word = Word;
  using sum = Sum;
  static constexpr bool has_sums = are_given<Sum>;
  static constexpr int sum_bytes = has_sums ? bytes_of<Sum> : 0;
  static constexpr int threads = smaller(table_threads, most_block_threads<true>);

  Codes codes;
  Values values;
  scrambler<Word> scramble;
  grid_table<Word> table;
  Sum* sums;  ///< For each slot.
  group_control* control;

  CUB_EXT_DEVICE Word hash_at(std::int64_t row) { return scramble(static_cast<Word>(codes[row])); }

  /// The hash of a random one of so many `rows`, at least one. No input can be arranged against the draws.
  CUB_EXT_DEVICE Word drawn_hash(unsigned draw, std::int64_t rows) {
    const double fraction = detail::noise_of(draw + static_cast<std::uint32_t>(scramble.secret)) * 0x1p-32;
    return hash_at(static_cast<std::int64_t>(fraction * static_cast<double>(rows)));
  }

  /// Returns whether the table had room, and otherwise gives it up.
  CUB_EXT_DEVICE bool add_to_table(Word hash, [[maybe_unused]] Sum amount) const {
    const int slot = table.find_or_insert(hash, table.home_of(hash));
    if (slot == not_in_table) {
      give_up();
      return false;
    }
    if constexpr (has_sums) atomicAdd(sums + slot, amount);
    return true;
  }

  /// Invariant: the flag only saves work in this kernel. The next one reads it when all blocks have ended.
  CUB_EXT_DEVICE void give_up() const { detail::store_relaxed(&control->gives_up_table, 1U); }
  CUB_EXT_DEVICE bool is_given_up() const { return detail::load_relaxed(&control->gives_up_table) != 0; }
};

// ---- The sample.

/// How many keys of a sample were drawn at least once, twice and three times.
struct key_census {
  static constexpr int levels = 3;
  int at_least[levels];

  CUB_EXT_DEVICE int distinct() const { return at_least[0]; }
  CUB_EXT_DEVICE int exactly(int times) const { return at_least[times - 1] - at_least[times]; }
};

/// The shared memory of the block that draws the sample.
struct sample_memory {
  using mark_words = unsigned[key_census::levels];
  static constexpr int word_bits = 32;

  block_table<std::uint32_t> seen;
  mark_words* marks;  ///< Each draw sets its slot's bit on one more level.
  key_census* census;

  CUB_EXT_HOST_DEVICE sample_memory(shared_carver& carver, int homes)
      : seen{carver.take<std::uint64_t>(homes + int{table_margin}), static_cast<unsigned>(homes), most_table_probes},
        marks(carver.take<mark_words>(mark_count())),
        census(carver.take<key_census>(1)) {}

  CUB_EXT_HOST_DEVICE int mark_count() const { return divide_up(seen.slot_count(), word_bits); }

  /// The block calls this.
  CUB_EXT_DEVICE void clear() const {
    for (unsigned bucket = threadIdx.x; bucket < seen.bucket_count(); bucket += blockDim.x) seen.clear(bucket);
    for (int index = thread_rank(); index < mark_count(); index += block_threads()) {
      for (unsigned& word : marks[index]) word = 0;
    }
    if (thread_rank() == 0) *census = {};
    __syncthreads();
  }

  /// Returns the level on which it set the bit, or `levels` if all had it.
  CUB_EXT_DEVICE int mark(int slot) const {
    const unsigned bit = 1U << slot % word_bits;
    int level = 0;
    for (unsigned& word : marks[slot / word_bits]) {
      if ((detail::peek_shared(&word) & bit) == 0 && (atomicOr(&word, bit) & bit) == 0) break;
      ++level;
    }
    return level;
  }
};

/// One block draws `draws` rows.
template <class Problem>
CUB_EXT_DEVICE key_census take_key_census(Problem& problem, std::int64_t rows, int draws, int homes) {
  constexpr int batch = 8;
  shared_carver carver{dynamic_shared()};
  const sample_memory shared(carver, homes);
  shared.clear();

  key_census own{};
  for (int first = thread_rank(); first < draws; first += batch * block_threads()) {
    std::uint32_t hashes[batch];
#pragma unroll
    for (int index = 0; index < batch; ++index) {
      const auto hash = problem.drawn_hash(smaller(first + index * block_threads(), draws - 1), rows);
      hashes[index] = static_cast<std::uint32_t>(hash >> (8 * sizeof hash - 32));
    }
#pragma unroll
    for (int index = 0; index < batch; ++index) {
      if (first + index * block_threads() >= draws) break;
      const int slot = shared.seen.find_or_insert(hashes[index], shared.seen.home_of(hashes[index]));
      const int marked = slot == not_in_table ? 0 : shared.mark(slot);
#pragma unroll
      for (int level = 0; level < key_census::levels; ++level) own.at_least[level] += level == marked ? 1 : 0;
    }
  }
#pragma unroll
  for (int level = 0; level < key_census::levels; ++level) {
    const int in_warp = detail::warp_sum(own.at_least[level]);
    if (lane_rank() == 0) atomicAdd(&shared.census->at_least[level], in_warp);
  }
  __syncthreads();
  return *shared.census;
}

/// The first block decides from a sample whether to try the table, while the others clear that.
///
/// If a sample has s keys once and d twice, there are at least about s^2 / 2d, which is Chao's estimate. Frequent keys
/// play no part in it. It is too low if the rare keys are uneven, and then the table itself finds out.
template <class Problem, class Size>
__global__ void CUB_EXT_BOUNDS(Problem::threads, 1)
    start_table_kernel(Problem problem, Size size, int most_groups, int sample_homes) {
  wait_for_previous_grid();
  if (blockIdx.x > 0) {
    const unsigned first = (blockIdx.x - 1) * blockDim.x + threadIdx.x;
    const unsigned stride = (gridDim.x - 1) * blockDim.x;
    for (unsigned bucket = first; bucket < problem.table.bucket_count(); bucket += stride) problem.table.clear(bucket);
    if constexpr (Problem::has_sums) {
      const auto slot_count = static_cast<unsigned>(problem.table.slot_count());
      for (unsigned slot = first; slot < slot_count; slot += stride) problem.sums[slot] = 0;
    }
    return;
  }
  const std::int64_t rows = size.get();
  const int draws = rows == 0 ? 0 : smaller(most_sampled_keys, most_groups / groups_per_sampled_key);
  const key_census census = detail::take_key_census(problem, rows, draws, sample_homes);
  if (thread_rank() != 0) return;
  group_control control{};
  control.rows = rows;
  const int twice_at_most_groups = census.exactly(1) * census.exactly(1) / (2 * most_groups);
  control.gives_up_table = census.exactly(2) < twice_at_most_groups * least_repeats_percent / 100 ? 1 : 0;
  control.blocks_have_tables = draws - census.distinct() >= draws / sampled_keys_per_useful_repeat;
  control.lanes_have_copies = Problem::has_sums && census.distinct() <= most_copied_keys;
  *problem.control = control;
}

/// In its place, where the host knows that there is no table.
template <class Size>
__global__ void start_without_table_kernel(group_control* control, Size size) {
  wait_for_previous_grid();
  group_control sizes{};
  sizes.rows = size.get();
  sizes.sorted_rows = sizes.rows;
  *control = sizes;
}

// ---- The pass.

/// A block's own table and sums, in front of those in global memory. The first keys to arrive keep its slots.
template <class Problem>
class block_groups {
  using word = typename Problem::word;
  using sum = typename Problem::sum;
  static constexpr int width = block_table<word>::width;
  static constexpr int halves = Problem::sum_bytes / 4;

 public:
  static constexpr int bucket_bytes = width * (bytes_of<word> + Problem::sum_bytes);

  CUB_EXT_DEVICE block_groups(unsigned homes, bool lanes_have_copies)
      : table_{reinterpret_cast<std::uint64_t*>(dynamic_shared()), homes, most_block_table_slots / width},
        sums_(reinterpret_cast<unsigned*>(table_.buckets + table_.bucket_count())),
        shift_(lanes_have_copies ? lane_rank() : 0) {}

  CUB_EXT_DEVICE void clear() const {
    for (unsigned bucket = threadIdx.x; bucket < table_.bucket_count(); bucket += blockDim.x) table_.clear(bucket);
    for (int half = thread_rank(); half < halves * table_.slot_count(); half += block_threads()) sums_[half] = 0;
  }

  /// The common case. Returns whether the key was in its home bucket.
  CUB_EXT_DEVICE bool add_at_home(word hash, sum amount) const {
    const unsigned home = home_of(hash);
    const int place = table_.place_in(table_.peek(home), hash);
    if (place != not_in_table) add(static_cast<int>(home * width) + place, amount);
    return place != not_in_table;
  }

  /// Returns whether the key had a slot or got one.
  CUB_EXT_DEVICE bool add_anywhere(word hash, sum amount) const {
    const int slot = table_.find_or_insert(hash, home_of(hash));
    if (slot != not_in_table) add(slot, amount);
    return slot != not_in_table;
  }

  /// The block adds all that it has to the table in global memory, unless that is given up.
  CUB_EXT_DEVICE void hand_over(const Problem& problem) const {
    bool goes_on = true;
    for (unsigned bucket = threadIdx.x; goes_on && bucket < table_.bucket_count(); bucket += blockDim.x)
      table_.for_each_in(bucket, [&](int slot, word hash) { goes_on &= problem.add_to_table(hash, sum_at(slot)); });
  }

 private:
  CUB_EXT_DEVICE unsigned home_of(word hash) const { return table_.home_of(hash) + (Problem::has_sums ? shift_ : 0); }

  CUB_EXT_DEVICE void add([[maybe_unused]] int slot, [[maybe_unused]] sum amount) const {
    if constexpr (halves == 1) atomicAdd(sums_ + slot, amount);
    if constexpr (halves == 2) detail::add_to_halves(sums_ + slot, sums_ + table_.slot_count() + slot, amount);
  }

  CUB_EXT_DEVICE sum sum_at([[maybe_unused]] int slot) const {
    sum found{};
    if constexpr (halves >= 1) found = sums_[slot];
    if constexpr (halves == 2) found |= sum{sums_[table_.slot_count() + slot]} << 32;
    return found;
  }

  block_table<word> table_;
  unsigned* sums_;
  unsigned shift_;
};

/// Adds every row to its block's table, or where that has no room to the table in global memory. It gives up if that
/// has no room either.
///
/// The first keys in a block's table are drawn from the whole input. So a frequent key has a slot even if it comes
/// late, and its atomics do not queue in global memory.
template <class Problem>
__global__ void CUB_EXT_BOUNDS(Problem::threads, 1) collect_kernel(Problem problem, unsigned block_homes) {
  using word = typename Problem::word;
  using sum = typename Problem::sum;
  constexpr int rows = detail::rows_per_lane(bytes_of<word> + Problem::sum_bytes);
  wait_for_previous_grid();
  if (__syncthreads_count(thread_rank() == 0 && problem.is_given_up()) != 0) return;
  const bool has_own = problem.control->blocks_have_tables;
  const block_groups<Problem> own(block_homes, problem.control->lanes_have_copies);
  if (has_own) own.clear();
  __syncthreads();
  const std::int64_t size = problem.control->rows;
  if (has_own && size > 0) own.add_anywhere(problem.drawn_hash(threadIdx.x, size), sum{});
  __syncthreads();

  detail::for_each_lane_batch<rows>(size, [&](const lane_batch<rows>& batch) {
    word hashes[rows] = {};
    sum amounts[rows] = {};
    batch.for_each([&](int index, std::int64_t row) {
      hashes[index] = problem.hash_at(row);
      if constexpr (Problem::has_sums) amounts[index] = static_cast<sum>(problem.values[row]);
    });
    unsigned waiting = batch.mask();
    if (has_own) {
      batch.for_each([&](int index, std::int64_t /*row*/) {
        if (own.add_at_home(hashes[index], amounts[index])) waiting -= 1U << index;
      });
    }
    bool has_left_block = false;
    while (__ballot_sync(all_lanes, waiting != 0) != 0) {
      bool has_room = true;
      if (waiting != 0) {
        const int index = __ffs(static_cast<int>(waiting)) - 1;
        const word hash = detail::pick(hashes, index);
        const sum amount = detail::pick(amounts, index);
        const bool stays_in_block = has_own && own.add_anywhere(hash, amount);
        has_left_block |= !stays_in_block;
        has_room = stays_in_block || problem.add_to_table(hash, amount);
        waiting &= waiting - 1;
      }
      if (__all_sync(all_lanes, has_room) == 0) return false;
    }
    // A table that another warp has given up is nearly full, and so very slow.
    return __all_sync(all_lanes, !has_left_block || !problem.is_given_up()) != 0;
  });

  if (__syncthreads_count(thread_rank() == 0 && problem.is_given_up()) == 0 && has_own) own.hand_over(problem);
}

// ---- After the pass.

/// Lists and counts the table's codes, in no order.
template <class Code, class Word>
__global__ void __launch_bounds__(smaller(step_threads, most_block_threads<false>))
    list_table_kernel(grid_table<Word> table, scrambler<Word> scramble, Code* codes, group_control* control) {
  constexpr int buckets_per_lane = 4;
  wait_for_previous_grid();
  if (control->gives_up_table != 0) return;

  detail::for_each_lane_batch<buckets_per_lane>(table.bucket_count(), [&](const lane_batch<buckets_per_lane>& batch) {
    const auto for_each_hash = [&](auto visit) {
      batch.for_each([&](int /*index*/, std::int64_t bucket) {
        table.for_each_in(static_cast<unsigned>(bucket), [&](int /*slot*/, Word hash) { visit(hash); });
      });
    };
    unsigned count = 0;
    for_each_hash([&](Word /*hash*/) { ++count; });
    const unsigned through = detail::warp_inclusive_scan(count, cuda::std::plus<>{}, lane_rank());
    unsigned long long position = 0;
    if (lane_rank() == warp_threads - 1 && through > 0)
      position = atomicAdd(reinterpret_cast<unsigned long long*>(&control->tabled_groups), 0ULL + through);
    position = __shfl_sync(all_lanes, position, warp_threads - 1) + through - count;
    if (count > 0) for_each_hash([&](Word hash) { codes[position++] = static_cast<Code>(scramble.undo(hash)); });
    return true;
  });
}

/// The step that gives the rows to one route.
struct choosing_route {
  group_control* control;
  int most_groups;

  CUB_EXT_DEVICE bool read(std::int64_t /*index*/) const {
    return control->gives_up_table == 0 && control->tabled_groups <= most_groups;
  }

  CUB_EXT_DEVICE void visit(std::int64_t /*index*/, bool keeps_table) const {
    control->tabled_rows = keeps_table ? control->rows : 0;
    control->sorted_rows = keeps_table ? 0 : control->rows;
    if (!keeps_table) control->tabled_groups = 0;
  }
};

/// The sum that the table has for each of its sorted codes.
template <class Code, class Word, class Sum, class Result>
struct tabled_sum_at {
  const Code* codes;
  scrambler<Word> scramble;
  grid_table<Word> table;
  const Sum* sums;

  CUB_EXT_DEVICE Result operator()(std::int64_t group) const {
    const Word hash = scramble(static_cast<Word>(codes[group]));
    return static_cast<Result>(sums[table.find_or_insert(hash, table.home_of(hash))]);
  }
};

CUB_EXT_DETAIL_END
