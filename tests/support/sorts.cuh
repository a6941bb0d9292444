// Keys as real programs have them, and thresholds that make small inputs take the paths of huge ones.
#pragma once

#include <cstring>
#include <numeric>

#include <cub_ext/dispatch/sort.cuh>

#include "draws.cuh"

namespace test {

/// An environment in which calls plan by other thresholds than the tuned ones.
struct __attribute__((visibility("hidden"))) planning {
  cub_ext::detail::plan_thresholds thresholds;

  static cudaStream_t stream() { return nullptr; }
  const cub_ext::detail::plan_thresholds& cub_ext_thresholds() const { return thresholds; }

  /// Radix sorts of any size then take a sample, and may have levels.
  void always_sample() {
    thresholds.planned_narrow_size = 0;
    thresholds.planned_wide_size = 0;
    thresholds.split_size = 0;
  }

  void filter_short_segments() {
    thresholds.unfiltered_items = 256;
    thresholds.unit_items = 256;
  }
};

/// Mostly small plans. It also has the simulator serve a warp's lanes in or out of order.
inline planning random_planning(draw& random) {
  [[maybe_unused]] const bool lanes_in_order = !random.chance(3);
#ifndef __CUDACC__
  simulator::current_schedule().lanes_in_order = lanes_in_order;
#endif
  planning made;
  if (random.chance(on_gpu ? 2 : 4)) return made;
  cub_ext::detail::plan_thresholds& thresholds = made.thresholds;
  thresholds.most_finish_threads = random.chance(2) ? 32 : 96;
  thresholds.most_scatter_rows = 3 + 2 * static_cast<int>(random.below(3));
  thresholds.tallied_items = 0;
  if (random.chance(2)) thresholds.chain_tiles = 4;
  if (random.chance(6)) thresholds.levels = static_cast<int>(random.below(2)) + (on_gpu ? 1 : 0);
  if (random.chance(2)) thresholds.guest_items = 0;
  if (!random.chance(3)) thresholds.merged_items = 0;
  if (!random.chance(3)) made.always_sample();
  if (random.chance(2)) thresholds.ranked_items = 0;
  if (random.chance(3)) thresholds.bucket_deviations = -1.5;
  if (random.chance(2)) thresholds.medium_items = 0;
  thresholds.streams_segments = random.chance(2);
  if (random.chance(2)) thresholds.longest_short = static_cast<int>(random.below(40));
  if (!random.chance(4)) made.filter_short_segments();
  if (random.chance(2)) thresholds.lone_candidates = 300;
  if (random.chance(2)) thresholds.lone_draws = 0;
  if (random.chance(2)) thresholds.ragged_slots = 2;
  if (random.chance(2)) thresholds.ranked_results = 20;
  if (random.chance(4)) thresholds.narrow_items = 0;
  if (!random.chance(4)) thresholds.most_select_threads = 32 << random.below(3);
  if (random.chance(2)) thresholds.deviations = 0.3F;
  return made;
}

/// From none to several levels' worth. `bytes` is an item's size.
inline std::size_t sort_size(draw& random, std::size_t bytes) {
  const std::size_t most = (on_gpu ? std::size_t{1} << (15 + random.below(7)) : 20000) / (1 + bytes / 64);
  return random.chance(8) ? random.below(3) : random.chance(4) ? random.below(700) : random.below(most);
}

/// 64 bits for each key, of which a key of `bits` takes the lowest.
inline std::vector<std::uint64_t> key_bits(draw& random, std::size_t count, int bits) {
  const auto any = [&] { return std::uint64_t{random.below(SIZE_MAX)}; };
  const auto hashed = [](std::uint64_t number) { return (number + 1) * 0x9e3779b97f4a7c15 >> 1; };
  const auto zipf = [&] { return any() % (std::uint64_t{2} << random.below(14)); };
  const std::uint64_t sign = std::uint64_t{1} << (std::min(bits, 64) - 1);
  const std::uint64_t first = any();
  const std::size_t kind = random.below(13);
  std::vector<std::uint64_t> made(count);
  for (std::size_t index = 0; index < count; ++index) {
    const auto make = [&]() -> std::uint64_t {
      // clang-format off
      switch (kind) {
        case 0: return first;
        case 1: return hashed(random.below(2));
        case 2: return first + index;
        case 3: return first - index / 3;
        case 4: return any() & any() & any();
        case 5: return hashed(zipf());
        case 6: return zipf() << (bits / 2 % 64) | random.below(1000);
        case 7: return random.chance(500) ? ~std::uint64_t{0} : random.below(70000);
        case 8: return random.chance(3) ? any() : random.chance(2) ? sign : 0;  // Both zeros.
        case 9: return random.chance(12) ? first : any();
        case 10: return hashed(index / 150) >> 7 << 7 | random.below(2);
        default: return any();
      }
      // clang-format on
    };
    made[index] = make();
  }
  return made;
}

template <class T>
std::vector<T> numbered(std::size_t count) {
  std::vector<T> made;
  made.reserve(count);
  for (std::size_t index = 0; index < count; ++index) made.push_back(T(static_cast<typename format<T>::word>(index)));
  return made;
}

/// The positions of `count` items in the stable order of `precedes`.
template <class Precedes>
std::vector<std::size_t> stable_order(std::size_t count, Precedes precedes) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), precedes);
  return order;
}

/// The buffer starts with the bytes of `items` at the positions `order`, and the rest of it was never written.
template <class T>
void require_in_order(const device_buffer<T>& found, const std::vector<T>& items, const std::vector<std::size_t>& order,
                      bool is_rest_untouched = true) {
  const std::vector<T> copy = found.to_host(order.size());
  std::size_t same = 0;
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): NaNs and zeros keep their bits.
  while (same < order.size() && std::memcmp(&copy[same], &items[order[same]], sizeof(T)) == 0) ++same;
  REQUIRE(same == order.size());
  if (is_rest_untouched) REQUIRE(found.untouched_from(order.size()));
}

}  // namespace test
