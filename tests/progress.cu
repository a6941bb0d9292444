// Calls finish, with the same bits, however little room they get and whatever their results overwrite.
#include <thrust/iterator/discard_iterator.h>

#include <array>
#include <deque>
#include <memory>
#include <numeric>

#include <cub_ext/cub_ext.cuh>

#include "support/draws.cuh"
#include "support/repeated.cuh"
#include "support/streams.cuh"

using namespace test;
namespace args = cub_ext::args;
using wide = std::int64_t;

namespace {

/// A call with its own storage and outputs, which must give the same bytes whenever it runs as it did alone.
class job {
 public:
  using call = std::function<cudaError_t(void*, std::size_t&, float*, wide*, cudaStream_t)>;

  job(std::size_t size, call function) : function_(std::move(function)), out_(size), count_(1) {
    REQUIRE_CUDA(function_(nullptr, bytes_, out_.data(), count_.data(), nullptr));
    storage_ = std::make_unique<device_buffer<char>>(bytes_);
    start(nullptr);
    alone_ = take_result();
  }

  void start(cudaStream_t stream) {
    REQUIRE_CUDA(function_(storage_->data(), bytes_, out_.data(), count_.data(), stream));
  }

  void check() { REQUIRE(first_difference(take_result(), alone_) == -1); }

 private:
  std::vector<int> take_result() {
    std::vector<int> result(out_.size());
    REQUIRE_CUDA(cudaMemcpy(result.data(), out_.data(), result.size() * sizeof(int), cudaMemcpyDeviceToHost));
    result.push_back(static_cast<int>(count_.front()));
    REQUIRE_CUDA(cudaMemset(out_.data(), garbage, out_.size() * sizeof(float)));
    REQUIRE_CUDA(cudaMemset(count_.data(), garbage, sizeof(wide)));
    REQUIRE_CUDA(cudaDeviceSynchronize());
    return result;
  }

  call function_;
  device_buffer<float> out_;
  device_buffer<wide> count_;
  std::size_t bytes_ = 0;
  std::unique_ptr<device_buffer<char>> storage_;
  std::vector<int> alone_;
};

/// Takes a millisecond over a few items, so that a scanner gives up on their tiles.
struct positive {
  bool dawdles = false;

  __host__ __device__ bool operator()(float item) const {
#ifdef __CUDA_ARCH__
    if (dawdles && item == 1000.0F) __nanosleep(1000000);
#endif
    return item > 0;
  }
};

struct at_least {
  int first;
  __host__ __device__ bool operator()(int number) const { return number >= first; }
};

struct third_of {
  __host__ __device__ int operator()(int number) const { return number / 3; }
};

#define JOB(function, ...)                                                                                       \
  jobs.emplace_back(size, [=, keys = keys.data(), offsets = offsets.data()](                                     \
                              void* storage, std::size_t& bytes, float* out, wide* count, cudaStream_t stream) { \
    static_cast<void>(std::tie(keys, offsets, out, count));                                                      \
    return cub_ext::function(storage, bytes, __VA_ARGS__, stream);                                               \
  })

/// Takes searches and sorts down their routes for large inputs.
constexpr int enough_items = 2000000;

/// One call of each kernel, and of each way in which tiles wait.
struct every_kind {
  template <class Equal = same_key, class Less = by_key>
  explicit every_kind(int size, Equal equal = {}, Less less = {})
      : items(draw(1).fractions<float>(size)),
        keys(draw(2).sorted<std::uint32_t>(size, 500)),
        offsets(std::vector{0, size / 7, size / 2, size}),
        on_device(std::vector{size - size / 3}) {
    const float* const in = items.data();
    const auto deferred = args::deferred(on_device.data(), args::bounds(0, size));
    JOB(DeviceScan::InclusiveSum, in, out, size);
    JOB(DeviceSelect::If, in, out, count, deferred, positive{true});
    JOB(DeviceReduce::Sum, in, out, size);
    JOB(DeviceSegmentedScan::InclusiveSegmentedSum, in, out, offsets, offsets + 1, 3);
    JOB(DeviceScan::InclusiveSumByKey, keys, in, out, size, equal);
    JOB(DeviceSetOperations::Union, keys, size / 2, keys + 9, size / 2 - 9, reinterpret_cast<std::uint32_t*>(out),
        count, less);
    add_searches(std::min(size, enough_items));
    add_moves(std::min(size, enough_items));
  }

  void add_searches(int size) {
    const float* const in = items.data();
    const thrust::counting_iterator<int> numbers(0);
    const auto thirds = thrust::make_transform_iterator(numbers, third_of{});
    const auto integers = [](float* out) { return reinterpret_cast<int*>(out); };
    JOB(DeviceFind::FindIf, numbers, count, at_least{size - 9}, size);
    JOB(DeviceFind::LowerBound, thirds, size, numbers, size, integers(out), cuda::std::less<>{});
    JOB(DeviceFind::SortedKeysToOffsets, thirds, integers(out), size, size / 3);
    JOB(DeviceExpand::Repeat, in, repeated(3), out, count, size / 3);
    JOB(DeviceJoin::Inner, numbers, size, thirds, size, thrust::make_discard_iterator(), integers(out), count,
        cuda::std::less<>{});
    JOB(DeviceSegmentedReduce::Sum, in, out, 3, offsets, offsets + 1);
    JOB(DeviceAxisScan::InclusiveSum, in, out, {1, size / 40, 40});
  }

  void add_moves(int size) {
    const float* const in = items.data();
    JOB(DeviceHistogram::HistogramEven, in, reinterpret_cast<int*>(out), 257, -4.0F, 4.0F, size);
    JOB(DeviceTransform::Transform, in, out, size, cuda::std::negate<>{});
    JOB(DeviceAdjacentDifference::SubtractLeftCopy, in, out, size, cuda::std::minus<>{});
    JOB(DeviceMemcpy::Batched, repeated(in), repeated(out), repeated(size * sizeof(float)), 1);
    JOB(DeviceColumns::Filter, std::array{cub_ext::Column{in, out, sizeof(float)}}, args::bitmask(keys), count, size);
  }

#ifdef __CUDACC__
  /// A block of these may need a whole multiprocessor.
  void add_sorts(int size) {
    const float* const in = items.data();
    JOB(DeviceRadixSort::SortKeys, in, out, size, 0, 32);
    JOB(DeviceMergeSort::SortKeysCopy, in, out, size, cuda::std::less_equal<>{});
    const int* const own_offsets = sorted_offsets.emplace_back(std::vector{0, size / 7, size / 2, size}).data();
    JOB(DeviceSegmentedSort::SortKeys, in, out, size, 3, own_offsets, own_offsets + 1);
    JOB(DeviceTopK::MaxKeys, in, out, size, 1000);
  }
#endif

  device_buffer<float> items;
  device_buffer<std::uint32_t> keys;
  device_buffer<int> offsets, on_device;
  std::deque<device_buffer<int>> sorted_offsets;  ///< Sorts have fewer items than `offsets` describes.
  std::deque<job> jobs;
};

/// Few, since streams that share one of the device's eight queues with an occupant may wait behind it.
struct rising_streams {
  own_stream levels[6] = {own_stream(0), own_stream(1), own_stream(2), own_stream(3), own_stream(4), own_stream(5)};

  void run(std::deque<job>& jobs) const {
    for (std::size_t index = 0; index < jobs.size(); ++index) jobs[index].start(levels[index % std::size(levels)]);
    for (const own_stream& stream : levels) REQUIRE_CUDA(cudaStreamSynchronize(stream));
  }
};

// On either side the first is one launch and the second is two.
constexpr int small_size = on_gpu ? 300000 : 15000;
constexpr int large_size = on_gpu ? 16000000 : 70000;

}  // namespace

TEST_CASE("Calls at rising priorities finish on a few slots, or on one, with the same bits", "[progress][overlap]") {
  const int size = GENERATE(small_size, large_size);
  const int slots = GENERATE(1, 2, 5);
  CAPTURE(size, slots);
  every_kind calls(size);
  const rising_streams streams;
  {
    const crowd little_room(slots);
    streams.run(calls.jobs);
  }
  for (job& each : calls.jobs) each.check();
}

TEST_CASE("Calls on many streams at once give the bits that each gives alone", "[progress]") {
  const int size = GENERATE(small_size, large_size);
  every_kind calls(size);
#ifdef __CUDACC__
  calls.add_sorts(std::min(size, enough_items));
#endif
  std::deque<own_stream> streams;
  for (std::size_t index = 0; index < calls.jobs.size(); ++index) streams.emplace_back(static_cast<int>(index % 3));
  for (unsigned seed = 0; seed < 4; ++seed) {
    draw random(seed);
    disturb(random);
    for (std::size_t index = 0; index < streams.size(); ++index) {
      before_launch()();
      calls.jobs[(index + seed) % streams.size()].start(streams[index]);
    }
    REQUIRE_CUDA(cudaDeviceSynchronize());
    for (job& each : calls.jobs) each.check();
  }
}

#ifdef __CUDACC__
TEST_CASE("Calls that leave L1 different sizes take turns on one multiprocessor", "[progress][overlap]") {
  every_kind calls(small_size, looking_up<same_key>{}, looking_up<by_key>{});
  calls.add_sorts(small_size);
  const rising_streams streams;
  {
    const occupant all_but_one(-1);
    streams.run(calls.jobs);
  }
  for (job& each : calls.jobs) each.check();
}

TEST_CASE("A graph replays on one slot, so no handover is left behind for the next launch", "[progress][overlap]") {
  every_kind calls(small_size);
  const own_stream stream;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (job& each : calls.jobs) each.start(stream);
  REQUIRE_CUDA(cudaStreamEndCapture(stream, &graph));
  REQUIRE_CUDA(cudaGraphInstantiate(&replay, graph));
  for (const int slots : {5, 1, 1, 2}) {
    {
      const crowd little_room(slots);
      REQUIRE_CUDA(cudaGraphLaunch(replay, stream));
      REQUIRE_CUDA(cudaStreamSynchronize(stream));
    }
    for (job& each : calls.jobs) each.check();
  }
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
}
#else
TEST_CASE("Blocks may start in any order if all fit, and those of a segmented scan always may", "[progress]") {
  every_kind calls(small_size);
  for (unsigned seed = 1; seed < 5; ++seed) {
    for (std::size_t index = 0; index < calls.jobs.size(); ++index) {
      const int slots = index == 3 ? static_cast<int>(seed) : 9;
      simulator::current_schedule() = {simulator::block_order::random, slots, true, seed, true, 2, false};
      calls.jobs[index].start(nullptr);
      calls.jobs[index].check();
    }
  }
  simulator::current_schedule() = {};
}
#endif

// The sums exceed every capacity, so a block that took one for the size would find work to do.
TEST_CASE("A result may overwrite the size of its own call", "[progress]") {
  for_each_draw([](draw& random) {
    const auto size = static_cast<wide>(random.size<wide>());
    const wide capacity = size + static_cast<wide>(random.below(on_gpu && random.chance(2) ? 20000000 : 40000));
    const std::vector<wide> items(size, wide{1} << 30);
    std::vector<wide> offsets(size + 1);
    std::inclusive_scan(items.begin(), items.end(), offsets.begin() + 1);
    const device_buffer<wide> in(items);
    const device_buffer<wide> out(size + 1);
    const device_buffer<wide> cell(std::vector{size});
    const auto size_at = [&](wide* where) { return args::deferred(where, args::bounds(0, capacity)); };
    switch (random.below(4)) {
      case 0:
        RUN(DeviceScan::SizesToOffsets, in.data(), out.data(), cell.data(), size_at(cell.data()));
        require_only(out, offsets);
        break;
      case 1: {
        wide* const among_offsets = out.data() + random.below(size + 1);
        REQUIRE_CUDA(cudaMemcpy(among_offsets, &size, sizeof size, cudaMemcpyHostToDevice));
        RUN(DeviceScan::SizesToOffsets, in.data(), out.data(), cell.data(), size_at(among_offsets));
        require_only(out, offsets);
        break;
      }
      case 2:
        RUN(DeviceScan::ExclusiveScan, in.data(), out.data(), cuda::std::plus<>{}, args::carry(cell.data()),
            size_at(cell.data()));
        for (wide& offset : offsets) offset += size;
        require_only(out, {offsets.begin(), offsets.end() - 1});
        break;
      default:
        RUN(DeviceReduce::Sum, in.data(), cell.data(), size_at(cell.data()));
    }
    REQUIRE(cell.front() == offsets.back());
  });
}
