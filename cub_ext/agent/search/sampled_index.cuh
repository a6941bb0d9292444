// A search tree over every so many items of a sorted range, small enough to stay in L2.
#pragma once

#include <cub_ext/agent/search/tuning.cuh>
#include <cub_ext/tile/item_vector.cuh>

CUB_EXT_DETAIL_BEGIN

/// Level 0 has the last of every `1 << shift` items, and each further level the last of every eight of the one before.
/// So three steps of a bisection read one node of eight neighbours, where in the range each would miss the cache.
template <class T>
struct sampled_index {
  static constexpr int node_bits = 3;
  static constexpr int node_items = 1 << node_bits;
  static constexpr int least_bits = 10;  ///< With fewer, the levels would not start on whole nodes.

  uninitialized<T>* samples;
  int bits;  ///< Level 0 has fewer than `1 << bits` samples.
  int shift;

  /// Each level lies before the next finer one.
  CUB_EXT_HOST_DEVICE int start_of(int level) const { return 1 << (bits - level - 2); }

  /// Stores sample number `index` of level 0, in each level that has it.
  CUB_EXT_DEVICE void put(int index, const T& item) const {
    for (int level = 0, count = index + 1;; ++level, count /= node_items) {
      samples[start_of(level) + count - 1].set(item);
      if (count % node_items != 0) return;
    }
  }

  /// Where the `1 << shift` places begin, among which lies the first of `size` items that is not `before`.
  template <class Before>
  CUB_EXT_DEVICE std::int64_t descend(std::int64_t size, Before before) const {
    const auto finest = static_cast<int>(size >> shift);
    int passed = 0;
#pragma unroll 1
    for (int level = (bits - 1) / node_bits; level >= 0; --level) {
      passed *= node_items;
      const int valid = smaller((finest >> node_bits * level) - passed, node_items - 1);
      const uninitialized<T>* const node = samples + start_of(level) + passed;
      if constexpr (sizeof(T) <= most_bytes_in_whole_nodes) {
        const lane_copy<T, node_items> loaded(&node->get());
        bool are_before = true;
#pragma unroll
        for (int index = 0; index < node_items - 1; ++index) {
          are_before &= index < valid && before(loaded[index].get());
          passed += are_before ? 1 : 0;
        }
      } else {
        int inside = 0;
#pragma unroll
        for (int stride = node_items / 2; stride > 0; stride /= 2) {
          if (inside + stride <= valid && before(node[inside + stride - 1].get())) inside += stride;
        }
        passed += inside;
      }
    }
    return std::int64_t{passed} << shift;
  }
};

CUB_EXT_DETAIL_END
