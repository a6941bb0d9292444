// The reduction of transformed items by an operator.
#pragma once

#include <cub_ext/agent/reduce/problems/extrema.cuh>
#include <cub_ext/core/initial_values.cuh>
#include <cub_ext/core/originals.cuh>
#include <cub_ext/tile/commutative.cuh>
#include <cub_ext/tile/unfused.cuh>
#include <cub_ext/warp/reduce_steps.cuh>

CUB_EXT_DETAIL_BEGIN

struct unchanged {
  template <class T>
  CUB_EXT_DEVICE T operator()(const T& item) const {
    return item;
  }
};

template <>
struct by_value<unchanged> : ignores_addresses {};

/// What the transform iterator `It` makes of an item beneath it. No operator can tell that from a stored item.
template <class It, class Function>
struct widening {
  Function function;

  template <class Item>
  CUB_EXT_DEVICE value_of<It> operator()(Item&& item) {
    return detail::unfused<value_of<It>>(static_cast<typename It::reference>(function(item)));
  }
};

template <class It, class Function>
struct by_value<widening<It, Function>> : by_value<Function> {};

/// Folds the transformed items into the initial value, if there is one. Writes `empty` if there is neither.
template <class Accumulator, class Out, class Operator, class Transform, class Initial, class Empty>
struct fold : ordered_reduction {
  using aggregate = Accumulator;
  static constexpr bool is_commutative = commutes<Operator, Accumulator>;
  template <class In>
  static constexpr bool reads_originals = !std::is_same_v<Transform, unchanged> && needs_originals<Transform, In>;
  static constexpr bool is_minimum = is_built_in<minimum, Operator, aggregate>;
  template <class Item>
  static constexpr bool folds_staged =
      std::is_same_v<Transform, unchanged> && std::is_same_v<Item, aggregate> && is_narrow_integer<Item> &&
      (is_minimum || is_built_in<maximum, Operator, aggregate>);

  Out out;
  Operator op;
  Transform transform;
  Initial initial;
  Empty empty;

  template <class Item>
  CUB_EXT_DEVICE aggregate lift(Item& item, int /*rank*/) {
    return static_cast<aggregate>(transform(item));
  }

  template <class It>
  CUB_EXT_DEVICE aggregate lift_in_place(It items, std::int64_t index) {
    return static_cast<aggregate>(detail::call_on_item(transform, items, index));
  }

  template <class Lane>
  CUB_EXT_DEVICE uninitialized<aggregate> fold_staged(const Lane& lane) const {
    constexpr extreme which = is_minimum ? extreme::first_least : extreme::first_greatest;
    return detail::just(detail::find_narrow_extreme<which>(lane).value).value;
  }

  CUB_EXT_DEVICE void place(aggregate& /*total*/, std::int64_t /*first*/) const {}

  CUB_EXT_DEVICE aggregate combine(const aggregate& earlier, const aggregate& later) {
    if constexpr (is_commutative) {
      return detail::combine_unfused(op, earlier, later);
    } else {
      return static_cast<aggregate>(op(earlier, later));
    }
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& total) {
    maybe<aggregate> result = detail::result_of_reduction(total, initial, empty, op);
    *out = result.get();
    initial.put(result.get());
  }
};

CUB_EXT_DETAIL_END
