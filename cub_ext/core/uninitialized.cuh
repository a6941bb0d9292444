// Room for items that are never constructed, and that move as bytes.
#pragma once

#include <cub_ext/core/integers.cuh>

namespace cub_ext::detail {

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

/// Room for a thread's items that runs no constructor.
template <class T, int Items>
struct item_array {
  uninitialized<T> room[Items];

  CUB_EXT_DEVICE auto& get() { return reinterpret_cast<T(&)[Items]>(room); }
};

/// The `T` whose bytes start at `bytes`, which should be a local variable: from memory this reads byte by byte.
template <class T>
CUB_EXT_HOST_DEVICE T from_bytes(const void* bytes) {
  uninitialized<T> result;
  memcpy(static_cast<void*>(&result), bytes, sizeof(T));
  return result.get();
}

/// How far to unroll a loop over `Count` words: loops over huge items stay rolled, or they take minutes to compile.
template <int Count>
inline constexpr int unroll_words = Count <= 32 ? Count : 1;

}  // namespace cub_ext::detail
