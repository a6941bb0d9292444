// What the binding passes to every call: items whose type is known at run time, and the place where the call runs.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include <cub_ext/core/config.cuh>

namespace cub_ext_python {

/// `DType` in _dtypes.py has the same numbers.
enum class dtype : std::uint8_t {
  boolean,
  uint8,
  uint16,
  uint32,
  uint64,
  int8,
  int16,
  int32,
  int64,
  float16,
  bfloat16,
  float32,
  float64,
};

CUB_EXT_HOST_DEVICE bool is_floating(dtype type) { return type >= dtype::float16; }
CUB_EXT_HOST_DEVICE bool is_signed_integer(dtype type) { return type >= dtype::int8 && type <= dtype::int64; }
inline bool is_integer(dtype type) { return type != dtype::boolean && !is_floating(type); }

inline int bytes_of(dtype type) {
  constexpr int bytes[] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8};
  return bytes[static_cast<int>(type)];
}

/// Items that lie end to end on the device. A call takes their number beside them.
struct array {
  void* data = nullptr;
  dtype type = dtype::int64;

  template <class T>
  T* as() const {
    return static_cast<T*>(data);
  }

  /// An optional argument that is left out has no address. Neither has an empty one, so calls test their sizes first.
  bool is_given() const { return data != nullptr; }
};

/// A value of any `dtype`, without loss.
struct number {
  enum class kind : std::uint8_t { signed_integer, unsigned_integer, floating };

  kind held = kind::signed_integer;
  std::uint64_t integer = 0;
  double real = 0;
};

CUB_EXT_HOST_DEVICE number signed_number(std::int64_t value) {
  return {number::kind::signed_integer, static_cast<std::uint64_t>(value), 0};
}
CUB_EXT_HOST_DEVICE number unsigned_number(std::uint64_t value) { return {number::kind::unsigned_integer, value, 0}; }
CUB_EXT_HOST_DEVICE number floating_number(double value) { return {number::kind::floating, 0, value}; }

using integers = std::vector<std::int64_t>;

/// A framework's allocator, whose memory is ordered by the stream.
class allocator {
 public:
  virtual void* allocate(std::size_t bytes, cudaStream_t stream) const = 0;
  virtual void release(void* memory) const noexcept = 0;

 protected:
  ~allocator() = default;
};

/// Where a call runs, on the current device. Without an allocator, scratch comes from the library's pool.
struct context {
  cudaStream_t stream = nullptr;
  const allocator* memory = nullptr;
};

/// Throws `std::bad_alloc` or `std::runtime_error` unless `status` is `cudaSuccess`.
void check(cudaError_t status);

/// Makes a device the current one for as long as it lives.
class device_scope {
 public:
  explicit device_scope(int device);
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope();

 private:
  int device_;
  int previous_ = 0;
};

/// Scratch for `count` items. It is given back in the order of the stream, so work that uses it may still be waiting.
class temporary : public array {
 public:
  temporary(const context& where, dtype item_type, std::int64_t count);
  temporary(const temporary&) = delete;
  temporary& operator=(const temporary&) = delete;
  ~temporary();

 private:
  context where_;
  std::size_t bytes_;
};

/// An input in a type that has a kernel. It is a converted copy, unless the input has the right bits already.
class input_as : public array {
 public:
  input_as(const context& where, array input, dtype wanted, std::int64_t count);

 private:
  temporary copy_;
};

/// The same for an output, which is complete after `finish`.
class output_as : public array {
 public:
  output_as(const context& where, array output, dtype wanted, std::int64_t count);

  /// Starts from what the output holds.
  void load() const;
  void finish() const;

 private:
  context where_;
  array output_;
  std::int64_t count_;
  temporary copy_;
};

/// Copies from the device to the host, and waits for that.
void download(const context& where, void* to, const void* from, std::size_t bytes);

/// Waits for one `int64`.
inline std::int64_t read_integer(const context& where, array cell) {
  std::int64_t value = 0;
  download(where, &value, cell.data, sizeof value);
  return value;
}

void upload(const context& where, void* to, const void* from, std::size_t bytes);

}  // namespace cub_ext_python
