// What ranks and quantiles need of their types. arguments.cuh says what a need is.
#pragma once

#include <cub_ext/device/needs/sorts.cuh>
#include <cub_ext/dispatch/ranks.cuh>

CUB_EXT_DETAIL_BEGIN

namespace needs {

template <class List>
struct rank_list : std::is_integral<typename list_form<List>::number> {
  static void explain() {
    static_assert(rank_list::value,
                  "ranks are an integer, an array of integers, or args::deferred, deferred_list or deferred_sequence "
                  "without bounds");
  }
};

template <class List>
struct fraction_list : std::is_floating_point<typename list_form<List>::number> {
  static void explain() {
    static_assert(fraction_list::value,
                  "fractions are a floating-point number, an array of them, or args::deferred, deferred_list or "
                  "deferred_sequence without bounds");
  }
};

template <class Key>
struct measurable : std::bool_constant<is_radix_number<Key>> {
  static void explain() { static_assert(measurable::value, "a median or a quantile takes numbers"); }
};

template <class Size>
struct known_on_host : std::bool_constant<!decltype(detail::as_any_size(std::declval<Size>()))::is_on_device> {
  static void explain() { static_assert(known_on_host::value, "the size of equal segments comes from the host"); }
};

template <class Count, class Size>
using equal_sizes = all_of<number<Count>, on_host<Count>, number<Size>, known_on_host<Size>>;

template <class Size, class Count, class Begins, class Ends>
using sizes_by_offsets = all_of<size<Size>, number<Count>, on_host<Count>, offsets<Begins, Ends>>;

template <class Keys, class KeysOut, class Ranks, class Order = whole_key>
using ranks = all_of<picked<Keys, KeysOut>, rank_list<Ranks>, selection_order<Keys, Order>>;

template <class Keys, class Out, class Fractions = double>
using quantiles = all_of<input<Keys>, measurable<item<Keys>>, typed_output<Out>, output<Out, item_or<Out, double>>,
                         fraction_list<Fractions>>;

}  // namespace needs

CUB_EXT_DETAIL_END
