// Scan, reduce, select and sort over an input of which each rank of an NCCL communicator holds one shard.
#pragma once

#include <nccl.h>

#include <cuda/std/functional>

#include <cub_ext/device/device_for.cuh>
#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_scan.cuh>
#include <cub_ext/device/device_select.cuh>
#include <cub_ext/nccl/sort.cuh>

namespace cub_ext {
namespace detail {
inline namespace CUB_EXT_ABI {

/// Each rank's total, which is absent for an empty shard.
template <class T>
struct rank_totals {
  maybe<T>* of;
  int rank, ranks;

  /// `start` combined with the totals of the first `count` ranks, in rank order.
  template <class Operator>
  CUB_EXT_DEVICE maybe<T> fold(maybe<T> start, int count, Operator op) const {
    for (int other = 0; other < count; ++other) {
      if (of[other].present) start.append(of[other].get(), op);
    }
    return start;
  }
};

/// An initial value, if any, and then everything on the first `count` ranks.
template <class T, class Operator, class Initial>
struct after_ranks : no_initial {
  rank_totals<T> totals;
  int count;
  Operator op;
  Initial initial;

  template <class Accumulator>
  CUB_EXT_DEVICE maybe<T> get() const {
    return totals.fold(initial.template get<T>(), count, op);
  }
};

/// A reduction that writes its total as it is, absent or not.
template <class T, class Operator>
struct shard_total : fold<T, maybe<T>*, Operator, unchanged, no_initial, no_initial> {
  CUB_EXT_DEVICE void finish(const maybe<T>& total) { *this->out = total; }
};

/// Runs `before(storage, bytes, totals)`, which writes this rank's total, gathers all totals, and runs `after`.
template <class T, class Before, class After>
rank_status around_gather(void* storage, std::size_t& bytes, ncclComm_t communicator, cudaStream_t stream,
                          Before before, After after) {
  rank_group group{communicator, stream};
  CUB_EXT_TRY_RANK(group.locate());
  rank_totals<T> totals{nullptr, group.rank, group.ranks};
  storage_layout space({storage, bytes, stream});
  nested_storage nested = space.take_for([&](call_context query) { return before(nullptr, query.bytes, totals); },
                                         [&](call_context query) { return after(nullptr, query.bytes, totals); });
  totals.of = space.take<maybe<T>>(totals.ranks);
  if (!space.ready()) return {space.status()};
  CUB_EXT_TRY_RANK(before(nested.storage, nested.bytes, totals));
  CUB_EXT_TRY_RANK(group.gather(totals.of, 1));
  return {after(nested.storage, nested.bytes, totals)};
}

/// Reduces this rank's shard, gathers the totals, and runs `after(storage, bytes, totals)`.
template <class T, class Input, class Operator, class Size, class After>
rank_status with_shard_totals(void* storage, std::size_t& bytes, Input in, Operator op, Size size,
                              ncclComm_t communicator, cudaStream_t stream, After after) {
  const auto reduce_shard = [&](void* own, std::size_t& own_bytes, const rank_totals<T>& totals) {
    const shard_total<T, Operator> reduction{{{}, own != nullptr ? totals.of + totals.rank : nullptr, op, {}, {}, {}}};
    return detail::run_reduction({own, own_bytes, stream}, reduction, input_traits<Input>::items(in),
                                 detail::as_size(size));
  };
  return detail::around_gather<T>(storage, bytes, communicator, stream, reduce_shard, after);
}

template <scan_kind Kind, class Input, class Output, class Operator, class Initial, class Size>
rank_status scan_across(void* storage, std::size_t& bytes, Input in, Output out, Operator op, Initial initial,
                        Size size, ncclComm_t communicator, cudaStream_t stream) {
  using total = accumulator_of<Input, Operator, Initial>;
  const auto scan_shard = [&](void* own, std::size_t& own_bytes, const rank_totals<total>& totals) {
    const after_ranks<total, Operator, Initial> seed{{}, totals, totals.rank, op, initial};
    const auto items = args::accumulate_as<total>(input_traits<Input>::items(in));
    return detail::run_scan({own, own_bytes, stream}, detail::make_lane_scan<Kind>(items, out, op, seed),
                            detail::as_size(size));
  };
  return detail::with_shard_totals<total>(storage, bytes, in, op, size, communicator, stream, scan_shard);
}

/// Writes `*out` once, from a seed such as `after_ranks`.
template <class T, class Seed, class Out>
struct write_seed {
  Seed seed;
  Out out;

  CUB_EXT_DEVICE void operator()(int /*index*/) { *out = seed.template get<T>().get(); }
};

/// Merges the exact sums of all ranks, which lie one after another.
template <class Results>
struct merging_exact_sums {
  exact_sums::word* words;
  int ranks;
  Results results;

  CUB_EXT_DEVICE void visit(std::int64_t /*index*/) {
    exact_sum total{};
    for (int rank = 0; rank < ranks; ++rank) total.merge(exact_sums{words + rank * exact_sums::words_each, 1}.get(0));
    results.put(0, total);
  }
};

template <class In, class Out, class Size>
rank_status sum_exactly_across(call_context call, In in, Out out, Size num_items, ncclComm_t communicator) {
  rank_group group{communicator, call.stream};
  CUB_EXT_TRY_RANK(group.locate());
  const auto items = detail::one_group_of(num_items);
  storage_layout space(call);
  space.require(detail::can_total(items));
  auto* const state = space.take<scatter_state>(1);
  auto* const words = space.take<exact_sums::word>(group.ranks * exact_sums::words_each);
  if (!space.ready()) return {space.status()};
  const exact_totals own{{words + group.rank * exact_sums::words_each, 1}};
  CUB_EXT_TRY_RANK(detail::add_up_exactly(call.stream, items, in, own, state));
  CUB_EXT_TRY_RANK(group.gather(words, exact_sums::words_each));
  auto results = detail::rounded_results_for<In>(out);
  return {detail::for_each(merging_exact_sums<decltype(results)>{words, group.ranks, results}, 1, call.stream)};
}

/// An output that takes a selection's count as this rank's total.
struct as_rank_total {
  maybe<std::int64_t>* total;

  CUB_EXT_DEVICE std::int64_t& operator[](int /*slot*/) const {
    total->present = true;
    return total->value.get();
  }
};

template <class Count, class Offset, class Total>
struct write_counts {
  rank_totals<std::int64_t> totals;
  Count count;
  Offset offset;
  Total total;

  CUB_EXT_DEVICE void operator()(int /*index*/) {
    *count = totals.of[totals.rank].get();
    *offset = totals.fold(just<std::int64_t>(0), totals.rank, cuda::std::plus<>{}).get();
    *total = totals.fold(just<std::int64_t>(0), totals.ranks, cuda::std::plus<>{}).get();
  }
};

}  // namespace CUB_EXT_ABI
}  // namespace detail

/// Collective calls: every rank of `communicator` makes the same one, each with its own shard, in rank order.
///
/// But for a sort, only one total for each rank travels, and totals are combined in rank order. So operators need not
/// commute, and the same shards give the same bits on every run. Shards may be unequal or empty. The two phases are
/// `DeviceScan`'s. A rank that gets an error may not have joined the exchange: abort the communicator, or the other
/// ranks will wait for it. Do not call inside an NCCL group or with a non-blocking communicator, which would delay the
/// exchange. For that reason each rank needs a host thread, or a process, of its own.
struct AcrossRanks {
  /// `DeviceScan::InclusiveScan` of the whole input. The shard is read twice.
  template <class InputIt, class OutputIt, class Operator, class Size>
  CUB_EXT_ABI_TAG static rank_status InclusiveScan(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                   OutputIt d_out, Operator scan_op, Size num_items,
                                                   ncclComm_t communicator, cudaStream_t stream = nullptr) {
    return detail::scan_across<detail::scan_kind::inclusive>(d_temp_storage, temp_storage_bytes, d_in, d_out, scan_op,
                                                             detail::no_initial{}, num_items, communicator, stream);
  }

  /// `DeviceScan::ExclusiveScan` of the whole input. Every rank passes the same `init_value`.
  template <class InputIt, class OutputIt, class Operator, class Initial, class Size>
  CUB_EXT_ABI_TAG static rank_status ExclusiveScan(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                                   OutputIt d_out, Operator scan_op, Initial init_value, Size num_items,
                                                   ncclComm_t communicator, cudaStream_t stream = nullptr) {
    return detail::scan_across<detail::scan_kind::exclusive>(d_temp_storage, temp_storage_bytes, d_in, d_out, scan_op,
                                                             detail::as_initial(init_value), num_items, communicator,
                                                             stream);
  }

  /// `DeviceReduce::Reduce` of the whole input. Every rank passes the same `init`, and gets the result.
  template <class InputIt, class OutputIt, class Size, class Operator, class Initial>
  CUB_EXT_ABI_TAG static rank_status Reduce(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                            OutputIt d_out, Size num_items, Operator reduction_op, Initial init,
                                            ncclComm_t communicator, cudaStream_t stream = nullptr) {
    using initial = decltype(detail::as_initial(init));
    using total = detail::accumulator_of<InputIt, Operator, initial>;
    using seed = detail::after_ranks<total, Operator, initial>;
    const auto write = [&](void* storage, std::size_t& bytes, const detail::rank_totals<total>& totals) {
      const seed all{{}, totals, totals.ranks, reduction_op, detail::as_initial(init)};
      return DeviceFor::Bulk(storage, bytes, 1, detail::write_seed<total, seed, OutputIt>{all, d_out}, stream);
    };
    return detail::with_shard_totals<total>(d_temp_storage, temp_storage_bytes, d_in, reduction_op, num_items,
                                            communicator, stream, write);
  }

  /// `DeviceReduce::ExactSum` of the whole input, of up to 2^40 items. Every rank gets the result, whose bits do not
  /// depend on how the items are sharded.
  template <class InputIt, class OutputIt, class Size>
  CUB_EXT_ABI_TAG static rank_status ExactSum(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                              OutputIt d_out, Size num_items, ncclComm_t communicator,
                                              cudaStream_t stream = nullptr) {
    using needs = detail::needs::all_of<detail::needs::size<Size>, detail::needs::exact_sum_into<InputIt, OutputIt>>;
    if constexpr (needs::value) {
      return detail::sum_exactly_across({d_temp_storage, temp_storage_bytes, stream}, d_in, d_out, num_items,
                                        communicator);
    } else {
      return {detail::refuse<needs>()};
    }
  }

  /// `DeviceSelect::If` of this rank's shard into its own `d_out`. Also writes how many items the earlier ranks kept,
  /// and how many all ranks did.
  template <class InputIt, class OutputIt, class CountIt, class OffsetIt, class TotalIt, class Size, class Predicate>
  CUB_EXT_ABI_TAG static rank_status SelectIf(void* d_temp_storage, std::size_t& temp_storage_bytes, InputIt d_in,
                                              OutputIt d_out, CountIt d_num_selected_out, OffsetIt d_global_offset_out,
                                              TotalIt d_global_count_out, Size num_items, Predicate select_op,
                                              ncclComm_t communicator, cudaStream_t stream = nullptr) {
    using totals_type = detail::rank_totals<std::int64_t>;
    const auto select = [&](void* storage, std::size_t& bytes, const totals_type& totals) {
      const detail::as_rank_total count{storage != nullptr ? totals.of + totals.rank : nullptr};
      return DeviceSelect::If(storage, bytes, d_in, d_out, count, num_items, select_op, stream);
    };
    const auto write = [&](void* storage, std::size_t& bytes, const totals_type& totals) {
      return DeviceFor::Bulk(storage, bytes, 1,
                             detail::write_counts<CountIt, OffsetIt, TotalIt>{totals, d_num_selected_out,
                                                                              d_global_offset_out, d_global_count_out},
                             stream);
    };
    return detail::around_gather<std::int64_t>(d_temp_storage, temp_storage_bytes, communicator, stream, select, write);
  }

  /// A stable sort of the whole input. Rank 0 gets the first keys of the result, rank 1 the next, and so on.
  ///
  /// **It waits** for the stream and for all ranks, since NCCL needs the counts on the host; so it cannot be captured.
  /// It then sets `num_items_out`, and returns while the keys travel. The output may be the input.
  ///
  /// `d_keys_out` has room for `capacity` keys, and `SortCapacity` suffices for any strict weak order. If any rank has
  /// too little room or storage, or a negative size, the second phase gives `cudaErrorInvalidValue` on every rank, no
  /// output is written, and the communicator stays usable. Where only room was short, `num_items_out` says how much
  /// this rank needs. A size query that fails still asks for a byte, so that the second phase can tell the other ranks.
  template <class KeyInputIt, class KeyOutputIt, class Less>
  CUB_EXT_ABI_TAG static rank_status SortKeys(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                              KeyInputIt d_keys_in, KeyOutputIt d_keys_out, std::int64_t& num_items_out,
                                              std::int64_t num_items, std::int64_t capacity, Less compare_op,
                                              ncclComm_t communicator, cudaStream_t stream = nullptr) {
    detail::sort_across_ranks sort(detail::make_rank_column(d_keys_in, d_keys_out), detail::no_values{},
                                   detail::as_operator(compare_op), {communicator, stream});
    return sort({d_temp_storage, temp_storage_bytes, stream}, num_items, capacity, num_items_out);
  }

  /// The same, and each value travels with its key.
  template <class KeyInputIt, class KeyOutputIt, class ValueInputIt, class ValueOutputIt, class Less>
  CUB_EXT_ABI_TAG static rank_status SortPairs(void* d_temp_storage, std::size_t& temp_storage_bytes,
                                               KeyInputIt d_keys_in, KeyOutputIt d_keys_out, ValueInputIt d_values_in,
                                               ValueOutputIt d_values_out, std::int64_t& num_items_out,
                                               std::int64_t num_items, std::int64_t capacity, Less compare_op,
                                               ncclComm_t communicator, cudaStream_t stream = nullptr) {
    detail::sort_across_ranks sort(detail::make_rank_column(d_keys_in, d_keys_out),
                                   detail::make_rank_column(d_values_in, d_values_out), detail::as_operator(compare_op),
                                   {communicator, stream});
    return sort({d_temp_storage, temp_storage_bytes, stream}, num_items, capacity, num_items_out);
  }

  /// The most items that a rank gets from a sort of `total_items` on `ranks` ranks: an even share, 1/32 of that, and
  /// one for each rank.
  static constexpr std::int64_t SortCapacity(std::int64_t total_items, int ranks) {
    const auto share = detail::divide_up<std::int64_t>(total_items, ranks);
    return share + share / detail::samples_for_each_rank + ranks;
  }
};

}  // namespace cub_ext
