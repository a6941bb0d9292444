// Times our call, the peer's and a plain copy in one process, and checks that the two calls agree.
//
// Each benchmark program defines `bench::run_all()`. It prints one tab-separated line per row, for report.py.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace bench {

/// Large enough that L2 plays no part, and not a whole number of anyone's tiles.
inline constexpr std::int64_t large = (std::int64_t{1} << 28) - 12345;

void run_all();

/// Whether the row's name matches the regular expression on the command line.
bool wanted(const std::string& name);

/// Ends the program unless `status` is success.
void check(cudaError_t status);

/// Device memory from a pool that rows share, so that rows do not pay for `cudaMalloc`.
template <class T>
class buffer {
 public:
  explicit buffer(std::int64_t size) : size_(size) { check(cudaMallocAsync(&data_, (size + 1) * sizeof(T), nullptr)); }
  template <class Make>
  buffer(std::int64_t size, Make make) : buffer(size) {
    fill(*this, make);
  }
  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;
  ~buffer() { cudaFreeAsync(static_cast<void*>(data_), nullptr); }

  T* data() const { return data_; }
  std::int64_t size() const { return size_; }

  T front() const {
    T item;
    check(cudaMemcpy(&item, data_, sizeof(T), cudaMemcpyDeviceToHost));
    return item;
  }

  void set_front(T item) const { check(cudaMemcpy(data_, &item, sizeof(T), cudaMemcpyHostToDevice)); }

 private:
  T* data_ = nullptr;
  std::int64_t size_;
};

/// A well-mixed hash, as a random number for each index.
__host__ __device__ inline std::uint64_t random_bits(std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15ULL;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31);
}

template <class T, class Make>
__global__ void fill_kernel(T* items, std::int64_t size, Make make) {
  const std::int64_t index = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < size) items[index] = make(index);
}

/// Sets item i to `make(i)`.
template <class T, class Make>
void fill(const buffer<T>& items, Make make) {
  fill_kernel<<<static_cast<unsigned>(items.size() / 256 + 1), 256>>>(items.data(), items.size(), make);
  check(cudaGetLastError());
}

/// Memory that a call writes. Before the call that is checked, every byte is `unwritten`.
struct output {
  static constexpr int unwritten = 0xee;

  template <class T>
  output(T* items, std::size_t count) : data(items), bytes(count * sizeof(T)) {}
  template <class T>
  output(const buffer<T>& items) : output(items.data(), items.size()) {}

  void* data;
  std::size_t bytes;
  /// Set for numbers that depend on the grouping, and need only agree to a part in a thousand.
  std::function<std::vector<double>()> numbers{};
};

template <class T>
output rounded(const buffer<T>& items) {
  output loose(items);
  loose.numbers = [&items] {
    std::vector<T> copy(items.size());
    check(cudaMemcpy(copy.data(), items.data(), copy.size() * sizeof(T), cudaMemcpyDeviceToHost));
    return std::vector<double>(copy.begin(), copy.end());
  };
  return loose;
}

using call = std::function<void()>;

/// Binds a call of the form `(storage, bytes)` to storage of its own.
call two_phase(const std::function<cudaError_t(void*, std::size_t&)>& function);

/// Whether the first of two ways to do one job takes less time.
bool is_faster(const call& first, const call& second);

inline call faster(const call& first, const call& second) { return is_faster(first, second) ? first : second; }

enum class timing : std::uint8_t {
  bandwidth,     ///< One call between two events; the row's floor is a copy of its traffic.
  back_to_back,  ///< The mean of many calls in a row, by the host's clock; the floor is an empty launch.
  compute,       ///< One call between two events; no floor.
  waiting,       ///< Back to back, for calls that wait on the host; the floor is an empty launch and a wait.
};

struct row {
  std::string name;
  call ours;
  call peer;
  /// Both calls must leave the same bytes in these. There must be some.
  std::vector<output> outputs;
  /// The least traffic in bytes. It is asked for after a call, so it can read a count.
  std::function<double()> traffic = [] { return 0.0; };
  timing kind = timing::bandwidth;
  /// Runs, untimed, before each call that overwrites its input.
  call restore = [] {};
  /// Gives the right outputs, untimed, where the peer leaves them in another form or has other work.
  call reference = peer;
};

/// For a peer that returns where its output ends, while ours writes a `count`.
template <class Peer>
row with_returned_count(row timed, Peer peer, const buffer<std::int64_t>& count) {
  timed.outputs.emplace_back(count);
  timed.peer = peer;
  timed.reference = [peer, &count] { count.set_front(peer()); };
  return timed;
}

/// Prints the medians of interleaved runs. The program fails at its end if outputs differed.
void measure(const row& row);

/// Prints the measured rows whose time is greatest beside their peer's, to the standard error.
void print_worst_rows();

}  // namespace bench
