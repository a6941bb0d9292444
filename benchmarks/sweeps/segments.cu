// Segmented sorts.
#include "segmented_sorts.cuh"

void bench::run_all() {
  sweep_segmented_sort<std::uint32_t, false>("u32");
  sweep_segmented_sort<float, true>("f32 pairs");
  sweep_segmented_sort<std::uint64_t, true>("u64 pairs");
  sweep_segmented_sort<std::uint8_t, false>("u8");
  print_worst_rows();
}
