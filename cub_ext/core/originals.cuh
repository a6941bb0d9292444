// Gives a user's function the items themselves, where they lie.
#pragma once

#include <cub_ext/core/copies.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Reference>
using unwrapped = decltype(raw_reference_cast(std::declval<Reference&>()));

/// Turns Thrust's wrapped references into plain ones. Lookup by argument finds its function, whose header is heavy.
///
/// That function promises to unwrap the tuples of `cuda::zip_iterator` unless they are const, but then cannot.
template <
    class Reference, class Plain = std::remove_reference_t<Reference>,
    std::enable_if_t<std::is_reference_v<unwrapped<Plain>> == std::is_reference_v<unwrapped<const Plain>>, int> = 0>
CUB_EXT_DEVICE unwrapped<Plain> raw_reference(Reference&& item, int /*preferred*/) {
  return raw_reference_cast(item);
}

template <class Reference>
CUB_EXT_DEVICE Reference&& raw_reference(Reference&& item, long /*fallback*/) {
  return static_cast<Reference&&>(item);
}

/// Stands for the item at `place`. Kernels copy it as bytes, whatever the item is.
template <class It>
struct original {
  It place;
};

template <bool IsWanted, class It>
struct item_form {
  using type = value_of<It>;
};
template <class It>
struct item_form<true, It> {
  using type = original<decltype(std::declval<It&>() + std::int64_t{})>;
};

/// A class template's members must name this type. In nvcc's host pass, a device function's `auto` is `void`.
template <bool IsWanted, class It>
using original_or_value = typename item_form<IsWanted, It>::type;

/// The item at `index`: an `original` if that `IsWanted`, and otherwise a copy.
template <bool IsWanted, class It>
CUB_EXT_DEVICE original_or_value<IsWanted, It> original_or_copy(It items, std::int64_t index) {
  if constexpr (IsWanted) {
    return original<decltype(items + index)>{items + index};
  } else {
    return static_cast<value_of<It>>(items[index]);
  }
}

/// How `call_on_items` opens an argument. Any but an `original` is an item already.
template <class Argument>
struct opening {
  using item = Argument;
  static CUB_EXT_DEVICE Argument& open(Argument& argument) { return argument; }
};

template <class It>
struct opening<original<It>> {
  using item = value_of<It>;
  static CUB_EXT_DEVICE decltype(auto) open(original<It>& argument) { return argument.place[0]; }
};

/// Calls a function on references to `Items`, or on copies if it does not take those references.
template <class... Items>
struct item_caller {
  template <class Function, class... References>
  static CUB_EXT_DEVICE auto on_wrapped(Function& function, References&&... references) {
    return on_plain(function, detail::raw_reference(references, 0)...);
  }

  template <class Function, class... References>
  static CUB_EXT_DEVICE auto on_plain(Function& function, References&&... references) {
    if constexpr (is_callable<Function, References&...>) {
      return function(references...);
    } else {
      return on_copies(function, static_cast<Items>(references)...);
    }
  }

  template <class Function>
  static CUB_EXT_DEVICE auto on_copies(Function& function, Items... copies) {
    return function(copies...);
  }
};

/// Calls `function` on the `arguments`, with each `original` replaced by its item.
template <class Function, class... Arguments>
CUB_EXT_DEVICE auto call_on_items(Function& function, Arguments... arguments) {
  using caller = item_caller<typename opening<Arguments>::item...>;
  return caller::on_wrapped(function, opening<Arguments>::open(arguments)...);
}

/// Calls `function` on the item at `index`, or on a copy if the function cannot tell.
template <class Function, class It>
CUB_EXT_DEVICE auto call_on_item(Function& function, It items, std::int64_t index) {
  return detail::call_on_items(function, detail::original_or_copy<needs_originals<Function, It>>(items, index));
}

template <class It>
CUB_EXT_DEVICE bool operator==(original<It> a, original<It> b) {
  return static_cast<bool>(a.place[0] == b.place[0]);
}

/// An input whose items are a function's results on those of another, as `Result` unless that is `void`.
template <class It, class Function, class Result = void>
struct applied {
  using value_type = std::conditional_t<std::is_void_v<Result>, result_of<Function, value_of<It>&>, Result>;

  It items;
  mutable Function function;

  CUB_EXT_DEVICE value_type operator[](std::int64_t index) const {
    return static_cast<value_type>(detail::call_on_item(function, items, index));
  }
  CUB_EXT_HOST_DEVICE applied operator+(std::int64_t steps) const { return {items + steps, function}; }

  // With these it `is_transform_iterator`.
  CUB_EXT_HOST_DEVICE It base() const { return items; }
  CUB_EXT_HOST_DEVICE Function functor() const { return function; }
};

template <class Result>
struct convert_to {
  template <class Item>
  CUB_EXT_DEVICE Result operator()(const Item& item) const {
    return static_cast<Result>(item);
  }
};

/// The input of a scan or a reduction. Its items are staged as bytes, so other items are converted where they lie.
template <class Accumulator, class It>
auto as_operands(It items) {
  if constexpr (moves_as_bytes<value_of<It>> || std::is_same_v<value_of<It>, Accumulator>) {
    return items;
  } else {
    return applied<It, convert_to<Accumulator>>{items, {}};
  }
}

CUB_EXT_DETAIL_END
