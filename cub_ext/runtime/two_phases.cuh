// Takes a call through its two phases: the query of its size, and the run in storage that is allocated for it.
#pragma once

#include <cub_ext/runtime/pool.cuh>

CUB_EXT_DETAIL_BEGIN

/// The caller makes its call with `storage()` and `bytes()`, and hands the result to `finish`, while phases `remain`.
///
/// `Source` has `allocate(storage, bytes)` and `deallocate(storage, bytes)`, which return a `cudaError_t`. A function
/// that takes a lambda would be shorter, but GCC warns where one in a public function holds a less visible functor.
template <class Source>
class two_phases {
 public:
  explicit two_phases(Source source) : source_(source) {}

  bool remain() const { return !is_done_; }
  void* storage() const { return storage_; }
  std::size_t& bytes() { return bytes_; }
  cudaError_t status() const { return status_; }

  /// Takes what a phase returned. Storage is allocated after the query, and given back after the run.
  void finish(cudaError_t returned) {
    const bool was_query = storage_ == nullptr;
    if (was_query) {
      status_ = returned == cudaSuccess ? source_.allocate(storage_, bytes_) : returned;
      if (status_ == cudaSuccess && storage_ == nullptr) status_ = cudaErrorMemoryAllocation;
      is_done_ = status_ != cudaSuccess;
    } else {
      const cudaError_t freed = source_.deallocate(storage_, bytes_);
      status_ = returned == cudaSuccess ? freed : returned;
      is_done_ = true;
    }
  }

 private:
  Source source_;
  void* storage_ = nullptr;
  std::size_t bytes_ = 0;
  cudaError_t status_ = cudaSuccess;
  bool is_done_ = false;
};

/// What scratch from a user's resource is aligned to.
inline constexpr std::size_t scratch_alignment = alignof(std::max_align_t);

/// Storage from the pool.
struct pool_storage {
  cudaStream_t stream;

  cudaError_t allocate(void*& storage, std::size_t bytes) const {
    return reported(allocate_scratch(&storage, bytes, stream));
  }
  cudaError_t deallocate(void* storage, std::size_t bytes) const {
    return reported(free_scratch(storage, bytes, stream));
  }
};

CUB_EXT_DETAIL_END
