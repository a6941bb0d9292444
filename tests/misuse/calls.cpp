// Calls that must not compile, each under the words that its error must contain.
#include <iterator>
#include <vector>

#include <cub_ext/cub_ext.cuh>

namespace {

struct no_number {
  int word;
};

struct write_only_iterator {
  using value_type = void;
  int& operator[](std::int64_t index) const;
};

struct sized_without_capacity {
  static constexpr bool is_on_device = false;
  std::int64_t get() const;
};

struct test_without_apply : cub_ext::detail::test_base<void, 1> {};

struct problem_without_seed {
  using aggregate = int;
  static constexpr cub_ext::detail::tile_shape shape{1, 1};
  struct stage {};
  struct summary {};
  sized_without_capacity size;
};

}  // namespace

void break_contracts(cub_ext::detail::call_context call, int* items) {
  using namespace cub_ext::detail;
  // Stops with: Problem` needs the member `maybe<aggregate> seed
  // Stops with: summary` needs the member `uninitialized<aggregate> total
  // Stops with: Size` needs the member `std::int64_t capacity
  static_assert(holds<lookback_contract<problem_without_seed>>);
  // Stops with: Test` needs the member `flags template apply
  select<selected_only>(call, test_without_apply{}, items, items, 1, items);
  // Stops with: Part` needs the type `template stage
  static_assert(holds<staging_contract<no_number>>);
  // Stops with: Problem` needs the member `void visit
  for_each(no_number{}, 1, nullptr);
}

void misuse(void* storage, std::size_t& bytes, int* items, no_number* others, float* real, std::vector<int>& range) {
  namespace args = cub_ext::args;
  const auto any = [](auto... /*arguments*/) { return true; };
  const cuda::std::plus<> plus;

  // Stops with: a size on the device needs a capacity
  cub_ext::DeviceScan::InclusiveSum(storage, bytes, items, items, args::deferred(items));
  // Stops with: a size on the device must be an integer
  cub_ext::DeviceScan::InclusiveSum(storage, bytes, items, items, args::deferred(real, args::bounds(0, 1)));
  // Stops with: an input must be a readable iterator
  cub_ext::DeviceSelect::If(storage, bytes, std::back_inserter(range), items, items, 1, any);
  // Stops with: items must convert to its accumulator
  cub_ext::DeviceScan::InclusiveScan(storage, bytes, others, others, any, 1);
  // Stops with: the operator does not take the initial value and an item
  cub_ext::DeviceScan::ExclusiveScan(storage, bytes, items, items, 0, plus, 1);
  // Stops with: the transform does not take an item
  cub_ext::DeviceReduce::TransformReduce(items, items, 1, plus, 0, any);
  // Stops with: the layout must be layout_left or layout_right
  cub_ext::DeviceFor::ForEachInLayout(cuda::std::layout_stride::mapping<cuda::std::dextents<int, 2>>{}, any);
  // Stops with: a keyed or segmented call restarts in every run or segment
  cub_ext::DeviceScan::ExclusiveScanByKey(storage, bytes, items, items, items, plus, args::carry(items), 1);
  // Stops with: the total must have 64 bits
  cub_ext::DeviceScan::SizesToOffsets(storage, bytes, items, items, items, 1);
  // Stops with: segment offsets must be integers
  cub_ext::DeviceSegmentedScan::InclusiveSegmentedSum(storage, bytes, items, items, real, real, 1);
  // Stops with: the count must have 64 bits
  cub_ext::DeviceExpand::Repeat(storage, bytes, items, items, items, items, 1);
  // Stops with: keys must be integers
  cub_ext::DeviceFind::SortedKeysToOffsets(storage, bytes, real, items, 1, 1);
  // Stops with: so it has no carry
  cub_ext::DeviceSegmentedReduce::Reduce(storage, bytes, items, items, 1, 1, plus, args::carry(real));
  // Stops with: a bit mask takes no predicate
  cub_ext::DeviceSelect::FlaggedIf(storage, bytes, items, args::bitmask(items), items, items, 1, any);
  // Stops with: a partition cannot append
  cub_ext::DevicePartition::If(storage, bytes, items, items, args::append(items), 1, any);
  // Stops with: keys must convert to the first
  cub_ext::DeviceMerge::MergeKeys(storage, bytes, items, 1, others, 1, items);
  // Stops with: pass {} for the default operator before it
  cub_ext::DeviceMerge::MergeKeys(items, 1, items, 1, items, cudaStream_t{});
  // Stops with: pass iterators with an AxisShape, or an mdspan with the number of its axis
  cub_ext::DeviceAxisScan::InclusiveSum(items, items, 0);
  // Stops with: an mdspan must have layout_right or layout_left
  using strided = cuda::std::mdspan<int, cuda::std::dextents<int, 2>, cuda::std::layout_stride>;
  cub_ext::DeviceAxisReduce::Sum(strided{}, items, 0);
  // Stops with: a radix key, or each field that its decomposer gives
  cub_ext::DeviceRadixSort::SortKeys(others, others, 1);
  // Stops with: a sort reads its outputs back
  cub_ext::DeviceMergeSort::SortKeys(write_only_iterator{}, 1, any);
  // Stops with: positions must be integers
  cub_ext::DeviceTopK::ArgMax(items, items, real, 1, args::any_order(1));
  // Stops with: ranks are an integer
  cub_ext::DeviceRank::Select(items, items, 1, 0.5);
  // Stops with: fractions are a floating-point number
  cub_ext::DeviceRank::Quantiles(items, items, 1, 50, cub_ext::quantile_method::linear);
  // Stops with: the input needs a size
  cub_ext::inclusive_scan(items, items);
  // Stops with: the stream is in an operator
  cub_ext::inclusive_scan(range, range, cudaStream_t{});
}

void misuse_collectives(int (&items)[4]) {
  // Stops with: a lane has one input for each batch
  items[0] = cub_ext::WarpReduceBatched<int, 3>().Sum(items);
  // Stops with: a lane has Batches / Lanes outputs
  cub_ext::WarpReduceBatched<int, 4>().SumToBlocked(items, items);
  // Stops with: a scatter needs WARP_EXCHANGE_SMEM
  using exchange = cub_ext::WarpExchange<int, 4, 4, cub_ext::WARP_EXCHANGE_SHUFFLE>;
  exchange::TempStorage storage;
  exchange(storage).ScatterToStriped(items, items);
}
