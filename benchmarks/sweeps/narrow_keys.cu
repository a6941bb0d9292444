// Radix sorts of keys of up to 4 bytes.
#include "radix_sorts.cuh"

void bench::run_all() {
  sweep_radix_sort<std::uint32_t, false>("u32");
  sweep_radix_sort<std::uint32_t, false>("u32, 4 bits", 4);
  sweep_radix_sort<std::uint32_t, false>("u32, 16 bits", 16);
  sweep_radix_sort<std::uint32_t, true>("u32 pairs");
  sweep_radix_sort<float, true>("f32 pairs");
  sweep_radix_sort<std::uint8_t, false>("u8");
  print_worst_rows();
}
