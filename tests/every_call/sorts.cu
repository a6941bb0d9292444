// Sorts, top-k and ranks.
#include "functions.cuh"

namespace {

/// The same memory as half as many keys of twice the width.
template <class Word>
auto* as_wide(Word* words) {
  return reinterpret_cast<std::conditional_t<std::is_const_v<Word>, const std::uint64_t, std::uint64_t>*>(words);
}

std::int64_t wide_count(std::int64_t size) { return size < 0 ? size : size / 2; }

}  // namespace

void test::list_sorts(std::vector<listed_call>& calls) {
  using namespace listed;
  LIST_CALL(more, largest, DeviceRadixSort::SortKeys, on.items, on.first, size, 0, 32);
  LIST_CALL(more, largest, DeviceRadixSort::SortPairsDescending, as_wide(on.items), as_wide(on.first), on.small,
            on.second, wide_count(size), 0, 64);
  LIST_CALL(more, largest, DeviceRadixSort::SortBy, on.items, on.first, size, cuda::std::negate<std::uint32_t>{});
  LIST_CALL(more, largest, DeviceSegmentedSort::SortKeys, on.items, on.first, size < 0 ? size : size / 40, 40);
  LIST_CALL(more, largest, DeviceMergeSort::SortKeys, on.data, size, ascending{});
  LIST_CALL(more, largest, DeviceSegmentedSort::SortKeys, on.items, on.first, size, rows_in(size), on.offsets,
            on.offsets + 1);
  LIST_CALL(more, largest, DeviceSegmentedRadixSort::SortKeys, on.items, on.first, size, rows_in(size), on.offsets,
            on.offsets + 1, 4, 20);
  LIST_CALL(more, largest, DeviceTopK::MaxKeys, on.items, on.first, size, 500);
  LIST_CALL(more, largest, DeviceBatchedTopK::MinKeys, rows_of(on.items), rows_of(on.first, 8), row_items, 8,
            rows_in(size));
  LIST_CALL(more, largest, DeviceTopK::MinKeys, on.items, on.first, size, 5000);
  LIST_CALL(more, largest, DeviceRank::Quantiles, on.items, on.first, size, std::array{0.5, 0.9},
            cub_ext::quantile_method::linear);
  LIST_CALL(more, largest, DeviceSegmentedRank::Median, on.items, on.first, size, rows_in(size), on.offsets,
            on.offsets + 1);

  LIST_CALL(more, largest, DeviceGroupBy::Count, on.small, on.first, on.second, on.counts, size);
  LIST_CALL(more, largest, DeviceHashJoin::Contains, on.items, size, on.items, std::min<std::int64_t>(size, 5000),
            on.first);
}
