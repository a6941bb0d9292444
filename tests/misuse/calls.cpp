// Calls that must not compile, each under the words that its error must contain.
#include <iterator>
#include <vector>

#include <cub_ext/cub_ext.cuh>

struct opaque {
  int word;
};

void misuse(void* storage, std::size_t& bytes, int* items, opaque* others, float* real, std::vector<int>& range) {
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
  // Stops with: a keyed scan restarts in every run
  cub_ext::DeviceScan::ExclusiveScanByKey(storage, bytes, items, items, items, plus, args::carry(items), 1);
  // Stops with: the total must have 64 bits
  cub_ext::DeviceScan::SizesToOffsets(storage, bytes, items, items, items, 1);
  // Stops with: segment offsets must be integers
  cub_ext::DeviceSegmentedScan::InclusiveSegmentedSum(storage, bytes, items, items, real, real, 1);
  // Stops with: a bit mask takes no predicate
  cub_ext::DeviceSelect::FlaggedIf(storage, bytes, items, args::bitmask(items), items, items, 1, any);
  // Stops with: a partition cannot append
  cub_ext::DevicePartition::If(storage, bytes, items, items, args::append(items), 1, any);
  // Stops with: keys must convert to the first
  cub_ext::DeviceMerge::MergeKeys(storage, bytes, items, 1, others, 1, items);
  // Stops with: the input needs a size
  cub_ext::inclusive_scan(items, items);
  // Stops with: the stream is in an operator
  cub_ext::inclusive_scan(range, range, cudaStream_t{});
}
