// Radix sorts of 8-byte keys.
#include "radix_sorts.cuh"

void bench::run_all() {
  sweep_radix_sort<std::uint64_t, false>("u64");
  sweep_radix_sort<std::uint64_t, true>("u64 pairs");
  sweep_radix_sort<double, false>("f64");
  print_worst_rows();
}
