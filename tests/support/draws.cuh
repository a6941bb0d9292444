// Seeded random cases. A failure prints its seed; CUB_EXT_SEED=<seed> CUB_EXT_DRAWS=1 repeats that case alone.
#pragma once

#include <cstdlib>
#include <random>
#include <string>

#include "items.cuh"

namespace test {

class draw {
 public:
  explicit draw(unsigned seed) : seed_(seed), random_(seed) {}

  /// From 0 to `limit - 1`.
  std::size_t below(std::size_t limit) { return random_() % limit; }
  bool chance(std::size_t one_in) { return below(one_in) == 0; }

  /// How many items a buffer starts past an aligned address.
  std::size_t shift() { return chance(2) ? 0 : below(17); }

  /// Sizes rotate by seed: none, a few, near the end of a warp's items or of a tile, and up to more tiles than are
  /// resident.
  template <class T>
  std::size_t size() {
    const std::size_t tile = std::max<std::size_t>(30 * 1024 / sizeof(T), 32);
    switch (seed_ % 8) {
      case 0:
        return seed_ / 8 % 3;
      case 1:
        return below(100);
      case 2:
        return below(tile);
      case 3:  // A warp has 32 lanes, and a lane a small odd number of vectors or items.
        return 128 * (2 * below(16) + 1) * (std::size_t{1} << below(5)) / (sizeof(T) > 16 ? 64 : 1) + below(3) - 1;
      case 4:
        return tile * (1 + below(4)) + below(3) - 1;
      default:
        return below(tile * (on_gpu && sizeof(T) >= 4 && sizeof(T) <= 16 && seed_ % 24 == 7 ? 1500 : 7));
    }
  }

  template <class T>
  std::vector<T> items(std::size_t count) {
    return runs<T>(count, 1);
  }

  /// Items whose key changes once in `mean` items. Tags differ within a run unless `identical`.
  template <class T>
  std::vector<T> runs(std::size_t count, std::size_t mean, bool identical = false) {
    std::vector<T> made;
    made.reserve(count);
    for (std::uint64_t key = 0; made.size() < count;) {
      if (chance(mean)) key = random_();
      made.push_back(format<T>::make(key, identical ? 1 : random_()));
    }
    return made;
  }

  /// A mean run length: from every item alone to one run in all.
  std::size_t run_length() { return std::size_t{1} << (below(8) * below(4)); }

  /// Sorted by key, from anything between one distinct key and as many as there are items.
  template <class T>
  std::vector<T> sorted(std::size_t count, std::uint64_t distinct) {
    std::vector<std::uint64_t> keys(count);
    const std::uint64_t first = chance(4) ? below(distinct) : 0;
    for (std::uint64_t& key : keys) key = (first + below(distinct)) % format<T>::keys;
    std::sort(keys.begin(), keys.end());
    std::vector<T> made;
    made.reserve(count);
    for (const std::uint64_t key : keys) made.push_back(format<T>::make(key, random_()));
    return made;
  }

  /// Fractions of mixed sign and size, whose sum depends on how it is grouped.
  template <class T>
  std::vector<T> fractions(std::size_t count) {
    std::vector<T> made(count);
    for (T& item : made) item = static_cast<T>(static_cast<int>(below(2001)) - 1000) / static_cast<T>(1 + below(997));
    return made;
  }

 private:
  unsigned seed_;
  std::mt19937_64 random_;
};

inline unsigned from_environment(const char* name, unsigned otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? static_cast<unsigned>(std::stoul(text)) : otherwise;
}

#ifdef __CUDACC__
/// Holds up a random number of multiprocessors from another stream, so that tiles start and end out of step.
template <int = 0>
__global__ void compete(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles * (1 + blockIdx.x % 7);) {
  }
}

inline void disturb(draw& random) {
  static cudaStream_t other = nullptr;
  if (other == nullptr) REQUIRE_CUDA(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  before_launch() = [blocks = 1 + random.below(500), cycles = random.below(50000)] {
    compete<<<static_cast<unsigned>(blocks), 768, 0, other>>>(static_cast<long long>(cycles));
  };
}
#else
inline void disturb(draw& random) {
  const auto resident = static_cast<int>(1 + random.below(random.chance(3) ? 40 : 5));
  simulator::current_schedule() = {
      static_cast<simulator::block_order>(random.below(4)), resident,         random.chance(2),
      static_cast<unsigned>(1 + random.below(1000)),        random.chance(2), random.chance(2) ? 1U : 8U};
}
#endif

/// Calls `body(draw)` for each seed, under a random schedule on the simulator and beside other work on a GPU.
template <class Body>
void for_each_draw(Body body) {
  const unsigned first = from_environment("CUB_EXT_SEED", 0);
  for (unsigned seed = first; seed < first + from_environment("CUB_EXT_DRAWS", 24); ++seed) {
    CAPTURE(seed);
    draw schedule(~seed);
    disturb(schedule);
    draw random(seed);
    body(random);
  }
}

/// -1 if the two are equal, so that a failure names a position and does not print a million items.
template <class T>
std::ptrdiff_t first_difference(const std::vector<T>& found, const std::vector<T>& expected) {
  const auto [here, there] = std::mismatch(found.begin(), found.end(), expected.begin(), expected.end());
  return here == found.end() && there == expected.end() ? -1 : here - found.begin();
}

/// The buffer starts with `expected`, and the rest of it was never written.
template <class T>
void require_only(const device_buffer<T>& found, const std::vector<T>& expected) {
  REQUIRE(first_difference(found.to_host(expected.size()), expected) == -1);
  REQUIRE(found.untouched_from(expected.size()));
}

}  // namespace test

/// Runs `cub_ext::function(storage, bytes, ...)` through both phases.
#define RUN(function, ...) \
  test::run_two_phase([&](void* storage, std::size_t& bytes) { return cub_ext::function(storage, bytes, __VA_ARGS__); })
