// Merges, searches, calls on segments, and calls that take each item by itself.
#include "functions.cuh"

namespace {

/// Lives until the call that it is made for returns.
struct one_column {
  cub_ext::Column column;

  explicit one_column(const test::call_arrays& on) : column{on.items, on.first, sizeof(std::uint32_t)} {}
  cuda::std::span<const cub_ext::Column> span() const { return {&column, 1}; }
};

}  // namespace

void test::list_other_calls(std::vector<listed_call>& calls) {
  using namespace listed;
  LIST_CALL(small, half, DeviceMerge::MergeKeys, on.sorted, size, on.sorted, size / 2, on.first, ascending{});
  LIST_CALL(small, half, DeviceMerge::MergePairs, on.sorted, on.items, size, on.sorted, on.small, size / 2, on.first,
            on.second, ascending{});

  LIST_CALL(small, driver_default, DeviceFind::FindIf, on.items, on.counts, is_small{}, size);
  LIST_CALL(more, driver_default, DeviceFind::EqualRange, on.sorted, size, on.items, size, on.first, on.second,
            ascending{});
  LIST_CALL(small, half, DeviceFind::LowerBoundSortedValues, on.sorted, size, on.sorted, size, on.first, ascending{});
  LIST_CALL(small, half, DeviceFind::SortedKeysToOffsets, on.sorted, reinterpret_cast<std::int64_t*>(on.first), size,
            size / 3);
  LIST_CALL(more, largest, DeviceJoin::Inner, on.sorted, size, on.sorted, size / 100,
            reinterpret_cast<std::int64_t*>(on.first), reinterpret_cast<std::int64_t*>(on.second), on.counts,
            ascending{});
  LIST_CALL(more, largest, DeviceJoin::Anti, on.sorted, size, on.sorted, size / 2,
            reinterpret_cast<std::int64_t*>(on.first), on.counts, ascending{});

  LIST_CALL(more, largest, DeviceSegmentedScan::InclusiveSegmentedSum, on.items, on.first, on.offsets, on.offsets + 1,
            rows_in(size));
  LIST_CALL(more, largest, DeviceSegmentedReduce::Sum, on.items, on.first, rows_in(size), on.offsets, on.offsets + 1);
  LIST_CALL(more, largest, DeviceSegmentedReduce::Max, on.items, on.first, rows_in(size), row_items);
  LIST_CALL(more, largest, DeviceSegmentedRowReduce::Sum, on.items, on.first, size, 1, rows_in(size), on.offsets);
  LIST_CALL(more, largest, DeviceAxisScan::InclusiveSum, on.items, on.first, {1, rows_in(size), row_items});
  LIST_CALL(more, largest, DeviceAxisReduce::Sum, on.items, on.first, {1, size, 1});
  LIST_CALL(small, largest, DeviceExpand::ForEach, on.offsets, rows_in(size), note_index{on.first});
  LIST_CALL(small, largest, DeviceExpand::Repeat, on.items, on.small, on.first, on.counts, size);
  LIST_CALL(small, largest, DeviceMemcpy::Batched, rows_of(on.items), rows_of(on.first), each_row_has(4 * row_items),
            rows_in(size));

  LIST_CALL(none, driver_default, DeviceFor::Bulk, size, note_index{on.first});
  LIST_CALL(none, driver_default, DeviceFor::ForEachN, on.data, size, increment{});
  LIST_CALL(none, driver_default, DeviceFor::ForEachCopyN, on.small, size, count_item{on.data});
  LIST_CALL(none, driver_default, DeviceTransform::Transform, on.items, on.first, size, halved{});
  LIST_CALL(none, driver_default, DeviceTransform::Fill, on.first, size, 5U);
  LIST_CALL(none, driver_default, DeviceHistogram::HistogramEven, on.items, on.first, 257, 0U, 1U << 31, size);
  LIST_CALL(none, driver_default, DeviceHistogram::HistogramEven, reinterpret_cast<const unsigned char*>(on.items),
            on.first, 257, 0, 256, size);
  LIST_CALL(none, driver_default, DeviceHistogram::HistogramRange, on.items, on.first, 4, on.offsets, size);

  LIST_CALL(more, largest, DeviceScatter::Sum, on.sorted, reinterpret_cast<const float*>(on.items),
            reinterpret_cast<float*>(on.first), size, 1000);
  LIST_CALL(more, largest, DeviceScatter::Count, on.sorted, on.first, size, 1000);
  LIST_CALL(more, largest, DeviceScatter::ArgMax, on.small, on.items, on.first,
            reinterpret_cast<std::int64_t*>(on.second), size, 4);
  LIST_CALL(more, largest, DeviceScatter::Reduce, on.small, on.items, on.first, size, 4, either_bit{}, 0U);
  LIST_CALL(more, largest, DeviceRowScatter::Sum, on.small, on.items, on.first, rows_in(size), row_items, 4);
  LIST_CALL(more, largest, DeviceWeightedHistogram::HistogramEven, on.items, on.small, on.first, 257, 0U, 1U << 31,
            size);
  LIST_CALL(small, largest, DeviceReduce::ExactSum, reinterpret_cast<const float*>(on.small),
            reinterpret_cast<float*>(on.first), size);

  LIST_CALL(small, largest, DeviceColumns::Filter, one_column(on).span(), on.small, on.counts, size);
  LIST_CALL(more, largest, DeviceColumns::Gather, one_column(on).span(), on.small, size, size);
}
