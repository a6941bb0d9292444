#include "arrays.hpp"

#include <new>
#include <stdexcept>
#include <string>

#include <cub_ext/device/environment.cuh>
#include <cub_ext/device/scratch.cuh>

#include "calls.hpp"

namespace cub_ext_python {
namespace {

constexpr std::size_t scratch_alignment = 16;

bool have_same_bits(dtype from, dtype to) {
  return from == to || (is_integer(from) && is_integer(to) && bytes_of(from) == bytes_of(to));
}

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw std::runtime_error(std::string("CUDA error: ") + cudaGetErrorString(status));
}

device_scope::device_scope(int device) : device_(device) {
  check(cudaGetDevice(&previous_));
  if (previous_ != device_) check(cudaSetDevice(device_));
}

device_scope::~device_scope() {
  if (previous_ != device_) cudaSetDevice(previous_);
}

temporary::temporary(const context& where, dtype item_type, std::int64_t count)
    : array{nullptr, item_type}, where_(where), bytes_(static_cast<std::size_t>(count) * bytes_of(item_type)) {
  if (bytes_ == 0) return;
  if (where_.memory != nullptr) {
    data = where_.memory->allocate(bytes_, where_.stream);
  } else {
    data = cub_ext::env().allocate(where_.stream, bytes_, scratch_alignment);
  }
}

temporary::~temporary() {
  if (data == nullptr) return;
  if (where_.memory != nullptr) {
    where_.memory->release(data);
  } else {
    cub_ext::env().deallocate(where_.stream, data, bytes_, scratch_alignment);
  }
}

input_as::input_as(const context& where, array input, dtype wanted, std::int64_t count)
    : array{input.data, wanted}, copy_(where, wanted, have_same_bits(input.type, wanted) ? 0 : count) {
  if (!copy_.is_given()) return;
  data = copy_.data;
  convert(where, input, copy_, count);
}

output_as::output_as(const context& where, array output, dtype wanted, std::int64_t count)
    : array{output.data, wanted},
      where_(where),
      output_(output),
      count_(count),
      copy_(where, wanted, have_same_bits(wanted, output.type) ? 0 : count) {
  if (copy_.is_given()) data = copy_.data;
}

void output_as::load() const {
  if (copy_.is_given()) convert(where_, output_, copy_, count_);
}

void output_as::finish() const {
  if (copy_.is_given()) convert(where_, copy_, output_, count_);
}

void download(const context& where, void* to, const void* from, std::size_t bytes) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(where.stream, &capture));
  if (capture != cudaStreamCaptureStatusNone)
    throw std::runtime_error("this call waits for the device, so it cannot be captured: pass size= or range=");
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, where.stream));
  check(cudaStreamSynchronize(where.stream));
}

void upload(const context& where, void* to, const void* from, std::size_t bytes) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(where.stream, &capture));
  if (capture != cudaStreamCaptureStatusNone)
    throw std::runtime_error("a list on the host cannot be captured: pass an array on the device");
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, where.stream));
}

}  // namespace cub_ext_python
