#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cuda/std/version>
#include <memory>
#include <regex>
#include <utility>

#include "harness.cuh"

namespace bench {
namespace {

constexpr int repeats = 9;
constexpr double slow_microseconds = 250000;  // A peer that takes longer is timed once.
constexpr int calls_in_a_row = 50;
constexpr std::int64_t copy_bytes = std::int64_t{1} << 30;

const char* filter = "";
bool all_agree = true;
std::vector<std::pair<double, std::string>> ratios;  // Of each row: our time over the peer's, and its name.

__global__ void empty_kernel() {}

__global__ void digest_kernel(const unsigned char* bytes, std::size_t size, std::uint64_t salt,
                              unsigned long long* digest) {
  unsigned long long sum = 0;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; index < size; index += stride) {
    sum += random_bits(salt + index * 256 + bytes[index]);
  }
  atomicAdd(digest, sum);
}

struct outcome {
  unsigned long long digest = 0;
  std::vector<double> numbers;

  bool agrees_with(const outcome& other) const {
    const auto is_close = [](double a, double b) { return std::abs(a - b) <= 1e-3 * std::abs(a); };
    return digest == other.digest && std::equal(numbers.begin(), numbers.end(), other.numbers.begin(), is_close);
  }
};

outcome outcome_of(const row& row, const call& function) {
  for (const output& out : row.outputs) check(cudaMemsetAsync(out.data, output::unwritten, out.bytes));
  row.restore();
  function();
  outcome found;
  const buffer<unsigned long long> digest(1);
  digest.set_front(0);
  for (const output& out : row.outputs) {
    if (out.numbers) {
      for (const double number : out.numbers()) found.numbers.push_back(number);
    } else {
      digest_kernel<<<1024, 256>>>(static_cast<unsigned char*>(out.data), out.bytes,
                                   random_bits(&out - row.outputs.data()), digest.data());
    }
  }
  found.digest = digest.front();
  return found;
}

/// Keeps the GPU busy while the host enqueues the timed work, so that the events do not time the host.
__global__ void delay_kernel() {
  for (const long long start = clock64(); clock64() - start < 100000;) {
  }
}

double microseconds_by_events(const call& function) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  delay_kernel<<<1, 1>>>();
  check(cudaEventRecord(start));
  function();
  check(cudaEventRecord(stop));
  check(cudaEventSynchronize(stop));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, stop));
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return milliseconds * 1e3;
}

double microseconds_by_clock(const call& function) {
  check(cudaDeviceSynchronize());
  const auto start = std::chrono::steady_clock::now();
  for (int count = 0; count < calls_in_a_row; ++count) function();
  check(cudaDeviceSynchronize());
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / calls_in_a_row;
}

double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

struct random_word {
  __device__ std::uint64_t operator()(std::int64_t index) const { return random_bits(index); }
};

void plain_copy() {
  static const buffer<std::uint64_t> halves(2 * copy_bytes / 8);
  static bool filled = false;
  if (!std::exchange(filled, true)) fill(halves, random_word{});
  check(cudaMemcpyAsync(halves.data() + copy_bytes / 8, halves.data(), copy_bytes, cudaMemcpyDeviceToDevice));
}

}  // namespace

bool wanted(const std::string& name) { return std::regex_search(name, std::regex(filter)); }

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

call two_phase(const std::function<cudaError_t(void*, std::size_t&)>& function) {
  std::size_t bytes = 0;
  check(function(nullptr, bytes));
  const auto storage = std::make_shared<buffer<char>>(bytes);
  return [=]() mutable { check(function(storage->data(), bytes)); };
}

bool is_faster(const call& first, const call& second) {
  const auto time = [](const call& function) {
    function();
    const double once = microseconds_by_events(function);
    return once > 1000 ? once : microseconds_by_clock(function);
  };
  return time(first) <= time(second);
}

void measure(const row& row) {
  if (!wanted(row.name)) return;
  const bool agree = !row.outputs.empty() && outcome_of(row, row.reference).agrees_with(outcome_of(row, row.ours));
  all_agree = all_agree && agree;
  const double traffic = row.traffic();
  const bool by_clock = row.kind == timing::back_to_back || row.kind == timing::waiting;
  const call empty_call = [&] {
    empty_kernel<<<1, 1>>>();
    if (row.kind == timing::waiting) check(cudaStreamSynchronize(nullptr));
  };
  const auto time = [&](const call& function) {
    // A call writes back what the one before it left in L2, which is some 8 us after a copy. So each follows itself.
    if (row.kind == timing::bandwidth) function();
    row.restore();
    return by_clock ? microseconds_by_clock(function) : microseconds_by_events(function);
  };
  std::vector<double> ours;
  std::vector<double> peer;
  std::vector<double> floor;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    ours.push_back(time(row.ours));
    if (peer.empty() || peer[0] < slow_microseconds) peer.push_back(time(row.peer));
    if (row.kind == timing::bandwidth) {
      floor.push_back(time(plain_copy) * traffic / (2.0 * copy_bytes));
    } else {
      floor.push_back(by_clock ? time(empty_call) : 0.0);
    }
  }
  const char* const kinds[] = {"bandwidth", "back to back", "compute", "waiting"};
  std::printf("%s\t%s\t%.2f\t%.2f\t%.2f\t%.0f\t%s\n", row.name.c_str(), kinds[static_cast<int>(row.kind)], median(ours),
              median(peer), median(floor), traffic, agree ? "same" : "DIFFERENT");
  std::fflush(stdout);
  ratios.emplace_back(median(ours) / median(peer), row.name);
}

void print_worst_rows() {
  constexpr std::size_t shown = 20;
  constexpr double tolerated = 1.1;
  std::sort(ratios.begin(), ratios.end(), std::greater<>{});
  const auto behind = std::count_if(ratios.begin(), ratios.end(), [](auto& row) { return row.first > tolerated; });
  std::fprintf(stderr, "%td of %zu rows take over %.1f times the peer's time. The worst:\n", behind, ratios.size(),
               tolerated);
  for (std::size_t index = 0; index < std::min(shown, ratios.size()); ++index)
    std::fprintf(stderr, "  %.2f  %s\n", ratios[index].first, ratios[index].second.c_str());
}

}  // namespace bench

int main(int argc, char** argv) {
  cudaDeviceProp device{};
  if (cudaGetDeviceProperties(&device, 0) != cudaSuccess) {
    std::fputs("The benchmarks need a GPU, and there is none.\n", stderr);
    return 77;
  }
  if (argc > 1) bench::filter = argv[1];
  cudaMemPool_t pool = nullptr;
  std::uint64_t keep_everything = UINT64_MAX;
  bench::check(cudaDeviceGetDefaultMemPool(&pool, 0));
  bench::check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything));
  std::printf("#\t%s\tCCCL %d.%d.%d, compute_%d\n", device.name, CCCL_MAJOR_VERSION, CCCL_MINOR_VERSION,
              CCCL_PATCH_VERSION, std::max({__CUDA_ARCH_LIST__}) / 10);
  bench::run_all();
  return bench::all_agree ? 0 : 1;
}
