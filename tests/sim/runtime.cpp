// Stand-ins for the CUDA runtime calls that the library and its tests make. Device memory is host memory, and every
// call that touches it first runs the grids that wait.
#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "simulator.hpp"

namespace {

thread_local cudaError_t last_error = cudaSuccess;

cudaError_t fail(cudaError_t status) { return last_error = status; }

struct allocation {
  size_t bytes;
  unsigned long long id;
};

struct device_memory {
  std::mutex mutex;
  std::map<void*, allocation> allocations;
  size_t used_bytes = 0;
  unsigned long long last_id = 0;
};

/// It is never freed, as calls come from destructors.
device_memory& memory() {
  static auto& only = *new device_memory;
  return only;
}

CUresult get_context(CUcontext* context) {
  *context = reinterpret_cast<CUcontext>(&memory());
  return CUDA_SUCCESS;
}

/// Knows only the start of an allocation. As the driver does, it leaves the values of an unknown pointer alone.
CUresult get_attributes(unsigned count, const CUpointer_attribute* names, void** values, CUdeviceptr pointer) {
  const std::lock_guard<std::mutex> lock(memory().mutex);
  const auto found = memory().allocations.find(reinterpret_cast<void*>(pointer));  // NOLINT(*-no-int-to-ptr)
  for (unsigned index = 0; index < count && found != memory().allocations.end(); ++index) {
    const CUpointer_attribute name = names[index];
    void* const value = values[index];
    if (name == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR) *static_cast<void**>(value) = found->first;
    if (name == CU_POINTER_ATTRIBUTE_RANGE_SIZE) *static_cast<size_t*>(value) = found->second.bytes;
    if (name == CU_POINTER_ATTRIBUTE_BUFFER_ID) *static_cast<unsigned long long*>(value) = found->second.id;
    if (name == CU_POINTER_ATTRIBUTE_CONTEXT) get_context(static_cast<CUcontext*>(value));
    if (name == CU_POINTER_ATTRIBUTE_MEMORY_TYPE) *static_cast<unsigned*>(value) = CU_MEMORYTYPE_DEVICE;
  }
  return CUDA_SUCCESS;
}

}  // namespace

simulator::runtime_features& simulator::current_features() {
  thread_local runtime_features current;
  return current;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): CUDA's headers name the parameters.

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  const std::lock_guard<std::mutex> lock(memory().mutex);
  const bool fits = bytes <= simulator::current_features().device_bytes - memory().used_bytes;
  if (!fits || posix_memalign(pointer, 256, bytes) != 0) return fail(cudaErrorMemoryAllocation);
  memory().allocations[*pointer] = {bytes, ++memory().last_id};
  memory().used_bytes += bytes;
  return cudaSuccess;
}

cudaError_t cudaFree(void* pointer) {
  const cudaError_t status = simulator::run_grids();
  const std::lock_guard<std::mutex> lock(memory().mutex);
  memory().used_bytes -= memory().allocations[pointer].bytes;
  memory().allocations.erase(pointer);
  std::free(pointer);
  return status;
}

cudaError_t cudaDeviceReset() {
  while (!memory().allocations.empty()) cudaFree(memory().allocations.begin()->first);
  return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned /*version*/,
                                             unsigned long long /*flags*/, cudaDriverEntryPointQueryResult* /*found*/) {
  const bool is_for_context = std::strcmp(name, "cuCtxGetCurrent") == 0;
  *function = is_for_context ? reinterpret_cast<void*>(get_context) : reinterpret_cast<void*>(get_attributes);
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind /*kind*/) {
  const cudaError_t status = simulator::run_grids();
  if (bytes > 0) std::memcpy(to, from, bytes);
  return status;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t /*stream*/) {
  return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemset(void* to, int byte, size_t bytes) {
  const cudaError_t status = simulator::run_grids();
  if (bytes > 0) std::memset(to, byte, bytes);
  return status;
}

cudaError_t cudaMemsetAsync(void* to, int byte, size_t bytes, cudaStream_t /*stream*/) {
  return cudaMemset(to, byte, bytes);
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) { return device == 0 ? cudaSuccess : fail(cudaErrorInvalidDevice); }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t /*pool*/, cudaStream_t /*stream*/) {
  if (!simulator::current_features().memory_pools) return fail(cudaErrorNotSupported);
  return simulator::current_features().pool_can_grow ? cudaMalloc(pointer, bytes) : fail(cudaErrorMemoryAllocation);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t /*stream*/) {
  return simulator::current_features().memory_pools ? cudaFree(pointer) : fail(cudaErrorNotSupported);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* /*properties*/) {
  if (!simulator::current_features().memory_pools) return fail(cudaErrorNotSupported);
  static char only_pool = 0;
  *pool = reinterpret_cast<cudaMemPool_t>(&only_pool);
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const std::lock_guard<std::mutex> lock(memory().mutex);
  *total = simulator::current_features().device_bytes;
  *free = *total - memory().used_bytes;
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* /*pointer*/) {
  attributes->type = cudaMemoryTypeUnregistered;
  attributes->devicePointer = nullptr;
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  *on_device = on_host;
  return cudaSuccess;
}

cudaError_t cudaHostRegister(void* /*pointer*/, size_t /*bytes*/, unsigned /*flags*/) {
  return simulator::current_features().host_registration ? cudaSuccess : fail(cudaErrorNotSupported);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned /*flags*/, int priority) {
  *stream = simulator::make_stream(priority);
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const cudaError_t status = simulator::run_grids();
  simulator::destroy_stream(stream);
  return status;
}

cudaError_t cudaDeviceSynchronize() {
  const cudaError_t status = simulator::run_grids();
  return simulator::has_released_unknown_grid() ? cudaErrorLaunchFailure : status;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return simulator::is_busy(stream) ? cudaErrorNotReady : cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*name*/, void* /*value*/) {
  return cudaSuccess;
}
cudaError_t cudaMemPoolDestroy(cudaMemPool_t /*pool*/) { return cudaSuccess; }
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t /*pool*/, size_t /*bytes*/) { return cudaSuccess; }
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* /*mode*/) { return cudaSuccess; }
cudaError_t cudaStreamIsCapturing(cudaStream_t /*stream*/, cudaStreamCaptureStatus* status) {
  *status = cudaStreamCaptureStatusNone;
  return cudaSuccess;
}
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return simulator::run_grids(); }
cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
const char* cudaGetErrorName(cudaError_t status) { return status == cudaSuccess ? "cudaSuccess" : "cudaError"; }
const char* cudaGetErrorString(cudaError_t status) { return status == cudaSuccess ? "no error" : "simulated error"; }

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
