// A profiler sees each call as an NVTX range. CMake also runs this program for the table that it prints at exit.
#include <string>

#include <cub_ext/device/one_call.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "support/draws.cuh"

using namespace test;

#ifdef CUB_EXT_HAS_NVTX

namespace {

/// Each range is its name, and then in brackets the ranges inside it.
std::string ranges;

int push_range(nvtxDomainHandle_t /*domain*/, const nvtxEventAttributes_t* range) {
  ranges += std::string(range->message.ascii) + "[";
  return 0;
}

int pop_range(nvtxDomainHandle_t /*domain*/) {
  ranges += "]";
  return 0;
}

/// NVTX calls this at its first use, as it would call a profiler.
int attach(NvtxGetExportTableFunc_t export_table) {
  const auto* const callbacks = static_cast<const NvtxExportTableCallbacks*>(export_table(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size);
  *table[NVTX_CBID_CORE2_DomainRangePushEx] = reinterpret_cast<NvtxFunctionPointer>(push_range);
  *table[NVTX_CBID_CORE2_DomainRangePop] = reinterpret_cast<NvtxFunctionPointer>(pop_range);
  return 1;
}

}  // namespace

TEST_CASE("Each call that runs has one range", "[tracing][overlap]") {
  InitializeInjectionNvtx2_fnptr = attach;
  const device_buffer<int> items(std::vector(4, 1));
  RUN(DeviceScan::InclusiveSum, items.data(), 4);
  REQUIRE_CUDA(cub_ext::DeviceScan::InclusiveSum(items.data(), 2));
  cub_ext::sort(items);
  REQUIRE(thrust::reduce(thrust_ext::par, items.data(), items.data() + 3) == 7);
  REQUIRE(ranges == "DeviceScan::InclusiveSum[]DeviceScan::InclusiveSum[]sort[]thrust::reduce[DeviceReduce::Reduce[]]");
}

#else

TEST_CASE("Each call that runs has one range", "[tracing][overlap]") { SKIP("This toolkit has no NVTX."); }

#endif
