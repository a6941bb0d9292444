// Builds the segmented reductions from a call's arguments, and launches them.
#pragma once

#include <cuda/std/utility>

#include <cub_ext/agent/for_each/problems/copies.cuh>
#include <cub_ext/agent/segments/few_segments_kernel.cuh>
#include <cub_ext/dispatch/fold_rules.cuh>
#include <cub_ext/dispatch/for_each.cuh>
#include <cub_ext/dispatch/line.cuh>
#include <cub_ext/dispatch/overlap.cuh>
#include <cub_ext/dispatch/scan.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Size, class Begins, class Ends>
struct given_segments {
  /// What CUB's `ArgMin` writes to an output that has no value type.
  template <class Value>
  using default_pair = KeyValuePair<int, Value>;
  static constexpr std::int64_t items_each = 0;  ///< As far as the host knows.

  Size count;
  Begins begins;
  Ends ends;
};

template <class Size>
struct equal_segments {
  template <class Value>
  using default_pair = cuda::std::pair<int, Value>;

  Size count;
  std::int64_t items_each;
};

template <class Size, class Begins, class Ends>
auto segments_of(Size count, Begins begins, Ends ends) {
  static_assert(std::is_integral_v<value_of<Begins>> && std::is_integral_v<value_of<Ends>>,
                "segment offsets must be integers");
  return given_segments<decltype(detail::as_size(count)), decltype(detail::unwrap(begins)),
                        decltype(detail::unwrap(ends))>{detail::as_size(count), detail::unwrap(begins),
                                                        detail::unwrap(ends)};
}

template <class Size>
auto segments_of(Size count, std::int64_t items_each) {
  return equal_segments<decltype(detail::as_size(count))>{detail::as_size(count), items_each};
}

/// The first pair of `to_zero` is the counter from which spans are drawn, and the others are the tree's.
template <class Accumulator>
struct reserved_pieces {
  static constexpr int slots_per_cell = piece_tree<Accumulator>::slots_per_cell;

  reserved_pieces(storage_layout& space, int cells)
      : pairs(1 + divide_up(cells * slots_per_cell * bytes_of<unsigned>, bytes_of<word_pair>)),
        to_zero(space.take<word_pair>(pairs)),
        results(space.take<uninitialized<Accumulator>>(cells * slots_per_cell)) {}

  unsigned* drawn() const { return reinterpret_cast<unsigned*>(to_zero); }
  piece_tree<Accumulator> tree() const { return {results, reinterpret_cast<unsigned*>(to_zero + 1)}; }

  int pairs;
  word_pair* to_zero;
  uninitialized<Accumulator>* results;
};

/// Warps read a segment's offsets at any time, even after its result is written. So they get a copy of an array of
/// offsets that the results replace.
template <class Offsets, class Out, class Size>
class protected_offsets {
  using offset = value_of<Offsets>;
  static constexpr bool may_be_replaced = points_to<Offsets, offset> && std::is_same_v<Out, offset*>;

 public:
  protected_offsets([[maybe_unused]] storage_layout& space, Offsets offsets, [[maybe_unused]] Out out, Size count)
      : offsets_(offsets), count_(count) {
    if constexpr (may_be_replaced) {
      const bool are_replaced = out != nullptr && !detail::are_apart(detail::span_of(offsets, count.capacity),
                                                                     detail::span_of(out, count.capacity));
      if (are_replaced) copy_ = space.take<offset>(count.capacity);
    }
  }

  Offsets get() const {
    if constexpr (may_be_replaced) {
      if (copy_ != nullptr) return copy_;
    }
    return offsets_;
  }

  cudaError_t make_copy([[maybe_unused]] cudaStream_t stream) const {
    if constexpr (may_be_replaced) {
      if (copy_ != nullptr)
        return detail::for_each(constructing_copies<offset, const offset*>{offsets_, copy_}, count_, stream);
    }
    return cudaSuccess;
  }

 private:
  Offsets offsets_;
  Size count_;
  offset* copy_ = nullptr;
};

template <class In, class Reduction, class Size, class Begins, class Ends>
cudaError_t reduce_segments(call_context call, In in, const Reduction& reduction,
                            const given_segments<Size, Begins, Ends>& segments) {
  using chunks = segment_chunks<In, Reduction>;
  using pieces_type = reserved_pieces<typename Reduction::accumulator>;
  constexpr int places_per_pair = chunks::items * bytes_of<word_pair> / bytes_of<unsigned[pieces_type::slots_per_cell]>;
  using counters = zeroing_counters<chunks::padding, places_per_pair>;
  storage_layout space(call);
  const protected_offsets begins(space, segments.begins, reduction.out, segments.count);
  const protected_offsets ends(space, segments.ends, reduction.out, segments.count);
  const measuring_launch<Begins, Ends, Size, counters> measure(space, begins.get(), ends.get(), segments.count);
  const pieces_type pieces(space, chunks::most_cells);
  const line_launch<segmented_reduce_problem<measured_line<Begins, Ends>, In, Reduction>> start(space);
  [[maybe_unused]] const auto snapshot = detail::reserve_snapshot<Size>(space, most_few_blocks);
  [[maybe_unused]] auto* const verdicts = space.take<mailbox<bool>>(most_few_blocks);
  if (!space.ready()) return space.status();
  if (segments.count.capacity == 0) return cudaSuccess;
  CUB_EXT_TRY(begins.make_copy(call.stream));
  CUB_EXT_TRY(ends.make_copy(call.stream));
  using problem = segmented_reduce_problem<measured_line<Begins, Ends>, In, Reduction, true, chunks::have_strips>;
  if constexpr (can_take_directly<problem>) {
    if (segments.count.capacity <= most_few_segments) {
      const auto kernel = few_segments_kernel<problem, Size, counters>;
      launch_shape grid = detail::line_blocks<problem, direct_memory<problem>>(call.stream);
      kernel_properties properties{};
      CUB_EXT_TRY(detail::describe(kernel, grid, properties));
      grid.blocks = clamp(properties.resident_blocks, 2, most_few_blocks);
      mailbox_tag tag{};
      CUB_EXT_TRY(detail::get_secret_tag(tag));
      return detail::launch(kernel, grid, problem{measure.line(), in, reduction, pieces.tree()}, segments.count,
                            snapshot, verdicts, tag, counters{pieces.to_zero, pieces.pairs}, pieces.drawn());
    }
  }
  CUB_EXT_TRY(measure({pieces.to_zero, pieces.pairs}, call.stream));
  return start({measure.line(), in, reduction, pieces.tree()}, {0, true, 1, pieces.drawn()}, call.stream);
}

/// How many items of a segment of one size a block takes: all, or so many that the tree has a cell for each piece.
template <class Chunks>
std::int64_t block_piece_items(std::int64_t segments, std::int64_t items_each, int cells) {
  if (items_each <= most_chunks_for_a_block * Chunks::items) return items_each;
  std::int64_t items = Chunks::shape.warps * Chunks::items;
  while (items < items_each && segments * divide_up(items_each, items) > cells) items *= 2;
  return smaller(items, items_each);
}

/// A warp takes several segments of one size or one, and a block takes one or a `piece` of it.
template <class Problem>
cudaError_t reduce_equal_segments_directly(const Problem& problem, std::int64_t segments, int blocks_each,
                                           cudaStream_t stream) {
  using chunks = typename Problem::chunks;
  const auto piece = static_cast<int>(problem.most_direct);
  const bool is_for_a_block = 2 * piece > most_half_chunks_for_a_warp * chunks::items;
  static_assert((chunks::shape.warps & (chunks::shape.warps - 1)) == 0, "a piece must be a node of its tree");
  const std::int64_t fitting = smaller<std::int64_t>(chunks::items / piece, segments / least_direct_warps);
  const int each = is_for_a_block ? 0 : static_cast<int>(clamp<std::int64_t>(fitting, 1, warp_threads));
  launch_shape grid = detail::line_blocks<Problem, direct_memory<Problem>>(stream);
  grid.blocks = is_for_a_block ? segments * blocks_each : divide_up<std::int64_t>(segments, each * chunks::shape.warps);
  return detail::launch(equal_segments_kernel<Problem>, grid, problem, each, blocks_each);
}

/// The host knows the line. So only segments of several pieces need a first kernel, which zeroes the counters.
template <class In, class Reduction, class Size>
cudaError_t reduce_segments(call_context call, In in, const Reduction& reduction,
                            const equal_segments<Size>& segments) {
  using chunks = segment_chunks<In, Reduction>;
  const std::int64_t count = segments.count.capacity;
  const std::int64_t items = detail::items_in(count, segments.items_each);
  if (items < 0) return cudaErrorInvalidValue;
  auto line = detail::make_offsets_line(computed<std::int64_t, multiple_of>{{segments.items_each}}, segments.count);
  const std::int64_t places = items + divide_up<std::int64_t>(count, line_group) * chunks::padding;
  const bool is_long = segments.items_each > chunks::items;
  const auto cells = static_cast<int>(smaller<std::int64_t>(places / chunks::items + 1, chunks::most_cells));

  storage_layout space(call);
  const reserved_pieces<typename Reduction::accumulator> pieces(space, is_long ? cells : 0);
  const line_launch<segmented_reduce_problem<decltype(line), In, Reduction>> start(space);
  if (!space.ready()) return space.status();
  if (count == 0) return cudaSuccess;
  constexpr int item_bytes = bytes_of<value_of<In>>;
  [[maybe_unused]] const bool is_few_vectors = segments.items_each <= most_unstaged_vectors * vector_bytes / item_bytes;
  if constexpr (chunks::are_small && points_to<In, value_of<In>> && vector_bytes % item_bytes == 0) {
    if (items > 0 && is_few_vectors &&
        (reinterpret_cast<std::uintptr_t>(in) | segments.items_each * item_bytes) % vector_bytes == 0) {
      const vector_segments_problem<value_of<In>, Reduction> problem{in, reduction,
                                                                     static_cast<int>(segments.items_each)};
      return detail::for_each(problem, segments.count, call.stream);
    }
  }
  if constexpr (constexpr int most = most_unstaged_segment_bytes / item_bytes; most > 0) {
    if (segments.items_each <= most) {
      const short_segments_problem<In, Reduction> problem{in, reduction, static_cast<int>(segments.items_each)};
      return detail::for_each(problem, segments.count, call.stream);
    }
  }
  using direct_problem = segmented_reduce_problem<decltype(line), In, Reduction, true>;
  if constexpr (can_take_directly<direct_problem>) {
    const std::int64_t piece = detail::block_piece_items<chunks>(count, segments.items_each, cells);
    const bool may_be_mostly_idle = Size::is_on_device && count > most_few_segments;  // The grid follows the capacity.
    if (!is_few_vectors && !may_be_mostly_idle && piece <= warp_threads * chunks::items) {
      const auto blocks_each = static_cast<int>(divide_up(segments.items_each, piece));
      if (blocks_each > 1) CUB_EXT_TRY(detail::for_each(zeroing{pieces.to_zero}, pieces.pairs, call.stream));
      return detail::reduce_equal_segments_directly(
          direct_problem{line, in, reduction, pieces.tree(), static_cast<unsigned>(piece)}, count, blocks_each,
          call.stream);
    }
  }
  if (is_long) CUB_EXT_TRY(detail::for_each(zeroing{pieces.to_zero}, pieces.pairs, call.stream));
  const std::int64_t spans = places / smaller(chunks::items, least_segment_span) + 1;
  return start({line, in, reduction, pieces.tree()}, {spans, false, 1, is_long ? pieces.drawn() : nullptr},
               call.stream);
}

template <class Accumulator, class Input, class Out, class Segments, class Operator, class Initial, class Empty>
cudaError_t fold_segments(call_context call, Input in, Out out, const Segments& segments, Operator op, Initial initial,
                          Empty empty) {
  auto items = input_traits<Input>::items(in);
  static_assert(std::is_constructible_v<Accumulator, value_of<decltype(items)>>,
                "a reduction's items must convert to its accumulator, the type that the operator returns");
  return detail::reduce_segments(call, detail::as_operands<Accumulator>(items),
                                 detail::make_segment_fold<Accumulator>(out, op, initial, empty), segments);
}

template <class Input, class Out, class Segments, class Operator, class Initial>
cudaError_t segmented_reduce(call_context call, Input in, Out out, const Segments& segments, Operator op,
                             const Initial& initial) {
  static_assert(!is_carry<Initial>, "a segmented reduction restarts in every segment, so it has no total to carry");
  using accumulator = accumulator_of<Input, Operator, decltype(detail::as_initial(initial))>;
  if constexpr (detail::is_found<accumulator>()) {
    return detail::fold_segments<accumulator>(call, in, out, segments, op, detail::as_initial(initial), no_initial{});
  } else {
    return cudaErrorInvalidValue;
  }
}

template <class Input, class Out, class Segments>
cudaError_t segmented_sum(call_context call, Input in, Out out, const Segments& segments) {
  return detail::segmented_reduce(call, in, out, segments, cuda::std::plus<>{}, output_value_of<Out, item_of<Input>>{});
}

template <class T>
inline constexpr bool has_limits = cuda::std::numeric_limits<T>::is_specialized;

template <extreme Which, class Input, class Out, class Segments>
cudaError_t segmented_extreme_value(call_context call, Input in, Out out, const Segments& segments) {
  using item = item_of<Input>;
  static_assert(has_limits<item>, "the items need `cuda::std::numeric_limits`, which give an empty segment's result");
  return detail::fold_segments<item>(call, in, out, segments, choice_of<Which, item>{}, no_initial{},
                                     detail::extremum_of_nothing<Which, item>());
}

/// The two members of a `KeyValuePair`, or of a `pair`.
template <class Pair, class = void>
struct pair_members {
  using type = KeyValuePair<decltype(Pair::key), decltype(Pair::value)>;
};
template <class Pair>
struct pair_members<Pair, std::void_t<typename Pair::first_type>> {
  using type = KeyValuePair<typename Pair::first_type, typename Pair::second_type>;
};

template <extreme Which, class In, class Out, class Segments>
cudaError_t segmented_extreme_pair(call_context call, In in, Out out, const Segments& segments) {
  static_assert(has_limits<value_of<In>>,
                "the items need `cuda::std::numeric_limits`, which give an empty segment's result");
  using pair = output_value_of<Out, typename Segments::template default_pair<value_of<In>>>;
  using members = typename pair_members<pair>::type;
  if constexpr (std::is_integral_v<typename members::Key>) {
    if (!detail::can_number<typename members::Key>(segments.items_each)) return cudaErrorInvalidValue;
  }
  constexpr bool is_least = Which == extreme::first_least;
  const segment_extremum<is_least, typename members::Key, typename members::Value, pair, decltype(detail::unwrap(out))>
      reduction{detail::unwrap(out),
                static_cast<typename members::Value>(detail::opposite_limit<Which, value_of<In>>())};
  return detail::reduce_segments(call, detail::unwrap_input(in), reduction, segments);
}

CUB_EXT_DETAIL_END
