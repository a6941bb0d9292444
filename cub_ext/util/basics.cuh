// Qualifiers, integer helpers and raw storage that every layer uses.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>

#include <cub_ext/util/abi.cuh>

#ifdef __CUDACC__
#define CUB_EXT_DEVICE __device__ __forceinline__
#define CUB_EXT_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define CUB_EXT_DEVICE inline
#define CUB_EXT_HOST_DEVICE inline
#endif

/// Returns from the enclosing function with the status of the call, unless that is `cudaSuccess`.
#define CUB_EXT_TRY(...)                                                                                        \
  do {                                                                                                          \
    if (const cudaError_t cub_ext_status = (__VA_ARGS__); cub_ext_status != cudaSuccess) return cub_ext_status; \
  } while (false)

namespace cub_ext::detail {

inline constexpr int warp_threads = 32;
inline constexpr unsigned all_lanes = 0xffffffffU;

/// The widest access of one thread, and the alignment that bulk copies need.
inline constexpr int vector_bytes = 16;

template <class T>
inline constexpr int bytes_of = static_cast<int>(sizeof(T));

template <class T>
CUB_EXT_HOST_DEVICE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
CUB_EXT_HOST_DEVICE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T>
CUB_EXT_HOST_DEVICE constexpr T clamp(T value, T low, T high) {
  return smaller(larger(value, low), high);
}

/// For a dividend that is not negative. Cannot overflow.
template <class T>
CUB_EXT_HOST_DEVICE constexpr T divide_up(T dividend, T divisor) {
  return dividend / divisor + (dividend % divisor != 0 ? 1 : 0);
}

template <class T>
CUB_EXT_HOST_DEVICE constexpr T round_up(T value, T multiple) {
  return divide_up(value, multiple) * multiple;
}

/// The widest access, at most a vector, that divides `bytes`.
CUB_EXT_HOST_DEVICE constexpr int access_width(int bytes) { return smaller(bytes & -bytes, vector_bytes); }

/// How many bytes `pointer` lies past a vector boundary.
CUB_EXT_HOST_DEVICE int misalignment(const void* pointer) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(pointer) % vector_bytes);
}

template <std::size_t Bytes>
using unsigned_of = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t, std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

/// The compiler unrolls every copy of a struct. Above this size that takes seconds, so the library copies in loops.
inline constexpr int huge_bytes = 128;

/// Bytes, which may hold an object of any type. The words only tell the compiler in what pieces to copy them.
template <class Word, int Count, bool Huge = (sizeof(Word) * Count > huge_bytes)>
union raw_storage {
  Word words[Count];
  unsigned char bytes[sizeof(Word) * Count];
};

template <class Word, int Count>
union raw_storage<Word, Count, true> {
  Word words[Count];
  unsigned char bytes[sizeof(Word) * Count];

  raw_storage() = default;
  CUB_EXT_HOST_DEVICE raw_storage(const raw_storage& other) { copy_from(&other); }

  CUB_EXT_HOST_DEVICE raw_storage& operator=(const raw_storage& other) {  // NOLINT(*-self-assignment): it is harmless.
    copy_from(&other);
    return *this;
  }

  CUB_EXT_HOST_DEVICE void copy_from(const void* source) {
    using piece = raw_storage<Word, 1>;
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
    for (int index = 0; index < Count; ++index)
      reinterpret_cast<piece*>(bytes)[index] = static_cast<const piece*>(source)[index];
  }
};

/// Room for a `T` that runs no constructor and is copied as bytes, so `T` needs no default value.
template <class T>
struct alignas(T) uninitialized {
  raw_storage<unsigned_of<alignof(T)>, sizeof(T) / smaller<std::size_t>(alignof(T), 8)> storage;

  CUB_EXT_HOST_DEVICE T& get() { return *reinterpret_cast<T*>(storage.bytes); }
  CUB_EXT_HOST_DEVICE const T& get() const { return *reinterpret_cast<const T*>(storage.bytes); }

  CUB_EXT_HOST_DEVICE void set(const T& value) {
    if constexpr (sizeof(T) > huge_bytes) {
      storage.copy_from(&value);
    } else {
      ::new (static_cast<void*>(storage.bytes)) T(value);
    }
  }
};

/// The `T` whose bytes start at `bytes`, which should be a local variable: from memory this reads byte by byte.
template <class T>
CUB_EXT_HOST_DEVICE T from_bytes(const void* bytes) {
  uninitialized<T> result;
  memcpy(static_cast<void*>(&result), bytes, sizeof(T));
  return result.get();
}

/// A value that may be absent: operators have no identity to stand in for an empty range.
template <class T>
struct maybe {
  uninitialized<T> value;
  bool present = false;

  CUB_EXT_HOST_DEVICE const T& get() const { return value.get(); }

  CUB_EXT_HOST_DEVICE void set(const T& item) {
    value.set(item);
    present = true;
  }

  /// Folds `item` in from the right.
  template <class Operator>
  CUB_EXT_HOST_DEVICE void append(const T& item, Operator& op) {
    if (present) {
      value.set(static_cast<T>(op(get(), item)));
    } else {
      value.set(item);
    }
    present = true;
  }
};

template <class T>
CUB_EXT_HOST_DEVICE maybe<T> just(const T& value) {
  maybe<T> result;
  result.set(value);
  return result;
}

/// How far to unroll a loop over `Count` words: loops over huge items stay rolled, or they take minutes to compile.
template <int Count>
inline constexpr int unroll_words = Count <= 32 ? Count : 1;

}  // namespace cub_ext::detail
