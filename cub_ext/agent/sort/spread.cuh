// Sorts a tile of numbers by their values: each key takes a slot between the least and the greatest, and is then
// compared only with the few that took the same.
#pragma once

#include <cub_ext/agent/sort/finish_tile.cuh>
#include <cub_ext/agent/sort/problems/radix.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Tile>
class spread_sort {
  using layout = typename Tile::layout;
  using key = typename layout::key;
  using number = typename layout::order::projection;
  static constexpr int items = layout::items;
  static_assert(items <= slots_per_thread && slots_per_thread % 4 == 0);

 public:
  CUB_EXT_DEVICE spread_sort(const Tile& tile, thread_rows own) : tile_(tile), memory_(tile.memory), own_(own) {}

  /// Returns false, with the keys as they were, if they crowd into too few slots.
  CUB_EXT_DEVICE bool operator()() {
    __syncwarp();
    for_each_row([&](int row) { keys_[row] = memory_.keys[place_of(row)]; });
    spread_by_value();
    unsigned crowding = find_starts();
    if (crowding > static_cast<unsigned>(crowding_to_spread_again * tile_.count)) {
      spread_within_slots();
      crowding = find_starts();
      if (crowding > static_cast<unsigned>(crowding_to_merge * tile_.count)) {
        for_each_row([&](int row) {
          if (own_.has(row)) memory_.keys[own_.place(row)] = keys_[row];
        });
        return false;
      }
    }
    for_each_row([&](int row) {
      const unsigned place = memory_.indices[claims_[row] >> 16] + (claims_[row] & 0xffff);
      if (!own_.has(row)) return;
      memory_.keys[place] = keys_[row];
      memory_.counters[place] = (claims_[row] & 0xffff0000) + own_.place(row);
    });
    finish_staging();
    __syncthreads();
    rank_within_slots();
    return true;
  }

 private:
  struct alignas(vector_bytes) four_counts {
    unsigned counts[4];
  };
  struct alignas(8) four_starts {
    std::uint16_t starts[4];
  };

  /// Also where the last warp has no item, since branches would cost more. There it repeats the last key.
  template <class Body>
  CUB_EXT_DEVICE void for_each_row(Body body) {
    if (own_.in_warp() == 0) return;
#pragma unroll
    for (int row = 0; row < items; ++row) body(row);
  }

  CUB_EXT_DEVICE int place_of(int row) const { return smaller(own_.place(row), tile_.count - 1); }

  CUB_EXT_DEVICE number number_of(const uninitialized<key>& item) const {
    return tile_.problem.order.project(item.get());
  }

  CUB_EXT_DEVICE void clear_counters() const {
#pragma unroll
    for (int vector = 0; vector < slots_per_thread / 4; ++vector)
      reinterpret_cast<four_counts*>(memory_.counters)[thread_rank() * (slots_per_thread / 4) + vector] = {};
  }

  CUB_EXT_DEVICE void claim(int row, unsigned slot) {
    unsigned before = 1;
    detail::count_in_shared_if(own_.has(row), memory_.counters + slot, before);
    claims_[row] = (slot << 16) + before;
  }

  /// In a pack, a segment has as many slots as items.
  CUB_EXT_DEVICE void spread_by_value() {
    number greatest = 0;
    number least = ~number{0};
    for_each_row([&](int row) {
      greatest = larger(greatest, number_of(keys_[row]));
      least = smaller(least, number_of(keys_[row]));
    });
    auto& extremes = memory_.shared->extremes;
    extremes[0].give(detail::warp_greatest(greatest));
    extremes[1].give(detail::warp_greatest<number>(~least));
    clear_counters();
    __syncthreads();
    least = ~extremes[1].take_greatest();
    const number range = (extremes[0].take_greatest() - least) | 1;
    const int shift = sizeof(number) == 4 ? __clz(static_cast<int>(range)) : __clzll(static_cast<long long>(range));
    const auto top_bits = [&](number distance) {
      return static_cast<unsigned>(distance << shift >> (8 * sizeof(number) - 32));
    };
    const float reciprocal = 0x0.fffp32F / static_cast<float>(top_bits(range));
    if (tile_.is_pack()) {
      for_each_row([&](int row) {
        const std::uint16_t* const start = memory_.pack.starts + memory_.pack.segment_of[place_of(row)];
        const unsigned fraction =
            2 * __umulhi(top_bits(number_of(keys_[row]) - least), static_cast<unsigned>(0x1p31F * reciprocal));
        claim(row, start[0] + __umulhi(fraction, start[1] - start[0]));
      });
    } else {
      const auto scale = static_cast<unsigned>(static_cast<float>(block_threads() * slots_per_thread) * reciprocal);
      for_each_row([&](int row) { claim(row, __umulhi(top_bits(number_of(keys_[row]) - least), scale)); });
    }
  }

  /// Real keys cluster, and repeat. So a slot of n keys becomes n slots, about its first claimant: lesser keys by their
  /// distance from it, then equal ones by their places, then greater ones by their distance.
  CUB_EXT_DEVICE void spread_within_slots() {
    const auto pivot_of = [&](int row) -> auto& { return memory_.keys[memory_.indices[claims_[row] >> 16]]; };
    const auto distance = [](number a, number b) { return larger(a, b) - smaller(a, b); };
    for_each_row([&](int row) {
      if ((claims_[row] & 0xffff) == 0) pivot_of(row) = keys_[row];
    });
    clear_counters();
    __syncthreads();
    number widest = 1;
    for_each_row([&](int row) { widest = larger(widest, distance(number_of(keys_[row]), number_of(pivot_of(row)))); });
    memory_.shared->extremes[0].give(detail::warp_greatest(widest));
    __syncthreads();
    const float per_distance = 0.374F / static_cast<float>(memory_.shared->extremes[0].take_greatest());
    const float per_place = 0.25F / static_cast<float>(tile_.count);
    const bool ties_are_identical = !Tile::has_values && tile_.problem.order.ties_are_identical();
    for_each_row([&](int row) {
      const std::uint16_t* const start = memory_.indices + (claims_[row] >> 16);
      const auto size = static_cast<float>(start[1] - start[0]);
      const number own = number_of(keys_[row]);
      const number pivot = number_of(pivot_of(row));
      const float apart = static_cast<float>(distance(own, pivot)) * per_distance;
      const float among_ties = ties_are_identical && !detail::is_float_zero(keys_[row].get())
                                   ? 0.25F * static_cast<float>(claims_[row] & 0xffff)
                                   : per_place * static_cast<float>(place_of(row)) * size;
      const float offset =
          own == pivot ? 0.375F * size + among_ties : (own < pivot ? 0.3745F - apart : 0.6255F + apart) * size;
      claim(row, start[0] + static_cast<unsigned>(offset));
    });
  }

  /// Turns the counts into starts. Returns the sum of their squares, which is what `rank_within_slots` would cost.
  CUB_EXT_DEVICE unsigned find_starts() const {
    constexpr int vectors = slots_per_thread / 4;
    const four_counts* const own = reinterpret_cast<four_counts*>(memory_.counters) + thread_rank() * vectors;
    __syncthreads();
    unsigned sum = 0;
    unsigned squares = 0;
    std::uint32_t pairs[2 * vectors];
#pragma unroll
    for (int vector = 0; vector < vectors; ++vector) {
      const four_counts four = own[vector];
#pragma unroll
      for (int index = 0; index < 4; ++index) {
        std::uint32_t& pair = pairs[2 * vector + index / 2];
        pair = index % 2 == 0 ? sum : pair + (sum << 16);
        sum += four.counts[index];
        squares += four.counts[index] * four.counts[index];
      }
    }
    unsigned before = memory_.shared->sums.give_sum(sum);
    memory_.shared->crowding.give(detail::warp_sum(squares));
    __syncthreads();
    before += memory_.shared->sums.take_sum(warp_rank());
    const unsigned crowding = memory_.shared->crowding.take_sum(block_warps());
#pragma unroll
    for (int vector = 0; vector < vectors; ++vector) {
      const std::uint32_t both[2] = {pairs[2 * vector] + before * 0x10001, pairs[2 * vector + 1] + before * 0x10001};
      reinterpret_cast<uninitialized<four_starts>*>(memory_.indices)[thread_rank() * vectors + vector] =
          detail::from_bytes<uninitialized<four_starts>>(both);
    }
    if (threadIdx.x == 0) memory_.indices[block_threads() * slots_per_thread] = static_cast<std::uint16_t>(tile_.count);
    __syncthreads();
    return crowding;
  }

  CUB_EXT_DEVICE void rank_within_slots() const {
    const int count = tile_.count;
#pragma unroll 1
    for (int place = thread_rank(); place < count; place += block_threads()) {
      const uninitialized<key> item = memory_.keys[place];
      const unsigned entry = memory_.counters[place];
      const number own = number_of(item);
      const int end = memory_.indices[(entry >> 16) + 1];
      int rank = memory_.indices[entry >> 16];
#pragma unroll 1
      for (int other = rank; other < end; ++other) {
        const number theirs = number_of(memory_.keys[other]);
        rank += (theirs < own) | ((theirs == own) & (memory_.counters[other] < entry));
      }
      tile_.write(rank, item.get(), static_cast<int>(entry & 0xffff));
    }
  }

  const Tile& tile_;
  const layout& memory_;
  thread_rows own_;
  uninitialized<key> keys_[items] = {};
  unsigned claims_[items] = {};  ///< A slot above how many keys claimed it before.
};

CUB_EXT_DETAIL_END
