// Stand-ins for the CUDA runtime calls that the library and its tests make. Device memory is host memory, and every
// call that touches it first runs the grids that wait.
#include <cuda_runtime_api.h>

#include <cstdlib>
#include <cstring>
#include <utility>

#include "simulator.hpp"

namespace {

thread_local cudaError_t last_error = cudaSuccess;

cudaError_t fail(cudaError_t status) { return last_error = status; }

}  // namespace

simulator::runtime_features& simulator::current_features() {
  thread_local runtime_features current;
  return current;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): CUDA's headers name the parameters.

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return posix_memalign(pointer, 256, bytes) == 0 ? cudaSuccess : fail(cudaErrorMemoryAllocation);
}

cudaError_t cudaFree(void* pointer) {
  const cudaError_t status = simulator::run_grids();
  std::free(pointer);
  return status;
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
  *free = *total = size_t{1} << 30;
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
