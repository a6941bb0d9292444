// The calls that are one problem of the lookback kernel.
#include "functions.cuh"

void test::list_lookback_calls(std::vector<listed_call>& calls) {
  using namespace listed;
  using same = cuda::std::equal_to<>;
  LIST_CALL(small, half, DeviceScan::ExclusiveSum, on.items, on.first, size);
  LIST_CALL(small, half, DeviceScan::InclusiveScan, on.data, either_bit{}, size);
  LIST_CALL(small, half, DeviceScan::InclusiveScanInit, on.items, on.first, either_bit{}, 5U, size);
  LIST_CALL(small, half, DeviceScan::InclusiveSumByKey, on.sorted, on.items, on.first, size, same{});
  LIST_CALL(small, half, DeviceScan::ExclusiveScanByKey, on.sorted, on.items, on.first, either_bit{}, 5U, size, same{});
  LIST_CALL(small, half, DeviceScan::SizesToOffsets, on.small, on.first, on.counts, size);

  LIST_CALL(small, half, DeviceSelect::If, on.items, on.first, on.counts, size, is_odd{});
  LIST_CALL(small, half, DeviceSelect::Flagged, on.items, on.small, on.first, on.counts, size);
  LIST_CALL(small, half, DeviceSelect::FlaggedIf, on.data, on.small, on.counts, size, is_odd{});
  LIST_CALL(small, half, DeviceSelect::Unique, on.sorted, on.first, on.counts, size);
  LIST_CALL(small, half, DeviceSelect::UniqueByKey, on.sorted, on.items, on.first, on.second, on.counts, size);

  LIST_CALL(small, half, DevicePartition::If, on.items, on.first, on.counts, size, is_odd{});
  LIST_CALL(small, half, DevicePartition::If, on.items, on.first, on.second, on.third, on.counts, size, is_odd{},
            is_small{});
  LIST_CALL(small, half, DevicePartition::FlaggedCopy, on.items, on.small, on.first, on.second, on.counts, size);
  LIST_CALL(more, half, DevicePartition::StableIf, on.data, on.counts, size, is_odd{});

  LIST_CALL(small, driver_default, DeviceReduce::Sum, on.items, on.first, size);
  LIST_CALL(small, driver_default, DeviceReduce::Max, on.items, on.first, size);
  LIST_CALL(small, driver_default, DeviceReduce::Reduce, on.items, on.first, size, either_bit{}, 5U);
  LIST_CALL(small, driver_default, DeviceReduce::TransformReduce, on.items, on.first, size, either_bit{}, halved{}, 5U);
  LIST_CALL(small, driver_default, DeviceReduce::TransformReduce, on.items, on.counts, size, either_wide_bit{},
            widened{}, std::int64_t{5});
  LIST_CALL(small, driver_default, DeviceReduce::ArgMin, on.items, on.first, on.counts, size);
  LIST_CALL(small, driver_default, DeviceReduce::ArgMinMax, on.items, on.first, on.counts, on.second, on.counts + 1,
            size);
  LIST_CALL(small, half, DeviceReduce::ReduceByKey, on.sorted, on.first, on.items, on.second, on.counts, either_bit{},
            size);

  LIST_CALL(small, half, DeviceRunLengthEncode::Encode, on.sorted, on.first, on.second, on.counts, size);
  LIST_CALL(small, half, DeviceRunLengthEncode::NonTrivialRuns, on.sorted, on.first, on.second, on.counts, size);

  LIST_CALL(small, half, DeviceAdjacentDifference::SubtractLeftCopy, on.items, on.first, size, either_bit{});
  LIST_CALL(small, half, DeviceAdjacentDifference::SubtractRight, on.data, size, either_bit{});

  LIST_CALL(small, half, DeviceSetOperations::Union, on.sorted, size, on.sorted, size / 2, on.first, on.counts,
            ascending{});
  LIST_CALL(small, half, DeviceSetOperations::Difference, on.sorted, size, on.sorted, size / 2, on.first, on.counts,
            ascending{});
  LIST_CALL(small, half, DeviceSetOperations::SymmetricDifference, on.sorted, size, on.sorted, size / 2, on.first,
            on.counts, ascending{});
  LIST_CALL(small, half, DeviceSetOperations::IntersectionPairs, on.sorted, on.items, size, on.sorted, on.items,
            size / 200, on.first, on.second, on.counts, ascending{});
}
