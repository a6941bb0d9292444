// Calls from the destructors of static and thread-local objects, which outlive whatever the first call set up.
#include <malloc.h>

#include <cstdio>
#include <cstdlib>
#include <thread>

#include <thrust_ext/thrust_ext.cuh>

namespace {

constexpr int size = 100000;
int* items = nullptr;
int runs = 0;

// NOLINTNEXTLINE(bugprone-exception-escape): an exception fails the test by ending the program.
void scan_and_sum() noexcept {
  cudaMemset(items, 0, size * sizeof(int));
  thrust::exclusive_scan(thrust_ext::par, items, items + size, items, 3);
  if (thrust::reduce(thrust_ext::par, items, items + size) != 3 * size) std::abort();
  ++runs;
}

struct at_thread_exit {
  ~at_thread_exit() { scan_and_sum(); }
};

struct at_process_exit {
  ~at_process_exit() {
    scan_and_sum();
    std::_Exit(runs == 4 ? 0 : 1);
  }
};

}  // namespace

int main() {
  if (cudaMalloc(&items, size * sizeof(int)) != cudaSuccess) {
    std::puts("Skipped: this test needs a GPU, and there is none.");
    return 77;
  }
  mallopt(M_PERTURB, 0xa5);  // So that a use of freed memory shows.
  static const at_process_exit last;
  scan_and_sum();
  std::thread([] {
    thread_local const at_thread_exit last_of_thread;
    scan_and_sum();
  }).join();
  return 1;  // The destructor has the verdict.
}
