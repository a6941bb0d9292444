// The place through which a kernel returns a value to the host.
#pragma once

#include <map>
#include <mutex>
#include <vector>

#include <cub_ext/device/device_for.cuh>
#include <cub_ext/runtime/sanitizer.cuh>
#include <cub_ext/runtime/status.cuh>
#include <thrust_ext/detail/thrust_parts.cuh>

namespace thrust_ext::detail {
inline namespace CUB_EXT_ABI {

inline constexpr std::size_t page_bytes = 4096;

/// Host memory that kernels write to, so that a result needs no copy. Pages are kept for reuse, and neither they nor
/// their list is ever freed, as calls come from destructors.
template <std::size_t Bytes>
class result_pages {
 public:
  result_pages() {
    const std::lock_guard<std::mutex> lock(spare().mutex);
    std::vector<pages*>& list = spare().of_device[device_];
    if (list.empty()) list.push_back(new pages);
    on_host_ = list.back();
    list.pop_back();
    if (cub_ext::detail::suits_sanitizer() || cub_ext::detail::reported(map()) != cudaSuccess) on_device_ = nullptr;
  }

  result_pages(const result_pages&) = delete;
  result_pages& operator=(const result_pages&) = delete;

  ~result_pages() {
    const std::lock_guard<std::mutex> lock(spare().mutex);
    spare().of_device[device_].push_back(on_host_);
  }

  /// Null where host memory cannot be registered, and under a sanitizer, whose leak check would report it.
  void* on_device() const { return on_device_; }
  void* on_host() const { return on_host_; }

 private:
  struct alignas(page_bytes) pages {
    unsigned char bytes[Bytes];
  };

  /// A page stays with the device that registered it, so that another device's reset cannot take it from a call.
  struct spare_pages {
    std::mutex mutex;
    std::map<int, std::vector<pages*>> of_device;
  };

  static spare_pages& spare() {
    static auto& all = *new spare_pages;
    return all;
  }

  /// Asks each time, since `cudaDeviceReset` drops the registration.
  cudaError_t map() {
    cudaPointerAttributes attributes{};
    CUB_EXT_TRY(cudaPointerGetAttributes(&attributes, on_host_));
    on_device_ = attributes.devicePointer;
    if (attributes.type != cudaMemoryTypeUnregistered) return cudaSuccess;
    CUB_EXT_TRY(cudaHostRegister(on_host_, Bytes, cudaHostRegisterPortable | cudaHostRegisterMapped));
    return cudaHostGetDevicePointer(&on_device_, on_host_, 0);
  }

  int device_ = cub_ext::detail::current_device();
  pages* on_host_ = nullptr;
  void* on_device_ = nullptr;
};

/// An output for one `T` in raw memory, where an assignment would have no object to act on.
template <class T>
struct constructing_output {
  using value_type = T;

  struct target {
    T* place;

    template <class Value>
    CUB_EXT_DEVICE target& operator=(const Value& value) {
      ::new (static_cast<void*>(place)) T(static_cast<T>(value));
      return *this;
    }
  };

  T* place;

  CUB_EXT_DEVICE target operator*() const { return {place}; }
};

template <class T>
struct destroy_result {
  T* place;

  CUB_EXT_DEVICE void operator()(int /*index*/) const { place->~T(); }
};

/// Enqueues the destruction of the `T` at `place`, unless its destructor does nothing.
template <class T>
cudaError_t destroy_on_device([[maybe_unused]] void* place, [[maybe_unused]] cudaStream_t stream) {
  if constexpr (std::is_trivially_destructible_v<T>) {
    return cudaSuccess;
  } else {
    return cub_ext::DeviceFor::Bulk(1, destroy_result<T>{static_cast<T*>(place)}, stream);
  }
}

}  // namespace CUB_EXT_ABI
}  // namespace thrust_ext::detail
