// Writes a function of the items at each index of some inputs to one output, or to several.
#pragma once

#include <cuda/std/tuple>

#include <cub_ext/agent/for_each/problems/functions.cuh>
#include <cub_ext/agent/for_each/tuning.cuh>
#include <cub_ext/core/may_read_memory.cuh>
#include <cub_ext/tile/item_vector.cuh>
#include <cub_ext/tile/misaligned.cuh>

CUB_EXT_DETAIL_BEGIN

struct unconditional {
  template <class... Items>
  CUB_EXT_DEVICE bool operator()(const Items&... /*items*/) const {
    return true;
  }
};

template <>
struct by_value<unconditional> : ignores_addresses {};

/// How many consecutive items of this iterator can move as a vector.
template <class It>
constexpr int vector_width() {
  if constexpr (std::is_pointer_v<It>) {
    if (transform_vector_bytes % bytes_of<value_of<It>> == 0 && std::is_trivially_copyable_v<value_of<It>>)
      return transform_vector_bytes / bytes_of<value_of<It>>;
  }
  return 1;
}

/// An input that is made from one number, as a counting or a constant iterator is, loads nothing and suits any width.
template <class It>
inline constexpr int input_width =
    std::is_arithmetic_v<value_of<It>> && std::is_constructible_v<It, value_of<It>> ? transform_vector_bytes
                                                                                    : detail::vector_width<It>();

template <int First, int... Rest>
inline constexpr int least_of = First;
template <int First, int Second, int... Rest>
inline constexpr int least_of<First, Second, Rest...> = least_of<smaller(First, Second), Rest...>;

/// Whether item `first` of each array starts a vector.
template <int Width>
struct all_aligned {
  int first;

  template <class... Iterators>
  CUB_EXT_HOST_DEVICE bool operator()(const Iterators&... iterators) const {
    return (starts_vector(iterators) && ...);
  }

  template <class It>
  CUB_EXT_HOST_DEVICE bool starts_vector([[maybe_unused]] const It& items) const {
    if constexpr (std::is_pointer_v<It>) {
      return (reinterpret_cast<std::uintptr_t>(items) + first * sizeof(*items)) % (Width * sizeof(*items)) == 0;
    } else {
      return true;
    }
  }
};

/// Which of a transform's arrays have their groups in whole vectors.
enum class aligned_arrays : std::uint8_t { none, outputs, all };

/// An index of the for-each kernel is a group of `width` items. `function` gives a tuple if `ReturnsTuple`.
template <class Inputs, class Outputs, class Size, class Predicate, class Function, bool ReturnsTuple>
struct transform_problem;

template <class... In, class... Out, class Size, class Predicate, class Function, bool ReturnsTuple>
struct transform_problem<cuda::std::tuple<In...>, cuda::std::tuple<Out...>, Size, Predicate, Function, ReturnsTuple> {
  /// A function that looks things up wants neighbouring lanes to have neighbouring items.
  static constexpr int width =
      std::is_same_v<Predicate, unconditional> && (sizeof...(In) == 0 || !may_read_memory<Function>)
          ? least_of<transform_vector_bytes, input_width<In>..., detail::vector_width<Out>()...>
          : 1;

  cuda::std::tuple<In...> inputs;
  cuda::std::tuple<Out...> outputs;
  Size size;
  Predicate predicate;
  Function function;
  int head = 0;  ///< How many items come before the first group, so that the first output's groups fill cache lines.
  aligned_arrays aligned = aligned_arrays::none;

  CUB_EXT_DEVICE void visit(std::int64_t group) {
    if constexpr (width == 1) {
      transform<1, 1>(group);
    } else {
      const std::int64_t first = head + group * width;
      const std::int64_t items = size.get();
#pragma unroll 1
      for (std::int64_t item = group; item < smaller<std::int64_t>(head, items);
           item += divide_up<std::int64_t>(items, width))
        transform<1, 1>(item);
      if (aligned != aligned_arrays::none && is_inside(first, width)) return transform<width, 1, true>(first);
#pragma unroll 1
      for (std::int64_t item = first; item < smaller(first + width, items); ++item) transform<1, 1>(item);
    }
  }

  /// Without vectors, the block takes its items in rows instead.
  CUB_EXT_DEVICE void visit_together(uninitialized<std::int64_t> (&groups)[for_each_items]) {
    constexpr int block_groups = for_each_items * for_each_threads;
    const std::int64_t first = (width > 1 ? head : 0) + (groups[0].get() - threadIdx.x) * width;
    if (width > 1 && ((head > 0 && first == head) || !is_inside(first, block_groups * width))) {
#pragma unroll 1
      for (int step = 0; step < block_groups; step += for_each_threads) visit(groups[0].get() + step);
    } else if (width > 1 && aligned == aligned_arrays::all) {
      transform<width, for_each_items>(first + threadIdx.x * width);
    } else if (width > 1 && aligned == aligned_arrays::outputs) {
      transform<width, for_each_items, true>(first + threadIdx.x * width);
    } else {
#pragma unroll 1
      for (int part = 0; part < width; ++part) transform<1, for_each_items>(first + part * block_groups + threadIdx.x);
    }
  }

 private:
  /// Whether the aligned words that these items touch lie inside the arrays.
  CUB_EXT_DEVICE bool is_inside(std::int64_t first, int count) const {
    const int margin = aligned == aligned_arrays::all ? 0 : width;
    return first >= margin && first + count + margin <= size.get();
  }

  template <int Width, int Rows, bool Shifts, class It>
  struct loaded_rows {
    using vector = item_vector<value_of<It>, Width>;
    vector rows[Rows];

    CUB_EXT_DEVICE loaded_rows(It& input, std::int64_t first) {
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        if constexpr (Width == 1 || !std::is_pointer_v<It>) {
#pragma unroll
          for (int item = 0; item < Width; ++item)
            rows[row].set(item, static_cast<value_of<It>>(input[first + (row * for_each_threads * Width + item)]));
        } else if constexpr (Shifts) {
          load_shifted(rows[row], reinterpret_cast<const char*>(input + first), row * for_each_threads);
        } else {
          rows[row] = reinterpret_cast<const vector*>(input + first)[row * for_each_threads];
        }
      }
    }

    /// Reads a vector at any address as the aligned words that it touches.
    static CUB_EXT_DEVICE void load_shifted(vector& loaded, const char* first, int index) {
      using word = typename vector::word;
      constexpr int count = sizeof(vector) / sizeof(word);
      const unsigned shift = alignof(value_of<It>) >= sizeof(word) ? 0 : misalignment(first) % sizeof(word);
      const word* const words = reinterpret_cast<const word*>(first - shift) + index * count;
#pragma unroll
      for (int own = 0; own < count; ++own) {
        const std::uint32_t next = own + 1 < count || shift > 0 ? words[own + 1] : 0;
        loaded.words[own] = detail::straddling_word(words[own], next, 8 * shift);
      }
    }
  };

  template <std::size_t Output, class Result>
  static CUB_EXT_DEVICE auto&& part_of(std::remove_reference_t<Result>& result) {
    if constexpr (ReturnsTuple) {
      return cuda::std::get<Output>(static_cast<Result&&>(result));
    } else {
      return static_cast<Result&&>(result);
    }
  }

  /// A class that is assigned another type may keep some of its members.
  template <class T, class Result>
  static CUB_EXT_DEVICE void assign(item_vector<T, width>& results, int item, [[maybe_unused]] const T* old,
                                    Result&& result) {
    uninitialized<T> assigned{};
    if constexpr (std::is_class_v<T> && !std::is_same_v<std::decay_t<Result>, T>) assigned.set(old[item]);
    assigned.get() = static_cast<Result&&>(result);
    results.set(item, assigned.get());
  }

  /// As one integer, since the compiler may split the store of a struct.
  template <class T>
  static CUB_EXT_DEVICE void store(T* first, const item_vector<T, width>& results) {
    using whole = unsigned_of<sizeof(results)>;
    *reinterpret_cast<whole*>(first) = detail::from_bytes<whole>(&results);
  }

  /// Takes `Width` items from `first` on, and those below them in the block's next rows.
  template <int Width, int Rows, bool Shifts = false>
  CUB_EXT_DEVICE void transform(std::int64_t first) {
    constexpr bool passes_originals =
        width == 1 && ((is_seen_in_place<Function, In> || is_seen_in_place<Predicate, In>) || ...);
    const cuda::std::index_sequence_for<In...> each_input;
    const cuda::std::index_sequence_for<Out...> each_output;
    if constexpr (passes_originals) {
      transform_originals<Rows>(first, each_input, each_output);
    } else {
      transform<Width, Rows, Shifts>(first, each_input, each_output);
    }
  }

  /// As in CUB, a function may get copies of an array's items. It gets another iterator's references if it could tell.
  template <class Callee, class It>
  static constexpr bool is_seen_in_place =
      !moves_as_bytes<value_of<It>> ||
      (!std::is_pointer_v<It> && !makes_items<It> && !by_value<Callee>::template takes<value_of<In>...>);

  /// Where results can wait in registers, every row's comes before the first store, so that the loads overlap.
  template <int Rows, std::size_t... Input, std::size_t... Output>
  CUB_EXT_DEVICE void transform_originals(std::int64_t first, cuda::std::index_sequence<Input...> /*inputs*/,
                                          cuda::std::index_sequence<Output...> /*outputs*/) {
    const auto call = [&](auto& callee, int row) {
      const std::int64_t place = first + row * for_each_threads;
      return detail::call_on_items(callee, detail::original_or_copy<true>(cuda::std::get<Input>(inputs), place)...);
    };
    using result = decltype(call(function, 0));
    const auto write = [&](int row, result& made) {
      const std::int64_t place = first + row * for_each_threads;
      (static_cast<void>(cuda::std::get<Output>(outputs)[place] = part_of<Output, result>(made)), ...);
    };
    if constexpr (std::is_same_v<Predicate, unconditional> && has_trivial_copies<result>) {
      uninitialized<result> results[Rows];
#pragma unroll
      for (int row = 0; row < Rows; ++row) results[row].set(call(function, row));
#pragma unroll
      for (int row = 0; row < Rows; ++row) write(row, results[row].get());
    } else {
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        if (!static_cast<bool>(call(predicate, row))) continue;
        result made = call(function, row);
        write(row, made);
      }
    }
  }

  template <int Width, int Rows, bool Shifts, std::size_t... Input, std::size_t... Output>
  CUB_EXT_DEVICE void transform(std::int64_t first, cuda::std::index_sequence<Input...> /*inputs*/,
                                cuda::std::index_sequence<Output...> /*outputs*/) {
    [[maybe_unused]] const cuda::std::tuple<loaded_rows<Width, Rows, Shifts, In>...> loaded{
        loaded_rows<Width, Rows, Shifts, In>(cuda::std::get<Input>(inputs), first)...};
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const std::int64_t place = first + row * for_each_threads * Width;
      if constexpr (Width == 1) {
        [[maybe_unused]] cuda::std::tuple<value_of<In>...> items{cuda::std::get<Input>(loaded).rows[row].get(0)...};
        if (!static_cast<bool>(predicate(cuda::std::get<Input>(items)...))) continue;
        auto&& result = function(cuda::std::get<Input>(items)...);
        (static_cast<void>(cuda::std::get<Output>(outputs)[place] = part_of<Output, decltype(result)>(result)), ...);
      } else {
        cuda::std::tuple<item_vector<value_of<Out>, Width>...> results{};
#pragma unroll
        for (int item = 0; item < Width; ++item) {
          [[maybe_unused]] cuda::std::tuple<value_of<In>...> items{
              cuda::std::get<Input>(loaded).rows[row].get(item)...};
          auto&& result = function(cuda::std::get<Input>(items)...);
          (assign(cuda::std::get<Output>(results), item, cuda::std::get<Output>(outputs) + place,
                  part_of<Output, decltype(result)>(result)),
           ...);
        }
        (store(cuda::std::get<Output>(outputs) + place, cuda::std::get<Output>(results)), ...);
      }
    }
  }
};

/// Gives `function` the items where they lie.
template <class Out, class Function, class... In>
struct transform_references {
  cuda::std::tuple<In...> inputs;
  Out output;
  Function function;

  CUB_EXT_DEVICE void visit(std::int64_t index) { write(index, cuda::std::index_sequence_for<In...>{}); }

  template <std::size_t... Input>
  CUB_EXT_DEVICE void write(std::int64_t index, cuda::std::index_sequence<Input...> /*inputs*/) {
    output[index] = function(detail::raw_reference(cuda::std::get<Input>(inputs)[index], 0)...);
  }
};

CUB_EXT_DETAIL_END
