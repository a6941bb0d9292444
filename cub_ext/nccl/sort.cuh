// Sorts across ranks: each sorts its shard, sends every rank its part, and merges the parts that it gets.
#pragma once

#include <cub_ext/dispatch/any_sort.cuh>
#include <cub_ext/dispatch/merge.cuh>
#include <cub_ext/nccl/splitters.cuh>
#include <cub_ext/runtime/two_phases.cuh>

CUB_EXT_DETAIL_BEGIN

/// Keys or values, with two buffers in temporary storage.
template <class In, class Out>
struct rank_column {
  using item = value_of<In>;
  In input;
  Out output;
  item* current = nullptr;
  item* alternate = nullptr;

  void reserve(storage_layout& space, std::int64_t items) {
    current = space.take<item>(items);
    alternate = space.take<item>(items);
  }

  moved_column<In, item*> to_sort() const { return {input, current, alternate}; }
  void swap() { std::swap(current, alternate); }

  rank_status trade(const rank_group& group, rank_cuts& cuts, const std::vector<std::int64_t>& arrivals) const {
    for (int peer = 0; peer < group.ranks; ++peer) {
      if (const std::size_t bytes = cuts.part(group.rank, peer) * sizeof(item); bytes > 0) {
        CUB_EXT_TRY_RANK(
            ncclSend(current + cuts.cut(group.rank, peer), bytes, ncclChar, peer, group.communicator, group.stream));
      }
      if (const std::size_t bytes = cuts.part(peer, group.rank) * sizeof(item); bytes > 0)
        CUB_EXT_TRY_RANK(ncclRecv(alternate + arrivals[peer], bytes, ncclChar, peer, group.communicator, group.stream));
    }
    return {};
  }
};

template <class In, class Out>
auto make_rank_column(In input, Out output) {
  return rank_column<decltype(detail::unwrap(input)), decltype(detail::unwrap(output))>{detail::unwrap_input(input),
                                                                                        detail::unwrap(output)};
}

template <class Keys, class Values, class Less>
class sort_across_ranks {
  using key = typename Keys::item;

 public:
  sort_across_ranks(Keys keys, Values values, Less less, rank_group group)
      : keys_(keys), values_(values), less_(less), group_(group) {}

  rank_status operator()(call_context call, std::int64_t size, std::int64_t room, std::int64_t& size_out) {
    CUB_EXT_TRY_RANK(group_.locate());
    storage_layout space(call);
    splitter_search<key> search(space, group_);
    keys_.reserve(space, larger(size, room));
    if constexpr (are_given<Values>) values_.reserve(space, larger(size, room));
    nested_storage nested =
        space.take_for([&](call_context query) { return sort_shard(query, size); },
                       [&](call_context query) { return merge_two(query, 0, 0, room, to_alternate); },
                       [&](call_context query) { return merge_two(query, 0, 0, room, to_output); });
    const call_context step = nested.call();
    if (call.storage == nullptr) {
      call.bytes = 1;  // After a failed query, null storage would make the second phase a query too.
      return {space.status()};
    }
    size_out = 0;
    if (!space.ready()) return refuse();

    rank_cuts cuts{group_.ranks};
    CUB_EXT_TRY_RANK(sort_shard(step, size));
    CUB_EXT_TRY_RANK(search(keys_.current, size, room, order(), cuts));
    const std::vector<std::int64_t> arrivals = cuts.arrivals(group_.rank);
    size_out = arrivals.back();
    for (int rank = 0; rank < group_.ranks; ++rank) {
      if (cuts.arrivals(rank).back() > cuts.room(rank)) return {cudaErrorInvalidValue};
    }
    CUB_EXT_TRY_RANK(exchange(cuts, arrivals));
    return detail::status_of(merge_parts(step, arrivals));
  }

 private:
  /// Splitters and merges follow the sort's own order, which also has a place for NaNs.
  auto order() const {
    if constexpr (is_radix_order<Less, key>) {
      return detail::order_of<key>(less_);
    } else {
      return less_;
    }
  }

  cudaError_t sort_shard(call_context call, std::int64_t size) const {
    const auto sort = [&](auto values) {
      const auto problem = detail::make_sort_problem(keys_.to_sort(), values, detail::order_of<key>(less_));
      return detail::sort_whole(call, problem, detail::as_size(size),
                                {column_buffer::input, /*has_spare=*/true, /*input_is_apart=*/true});
    };
    if constexpr (are_given<Values>) {
      return sort(values_.to_sort());
    } else {
      return sort(values_);
    }
  }

  /// A rank with bad arguments still joins the search, as an empty shard with a negative room, so that all ranks fail.
  rank_status refuse() const {
    two_phases<pool_storage> phases({group_.stream});
    rank_status joined{};
    while (phases.remain()) {
      storage_layout space({phases.storage(), phases.bytes(), group_.stream});
      splitter_search<key> search(space, group_);
      rank_cuts unused{group_.ranks};
      const bool is_ready = space.ready();
      if (is_ready) joined = search(nullptr, 0, -1, order(), unused);
      phases.finish(is_ready ? cudaSuccess : space.status());
    }
    CUB_EXT_TRY_RANK(phases.status());
    return joined ? rank_status{cudaErrorInvalidValue} : joined;
  }

  rank_status exchange(rank_cuts& cuts, const std::vector<std::int64_t>& arrivals) const {
    CUB_EXT_TRY_RANK(ncclGroupStart());
    rank_status status = keys_.trade(group_, cuts, arrivals);
    if constexpr (are_given<Values>) status = status ? values_.trade(group_, cuts, arrivals) : status;
    const ncclResult_t ended = ncclGroupEnd();
    return status ? detail::status_of(ended) : status;
  }

  /// Neighbouring parts merge in pairs, round after round, so that equal keys stay in rank order.
  cudaError_t merge_parts(call_context call, const std::vector<std::int64_t>& starts) {
    const auto start_of = [&](int part) { return starts[smaller(part, group_.ranks)]; };
    for (int width = 1;; width *= 2) {
      keys_.swap();
      if constexpr (are_given<Values>) values_.swap();
      if (2 * width >= group_.ranks) return merge_two(call, 0, start_of(width), starts.back(), to_output);
      for (int part = 0; part < group_.ranks; part += 2 * width) {
        CUB_EXT_TRY(merge_two(call, start_of(part), start_of(part + width), start_of(part + 2 * width), to_alternate));
      }
    }
  }

  static constexpr auto to_alternate = [](const auto& column) { return column.alternate; };
  static constexpr auto to_output = [](const auto& column) { return column.output; };

  /// `target_of(column)` says where the merged items go.
  template <class TargetOf>
  cudaError_t merge_two(call_context call, std::int64_t first, std::int64_t middle, std::int64_t end,
                        TargetOf target_of) const {
    const auto inputs = detail::make_sorted_inputs(keys_.current + first, middle - first, keys_.current + middle,
                                                   end - middle, order());
    if constexpr (are_given<Values>) {
      return detail::merge(
          call, inputs, target_of(keys_) + first,
          detail::make_paired_values(values_.current + first, values_.current + middle, target_of(values_) + first));
    } else {
      return detail::merge(call, inputs, target_of(keys_) + first);
    }
  }

  Keys keys_;
  Values values_;
  Less less_;
  rank_group group_;
};

CUB_EXT_DETAIL_END
