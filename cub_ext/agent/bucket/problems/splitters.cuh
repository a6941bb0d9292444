// The buckets of a sample sort: the ranges between sorted splitters.
//
// Finding one takes several comparisons. So a kernel before the pass does it once, and stores each item's bucket.
#pragma once

#include <cub_ext/agent/bucket/tuning.cuh>
#include <cub_ext/tile/ranks.cuh>
#include <cub_ext/warp/logical_warp.cuh>

CUB_EXT_DETAIL_BEGIN

struct stored_buckets {
  static constexpr bool are_stored = true;
  static constexpr bool runs_users_code = false;

  const std::uint8_t* bytes;
};

/// Whether some splitters are equal, and how the comparator says so.
enum class splitter_ties : std::uint8_t { none, neither_precedes, both_precede };

/// A segment's splitters, as a binary tree whose root is node 1.
///
/// A key belongs to the bucket that ends with the first splitter that does not precede it. If it equals that one and
/// the next, it goes between the two, into a bucket that needs no more sorting.
///
/// Under a comparator like `<=`, equal keys precede each other. Such a key passes all splitters that it equals, and
/// then steps back between the last two.
template <class Order>
struct splitter_tree {
  using order = Order;
  using projection = typename order::projection;
  static constexpr bool holds_keys = is_staged<projection>;

  uninitialized<std::conditional_t<holds_keys, projection, no_storage>> keys[most_buckets];
  std::int64_t places[most_buckets];
  unsigned counts[most_buckets];
  /// For a bucket whose splitter equals the next, that splitter's node. Otherwise zero.
  std::uint8_t tied_node[most_buckets];

  static CUB_EXT_DEVICE int node_of(int splitter, int buckets) {
    return (splitter + 1 + buckets) >> __ffs(splitter + 1);
  }

  /// Calls `use` with the splitter at `node`.
  template <class Keys, class Use>
  CUB_EXT_DEVICE bool with_splitter(int node, [[maybe_unused]] order& by, [[maybe_unused]] const Keys& segment,
                                    Use use) {
    if constexpr (holds_keys) {
      return use(keys[node].get());
    } else {
      auto&& key = segment[places[node]];
      auto&& splitter = by.project(key);
      return use(splitter);
    }
  }

  /// The block builds the tree, and learns whether any splitters are equal.
  template <class Keys>
  CUB_EXT_DEVICE splitter_ties build(order& by, const Keys& segment, const std::int64_t* splitters, int buckets) {
    const int bucket = thread_rank();
    counts[bucket] = 0;
    // Threads without a splitter fill the places of the unused nodes: node 0, and those from `buckets` on.
    const bool has_splitter = bucket < buckets - 1;
    const int unused_node = bucket == buckets - 1 ? 0 : bucket;
    places[has_splitter ? node_of(bucket, buckets) : unused_node] = has_splitter ? splitters[bucket] : -1;
    if constexpr (holds_keys) {
      if (bucket < buckets - 1) {
        auto&& key = segment[splitters[bucket]];
        keys[node_of(bucket, buckets)].set(by.project(key));
      }
    }
    __syncthreads();
    const auto precedes = [&](int splitter, int other) {
      return with_splitter(node_of(splitter, buckets), by, segment, [&](auto& own) {
        return with_splitter(node_of(other, buckets), by, segment,
                             [&](auto& theirs) { return by.precedes(own, theirs); });
      });
    };
    const bool has_next = bucket < buckets - 2;
    const bool precedes_next = has_next && precedes(bucket, bucket + 1);
    bool is_tied = has_next && !precedes_next;
    splitter_ties ties = splitter_ties::neither_precedes;
    if constexpr (!order::is_strict) {
      const bool both_precede = precedes_next && precedes(bucket + 1, bucket);
      if (__syncthreads_count(both_precede) > 0) {
        is_tied = both_precede;
        ties = splitter_ties::both_precede;
      }
    }
    tied_node[bucket] = static_cast<std::uint8_t>(is_tied ? node_of(bucket, buckets) : 0);
    return __syncthreads_count(is_tied) > 0 ? ties : splitter_ties::none;
  }

  /// The buckets of `Rows` items a warp apart. If it `IsCareful`, they may lie past `last`, or be splitters themselves,
  /// which a user's comparator must not see beside their own copies.
  template <bool IsCareful, int Rows, class Keys>
  CUB_EXT_DEVICE void find(order& by, const Keys& segment, std::int64_t first, std::int64_t last, int buckets,
                           splitter_ties ties, int (&found)[Rows]) {
    const auto place = [&](int row) {
      return IsCareful ? smaller(first + row * warp_threads, last) : first + row * warp_threads;
    };
    [[maybe_unused]] uninitialized<std::conditional_t<holds_keys, projection, no_storage>> own[Rows];
    const auto compare = [&](int row, int node, bool splitter_is_first) {
      const auto with = [&](auto& key) {
        return with_splitter(node, by, segment, [&](auto& splitter) {
          return splitter_is_first ? by.precedes(splitter, key) : by.precedes(key, splitter);
        });
      };
      if (IsCareful && !order::has_digits && places[node] == place(row)) return false;
      if constexpr (holds_keys) {
        return with(own[row].get());
      } else {
        auto&& item = segment[place(row)];
        auto&& key = by.project(item);
        return with(key);
      }
    };
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      if constexpr (holds_keys) {
        auto&& key = segment[place(row)];
        own[row].set(by.project(key));
      }
      found[row] = 1;
    }
#pragma unroll 1
    for (int width = 1; width < buckets; width *= 2) {
#pragma unroll
      for (int row = 0; row < Rows; ++row) found[row] = 2 * found[row] + compare(row, found[row], true);
    }
#pragma unroll
    for (int& bucket : found) bucket -= buckets;
    if (ties == splitter_ties::none) return;
    // The last two entries of `tied_node` are always zero.
    const int back = !order::is_strict && ties == splitter_ties::both_precede ? 1 : 0;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const int tied = tied_node[static_cast<unsigned>(found[row] - 2 * back) % most_buckets];
      if (tied != 0) found[row] += 1 - back - (compare(row, tied, false) ? 1 : 0);
    }
  }
};

CUB_EXT_DETAIL_END
