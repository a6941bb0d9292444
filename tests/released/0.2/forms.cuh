// How the programs of this folder make a call in each of its forms. Like them, it uses only what release 0.2 made
// public, and it never changes.
#pragma once

#include <cuda/stream_ref>

#include <cub_ext/cub.cuh>
#include <thrust_ext/thrust_ext.cuh>

#include "../program.cuh"

namespace released {

/// The arrays of one call, with a pointer to each.
struct pointers {
  arrays v;
  int* a = raw(v.a);
  int* b = raw(v.b);
  int* values = raw(v.values);
  int* flags = raw(v.flags);
  int* offsets = raw(v.offsets);
  int* x = raw(v.x);
  int* y = raw(v.y);
  int* z = raw(v.z);
  int* count = raw(v.count);
  std::int64_t* total = raw(v.total);
};

using form = cudaError_t (*)(pointers&);

/// Makes a call in each form, on fresh arrays. Each must leave `expected` at the start of the array `which`.
inline void check(int line, ints arrays::* which, const std::vector<int>& expected, std::initializer_list<form> forms) {
  for (const form call : forms) {
    pointers fresh;
    expect(call(fresh) == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess, "the call succeeds", line);
    expect(starts_with(fresh.v.*which, expected), "the result is right", line);
  }
}

inline cudaError_t run_both_phases(pointers& on, cudaError_t (*call)(void*, std::size_t&, pointers&)) {
  std::size_t bytes = 0;
  CUB_EXT_TRY(call(nullptr, bytes, on));
  thrust::device_vector<char> storage(bytes);
  CUB_EXT_TRY(call(raw(storage), bytes, on));
  return cudaDeviceSynchronize();
}

/// Gives stream-ordered memory, and counts what is out.
struct counting_resource {
  int allocations = 0;
  int blocks_out = 0;

  void* allocate(cudaStream_t /*stream*/, std::size_t bytes, std::size_t /*alignment*/) {
    void* memory = nullptr;
    EXPECT(cudaMalloc(&memory, bytes) == cudaSuccess);
    ++allocations;
    ++blocks_out;
    return memory;
  }

  void deallocate(cudaStream_t stream, void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    EXPECT(cudaStreamSynchronize(stream) == cudaSuccess && cudaFree(memory) == cudaSuccess);
    --blocks_out;
  }
};

}  // namespace released

#define LIST(...) {__VA_ARGS__}
#define WITHOUT_STORAGE(function, ...) [](pointers& p) { return cub_ext::function(__VA_ARGS__); }
#define WITH_STORAGE(function, ...)                                                 \
  [](pointers& on) {                                                                \
    return run_both_phases(on, [](void* storage, std::size_t& bytes, pointers& p) { \
      return cub_ext::function(storage, bytes, __VA_ARGS__);                        \
    });                                                                             \
  }

/// A `Device*` call whose arguments are all given, so that a stream or an environment may follow.
#define GIVES(which, expected, ...)                                                                            \
  check(__LINE__, &arrays::which, LIST expected,                                                               \
        {WITH_STORAGE(__VA_ARGS__), WITH_STORAGE(__VA_ARGS__, cudaStreamLegacy), WITHOUT_STORAGE(__VA_ARGS__), \
         WITHOUT_STORAGE(__VA_ARGS__, cuda::stream_ref(cudaStreamLegacy))})

/// A `Device*` call that leaves out arguments which have defaults.
#define SHORT(which, expected, ...) \
  check(__LINE__, &arrays::which, LIST expected, {WITH_STORAGE(__VA_ARGS__), WITHOUT_STORAGE(__VA_ARGS__)})

/// Statements that report errors by exceptions. They see the arrays as vectors in `v`, and as pointers in `p`.
#define LEAVES(which, expected, ...)                                \
  check(__LINE__, &arrays::which, LIST expected, {[](pointers& p) { \
          [[maybe_unused]] arrays& v = p.v;                         \
          __VA_ARGS__;                                              \
          return cudaSuccess;                                       \
        }})

#define ALL(array) v.array.begin(), v.array.end()
#define AT(array) v.array.begin()
