// Sorts by comparators that defeat a guess: one that is not strict, one that seems to hold a pointer, and one that
// does.
#include "comparator_sorts.cuh"

void bench::run_all() {
  int shift = 0;  // NOLINT(misc-const-correctness): a constant would not be captured.
  sweep_comparator<unsigned>("at most", cuda::std::less_equal<>{});
  sweep_comparator<unsigned>("capturing lambda",
                             [=] __host__ __device__(unsigned a, unsigned b) { return a >> shift < b >> shift; });
  sweep_rows_by_column();
  print_worst_rows();
}
