// Kinds of keys that real programs sort, and some that are hard for a sort that guesses. All are seeded.
#pragma once

#include <cuda/std/limits>

#include "../support/inputs.cuh"

namespace bench {

/// What a key is made from.
struct key_source {
  std::int64_t index, size;
  int bits;  ///< Of the key.

  __device__ std::uint64_t random(int stream = 0) const { return random_bits(random_bits(index) + stream); }
  __device__ double share(int stream = 0) const { return (static_cast<double>(random(stream) >> 11) + 0.5) * 0x1p-53; }
  __device__ double normal(int stream = 0) const { return normcdfinv(share(stream)); }

  /// Rank r has a share of about 1 / r.
  __device__ std::uint64_t zipf(double ranks) const { return static_cast<std::uint64_t>(pow(ranks, share())); }

  /// Of a point in the unit cube.
  __device__ std::uint64_t morton_code(double x, double y, double z) const {
    const int levels = bits / 3;
    const double point[] = {x, y, z};
    std::uint64_t code = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const auto cell = static_cast<std::uint64_t>(ldexp(fmin(fmax(point[axis], 0.0), 0.999999), levels));
      for (int level = 0; level < levels; ++level) code |= (cell >> level & 1) << (3 * level + axis);
    }
    return code;
  }

  __device__ std::uint64_t point_on_sphere() const {
    const double scale = 0.45 / norm3d(normal(0), normal(1), normal(2));
    return morton_code(0.5 + scale * normal(0), 0.5 + scale * normal(1), 0.5 + scale * normal(2));
  }

  /// A word's first letters, about as often as English has them, and zeros after its end.
  __device__ std::uint64_t text() const {
    const char letters[] = "eeeeeeeettttttaaaaaooooiiiinnnnsssshhhhrrrrdddllcuumwfgypbvkjxqz";
    const auto length = static_cast<int>(2 + random(9) % 9);
    std::uint64_t word = 0;
    for (int letter = 0; letter < bits / 8; ++letter)
      word = word << 8 | (letter < length ? letters[random(letter) % 64] : 0);
    return word;
  }

  __device__ std::uint64_t four_fields() const {
    const int width = bits / 4;
    return random(0) % 5 << 3 * width | random(1) % 20 << 2 * width | random(2) % 50 << width | random(3) % 100;
  }
};

// Each entry is a name, and an expression of the `key_source` called `from`.
#define BENCH_INTEGER_KINDS(KIND)                                                                               \
  KIND("uniform", from.random())                                                                                \
  KIND("18-bit cells", from.random() % (1 << 18))                                                               \
  KIND("22-bit ids", from.random() % 4000000)                                                                   \
  KIND("100 values", from.random() % 100)                                                                       \
  KIND("1000 hashed values", random_bits(from.random() % 1000))                                                 \
  KIND("two values", random_bits(from.random() % 2))                                                            \
  KIND("all equal", random_bits(0))                                                                             \
  KIND("Zipf ranks", from.zipf(1e9))                                                                            \
  KIND("hashed Zipf", random_bits(from.zipf(1e7)))                                                              \
  KIND("few bits set", from.random(0) & from.random(1) & from.random(2))                                        \
  KIND("powers of two", 1ULL << from.random() % from.bits)                                                      \
  KIND("timestamps", 1700000000000ULL + from.index * 3 + from.zipf(1e5))                                        \
  KIND("whole seconds", 1700000000000000ULL + from.random() % 86400 * 1000000)                                  \
  KIND("dates", (2000 + from.random(0) % 25) * 10000 + from.random(1) % 12 * 100 + from.random(2) % 28)         \
  KIND("Morton codes of a surface", from.point_on_sphere())                                                     \
  KIND("Morton codes of a cluster",                                                                             \
       from.morton_code(0.5 + 0.01 * from.normal(0), 0.3 + 0.01 * from.normal(1), 0.7 + 0.01 * from.normal(2))) \
  KIND("four fields", from.four_fields())                                                                       \
  KIND("graph edges", from.zipf(6e4) << from.bits / 2 | from.random(1) % 60000)                                 \
  KIND("text", from.text())                                                                                     \
  KIND("rare outliers", from.random(1) % 20000 == 0 ? from.random() : from.random() % 60000)                    \
  KIND("half sentinels", from.random(1) % 2 == 0 ? ~0ULL : from.random() % 1000000)                             \
  KIND("narrow clusters", random_bits(from.random(1) % 300) + from.random() % 1000)                             \
  KIND("ascending", 13 * from.index)                                                                            \
  KIND("descending", 13 * (from.size - from.index))                                                             \
  KIND("sawtooth", from.index % 4096 * 1024)                                                                    \
  KIND("bit-reversed", __brevll(from.index) >> (64 - from.bits))                                                \
  KIND("runs of 300", random_bits(from.index / 300))

#define BENCH_FLOAT_KINDS(KIND)                                                                                   \
  KIND("normal", from.normal())                                                                                   \
  KIND("shares", from.share())                                                                                    \
  KIND("log-normal", exp(5 * from.normal()))                                                                      \
  KIND("probabilities", 1 / (1 + exp(15 * from.normal())))                                                        \
  KIND("Cauchy", from.normal(0) / from.normal(1))                                                                 \
  KIND("half zeros", fmax(from.normal(), 0.0))                                                                    \
  KIND("masked logits", from.share(1) < 0.9 ? -cuda::std::numeric_limits<double>::infinity() : 3 * from.normal()) \
  KIND("prices", round(100 * exp(3 + from.normal())) / 100)                                                       \
  KIND("grid with rounding", from.random() % 1000 * 0.1 * (1 + 1e-15 * (from.random(1) % 5)))                     \
  KIND("sine", sinpi(1e-4 * from.index))                                                                          \
  KIND("descending", from.size - from.index)

#define BENCH_KIND_NAME(name, key) name,
#define BENCH_KIND_KEY(name, key) \
  if (kind-- == 0) return key;

// NOLINTBEGIN(*-narrowing-conversions): keys keep the low bits of what makes them.
__device__ __noinline__ inline std::uint64_t integer_key(int kind, key_source from) {
  BENCH_INTEGER_KINDS(BENCH_KIND_KEY)
  return 0;
}

__device__ __noinline__ inline double float_key(int kind, key_source from) {
  BENCH_FLOAT_KINDS(BENCH_KIND_KEY)
  return 0;
}
// NOLINTEND(*-narrowing-conversions)

template <class Key>
struct key_kind {
  int number;
  std::int64_t size;

  static std::vector<std::string> names() {
    if (std::is_integral_v<Key>) return {BENCH_INTEGER_KINDS(BENCH_KIND_NAME)};
    return {BENCH_FLOAT_KINDS(BENCH_KIND_NAME)};
  }

  __device__ Key operator()(std::int64_t index) const {
    const key_source from{index, size, 8 * sizeof(Key)};
    if constexpr (std::is_integral_v<Key>) {
      return static_cast<Key>(integer_key(number, from));
    } else {
      return static_cast<Key>(float_key(number, from));
    }
  }
};

/// Calls `use(name, make_key)` for every kind whose row, `prefix` and the kind's name, is wanted.
template <class Key, class Use>
void for_each_kind(const std::string& prefix, std::int64_t size, Use use) {
  int number = 0;
  for (const std::string& name : key_kind<Key>::names()) {
    if (wanted(prefix + name)) use(prefix + name, key_kind<Key>{number, size});
    ++number;
  }
}

}  // namespace bench
