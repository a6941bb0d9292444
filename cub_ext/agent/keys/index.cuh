// An *index* finds a code among sorted ones by one probe of a table, and gives the 32-bit answer that is kept for it.
#pragma once

#include <cub_ext/agent/keys/codes.cuh>
#include <cub_ext/agent/keys/rows.cuh>
#include <cub_ext/agent/keys/table.cuh>
#include <cub_ext/core/no_values.cuh>
#include <cub_ext/core/sizes.cuh>
#include <cub_ext/tile/search.cuh>

CUB_EXT_DETAIL_BEGIN

/// The answer for a code that is not there.
inline constexpr std::uint32_t no_answer = ~std::uint32_t{0};

/// The first half of a bucket has its slots, and the second their answers.
template <class Word>
using index_table = key_table<Word, word_pair, 8 / bytes_of<Word>>;

/// How many homes an index of so many `codes` has, where a block has room for `shared_buckets`.
template <class Word>
CUB_EXT_HOST_DEVICE unsigned index_homes(std::int64_t codes, int shared_buckets) {
  constexpr int width = index_table<Word>::width;
  constexpr std::int64_t most_homes = INT_MAX / width - table_margin;
  const std::int64_t least = codes * least_slots_per_key / width;
  const std::int64_t roomy =
      smaller<std::int64_t>(codes * most_slots_per_key / width, shared_buckets - std::int64_t{table_margin});
  return static_cast<unsigned>(clamp<std::int64_t>(larger(least, roomy), least_homes, most_homes));
}

/// `Hash` turns a code into the table's word. `Answers` has `at(position)`, the answer for the run of equal codes that
/// starts there, and `note_run(sorted, position, size)`, which is called once for each run before that and gives the
/// same.
///
/// A code that has no word has no table. It is found by bisection, as all are if one found no room in the table.
template <class Code, class Word, class Hash, class Answers>
struct key_index {
  using code = Code;
  using table_type = index_table<Word>;
  static constexpr bool has_table = std::is_integral_v<Code>;

  const Code* sorted;
  device_size<const std::int64_t*> size;
  Hash hash;
  Answers answers;
  word_pair* buckets;
  std::uint32_t* has_overflowed;
  int shared_buckets;
  int most_probes;

  CUB_EXT_DEVICE table_type table() const {
    return {buckets, detail::index_homes<Word>(size.get(), shared_buckets), most_probes};
  }

  CUB_EXT_DEVICE bool starts_run(std::int64_t position) const {
    return position == 0 || sorted[position - 1] < sorted[position];
  }

  CUB_EXT_DEVICE Word word_of(Code sought) const { return hash(static_cast<Word>(sought)); }

  CUB_EXT_DEVICE std::uint32_t bisect_for(const Code& sought, std::int64_t count) const {
    const auto first = detail::bisect<std::int64_t>(0, count, [&](std::int64_t at) { return sorted[at] < sought; });
    return first < count && !(sought < sorted[first]) ? answers.at(first) : no_answer;
  }
};

/// For codes that are hashes already.
struct as_it_is {
  template <class Word>
  CUB_EXT_DEVICE Word operator()(Word word) const {
    return word;
  }
};

template <class Word, class Size>
__global__ void __launch_bounds__(smaller(step_threads, most_block_threads<false>))
    clear_index_kernel(word_pair* buckets, std::uint32_t* has_overflowed, Size size, int shared_buckets) {
  wait_for_previous_grid();
  const index_table<Word> table{buckets, detail::index_homes<Word>(size.get(), shared_buckets), 0};
  const unsigned first = blockIdx.x * blockDim.x + threadIdx.x;
  if (first == 0) *has_overflowed = 0;
  for (unsigned bucket = first; bucket < table.bucket_count(); bucket += gridDim.x * blockDim.x) table.clear(bucket);
}

/// The step that enters the first code of each run, whatever the order of their hashes.
template <class Index>
struct filling_index {
  Index index;

  CUB_EXT_DEVICE bool read(std::int64_t position) const { return index.starts_run(position); }

  CUB_EXT_DEVICE void visit(std::int64_t position, bool starts_run) const {
    if (!starts_run) return;
    [[maybe_unused]] const std::uint32_t answer = index.answers.note_run(index.sorted, position, index.size.get());
    if constexpr (Index::has_table) {
      constexpr int width = Index::table_type::width;
      const auto table = index.table();
      const auto word = index.word_of(index.sorted[position]);
      const int slot = table.find_or_insert(word, table.home_of(word));
      if (slot == not_in_table) {
        atomicOr(index.has_overflowed, 1U);
      } else {
        auto* const answers = reinterpret_cast<std::uint32_t*>(&table.buckets[slot / width].second);
        detail::store_relaxed(answers + slot % width, answer);
      }
    }
  }
};

/// Where codes are sorted by their hashes, each takes the first slot from its home on that the earlier ones left. So a
/// scan finds the slots, and the table is written in order without atomics. This is what some codes in a row take.
struct taken_slots {
  std::uint32_t count;
  std::uint32_t end;  ///< After the last of them, if no earlier code pushes them on.
};

struct push_slots {
  CUB_EXT_DEVICE taken_slots operator()(const taken_slots& earlier, const taken_slots& later) const {
    return {earlier.count + later.count, larger(earlier.end + later.count, later.end)};
  }
};

/// The input of that scan.
template <class Index>
struct wanted_slot_at {
  Index index;

  CUB_EXT_DEVICE taken_slots operator()(std::int64_t position) const {
    const unsigned home = index.table().home_of(index.word_of(index.sorted[position]));
    return index.starts_run(position) ? taken_slots{1, home * Index::table_type::width + 1} : taken_slots{0, 0};
  }
};

/// Its output, which keeps each code's slot. Were it to fill the table too, a lane would wait for each code's reads in
/// turn.
struct slot_writer {
  std::uint32_t* code_slots;

  CUB_EXT_DEVICE void operator()(std::int64_t position, const taken_slots& through) const {
    code_slots[position] = through.end - 1;
  }
};

/// The step that enters the first code of each run in its slot.
template <class Index>
struct filling_slots {
  Index index;
  const std::uint32_t* code_slots;

  struct entry {
    typename Index::table_type::word word;
    std::uint32_t slot;
    bool starts_run;
  };

  CUB_EXT_DEVICE entry read(std::int64_t position) const {
    return {index.word_of(index.sorted[position]), code_slots[position], index.starts_run(position)};
  }

  CUB_EXT_DEVICE void visit(std::int64_t position, const entry& found) const {
    constexpr unsigned width = Index::table_type::width;
    if (!found.starts_run) return;
    const std::uint32_t answer = index.answers.note_run(index.sorted, position, index.size.get());
    if (found.slot / width >= index.table().home_of(found.word) + index.most_probes) {
      atomicOr(index.has_overflowed, 1U);
    } else {
      word_pair& bucket = index.buckets[found.slot / width];
      reinterpret_cast<decltype(entry::word)*>(&bucket.first)[found.slot % width] = found.word;
      reinterpret_cast<std::uint32_t*>(&bucket.second)[found.slot % width] = answer;
    }
  }
};

/// One probe of a finished table. Sets the `answer`, and returns whether that is final.
template <class Word>
CUB_EXT_DEVICE bool probe_index(const word_pair& held, unsigned bucket, Word word, std::uint32_t& answer) {
  const int place = index_table<Word>::place_in(held, word);
  const auto kept = static_cast<std::uint32_t>(place == 0 ? held.second : held.second >> 32);
  answer = place == not_in_table ? no_answer : kept;
  return place != not_in_table || !index_table<Word>::is_full(held, bucket);
}

/// The answer for a word that is not in its full home bucket.
template <class Word>
CUB_EXT_DEVICE std::uint32_t probe_after_home(const index_table<Word>& table, Word word) {
  const unsigned home = table.home_of(word);
  std::uint32_t answer = no_answer;
#pragma unroll 1
  for (unsigned bucket = home + 1; bucket < home + table.most_probes; ++bucket) {
    const word_pair held = table.buckets[bucket];
    if (detail::probe_index(held, bucket, word, answer)) break;
  }
  return answer;
}

/// A lane's first probes are in flight together. Then it finishes the few rows that need more, one by one.
template <class Index, class Word, class Codes, class Out>
CUB_EXT_DEVICE void look_up_in_table(const Index& index, const index_table<Word>& table, Codes& codes, Out& out,
                                     std::int64_t size) {
  constexpr int rows = lookups_per_lane;
  detail::for_each_lane_batch<rows>(size, [&](const lane_batch<rows>& batch) {
    Word words[rows] = {};
    batch.for_each([&](int place, std::int64_t row) { words[place] = index.word_of(codes[row]); });
    std::uint32_t answers[rows];
    unsigned unfinished = 0;
#pragma unroll
    for (int place = 0; place < rows; ++place) {
      const unsigned home = table.home_of(words[place]);
      const word_pair held = table.buckets[home];
      if (!detail::probe_index(held, home, words[place], answers[place])) unfinished |= 1U << place;
    }
    for (; unfinished != 0; unfinished &= unfinished - 1) {
      const int next = __ffs(static_cast<int>(unfinished)) - 1;
      const std::uint32_t answer = detail::probe_after_home(table, detail::pick(words, next));
#pragma unroll
      for (int place = 0; place < rows; ++place) answers[place] = place == next ? answer : answers[place];
    }
    __syncwarp();
    batch.for_each([&](int place, std::int64_t row) { out[row] = answers[place]; });
    return true;
  });
}

inline constexpr int lookup_threads = smaller(table_threads, most_block_threads<true>);

/// Writes the answer for each of the `codes`. Each block copies a table that fits in its shared memory.
template <class Index, class Codes, class Out, class Size>
__global__ void CUB_EXT_BOUNDS(lookup_threads, 1) look_up_kernel(Index index, Codes codes, Out out, Size num_codes) {
  wait_for_previous_grid();
  const std::int64_t size = num_codes.get();
  if (std::int64_t{blockIdx.x} * block_threads() * lookups_per_lane >= size) return;
  if constexpr (Index::has_table) {
    if (*index.has_overflowed == 0) {
      const auto table = index.table();
      if (table.bucket_count() > static_cast<unsigned>(index.shared_buckets))
        return detail::look_up_in_table(index, table, codes, out, size);
      auto own = table;
      own.buckets = reinterpret_cast<word_pair*>(dynamic_shared());
#pragma unroll 4
      for (unsigned bucket = threadIdx.x; bucket < table.bucket_count(); bucket += blockDim.x)
        own.buckets[bucket] = table.buckets[bucket];
      __syncthreads();
      return detail::look_up_in_table(index, own, codes, out, size);
    }
  }
  const std::int64_t count = index.size.get();
  detail::for_each_lane_batch<lookups_per_lane>(size, [&](const lane_batch<lookups_per_lane>& batch) {
#pragma unroll 1
    for (int place = 0; place < batch.count; ++place) {
      const std::int64_t row = batch.first + place * warp_threads;
      out[row] = index.bisect_for(codes[row], count);
    }
    return true;
  });
}

CUB_EXT_DETAIL_END
