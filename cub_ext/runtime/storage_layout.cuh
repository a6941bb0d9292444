// Lays out a call's temporary storage, and holds the checks that come before any launch.
#pragma once

#include <cub_ext/runtime/sanitizer.cuh>
#include <cub_ext/runtime/status.cuh>

CUB_EXT_DETAIL_BEGIN

struct plan_thresholds;

/// What every call takes beside its own arguments. With null `storage`, it only sets `bytes`.
struct call_context {
  void* storage;
  std::size_t& bytes;
  cudaStream_t stream;
  bool waives_order = false;                    ///< Its environment accepts unsorted output.
  const plan_thresholds* thresholds = nullptr;  ///< Its environment's, in the place of the tuned ones.

  bool runs() const { return storage != nullptr; }
};

/// The part of a call's storage in which it makes another call.
struct nested_storage {
  void* storage;
  std::size_t bytes;
  cudaStream_t stream;
  const plan_thresholds* thresholds;

  call_context call() { return {storage, bytes, stream, /*waives_order=*/false, thresholds}; }
};

/// Both phases of a call go through the same `take`s, and then stop with `status()` unless the storage is `ready()`.
class storage_layout {
 public:
  explicit storage_layout(call_context call)
      : storage_(call.storage), bytes_(call.bytes), stream_(call.stream), thresholds_(call.thresholds) {}

  void require(bool condition) { valid_ = valid_ && condition; }

  template <class T>
  T* take(std::int64_t count) {
    constexpr std::uint64_t beyond_any_device = std::uint64_t{1} << 56;
    require(count >= 0 && static_cast<std::uint64_t>(count) < beyond_any_device / sizeof(T));
    if (!valid_) return nullptr;
    const std::uintptr_t address = round_up(reinterpret_cast<std::uintptr_t>(storage_), alignment) + used_;
    used_ += round_up<std::size_t>(count * sizeof(T), alignment);
    return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): there is no storage in a size query.
  }

  /// Takes storage that serves each of the `calls` in turn. It asks each for its size, as `call(context)`.
  template <class... Calls>
  nested_storage take_for(Calls... calls) {
    std::size_t most_bytes = 0;
    const auto ask = [&](auto& call) {
      nested_storage query{nullptr, 0, stream_, thresholds_};
      const cudaError_t status = call(query.call());
      if (failure_ == cudaSuccess) failure_ = status;
      most_bytes = larger(most_bytes, query.bytes);
    };
    (ask(calls), ...);
    return {take<char>(static_cast<std::int64_t>(most_bytes)), most_bytes, stream_, thresholds_};
  }

  /// Comes after the last `take`. Where calls `suits_sanitizer`, it enqueues the clearing of what was taken.
  bool ready() {
    if (!valid_ || failure_ != cudaSuccess || storage_ == nullptr || bytes_ < needed()) return false;
    if (suits_sanitizer()) failure_ = reported(cudaMemsetAsync(storage_, 0, needed(), stream_));
    return failure_ == cudaSuccess;
  }

  cudaError_t status() const {
    CUB_EXT_TRY(failure_);
    if (!valid_ || storage_ != nullptr) return cudaErrorInvalidValue;
    bytes_ = needed();
    return cudaSuccess;
  }

 private:
  static constexpr std::uintptr_t alignment = 256;

  std::size_t needed() const { return used_ + alignment - 1; }

  void* storage_;
  std::size_t& bytes_;
  cudaStream_t stream_;
  const plan_thresholds* thresholds_;
  cudaError_t failure_ = cudaSuccess;
  std::size_t used_ = 0;
  bool valid_ = true;
};

CUB_EXT_DETAIL_END
