// Moves a logical warp's items between the blocked and the striped layout in registers, with one shuffle per item.
#pragma once

#include <cub_ext/warp/layouts.cuh>
#include <cub_ext/warp/warp_steps.cuh>

namespace cub_ext::detail {

/// The item at place p travels in round `(p + p / lcm(Items, Lanes)) % Items`, so that in each round every lane sends
/// one item and receives one. In either layout, a rotation that depends on the lane puts its items in the order of the
/// rounds.
template <class T, int Items, int Lanes = warp_threads>
class warp_transpose {
  static_assert(is_power_of_two(Lanes), "an exchange by shuffles needs a power of two of lanes");

 public:
  template <class Layout>
  CUB_EXT_DEVICE static void into([[maybe_unused]] Layout to, [[maybe_unused]] T (&items)[Items],
                                  [[maybe_unused]] unsigned lane, [[maybe_unused]] unsigned members = all_lanes) {
    if constexpr (Items > 1 && Items == Lanes) {
      transpose_square(items, lane, members);
    } else if constexpr (Items > 1) {
      rotate_into(to, items, lane, members);
    }
  }

 private:
  CUB_EXT_DEVICE static void rotate_into(striped_layout /*to*/, T (&items)[Items], unsigned lane, unsigned members) {
    rotate<common>(items, lane * common / Lanes, /*forwards=*/true);
    item_array<int, Items> sources;
#pragma unroll
    for (int item = 0; item < Items; ++item) sources.get()[slot(item)] = (item * Lanes + lane) / Items;
    rotate<Items>(sources.get(), lane % Items, /*forwards=*/true);
    item_array<T, Items> rounds;
#pragma unroll
    for (int round = 0; round < Items; ++round)
      rounds.get()[round] = detail::shuffle(items[round], sources.get()[round], members, Lanes);
    rotate<Items>(rounds.get(), lane % Items, /*forwards=*/false);
#pragma unroll
    for (int item = 0; item < Items; ++item) items[item] = rounds.get()[slot(item)];
  }

  CUB_EXT_DEVICE static void rotate_into(blocked_layout<Items> /*to*/, T (&items)[Items], unsigned lane,
                                         unsigned members) {
    item_array<T, Items> rounds;
#pragma unroll
    for (int item = 0; item < Items; ++item) rounds.get()[slot(item)] = items[item];
    rotate<Items>(rounds.get(), lane % Items, /*forwards=*/true);
    const unsigned turn = lane * common / Lanes;
#pragma unroll
    for (int round = 0; round < Items; ++round) {
      items[round] = detail::shuffle(rounds.get()[round],
                                     static_cast<int>(lane * Items + (round + Items - turn) % Items), members, Lanes);
    }
    rotate<common>(items, turn, /*forwards=*/false);
  }

  /// The greatest common divisor of `Items` and `Lanes`.
  static constexpr int common = smaller(Items & -Items, Lanes);

  /// The round in which lane 0's striped item travels. Lane k's travels k rounds later.
  CUB_EXT_DEVICE static constexpr int slot(int item) { return (item * Lanes + item * common / Items) % Items; }

  /// Swaps the two off-diagonal blocks at each scale. That takes more shuffles but fewer selections, which set the
  /// speed.
  CUB_EXT_DEVICE static void transpose_square(T (&items)[Items], unsigned lane, unsigned members) {
    constexpr int count = divide_up(bytes_of<T>, 4);
    std::uint32_t words[Items][count] = {};
#pragma unroll
    for (int item = 0; item < Items; ++item) memcpy(words[item], static_cast<const void*>(items + item), sizeof(T));
#pragma unroll
    for (int distance = 1; distance < Lanes; distance *= 2) {
      // Given a plain condition, the compiler would branch on it, and make the shuffles in each branch.
      const std::uint32_t later = detail::opaque((lane & distance) != 0 ? ~0U : 0U);
#pragma unroll(unroll_words<count>* Items / 2)
      for (int step = 0; step < count * Items / 2; ++step) {
        const int pair = step / count;
        std::uint32_t& low = words[pair + pair / distance * distance][step % count];
        std::uint32_t& high = words[pair + pair / distance * distance + distance][step % count];
        const std::uint32_t theirs = detail::shuffle_xor((low & later) | (high & ~later), distance, members);
        low = (theirs & later) | (low & ~later);
        high = (high & later) | (theirs & ~later);
      }
    }
#pragma unroll
    for (int item = 0; item < Items; ++item) items[item] = detail::from_bytes<T>(words[item]);
  }

  /// Rotates by `distance`, which is below `Limit`, one bit at a time: registers take only constant indices.
  template <int Limit, class Item, int Step = 1>
  CUB_EXT_DEVICE static void rotate(Item (&items)[Items], unsigned distance, bool forwards) {
    if constexpr (Step < Limit) {
      item_array<Item, Items> old;
      detail::assign_items(old.get(), items);
#pragma unroll
      for (int item = 0; item < Items; ++item) {
        if ((distance & Step) != 0) items[item] = old.get()[(item + (forwards ? Items - Step : Step)) % Items];
      }
      rotate<Limit, Item, 2 * Step>(items, distance, forwards);
    }
  }
};

}  // namespace cub_ext::detail
