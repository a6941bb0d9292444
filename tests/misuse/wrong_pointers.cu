// Must not compile: each call here has one wrong pointer. error_sizes.cmake measures the errors of each.
#include <cub_ext/cub.cuh>

using namespace cub_ext;

/// The compiler reports an error only once for the same types, so each line has a type of its own.
template <int Line>
struct stranger {
  int word;
};

template <int Line>
constexpr stranger<Line>* wrong = nullptr;
template <int Line>
constexpr stranger<Line>** wrong_arrays = nullptr;

struct takes_numbers {
  __host__ __device__ int operator()(int first, int second = 0, int third = 0) const { return first + second + third; }
};

void misuse(int* items, int** arrays, std::int64_t* total, takes_numbers any, cuda::std::span<const Column> columns,
            cuda::std::array<int*, 1> counters, cuda::std::array<const int*, 1> levels,
            cuda::std::array<int, 1> numbers) {
  DeviceAdjacentDifference::SubtractLeftCopy(wrong<__LINE__>, items, 1, any);
  DeviceAdjacentDifference::SubtractLeft(wrong<__LINE__>, 1, any);
  DeviceAdjacentDifference::SubtractRightCopy(wrong<__LINE__>, items, 1, any);
  DeviceAdjacentDifference::SubtractRight(wrong<__LINE__>, 1, any);
  DeviceAxisReduce::Reduce(wrong<__LINE__>, items, {1, 1, 1}, any, 1);
  DeviceAxisReduce::Sum(wrong<__LINE__>, items, {1, 1, 1});
  DeviceAxisReduce::Min(wrong<__LINE__>, items, {1, 1, 1});
  DeviceAxisReduce::Max(wrong<__LINE__>, items, {1, 1, 1});
  DeviceAxisReduce::ArgMin(wrong<__LINE__>, items, items, {1, 1, 1});
  DeviceAxisReduce::ArgMax(wrong<__LINE__>, items, items, {1, 1, 1});
  DeviceAxisScan::ExclusiveSum(wrong<__LINE__>, items, {1, 1, 1});
  DeviceAxisScan::ExclusiveScan(wrong<__LINE__>, items, {1, 1, 1}, any, 1);
  DeviceAxisScan::InclusiveSum(wrong<__LINE__>, items, {1, 1, 1});
  DeviceAxisScan::InclusiveScan(wrong<__LINE__>, items, {1, 1, 1}, any);
  DeviceAxisScan::InclusiveScanInit(wrong<__LINE__>, items, {1, 1, 1}, any, 1);
  DeviceBatchedTopK::MaxKeys(wrong_arrays<__LINE__>, arrays, 1, 1, 1);
  DeviceBatchedTopK::MinKeys(wrong_arrays<__LINE__>, arrays, 1, 1, 1);
  DeviceBatchedTopK::MaxPairs(wrong_arrays<__LINE__>, arrays, arrays, arrays, 1, 1, 1);
  DeviceBatchedTopK::MinPairs(wrong_arrays<__LINE__>, arrays, arrays, arrays, 1, 1, 1);
  DeviceBatchedTopK::ArgMax(wrong_arrays<__LINE__>, arrays, arrays, 1, 1, 1);
  DeviceBatchedTopK::ArgMin(wrong_arrays<__LINE__>, arrays, arrays, 1, 1, 1);
  DeviceColumns::Filter(columns, wrong<__LINE__>, items, 1);
  DeviceColumns::Gather(columns, wrong<__LINE__>, 1, 1);
  DeviceCopy::Batched(wrong_arrays<__LINE__>, arrays, items, 1);
  DeviceExpand::ForEach(wrong<__LINE__>, 1, any);
  DeviceExpand::Repeat(wrong<__LINE__>, items, items, total, 1);
  DeviceFind::FindIf(wrong<__LINE__>, items, any, 1);
  DeviceFind::LowerBound(wrong<__LINE__>, 1, items, 1, items, any);
  DeviceFind::UpperBound(wrong<__LINE__>, 1, items, 1, items, any);
  DeviceFind::EqualRange(wrong<__LINE__>, 1, items, 1, items, items, any);
  DeviceFind::LowerBoundSortedValues(wrong<__LINE__>, 1, items, 1, items, any);
  DeviceFind::UpperBoundSortedValues(wrong<__LINE__>, 1, items, 1, items, any);
  DeviceFind::EqualRangeSortedValues(wrong<__LINE__>, 1, items, 1, items, items, any);
  DeviceFind::SortedKeysToOffsets(wrong<__LINE__>, items, 1, 1);
  DeviceFor::ForEachN(wrong<__LINE__>, 1, any);
  DeviceFor::ForEach(wrong<__LINE__>, items, any);
  DeviceFor::ForEachCopyN(wrong<__LINE__>, 1, any);
  DeviceFor::ForEachCopy(wrong<__LINE__>, items, any);
  DeviceHistogram::HistogramEven(wrong<__LINE__>, items, 1, 1, 1, 1);
  DeviceHistogram::HistogramRange(wrong<__LINE__>, items, 1, items, 1);
  DeviceHistogram::MultiHistogramEven<1, 1>(wrong<__LINE__>, counters, numbers, numbers, numbers, 1);
  DeviceHistogram::MultiHistogramRange<1, 1>(wrong<__LINE__>, counters, numbers, levels, 1);
  DeviceGroupBy::Distinct(wrong<__LINE__>, items, items, 1);
  DeviceGroupBy::Count(wrong<__LINE__>, items, items, items, 1);
  DeviceGroupBy::Aggregate(items, items, per_group::maximum(wrong<__LINE__>, items), items, 1);
  DeviceHashJoin::Inner(wrong<__LINE__>, 1, items, 1, items, items, total);
  DeviceHashJoin::Left(items, 1, wrong<__LINE__>, 1, items, items, total);
  DeviceHashJoin::Semi(wrong<__LINE__>, 1, items, 1, items, items);
  DeviceHashJoin::Anti(wrong<__LINE__>, 1, items, 1, items, items);
  DeviceHashJoin::Contains(wrong<__LINE__>, 1, items, 1, items);
  DeviceJoin::Inner(wrong<__LINE__>, 1, items, 1, items, items, total, any);
  DeviceJoin::Left(wrong<__LINE__>, 1, items, 1, items, items, total, any);
  DeviceJoin::Semi(wrong<__LINE__>, 1, items, 1, items, items, any);
  DeviceJoin::Anti(wrong<__LINE__>, 1, items, 1, items, items, any);
  DeviceMemcpy::Batched(arrays, arrays, wrong<__LINE__>, 1);
  DeviceMerge::MergeKeys(wrong<__LINE__>, 1, items, 1, items, any);
  DeviceMerge::MergePairs(wrong<__LINE__>, items, 1, items, items, 1, items, items, any);
  DeviceMergeSort::SortKeys(wrong<__LINE__>, 1, any);
  DeviceMergeSort::StableSortKeys(wrong<__LINE__>, 1, any);
  DeviceMergeSort::SortPairs(wrong<__LINE__>, items, 1, any);
  DeviceMergeSort::StableSortPairs(wrong<__LINE__>, items, 1, any);
  DeviceMergeSort::SortKeysCopy(wrong<__LINE__>, items, 1, any);
  DeviceMergeSort::StableSortKeysCopy(wrong<__LINE__>, items, 1, any);
  DeviceMergeSort::SortPairsCopy(wrong<__LINE__>, items, items, items, 1, any);
  DevicePartition::If(wrong<__LINE__>, items, items, 1, any);
  DevicePartition::Flagged(wrong<__LINE__>, items, items, items, 1);
  DevicePartition::FlaggedIf(wrong<__LINE__>, items, items, items, 1, any);
  DevicePartition::IfCopy(wrong<__LINE__>, items, items, items, 1, any);
  DevicePartition::FlaggedCopy(wrong<__LINE__>, items, items, items, items, 1);
  DevicePartition::FlaggedIfCopy(wrong<__LINE__>, items, items, items, items, 1, any);
  DevicePartition::StableIf(wrong<__LINE__>, items, 1, any);
  DevicePartition::StableFlagged(items, wrong<__LINE__>, items, 1);
  DevicePartition::StableFlaggedIf(items, wrong<__LINE__>, items, 1, any);
  DeviceRadixSort::SortKeys(wrong<__LINE__>, items, 1, 1, 1);
  DeviceRadixSort::SortKeysDescending(wrong<__LINE__>, items, 1, 1, 1);
  DeviceRadixSort::SortPairs(wrong<__LINE__>, items, items, items, 1, 1, 1);
  DeviceRadixSort::SortPairsDescending(wrong<__LINE__>, items, items, items, 1, 1, 1);
  DeviceRadixSort::SortBy(wrong<__LINE__>, items, 1, any);
  DeviceRadixSort::SortByDescending(wrong<__LINE__>, items, 1, any);
  DeviceRadixSort::ArgSortBy(wrong<__LINE__>, items, 1, any);
  DeviceRadixSort::ArgSortByDescending(wrong<__LINE__>, items, 1, any);
  DeviceRadixSort::ArgSort(wrong<__LINE__>, items, items, 1, 1, 1);
  DeviceRadixSort::ArgSortDescending(wrong<__LINE__>, items, items, 1, 1, 1);
  DeviceReduce::Reduce(wrong<__LINE__>, items, 1, any, 1);
  DeviceReduce::TransformReduce(wrong<__LINE__>, items, 1, any, any, 1);
  DeviceReduce::Sum(wrong<__LINE__>, items, 1);
  DeviceReduce::Min(wrong<__LINE__>, items, 1);
  DeviceReduce::Max(wrong<__LINE__>, items, 1);
  DeviceReduce::ArgMin(wrong<__LINE__>, items, items, 1, any);
  DeviceReduce::ArgMax(wrong<__LINE__>, items, items, 1, any);
  DeviceReduce::ArgMinMax(wrong<__LINE__>, items, items, items, items, 1, any);
  DeviceReduce::ArgMinLastMax(wrong<__LINE__>, items, items, items, items, 1, any);
  DeviceReduce::ReduceByKey(wrong<__LINE__>, items, items, items, items, any, 1);
  DeviceRunLengthEncode::Encode(wrong<__LINE__>, items, items, items, 1);
  DeviceRunLengthEncode::NonTrivialRuns(wrong<__LINE__>, items, items, items, 1);
  DeviceScan::ExclusiveSum(wrong<__LINE__>, items, 1);
  DeviceScan::ExclusiveScan(wrong<__LINE__>, items, any, 1, 1);
  DeviceScan::InclusiveSum(wrong<__LINE__>, items, 1);
  DeviceScan::InclusiveScan(wrong<__LINE__>, items, any, 1);
  DeviceScan::InclusiveScanInit(wrong<__LINE__>, items, any, 1, 1);
  DeviceScan::ExclusiveSumByKey(wrong<__LINE__>, items, items, 1, any);
  DeviceScan::ExclusiveScanByKey(wrong<__LINE__>, items, items, any, 1, 1, any);
  DeviceScan::InclusiveSumByKey(wrong<__LINE__>, items, items, 1, any);
  DeviceScan::InclusiveScanByKey(wrong<__LINE__>, items, items, any, 1, any);
  DeviceScan::SizesToOffsets(wrong<__LINE__>, items, total, 1);
  DeviceSegmentedReduce::Reduce(wrong<__LINE__>, items, 1, items, items, any, 1);
  DeviceSegmentedReduce::Sum(wrong<__LINE__>, items, 1, items, items);
  DeviceSegmentedReduce::Min(wrong<__LINE__>, items, 1, items, items);
  DeviceSegmentedReduce::Max(wrong<__LINE__>, items, 1, items, items);
  DeviceSegmentedReduce::ArgMin(wrong<__LINE__>, pairs, 1, items, items);
  DeviceSegmentedReduce::ArgMax(wrong<__LINE__>, pairs, 1, items, items);
  DeviceReduce::ExactSum(wrong<__LINE__>, items, 1);
  DeviceRowScatter::Sum(items, wrong<__LINE__>, items, 1, 1, 1);
  DeviceRowScatter::Min(items, wrong<__LINE__>, items, 1, 1, 1);
  DeviceRowScatter::Max(items, wrong<__LINE__>, items, 1, 1, 1);
  DeviceRowScatter::ArgMin(items, wrong<__LINE__>, items, items, 1, 1, 1);
  DeviceRowScatter::ArgMax(items, wrong<__LINE__>, items, items, 1, 1, 1);
  DeviceRowScatter::Reduce(items, wrong<__LINE__>, items, 1, 1, 1, any, 1);
  DeviceScatter::Sum(items, wrong<__LINE__>, items, 1, 1);
  DeviceScatter::Min(items, wrong<__LINE__>, items, 1, 1);
  DeviceScatter::Max(items, wrong<__LINE__>, items, 1, 1);
  DeviceScatter::ArgMin(items, wrong<__LINE__>, items, items, 1, 1);
  DeviceScatter::ArgMax(items, wrong<__LINE__>, items, items, 1, 1);
  DeviceScatter::Count(wrong<__LINE__>, items, 1, 1);
  DeviceScatter::Reduce(items, wrong<__LINE__>, items, 1, 1, any, 1);
  DeviceWeightedHistogram::HistogramEven(wrong<__LINE__>, items, items, 2, 0, 1, 1);
  DeviceWeightedHistogram::HistogramRange(wrong<__LINE__>, items, items, 2, items, 1);
  DeviceSegmentedRowReduce::Reduce(wrong<__LINE__>, items, 1, 1, 1, items, any, 1);
  DeviceSegmentedRowReduce::Sum(wrong<__LINE__>, items, 1, 1, 1, items);
  DeviceSegmentedRowReduce::Min(wrong<__LINE__>, items, 1, 1, 1, items);
  DeviceSegmentedRowReduce::Max(wrong<__LINE__>, items, 1, 1, 1, items);
  DeviceSegmentedScan::ExclusiveSegmentedSum(wrong<__LINE__>, items, items, items, 1);
  DeviceSegmentedScan::InclusiveSegmentedSum(wrong<__LINE__>, items, items, items, 1);
  DeviceSegmentedScan::ExclusiveSegmentedScan(wrong<__LINE__>, items, items, items, 1, any, 1);
  DeviceSegmentedScan::InclusiveSegmentedScan(wrong<__LINE__>, items, items, items, 1, any);
  DeviceSegmentedScan::InclusiveSegmentedScanInit(wrong<__LINE__>, items, items, items, 1, any, 1);
  DeviceSegmentedSort::SortKeys(wrong<__LINE__>, items, 1, 1, items, items);
  DeviceSegmentedSort::SortKeysDescending(wrong<__LINE__>, items, 1, 1, items, items);
  DeviceSegmentedSort::SortKeys(wrong<__LINE__>, items, 1, 1);
  DeviceSegmentedSort::ArgSort(wrong<__LINE__>, items, items, 1, 1);
  DeviceSegmentedSort::StableSortKeys(wrong<__LINE__>, items, 1, 1, items, items);
  DeviceSegmentedSort::StableSortKeysDescending(wrong<__LINE__>, items, 1, 1, items, items);
  DeviceSegmentedSort::SortPairs(wrong<__LINE__>, items, items, items, 1, 1, items, items);
  DeviceSegmentedSort::SortPairsDescending(wrong<__LINE__>, items, items, items, 1, 1, items, items);
  DeviceSegmentedSort::StableSortPairs(wrong<__LINE__>, items, items, items, 1, 1, items, items);
  DeviceSegmentedSort::StableSortPairsDescending(wrong<__LINE__>, items, items, items, 1, 1, items, items);
  DeviceSegmentedRadixSort::SortKeys(wrong<__LINE__>, items, 1, 1, items, items, 1, 1);
  DeviceSegmentedRadixSort::SortKeysDescending(wrong<__LINE__>, items, 1, 1, items, items, 1, 1);
  DeviceSegmentedRadixSort::SortPairs(wrong<__LINE__>, items, items, items, 1, 1, items, items, 1, 1);
  DeviceSegmentedRadixSort::SortPairsDescending(wrong<__LINE__>, items, items, items, 1, 1, items, items, 1, 1);
  DeviceSelect::If(wrong<__LINE__>, items, items, 1, any);
  DeviceSelect::Flagged(wrong<__LINE__>, items, items, items, 1);
  DeviceSelect::FlaggedIf(wrong<__LINE__>, items, items, items, 1, any);
  DeviceSelect::Unique(wrong<__LINE__>, items, items, 1, any);
  DeviceSelect::UniqueByKey(wrong<__LINE__>, items, items, items, items, 1, any);
  DeviceSetOperations::Union(wrong<__LINE__>, 1, items, 1, items, items, any);
  DeviceSetOperations::UnionPairs(wrong<__LINE__>, items, 1, items, items, 1, items, items, items, any);
  DeviceSetOperations::Intersection(wrong<__LINE__>, 1, items, 1, items, items, any);
  DeviceSetOperations::IntersectionPairs(wrong<__LINE__>, items, 1, items, items, 1, items, items, items, any);
  DeviceSetOperations::Difference(wrong<__LINE__>, 1, items, 1, items, items, any);
  DeviceSetOperations::DifferencePairs(wrong<__LINE__>, items, 1, items, items, 1, items, items, items, any);
  DeviceSetOperations::SymmetricDifference(wrong<__LINE__>, 1, items, 1, items, items, any);
  DeviceSetOperations::SymmetricDifferencePairs(wrong<__LINE__>, items, 1, items, items, 1, items, items, items, any);
  DeviceRank::Select(wrong<__LINE__>, items, 1, 0);
  DeviceRank::ArgSelect(wrong<__LINE__>, items, items, 1, 0);
  DeviceRank::Median(wrong<__LINE__>, items, 1);
  DeviceRank::Quantiles(wrong<__LINE__>, items, 1, 0.5, quantile_method::linear);
  DeviceSegmentedRank::Select(wrong<__LINE__>, items, 1, 1, 0);
  DeviceSegmentedRank::ArgSelect(wrong<__LINE__>, items, items, 1, 1, items, items, 0);
  DeviceSegmentedRank::Median(wrong<__LINE__>, items, 1, 1);
  DeviceSegmentedRank::Quantiles(wrong<__LINE__>, items, 1, 1, 0.5, quantile_method::linear);
  DeviceTopK::MaxKeys(wrong<__LINE__>, items, 1, 1);
  DeviceTopK::MinKeys(wrong<__LINE__>, items, 1, 1);
  DeviceTopK::MaxPairs(wrong<__LINE__>, items, items, items, 1, 1);
  DeviceTopK::MinPairs(wrong<__LINE__>, items, items, items, 1, 1);
  DeviceTopK::ArgMax(wrong<__LINE__>, items, items, 1, 1);
  DeviceTopK::ArgMin(wrong<__LINE__>, items, items, 1, 1);
  DeviceTransform::Transform(wrong<__LINE__>, items, 1, any);
  DeviceTransform::TransformIf(wrong<__LINE__>, items, 1, any, any);
  DeviceTransform::TransformStableArgumentAddresses(wrong<__LINE__>, items, 1, any);
  DeviceTransform::Generate(wrong<__LINE__>, 1, any);
  DeviceTransform::Fill(wrong<__LINE__>, 1, 1);
}

template <int Line>
constexpr cuda::std::span<stranger<Line>> wrong_range{};

void misuse_ranges(cuda::std::span<int> items, int** arrays, takes_numbers any) {
  cub_ext::inclusive_scan(items, wrong_range<__LINE__>);
  cub_ext::axis_reduce(wrong_range<__LINE__>, items, {1, 1, 1}, 1);
  cub_ext::copy_if(wrong_range<__LINE__>, items, items, any);
  cub_ext::set_union(items, wrong_range<__LINE__>, items, items);
  cub_ext::sort(wrong_range<__LINE__>);
  cub_ext::sort_by_key(wrong_range<__LINE__>, items);
  cub_ext::sort_by(wrong_range<__LINE__>, any);
  cub_ext::sort_rows(wrong_range<__LINE__>, 1, 1);
  cub_ext::segmented_sort(items, wrong_range<__LINE__>, items);
  cub_ext::segmented_sort_by_key(wrong_range<__LINE__>, items, items, items);
  cub_ext::select_ranks(items, wrong_range<__LINE__>, 0);
  cub_ext::median(items, wrong_range<__LINE__>);
  cub_ext::top_k(items, wrong_range<__LINE__>, 1);
  cub_ext::top_k_by_key(items, items, items, wrong_range<__LINE__>, 1);
  cub_ext::batched_top_k(args::counted(arrays, 1), wrong_arrays<__LINE__>, 1, 1);
  cub_ext::batched_top_k_by_key(args::counted(arrays, 1), wrong_arrays<__LINE__>, arrays, arrays, 1, 1);
}
