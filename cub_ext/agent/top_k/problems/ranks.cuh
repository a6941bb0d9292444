// The items at given ranks of each segment, and the quantiles that are made of them.
#pragma once

#include <cub_ext/agent/top_k/contract.cuh>
#include <cub_ext/core/no_values.cuh>
#include <cub_ext/core/sizes.cuh>
#include <cub_ext/tile/item_vector.cuh>

namespace cub_ext {

/// What a quantile is where it falls between two items. The names and the results are NumPy's.
enum class quantile_method : std::uint8_t {
  linear,    ///< It lies between them, in proportion.
  lower,     ///< The lesser.
  higher,    ///< The greater.
  nearest,   ///< The nearer, or at the same distance the one with the even rank.
  midpoint,  ///< Their mean.
};

}  // namespace cub_ext

CUB_EXT_DETAIL_BEGIN

// ---- Where the segments lie.

/// Segments of one size, end to end. A whole array is one of them.
template <class Size>
struct segments_end_to_end {
  static constexpr bool is_ragged = false;
  Size size;

  std::int64_t longest() const { return size.capacity; }
  CUB_EXT_DEVICE std::int64_t begin_of(std::int64_t segment) const { return segment * size.capacity; }
  CUB_EXT_DEVICE std::int64_t size_of(std::int64_t /*segment*/) const { return size.get(); }
};

/// A segment that ends before it begins is empty, and one that is longer than the call was told is cut to that.
template <class Begins, class Ends>
struct offset_segments {
  static constexpr bool is_ragged = true;
  Begins begins;
  Ends ends;
  std::int64_t most_items;

  std::int64_t longest() const { return most_items; }

  CUB_EXT_DEVICE std::int64_t begin_of(std::int64_t segment) {
    return static_cast<std::int64_t>(static_cast<value_of<Begins>>(begins[segment]));
  }

  CUB_EXT_DEVICE std::int64_t size_of(std::int64_t segment) {
    const auto end = static_cast<std::int64_t>(static_cast<value_of<Ends>>(ends[segment]));
    return clamp<std::int64_t>(end - begin_of(segment), 0, most_items);
  }
};

// ---- Lists of ranks, or of fractions.

template <class Number, int Count>
struct host_list {
  Number numbers[Count];

  CUB_EXT_HOST_DEVICE int size() const { return Count; }
  CUB_EXT_DEVICE Number at(std::int64_t /*segment*/, int index) const { return detail::pick(numbers, index); }
};

/// One list for all segments, or if it `IsSequence`, one number for each.
template <class It, bool IsSequence>
struct device_list {
  It numbers;
  std::int64_t count;

  CUB_EXT_HOST_DEVICE std::int64_t size() const { return count; }
  CUB_EXT_DEVICE value_of<It> at(std::int64_t segment, int index) { return numbers[IsSequence ? segment : index]; }
};

// ---- Answers. Each says at which rank a query looks, and writes what it finds there.

/// The query's item has this rank, and its result may lie a `fraction` of the way to the next.
struct wanted_rank {
  std::int64_t rank;
  double fraction;
};

template <class Ranks, class KeysOut, class PositionsOut>
struct items_at_ranks {
  Ranks list;
  KeysOut keys_out;
  PositionsOut positions_out;

  CUB_EXT_DEVICE wanted_rank wanted(std::int64_t segment, int query, std::int64_t size) {
    const auto rank = list.at(segment, query);
    if (rank <= 0) return {0, 0};
    return {static_cast<std::int64_t>(smaller<std::uint64_t>(rank, size - 1)), 0};
  }

  template <class Key>
  CUB_EXT_DEVICE void write(std::int64_t index, const Key& key, [[maybe_unused]] std::int64_t position,
                            const Key& /*next*/, double /*fraction*/) {
    keys_out[index] = key;
    if constexpr (are_given<PositionsOut>)
      positions_out[index] = static_cast<output_value_of<PositionsOut, std::int64_t>>(position);
  }
};

/// The number that lies a `fraction` of the way from `low` to `high`.
///
/// It steps from the nearer end, so that it never passes the other. Where the distance is not finite, it weighs both.
CUB_EXT_DEVICE double interpolate(double low, double high, double fraction) {
  constexpr double greatest = 0x1.fffffffffffffp1023;
  if (fraction == 0 || low == high) return low;
  const double distance = high - low;
  if (!(distance <= greatest)) return low * (1 - fraction) + high * fraction;
  return fraction < 0.5 ? low + distance * fraction : high - distance * (1 - fraction);
}

template <class Fractions, class Out>
struct quantiles_at {
  using result = output_value_of<Out, double>;

  Fractions list;
  Out out;
  quantile_method method;

  /// A fraction that is no number counts as zero.
  CUB_EXT_DEVICE wanted_rank wanted(std::int64_t segment, int query, std::int64_t size) {
    const auto share = static_cast<double>(list.at(segment, query));
    const double place = (share > 0 ? smaller(share, 1.0) : 0.0) * static_cast<double>(size - 1);
    const auto rank = static_cast<std::int64_t>(place);
    const double fraction = place - static_cast<double>(rank);
    if (fraction == 0 || method == quantile_method::lower) return {rank, 0};
    if (method == quantile_method::higher) return {rank + 1, 0};
    if (method == quantile_method::midpoint) return {rank, 0.5};
    if (method == quantile_method::linear) return {rank, fraction};
    return {fraction > 0.5 || (fraction == 0.5 && rank % 2 == 1) ? rank + 1 : rank, 0};
  }

  template <class Key>
  CUB_EXT_DEVICE void write(std::int64_t index, const Key& key, std::int64_t /*position*/, const Key& next,
                            double fraction) {
    if constexpr (std::is_integral_v<Key> && std::is_arithmetic_v<result>) {
      if (fraction == 0 || key == next) {  // A `double` would round the largest integers.
        out[index] = static_cast<result>(key);
        return;
      }
    }
    out[index] = static_cast<result>(detail::interpolate(as_double(key), as_double(next), fraction));
  }

 private:
  template <class Key>
  static CUB_EXT_DEVICE double as_double(const Key& key) {
    if constexpr (std::is_class_v<Key>) {
      return static_cast<float>(key);
    } else {
      return static_cast<double>(key);
    }
  }
};

/// An iterator from one of its items on, which needs only `[]` of it.
template <class It>
struct items_from {
  It items;
  std::int64_t first;

  CUB_EXT_DEVICE decltype(auto) operator[](std::int64_t index) { return items[first + index]; }
};

/// It has the `queries` of the answers' list from `first_query` on.
template <class Keys, class Segments, class Order, class Answers>
struct rank_problem {
  using order_type = Order;
  using position = typename Order::position;
  using key = value_of<Keys>;
  using source_type = item_source<std::conditional_t<std::is_pointer_v<Keys>, Keys, items_from<Keys>>, key>;
  static constexpr bool is_ragged = Segments::is_ragged;
  static constexpr bool orders_few = false;

  Keys keys;
  Segments segments;
  Order order;
  Answers answers;
  int first_query = 0;
  int queries = 0;

  CUB_EXT_DEVICE source_type source_of(std::int64_t segment) {
    if constexpr (std::is_pointer_v<Keys>) {
      return {keys + segments.begin_of(segment)};
    } else {
      return {{keys, segments.begin_of(segment)}};
    }
  }

  CUB_EXT_DEVICE std::int64_t size_of(std::int64_t segment) { return segments.size_of(segment); }

  CUB_EXT_DEVICE std::int64_t k_of(std::int64_t segment, int query, std::int64_t size) {
    return size == 0 ? 0 : answers.wanted(segment, first_query + query, size).rank + 1;
  }

  CUB_EXT_DEVICE void start_slot(int /*slot*/) const {}

  /// What precedes a rank is only counted.
  static CUB_EXT_HOST_DEVICE bool needs_each_taken(bool /*is_first*/) { return false; }
  CUB_EXT_DEVICE void count_taken(int /*slot*/, position /*place*/, int /*count*/) const {}

  template <class Candidate>
  CUB_EXT_DEVICE void take(const selection_job<position>& /*job*/, std::int64_t /*rank*/, const Candidate* /*taken*/,
                           int /*count*/) const {}

  template <class Selector>
  CUB_EXT_DEVICE void finish(Selector& select, const selection_job<position>& job) {
    const int query = first_query + job.query;
    const std::int64_t size = size_of(job.segment);
    const double fraction = answers.wanted(job.segment, query, size).fraction;
    const auto bound = select.find_bound(job.k, /*slack=*/0);

    // Only an inconsistent comparator leaves a side of the bound empty.
    std::int64_t own = 0;
    std::int64_t next = 0;
#pragma unroll 1
    for (int side = 0; side < (fraction > 0 ? 2 : 1); ++side) {
      next = smaller<std::int64_t>(select.next_to(bound, /*within=*/side == 0), size - 1);
      if (side == 0) own = next;
    }
    if (!select.is_first_thread()) return;
    auto items = source_of(job.segment).items;
    answers.write(job.segment * answers.list.size() + query, static_cast<key>(items[own]), own,
                  static_cast<key>(items[next]), fraction);
  }
};

CUB_EXT_DETAIL_END
