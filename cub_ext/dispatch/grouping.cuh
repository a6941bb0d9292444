// What the two routes of a grouping share: its list of aggregates, its arguments, and the sort of codes.
#pragma once

#include <algorithm>

#include <cub_ext/dispatch/group_aggregates.cuh>
#include <cub_ext/dispatch/sort.cuh>

CUB_EXT_DETAIL_BEGIN

/// `cuda::std::apply` for a function of the host alone.
template <class Function, class... Items, std::size_t... Index>
auto unpacked(Function function, [[maybe_unused]] const cuda::std::tuple<Items...>& items,
              std::index_sequence<Index...> /*indices*/) {
  return function(cuda::std::get<Index>(items)...);
}

template <class Function, class... Items>
auto unpacked(Function function, const cuda::std::tuple<Items...>& items) {
  return detail::unpacked(function, items, std::index_sequence_for<Items...>{});
}

/// Stands for the `Leading` aggregate of a call that has none.
struct no_aggregate {
  static constexpr aggregate_kind kind = aggregate_kind::count;
  static constexpr bool has_values = false;
  no_values values;
};

/// A call's aggregates. The `Leading` one adds integers, and is computed while the keys are found.
template <class Leading, class... Others>
struct aggregate_list {
  using leading_type = Leading;
  static constexpr bool has_leading = !std::is_same_v<Leading, no_aggregate>;
  static constexpr bool has_others = sizeof...(Others) > 0;
  static constexpr bool has_row_outputs = ((Others::kind == aggregate_kind::group_number) || ...);
  static constexpr bool has_others_per_group = ((Others::kind != aggregate_kind::group_number) || ...);
  static constexpr bool needs_order = ((Others::kind == aggregate_kind::ordered) || ...);
  static constexpr int columns = (int{Leading::has_values} + ... + int{Others::has_values});
  static constexpr int window_bytes = (std::max)({0, Others::window_bytes...});

  template <class Aggregate, class Array>
  static constexpr bool reads_only = !Aggregate::has_values || std::is_same_v<decltype(Aggregate::values), Array>;

  template <class Array>
  static constexpr bool all_read_arrays_like =
      std::is_pointer_v<Array> && (reads_only<Leading, Array> && ... && reads_only<Others, Array>);

  Leading leading;
  cuda::std::tuple<Others...> others;

  /// Both phases of `run(call, aggregate)` for each of the others, which take turns in the storage.
  template <class Run>
  cudaError_t run_others([[maybe_unused]] call_context call, [[maybe_unused]] Run run) const {
    cudaError_t status = cudaSuccess;
    [[maybe_unused]] const auto take = [&](const auto& other) {
      nested_storage own{call.storage, call.bytes, call.stream, call.thresholds};
      if (status == cudaSuccess) status = run(own.call(), other);
      call.bytes = larger(call.bytes, own.bytes);
    };
    detail::unpacked([&](const auto&... each) { (take(each), ...); }, others);
    return status;
  }

  /// The values of the first aggregate that has any.
  template <std::size_t Index = 0>
  auto first_column() const {
    if constexpr (Leading::has_values || Index == sizeof...(Others)) {
      return leading.values;
    } else if constexpr (cuda::std::tuple_element_t<Index, decltype(others)>::has_values) {
      return cuda::std::get<Index>(others).values;
    } else {
      return first_column<Index + 1>();
    }
  }

  /// Whether all columns are the first one. They must be arrays of one type.
  bool read_one_array() const {
    const auto agrees = [this](const auto& other) {
      if constexpr (are_given<decltype(other.values)>) {
        return other.values == first_column();
      } else {
        return true;
      }
    };
    return detail::unpacked([&](const auto&... each) { return (agrees(each) && ...); }, others);
  }
};

inline aggregate_list<no_aggregate> list_aggregates() { return {}; }

template <class First, class... Others>
auto list_aggregates(const First& first, const Others&... others) {
  if constexpr (First::adds_integers) {
    return aggregate_list<First, Others...>{first, {others...}};
  } else {
    return aggregate_list<no_aggregate, First, Others...>{{}, {first, others...}};
  }
}

/// What both routes start from.
template <class Key, class Codes, class KeysOut, class Aggregates>
struct grouping {
  using coding = key_coding<Key>;
  using code = typename coding::code;
  using aggregates_type = Aggregates;

  const keys_setting& setting;
  Codes codes;
  KeysOut keys_out;
  Aggregates aggregates;
  std::int64_t capacity;
  group_control* control;

  std::int64_t* cell(std::int64_t group_control::* member) const {
    return control == nullptr ? nullptr : &(control->*member);
  }

  /// The output of the keys, for their codes.
  auto codes_out() const {
    if constexpr (coding::is_own_code) {
      return keys_out;
    } else {
      return written_by<code, key_writer<Key, decltype(detail::as_sink(keys_out))>>{{detail::as_sink(keys_out)}};
    }
  }
};

/// Puts a column where a sort can read it, unless it is an array already. Sets `input` to that place.
template <class In, class T>
cudaError_t place_column([[maybe_unused]] const keys_setting& setting, In in, [[maybe_unused]] T* sorted,
                         [[maybe_unused]] own_size size, const T*& input) {
  if constexpr (points_to<In, T>) {
    input = in;
    return cudaSuccess;
  } else {
    input = sorted;
    return setting.copy(in, sorted, size);
  }
}

/// Both phases of a sort of `codes`, with `values` or `no_values`. Only arrays are sorted, so that calls share kernels.
template <class Coding, class Codes, class Values, class Value>
cudaError_t sort_codes(call_context call, const keys_setting& setting, Codes codes, typename Coding::code* sorted_codes,
                       [[maybe_unused]] Values values, [[maybe_unused]] Value* sorted_values, own_size size) {
  using code = typename Coding::code;
  const code* code_input = nullptr;
  if (call.runs()) CUB_EXT_TRY(detail::place_column(setting, codes, sorted_codes, size, code_input));
  const auto sort = [&](auto moved_values, bool values_are_apart) {
    const auto keys = detail::make_column(code_input, sorted_codes);
    const sort_start start{column_buffer::input, /*has_spare=*/false, values_are_apart && code_input != sorted_codes};
    return detail::sort_whole(call, detail::make_sort_problem(keys, moved_values, Coding::sort_order()), size, start);
  };
  if constexpr (!are_given<Values>) {
    return sort(no_values{}, true);
  } else {
    using bits =
        std::conditional_t<std::is_arithmetic_v<Value> && sizeof(Value) <= 8, unsigned_of<sizeof(Value)>, Value>;
    const Value* value_input = nullptr;
    if (call.runs()) CUB_EXT_TRY(detail::place_column(setting, values, sorted_values, size, value_input));
    return sort(detail::make_column(reinterpret_cast<const bits*>(value_input), reinterpret_cast<bits*>(sorted_values)),
                value_input != sorted_values);
  }
}

CUB_EXT_DETAIL_END
