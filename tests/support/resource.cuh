// A `cuda::mr` memory resource for the host alone, whose copies share one record.
#pragma once

#include <cuda/stream_ref>
#include <memory>

#include "harness.cuh"

namespace test {

struct recording_resource {
  struct history {
    int allocations = 0;
    std::size_t bytes_out = 0;
    cudaStream_t last_stream = nullptr;
  };
  std::shared_ptr<history> record = std::make_shared<history>();

  void* allocate(cuda::stream_ref stream, std::size_t bytes, std::size_t alignment) {
    record->last_stream = stream.get();
    return allocate_sync(bytes, alignment);
  }

  void deallocate(cuda::stream_ref stream, void* memory, std::size_t bytes, std::size_t alignment) noexcept {
    cudaStreamSynchronize(stream.get());
    deallocate_sync(memory, bytes, alignment);
  }

  void* allocate_sync(std::size_t bytes, std::size_t /*alignment*/) {
    void* memory = nullptr;
    REQUIRE_CUDA(cudaMalloc(&memory, bytes));
    ++record->allocations;
    record->bytes_out += bytes;
    return memory;
  }

  void deallocate_sync(void* memory, std::size_t bytes, std::size_t /*alignment*/) noexcept {
    record->bytes_out -= bytes;
    cudaFree(memory);
  }

  bool operator==(const recording_resource& other) const { return record == other.record; }
  bool operator!=(const recording_resource& other) const { return record != other.record; }
};

}  // namespace test
