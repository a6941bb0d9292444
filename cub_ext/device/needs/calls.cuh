// What each family of calls needs of its types. arguments.cuh says what a need is, and sorts.cuh has the sorts' needs.
#pragma once

#include <cuda/std/limits>
#include <cuda/std/utility>  // Declares `tuple`, whose own header is slow to compile.

#include <cub_ext/device/needs/arguments.cuh>

CUB_EXT_DETAIL_BEGIN

namespace needs {

// ---- Scans and reductions.

template <class Input>
struct operand_iterator {
  using type = Input;
};
template <class Accumulator, class It>
struct operand_iterator<args::accumulated_input<Accumulator, It>> {
  using type = It;
};

/// The iterator in an input that may be wrapped by `args::accumulate_as`.
template <class Input>
using operands = typename operand_iterator<Input>::type;

/// `Item` is here only to be named in the error.
template <class Item, class Accumulator>
struct found_accumulator : std::bool_constant<!std::is_void_v<Accumulator>> {
  static void explain() {
    static_assert(found_accumulator::value,
                  "the operator does not take the initial value and an item: are the arguments in the right order?");
  }
};

template <class Item, class Accumulator>
struct operand : std::bool_constant<casts_to<Item, Accumulator> || std::is_constructible_v<Accumulator, Item>> {
  static void explain() {
    static_assert(operand::value, "a call's items must convert to its accumulator, the type that the operator returns");
  }
};

template <class Item, class Accumulator, class Output>
using accumulated_in =
    all_of<found_accumulator<Item, Accumulator>, operand<Item, Accumulator>, output<Output, Accumulator>>;

template <class Input, class Output, class Operator, class Initial, class Item>
struct known_fold : accumulated_in<Item,
                                   typename input_traits<Input>::template accumulator<
                                       Operator, decltype(detail::as_initial(std::declval<const Initial&>())), Item>,
                                   Output> {};

/// `Operator` combines `Initial` with the items of `Input`, or with the `Item`s made from them, for `Output`.
template <class Input, class Output, class Operator, class Initial, class Item = item<operands<Input>>>
using fold =
    all_of<input<operands<Input>>, unless<hides_result<Operator>, known_fold<Input, Output, Operator, Initial, Item>>>;

/// The type in which `Input` is summed or compared.
template <class Input>
struct operand_type : item_type<Input> {};
template <class Accumulator, class It>
struct operand_type<args::accumulated_input<Accumulator, It>> : item_type<Accumulator*> {};

template <class Input>
using operand_of = typename operand_type<Input>::type;

template <class Input, class Output, class Size, class Operator, class Initial>
using scan = all_of<size<Size>, fold<Input, Output, Operator, Initial>>;

template <class Input, class Output, class Size>
using exclusive_sum = scan<Input, Output, Size, cuda::std::plus<>, operand_of<Input>>;

template <class Input, class Output, class Size, class Operator = cuda::std::plus<>>
using inclusive_scan = scan<Input, Output, Size, Operator, no_initial>;

template <class Initial>
struct no_carry : std::bool_constant<!is_wrapped_in<args::carry, Initial>> {
  static void explain() {
    static_assert(no_carry::value, "a keyed or segmented call restarts in every run or segment, so it has no carry");
  }
};

template <class Keys, class Equal, class Scan, class Initial = no_initial>
using keyed = all_of<input<Keys>, comparison<Equal, Keys>, no_carry<Initial>, Scan>;

template <class Total>
struct long_total : std::bool_constant<long_count<Total>::value> {
  static void explain() { static_assert(long_total::value, "the total must have 64 bits, to show an overflow"); }
};

template <class Sizes, class Offsets, class Total, class Size>
using sizes_to_offsets = all_of<size<Size>, integers<Sizes>, count<Offsets>, count<Total>, long_total<Total>>;

template <class Input, class Output, class Size, class Operator, class Initial>
using reduce = all_of<number<Size>, fold<Input, Output, Operator, Initial>>;

template <class Input, class Output, class Size>
using sum =
    all_of<typed_output<Output>, reduce<Input, Output, Size, cuda::std::plus<>, item_or<Output, operand_of<Input>>>>;

template <class Transform, class It>
struct transform_of : std::bool_constant<is_callable<Transform, item<It>&>> {
  static void explain() {
    static_assert(transform_of::value, "the transform does not take an item: are the arguments in the right order?");
  }
};

template <class Input, class Output, class Operator, class Transform, class Initial>
struct transformed_fold : fold<Input, Output, Operator, Initial, result_of<Transform, item<operands<Input>>&>> {};

template <class Input, class Output, class Size, class Operator, class Transform, class Initial>
using transform_reduce =
    all_of<number<Size>, input<operands<Input>>,
           unless<hides_result<Transform>, all_of<transform_of<Transform, operands<Input>>,
                                                  transformed_fold<Input, Output, Operator, Transform, Initial>>>>;

template <class Input, class Output, class Size>
using extreme_value = all_of<number<Size>, input<operands<Input>>, operand<item<operands<Input>>, operand_of<Input>>,
                             ordered<operand_of<Input>>, output<Output, operand_of<Input>>>;

/// Items are compared in their own type, or in that of `Values`.
template <class Input, class Values, class Index, class Size, class Less = cuda::std::less<>>
using extreme_and_index =
    all_of<size<Size>, input<Input>, typed_output<Values>, output<Values, item<Input>>, count<Index>,
           one_of<function_of<Less, item_or<Values, item<Input>>*, item_or<Values, item<Input>>*>,
                  function_of<Less, Input, Input>>>;

template <class Input, class Least, class LeastIndex, class Greatest, class GreatestIndex, class Size,
          class Less = cuda::std::less<>>
using extremes = all_of<size<Size>, input<Input>, output<Least, item<Input>>, count<LeastIndex>,
                        output<Greatest, item<Input>>, count<GreatestIndex>, function_of<Less, Input, Input>>;

template <class Pair>
using value_member = decltype(Pair::value);
template <class Pair>
using second_member = typename Pair::second_type;

template <class Item, class Value>
using compared_as = all_of<operand<Item, Value>, ordered<Value>>;

/// `Pair` holds an index, and an `Item` in the member whose type is `Member`.
template <template <class> class Member, class Pair, class Item, bool = has<Member, Pair>>
struct pair_of : compared_as<Item, Member<Pair>> {};
template <template <class> class Member, class Pair, class Item>
struct pair_of<Member, Pair, Item, false> : std::bool_constant<has<Member, Pair>> {
  static void explain() { static_assert(pair_of::value, "the output's items must be pairs of an index and a value"); }
};

template <class Input, class Output, class Pair = item_or<Output, KeyValuePair<int, item<Input>>>>
using extreme_pair =
    all_of<input<Input>, typed_output<Output>, pair_of<value_member, Pair, item<Input>>, output<Output, Pair>>;

template <class Output>
struct sink_iterator {
  using type = Output;
};
template <class It>
struct sink_iterator<args::bounded<It>> {
  using type = It;
};

/// The iterator in an output that may be wrapped by `args::bounded`.
template <class Output>
using unbounded = typename sink_iterator<Output>::type;

template <class Keys, class KeysOut, class Values, class ValuesOut, class Count, class Size, class Operator>
using reduce_runs = all_of<size<Size>, input<Keys>, sink<KeysOut, item<Keys>>, count_or_append<Count>,
                           fold<Values, unbounded<ValuesOut>, Operator, no_initial>>;

/// Keys are compared in their own type, or in their output's.
template <class Keys, class KeysOut>
using equal_keys = one_of<comparable<item_or<unbounded<KeysOut>, item<Keys>>>, comparable<item<Keys>>>;

/// The offset or the length of a run is cast to its output's value type.
template <class Output, class It = unbounded<Output>, class Number = item_or<It, std::int64_t>>
using run_numbers = one_of<all_of<std::bool_constant<casts_to<std::int64_t, Number>>, output<It, Number>>, count<It>>;

/// `Report` is what the call needs of the output that says which run a length belongs to.
template <class Input, class Report, class Lengths, class Count, class Size>
using runs =
    all_of<size<Size>, input<Input>, comparable<item<Input>>, Report, run_numbers<Lengths>, count_or_append<Count>>;

// ---- Segments.

template <class T>
struct limits : std::bool_constant<cuda::std::numeric_limits<T>::is_specialized> {
  static void explain() {
    static_assert(limits::value, "the items need `cuda::std::numeric_limits`, which give an empty segment's result");
  }
};

template <class Input, class Output, class Size>
using segment_extreme_value = all_of<extreme_value<Input, Output, Size>, limits<operand_of<Input>>>;

template <class Input, class Output, class Pair = item_or<Output, KeyValuePair<int, item<Input>>>>
using segment_extreme_pair =
    all_of<input<Input>, limits<item<Input>>, typed_output<Output>,
           one_of<pair_of<second_member, Pair, item<Input>>, pair_of<value_member, Pair, item<Input>>>,
           unless<detail::is_placeholder<item<Output>>(), output<Output, Pair>>>;

// ---- Selections and partitions.

template <class Flags>
struct no_bitmask : std::bool_constant<!std::is_same_v<Flags, args::bitmask>> {
  static void explain() {
    static_assert(no_bitmask::value, "a bit mask takes no predicate: pass it to a Flagged call");
  }
};

template <class Flags, class Predicate>
using tested_flags = all_of<no_bitmask<Flags>, input<Flags>, function_of<Predicate, Flags>>;

/// `Test` is what the call needs in order to decide which items it selects.
template <class Input, class Count, class Size, class Test, class... Outputs>
using select = all_of<size<Size>, input<Input>, count_or_append<Count>, sink<Outputs, item<Input>>..., Test>;

template <class Count>
struct no_append : std::bool_constant<!is_wrapped_in<args::append, Count>> {
  static void explain() {
    static_assert(no_append::value, "a partition cannot append: it has several outputs and no count for the last");
  }
};

template <class Input, class Count, class Size, class Test, class... Outputs>
using partition = all_of<no_append<Count>, select<Input, Count, Size, Test, Outputs...>>;

template <class Input, class Output>
using copied = all_of<input<Input>, sink<Output, item<Input>>>;

template <class Rows>
struct row_numbers : std::bool_constant<std::is_integral_v<item<Rows>> && sizeof(item_or<Rows, char>) <= 8> {
  static void explain() { static_assert(row_numbers::value, "row numbers must be integers of at most 64 bits"); }
};

// ---- Merges and set operations.

template <class First, class Second>
struct same_kind : std::is_constructible<item<First>, item<Second>> {
  static void explain() {
    static_assert(same_kind::value, "the second input's values and keys must convert to the first's");
  }
};

/// Keys or values that come from two inputs.
template <class First, class Second, class Output>
using merged = all_of<input<First>, input<Second>, same_kind<First, Second>, output<Output, item<First>>>;

template <class First, class FirstSize, class Second, class SecondSize, class Output, class Less>
using merge = all_of<size<FirstSize>, size<SecondSize>, merged<First, Second, Output>, comparison<Less, First>>;

template <class First, class FirstSize, class Second, class SecondSize, class Output, class Count, class Less>
using set_operation =
    all_of<merge<First, FirstSize, Second, SecondSize, unbounded<Output>, Less>, count_or_append<Count>>;

template <class Combine, class Values>
using combination = unless<std::is_same_v<Combine, keep_first>, function_of<Combine, Values, Values>>;

// ---- Searches, expansions and joins.

/// `Test` is what the call needs in order to compare an item of `Range` with one of `Values`.
template <class Range, class RangeSize, class Values, class ValuesSize, class Less, class Test, class... Outputs>
using search =
    all_of<size<RangeSize>, size<ValuesSize>, input<Range>, input<Values>, count<Outputs>..., no_stream<Less>, Test>;

template <class Less, class First, class Second>
using both_orders = all_of<function_of<Less, First, Second>, function_of<Less, Second, First>>;

template <class Left, class LeftSize, class Right, class RightSize, class Count, class Less, class... Outputs>
using join =
    all_of<search<Right, RightSize, Left, LeftSize, Less, both_orders<Less, Left, Right>, unbounded<Outputs>...>,
           count_or_append<Count>>;

// ---- Calls that go item by item.

template <class Inputs, class Function>
struct mapped : all_of<input<Inputs>, function_of<Function, Inputs>> {};
template <class... Inputs, class Function>
struct mapped<cuda::std::tuple<Inputs...>, Function> : all_of<input<Inputs>..., function_of<Function, Inputs...>> {};

/// `Output` takes what `Function` returns for copies of the items of the `Inputs`, if that is known.
template <class Output, class Function, class... Inputs>
constexpr bool takes_results() {
  if constexpr (is_callable<Function, item<Inputs>&...>) {
    using result = result_of<Function, item<Inputs>&...>;
    return unless<std::is_void_v<result>, output<Output, result>>::value;
  } else {
    return true;
  }
}

template <class Output, class Function, class... Inputs>
struct known_results : std::bool_constant<needs::takes_results<Output, Function, Inputs...>()> {
  static void explain() { static_assert(known_results::value, "the output must take what the function returns"); }
};
template <class Output, class Function, class... Inputs>
struct known_results<Output, Function, cuda::std::tuple<Inputs...>> : known_results<Output, Function, Inputs...> {};

template <class Output, class Function, class... Inputs>
using results = unless<is_device_lambda<Function>, known_results<Output, Function, Inputs...>>;

template <class Inputs, class Outputs, class Size, class Function>
using transform = all_of<size<Size>, mapped<Inputs, Function>,
                         unless<is_wrapped_in<cuda::std::tuple, Outputs>, results<Outputs, Function, Inputs>>>;

template <class Output, class Size, class Value>
using fill = all_of<size<Size>, unless<is_wrapped_in<cuda::std::tuple, Output>, output<Output, Value>>>;

template <class Input, class Output, class Size, class Operator>
using differences =
    all_of<size<Size>, input<Input>, function_of<Operator, Input, Input>, results<Output, Operator, Input, Input>>;

template <class Inputs, class Outputs>
struct buffers : std::bool_constant<std::is_pointer_v<item<Inputs>> && std::is_pointer_v<item<Outputs>>> {
  static void explain() {
    static_assert(buffers::value, "the buffers of a memcpy must be plain pointers: DeviceCopy takes any iterators");
  }
};

/// Each item of `Inputs` and of `Outputs` is an iterator.
template <class Inputs, class Outputs>
using ranges = all_of<input<Inputs>, input<Outputs>, input<item<Inputs>>, output<item<Outputs>, item<item<Inputs>>>>;

template <class In, class Out>
struct points : std::is_assignable<typename Out::reference, typename In::reference> {
  static void explain() { static_assert(points::value, "the output's elements must take the input's"); }
};

// ---- Histograms.

template <class Counter>
struct counters : std::bool_constant<std::is_integral_v<Counter> && (sizeof(Counter) == 4 || sizeof(Counter) == 8)> {
  static void explain() { static_assert(counters::value, "a histogram's counters must be integers of 32 or 64 bits"); }
};

template <class T>
struct binned : std::bool_constant<(casts_to<T, float> || casts_to<T, double>) && sizeof(T) <= 8> {
  static void explain() {
    static_assert(binned::value, "a histogram's samples and levels are numbers of at most 64 bits");
  }
};

template <int Channels, int Active>
struct channels : std::bool_constant<(0 < Active && Active <= Channels && Active <= 32)> {
  static void explain() { static_assert(channels::value, "from 1 to 32 of the channels may be active"); }
};

template <class Samples, class Counter, class Level, class Size, int Channels = 1, int Active = 1>
using histogram = all_of<size<Size>, channels<Channels, Active>, input<Samples>, binned<item<Samples>>, binned<Level>,
                         counters<Counter>>;

}  // namespace needs

CUB_EXT_DETAIL_END
