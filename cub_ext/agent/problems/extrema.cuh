// Reductions that find where the least and the greatest items are.
#pragma once

#include <cub_ext/util/arguments.cuh>

namespace cub_ext::detail {

template <class T>
struct located {
  T value;
  std::int64_t index;
};

enum class extreme : std::uint8_t { first_least, first_greatest, last_greatest };

template <class ValueOut, class IndexOut>
struct two_outputs {
  ValueOut value_out;
  IndexOut index_out;

  template <class T>
  CUB_EXT_DEVICE void put(const located<T>& found) {
    *value_out = found.value;
    *index_out = found.index;
  }
};

template <class Pair, class Out>
struct pair_output {
  Out out;

  template <class T>
  CUB_EXT_DEVICE void put(const located<T>& found) {
    *out = Pair{static_cast<decltype(Pair::key)>(found.index), found.value};
  }
};

/// Items are compared as `Value`. For an empty input it reports `empty`, if there is one, at index 1 as CUB does.
template <extreme Which, class Value, class Less, class Target, class Empty>
struct extremum {
  using aggregate = located<Value>;

  Less less;
  Target target;
  Empty empty;

  template <class Item>
  CUB_EXT_DEVICE aggregate lift(const Item& item, int index) const {
    return {static_cast<Value>(item), index};
  }

  CUB_EXT_DEVICE void place(aggregate& strip, std::int64_t offset) const {
    strip.index = offset + static_cast<int>(strip.index);
  }

  CUB_EXT_DEVICE aggregate combine(aggregate earlier, aggregate later) {
    const bool replaces = Which == extreme::first_greatest
                              ? static_cast<bool>(less(earlier.value, later.value))
                              : static_cast<bool>(less(later.value, earlier.value)) == (Which == extreme::first_least);
    return replaces ? later : earlier;
  }

  CUB_EXT_DEVICE maybe<aggregate> seed() const { return {}; }

  CUB_EXT_DEVICE void finish(maybe<aggregate> total) {
    if (const maybe<Value> limit = empty.template get<Value>(); !total.present && limit.present)
      total.set({limit.get(), 1});
    if (total.present) target.put(total.get());
  }
};

/// Two reductions without seeds, in one pass.
template <class First, class Second>
struct both_reductions {
  struct aggregate {
    typename First::aggregate first;
    typename Second::aggregate second;
  };

  First first;
  Second second;

  template <class Item>
  CUB_EXT_DEVICE aggregate lift(const Item& item, int index) const {
    return {first.lift(item, index), second.lift(item, index)};
  }

  CUB_EXT_DEVICE void place(aggregate& strip, std::int64_t offset) const {
    first.place(strip.first, offset);
    second.place(strip.second, offset);
  }

  CUB_EXT_DEVICE aggregate combine(const aggregate& earlier, const aggregate& later) {
    return {first.combine(earlier.first, later.first), second.combine(earlier.second, later.second)};
  }

  CUB_EXT_DEVICE maybe<aggregate> seed() const { return {}; }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total) {
    if (!total.present) return;
    first.finish(just(total.get().first));
    second.finish(just(total.get().second));
  }
};

}  // namespace cub_ext::detail
