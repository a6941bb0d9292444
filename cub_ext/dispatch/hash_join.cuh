// Launches a join of unsorted keys: an index of the right side, a look-up for each left row, and then an expansion or a
// selection.
#pragma once

#include <cub_ext/agent/keys/join.cuh>
#include <cub_ext/dispatch/join.cuh>
#include <cub_ext/dispatch/key_index.cuh>
#include <cub_ext/dispatch/scan.cuh>
#include <cub_ext/dispatch/sort.cuh>

CUB_EXT_DETAIL_BEGIN

/// The right side of a join. An answer has 31 bits for one of its rows.
template <class Right, class Size>
class right_side {
  using coding = key_coding<value_of<Right>>;
  using code = typename coding::packed;
  using word = typename coding::word;
  using look_up_launch = index_launch<code, word, as_it_is, right_runs>;
  using index_type = typename look_up_launch::index_type;

 public:
  right_side(storage_layout& space, const keys_setting& setting, Right keys, Size size)
      : setting_(setting),
        keys_(keys),
        size_(size),
        control_(space.take<join_control>(1)),
        codes_(space.take<code>(size.capacity)),
        rows_(space.take<std::uint32_t>(size.capacity)),
        lengths_(space.take<std::uint32_t>(size.capacity)),
        look_up_(space, setting, size.capacity),
        nested_(space.take_for([this](call_context query) { return sort(query); },
                               [this](call_context query) { return fill(query, {}); })) {
    space.require(size.capacity <= INT_MAX);
  }

  right_runs runs() const { return {rows_, lengths_, control_}; }

  /// Writes the answer for each of the `left` keys. A join into pairs gives their `count`.
  template <class Left, class LeftSize, class Out, class Counter = no_values>
  cudaError_t look_up(Left left, LeftSize left_size, Out out, Counter count = {}) {
    CUB_EXT_TRY(setting_.run_step(starting_join<Size, Counter>{size_, count, control_}, host_size{1}));
    if (left_size.capacity == 0) return cudaSuccess;
    CUB_EXT_TRY(setting_.run_step(listing_right_rows<hashes<Right>>{hashes_of(keys_), codes_, rows_}, copied_size()));
    CUB_EXT_TRY(sort(nested_.call()));
    const std::int64_t least_rows = Size::is_on_device ? 0 : size_.capacity;
    const auto fill_table = [this](const index_type& index) { return fill(nested_.call(), index); };
    return look_up_(codes_, copied_size(), least_rows, {}, runs(), fill_table, hashes_of(left), out, left_size);
  }

 private:
  template <class Keys>
  using hashes = computed<code, hash_at<Keys>>;

  template <class Keys>
  hashes<Keys> hashes_of(Keys keys) const {
    return {{{keys}, setting_.template scramble<word>()}};
  }

  own_size copied_size() const { return {size_.capacity, 0, control_ == nullptr ? nullptr : &control_->right_rows}; }

  cudaError_t sort(call_context call) const {
    const radix_order<code, std::conditional_t<coding::fits_word, whole_key, integer_words>> order(false, {});
    const auto problem = detail::make_sort_problem(detail::make_column(codes_), detail::make_column(rows_), order);
    return detail::sort_whole(call, problem, copied_size(), {column_buffer::output});
  }

  cudaError_t fill(call_context call, const index_type& index) const {
    if constexpr (index_type::has_table) {
      const computed<taken_slots, wanted_slot_at<index_type>> wanted{{index}};
      // A thread reads a position's slot before it writes the length there.
      std::uint32_t* const code_slots = lengths_;
      const written_by<taken_slots, slot_writer> taken{{code_slots}};
      CUB_EXT_TRY(detail::scan<scan_kind::inclusive>(call, wanted, taken, push_slots{}, no_initial{}, copied_size()));
      return call.runs() ? setting_.run_step(filling_slots<index_type>{index, code_slots}, copied_size()) : cudaSuccess;
    } else {
      return call.runs() ? setting_.run_step(filling_index<index_type>{index}, copied_size()) : cudaSuccess;
    }
  }

  const keys_setting& setting_;
  Right keys_;
  Size size_;
  join_control* control_;
  code* codes_;
  std::uint32_t* rows_;
  std::uint32_t* lengths_;
  look_up_launch look_up_;
  nested_storage nested_;
};

/// An output of flags, for a look-up's answers.
template <class Flags>
written_by<std::uint32_t, presence_writer<Flags>> presence_in(Flags flags) {
  return {{flags}};
}

template <class Left, class LeftSize, class Right, class RightSize, class Flags>
cudaError_t hash_join_flags(call_context call, Left left, LeftSize left_size, Right right, RightSize right_size,
                            Flags flags) {
  keys_setting setting{};
  CUB_EXT_TRY(find_setting(call, setting));
  const auto rows = detail::as_size(left_size);
  storage_layout space(call);
  space.require(detail::items_in(rows.capacity, 1) >= 0);
  right_side side(space, setting, detail::unwrap_input(right), detail::as_size(right_size));
  if (!space.ready()) return space.status();
  return side.look_up(detail::unwrap_input(left), rows, detail::presence_in(detail::unwrap(flags)));
}

template <bool KeepsMatched, class Left, class LeftSize, class Right, class RightSize, class Out, class Count>
cudaError_t hash_join_rows(call_context call, Left left, LeftSize left_size, Right right, RightSize right_size, Out out,
                           Count count) {
  return detail::select_by_search<KeepsMatched>(call, left_size, out, count, [&](call_context part, bool* is_matched) {
    return detail::hash_join_flags(part, left, left_size, right, right_size, is_matched);
  });
}

template <bool KeepsUnmatched, class Left, class LeftSize, class Right, class RightSize, class LeftOut, class RightOut,
          class Count>
cudaError_t hash_join_pairs(call_context call, Left left, LeftSize left_size, Right right, RightSize right_size,
                            LeftOut left_out, RightOut right_out, Count count) {
  keys_setting setting{};
  CUB_EXT_TRY(find_setting(call, setting));
  const auto rows = detail::as_size(left_size);
  storage_layout space(call);
  space.require(detail::can_write_pairs(left_size, right_size, left_out, right_out, count));
  right_side side(space, setting, detail::unwrap_input(right), detail::as_size(right_size));
  auto* const answers = space.take<std::uint32_t>(rows.capacity);
  join_control* const control = side.runs().control;
  const counter<std::int64_t*, /*Appends=*/true> pairs{control == nullptr ? nullptr : &control->pairs};
  using listed = listed_left_rows<std::decay_t<decltype(rows)>>;

  const auto selection = detail::make_select_problem(
      detail::by_item(gives_pair<KeepsUnmatched>{}), pairs,
      listed{rows.capacity, rows, control, /*is_for_repeats=*/false},
      detail::make_transfer<selected_only>(reinterpret_cast<const std::int32_t*>(answers), right_out),
      detail::make_transfer<selected_only>(indices<row_index_of<LeftOut>>{}, left_out));
  const lookback_launch<std::decay_t<decltype(selection)>> select_pairs(space, rows.capacity);

  auto lefts = detail::as_sink(left_out);
  auto rights = detail::as_sink(right_out);
  const std::int64_t limit = larger(detail::limit_of(lefts), detail::limit_of(rights));
  const listing_matches<decltype(lefts), decltype(rights)> listing{limit, answers, side.runs(), lefts, rights};
  const computed<std::uint32_t, pairs_at<KeepsUnmatched>> pairs_each{{answers, side.runs()}};
  const counts_expansion expand_pairs(space, pairs_each, listed{rows.capacity, rows, control, /*is_for_repeats=*/true},
                                      pairs, listing);
  if (!space.ready()) return space.status();

  const auto total = detail::as_counter(count);
  CUB_EXT_TRY(side.look_up(detail::unwrap_input(left), rows, answers, total));
  CUB_EXT_TRY(select_pairs(selection, call.stream));
  CUB_EXT_TRY(expand_pairs(call.stream));
  return setting.run_step(writing_pair_count<std::decay_t<decltype(total)>>{total, control}, host_size{1});
}

CUB_EXT_DETAIL_END
