// The k first keys of each of a batch of segments, and where they are written.
#pragma once

#include <cub_ext/agent/top_k/contract.cuh>
#include <cub_ext/core/copies.cuh>
#include <cub_ext/core/no_values.cuh>
#include <cub_ext/core/sizes.cuh>
#include <cub_ext/tile/ranks.cuh>

CUB_EXT_DETAIL_BEGIN

/// A number for each segment: `Size` itself, or the segment's entry in an array on the device.
template <class Size, bool IsSequence>
struct segment_numbers {
  static constexpr bool is_sequence = IsSequence;
  static constexpr bool is_on_device = Size::is_on_device;
  Size size;

  CUB_EXT_DEVICE std::int64_t at([[maybe_unused]] std::int64_t segment) const {
    Size own = size;
    if constexpr (IsSequence) own.where += segment;
    return own.get();
  }
};

/// The iterators of a batch of one.
template <class It>
struct for_every_segment {
  using value_type = It;
  It iterator;

  CUB_EXT_HOST_DEVICE It operator[](std::int64_t /*segment*/) const { return iterator; }
};

/// Iterators to each segment's input and output.
template <class Inputs, class Outputs>
struct batched_column {
  using input_type = value_of<Inputs>;
  using item = value_of<input_type>;
  Inputs inputs;
  Outputs outputs;

  CUB_EXT_DEVICE input_type input(std::int64_t segment) { return inputs[segment]; }

  /// A small item is read ahead of its write. Of any other, only the position is held.
  static constexpr bool is_read_ahead = moves_as_bytes<item> && sizeof(item) <= 16;
  using held = std::conditional_t<is_read_ahead, uninitialized<item>, std::int64_t>;

  CUB_EXT_DEVICE held read(std::int64_t segment, std::int64_t position) {
    if constexpr (is_read_ahead) {
      held found;
      found.set(static_cast<item>(input(segment)[position]));
      return found;
    } else {
      return position;
    }
  }

  CUB_EXT_DEVICE void write(std::int64_t segment, std::int64_t rank, const held& found) {
    value_of<Outputs> output = outputs[segment];
    if constexpr (is_read_ahead) {
      output[rank] = static_cast<item>(found.get());
    } else {
      output[rank] = static_cast<item>(input(segment)[found]);
    }
  }
};

/// A *target* says how a chosen item is read and written. This one is the call's outputs.
struct into_outputs {
  template <class Keys, class Values>
  struct held_pair {
    typename Keys::held key;
    typename Values::held value;
  };

  template <class Problem>
  CUB_EXT_DEVICE auto read(Problem& problem, std::int64_t segment, std::int64_t place) const {
    if constexpr (are_given<decltype(Problem::values)>) {
      return held_pair<decltype(Problem::keys), decltype(Problem::values)>{problem.keys.read(segment, place),
                                                                           problem.values.read(segment, place)};
    } else {
      return problem.keys.read(segment, place);
    }
  }

  template <class Problem, class Held>
  CUB_EXT_DEVICE void write(Problem& problem, std::int64_t segment, std::int64_t rank, const Held& found) const {
    if constexpr (are_given<decltype(Problem::values)>) {
      problem.keys.write(segment, rank, found.key);
      problem.values.write(segment, rank, found.value);
    } else {
      problem.keys.write(segment, rank, found);
    }
  }
};

template <class Problem, class Target>
CUB_EXT_DEVICE void move_chosen(Problem& problem, const Target& target, std::int64_t segment, std::int64_t rank,
                                std::int64_t place) {
  target.write(problem, segment, rank, target.read(problem, segment, place));
}

/// So many `threads`, of which this is number `own`, move `count` items to the ranks from `rank` on. Item i has the
/// position `place_of(i)`.
template <class Problem, class Target, class PlaceOf>
CUB_EXT_DEVICE void move_all_chosen(Problem& problem, const Target& target, std::int64_t segment, std::int64_t rank,
                                    int count, int own, int threads, PlaceOf place_of) {
#pragma unroll 1
  for (int first = own; first < count; first += moved_together * threads) {
    decltype(target.read(problem, segment, 0)) found[moved_together] = {};
#pragma unroll
    for (int turn = 0; turn < moved_together; ++turn) {
      const int index = first + turn * threads;
      if (index < count) found[turn] = target.read(problem, segment, place_of(index));
    }
#pragma unroll
    for (int turn = 0; turn < moved_together; ++turn) {
      const int index = first + turn * threads;
      if (index < count) target.write(problem, segment, rank + index, found[turn]);
    }
  }
}

/// What becomes of the first k candidates.
enum class selection_end : int {  // NOLINT(performance-enum-size): kernels compare a word in one instruction.
  written,                        ///< Any order will do, so they go to the outputs as they are found.
  ranked,                         ///< One group collects them in shared memory, and writes them in order.
  bounded,  ///< They are too many for that. Only their bound is kept, by which a kernel copies them for a sort.
};

/// For `selection_end::bounded`. The segment in a slot is cut into *parts*, which blocks copy side by side.
///
/// Invariant: the kernel that finds a slot's first window zeroes its `tallies`. The filters and the finish then add
/// each of the first k to that of its part, so the copy learns where each part's results start without a read of its
/// own. A segment whose bound has `no_slot` was not tallied, and one block copies all of it.
template <class Candidate>
struct bound_table {
  struct entry {
    Candidate bound;
    int slot;
  };

  entry* entries = nullptr;  ///< For each segment.
  unsigned long long* tallies = nullptr;
  int parts = 0;
  int part_bits = 0;  ///< A part has two to this power of items, and so whole tiles of the filter.

  CUB_EXT_DEVICE void tally(int slot, std::int64_t position, int count) const {
    atomicAdd(tallies + std::int64_t{slot} * parts + (position >> part_bits), 0ULL + count);
  }
};

template <class Keys, class Values, class Order, class Sizes, class Ks>
struct top_k_problem {
  using order_type = Order;
  using position = typename Order::position;
  using source_type = item_source<typename Keys::input_type, typename Keys::item>;
  static constexpr bool is_ragged = Sizes::is_sequence;
  static constexpr bool orders_few = true;
  static constexpr int queries = 1;

  Keys keys;
  Values values;
  Order order;
  Sizes sizes;
  Ks ks;
  selection_end end = selection_end::ranked;
  bound_table<typename Order::candidate> bounds = {};

  CUB_EXT_DEVICE source_type source_of(std::int64_t segment) { return {keys.input(segment)}; }
  CUB_EXT_DEVICE std::int64_t size_of(std::int64_t segment) const { return sizes.at(segment); }

  CUB_EXT_DEVICE std::int64_t k_of(std::int64_t segment, int /*query*/, std::int64_t size) const {
    return smaller(ks.at(segment), size);
  }

  CUB_EXT_DEVICE void start_slot(int slot) const {
    for (int part = thread_rank(); part < bounds.parts; part += block_threads())
      bounds.tallies[std::int64_t{slot} * bounds.parts + part] = 0;
  }

  CUB_EXT_HOST_DEVICE bool needs_each_taken(bool is_first) const { return end == selection_end::written || !is_first; }
  CUB_EXT_DEVICE void count_taken(int slot, position place, int count) const { bounds.tally(slot, place, count); }

  template <class Candidate>
  CUB_EXT_DEVICE void take(const selection_job<position>& job, std::int64_t rank, const Candidate* taken, int count) {
    if (end == selection_end::written) {
      detail::move_all_chosen(*this, into_outputs{}, job.segment, job.taken + rank, count, lane_rank(), warp_threads,
                              [&](int index) { return taken[index].position; });
    } else {
      for (int index = lane_rank(); index < count; index += warp_threads)
        bounds.tally(job.slot, taken[index].position, 1);
    }
  }

  template <class Selector>
  CUB_EXT_DEVICE void finish(Selector& select, const selection_job<position>& job) {
    const bool in_order = end == selection_end::ranked;
    const auto bound =
        select.select(job.k, in_order, [&](position rank, position place) { deliver(job, rank, place); });
    if (end == selection_end::bounded && select.is_first_thread()) bounds.entries[job.segment] = {bound, job.slot};
  }

 private:
  CUB_EXT_DEVICE void deliver(const selection_job<position>& job, position rank, position place) {
    if (end != selection_end::bounded) {
      detail::move_chosen(*this, into_outputs{}, job.segment, job.taken + rank, place);
    } else if (job.slot != no_slot) {
      bounds.tally(job.slot, place, 1);
    }
  }
};

CUB_EXT_DETAIL_END
