// Unique, run-length encoding and keyed reductions, at short runs, long runs and one single run.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_select.cuh>

#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_run_length_encode.cuh>
#include <cub_ext/device/device_select.cuh>

#include "support/inputs.cuh"

namespace {

using namespace bench;

void with_runs(const std::string& runs, unsigned mean) {
  const buffer<int> keys(large);
  const buffer<float> values(large);
  const buffer<int> keys_out(large);
  const buffer<int> lengths(large);
  const buffer<float> values_out(large);
  const buffer<std::int64_t> count(1);
  fill_sorted(keys, one_in<int>{mean});
  fill(values, one_in<float>{61});  // Mostly zero, so that sums are exact and can be compared with CUB's.
  const auto size = static_cast<int>(large);
  measure({"unique/i32/" + runs,
           OURS_AND_CUB(DeviceSelect::Unique, keys.data(), keys_out.data(), count.data(), size),
           {keys_out, count},
           counted(4.0 * large, 4, count)});
  measure({"unique by key/i32+f32/" + runs,
           OURS_AND_CUB(DeviceSelect::UniqueByKey, keys.data(), values.data(), keys_out.data(), values_out.data(),
                        count.data(), size),
           {keys_out, values_out, count},
           counted(8.0 * large, 8, count)});
  measure({"reduce by key/i32+f32/" + runs,
           OURS_AND_CUB(DeviceReduce::ReduceByKey, keys.data(), keys_out.data(), values.data(), values_out.data(),
                        count.data(), cuda::std::plus<>{}, size),
           {keys_out, values_out, count},
           counted(8.0 * large, 8, count)});
  measure(
      {"run-length/i32/" + runs,
       OURS_AND_CUB(DeviceRunLengthEncode::Encode, keys.data(), keys_out.data(), lengths.data(), count.data(), size),
       {keys_out, lengths, count},
       counted(4.0 * large, 8, count)});
  row non_trivial{"non-trivial runs/i32/" + runs,
                  OURS_AND_CUB(DeviceRunLengthEncode::NonTrivialRuns, keys.data(), keys_out.data(), lengths.data(),
                               count.data(), size),
                  {keys_out, lengths, count},
                  counted(4.0 * large, 8, count)};
  non_trivial.reference = [&] {  // CUB may write one offset too many.
    non_trivial.peer();
    check(cudaMemset(keys_out.data() + count.front(), output::unwritten, sizeof(int)));
  };
  measure(non_trivial);
}

}  // namespace

void bench::run_all() {
  with_runs("runs of 4", 4);
  with_runs("runs of 256", 256);
  with_runs("one run", 0);
}
