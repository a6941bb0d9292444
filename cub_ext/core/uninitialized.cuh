// Room for items that are never constructed, and that move as bytes.
#pragma once

#include <cub_ext/core/integers.cuh>

namespace cub_ext::detail {

/// A kilobyte with its key.
inline constexpr int most_unrolled_bytes = 1024 + 64;

/// The compiler unrolls every copy of a struct, which for these takes too long, so the library copies them in loops.
/// That keeps them in local memory, where a reduction takes some ten times as long. Bytes and halves would take a
/// register each, so their limit is lower.
template <class T>
inline constexpr bool is_huge = sizeof(T) > (alignof(T) < 4 ? 128 : most_unrolled_bytes);

/// Bytes, which may hold an object of any type. The words only tell the compiler in what pieces to copy them.
template <class Word, int Count, bool Huge = is_huge<Word[Count]>>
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

/// Whether making and ending a copy of a `T` runs none of its own code.
template <class T>
inline constexpr bool has_trivial_copies =
    std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>;

/// Room for a `T` that runs no constructor and is copied as bytes, so `T` needs no default value. Nothing destroys what
/// it holds, so it holds only the bytes of an object that others construct and destroy.
template <class T>
struct alignas(T) uninitialized {
  raw_storage<unsigned_of<alignof(T)>, sizeof(T) / smaller<std::size_t>(alignof(T), 8)> storage;

  CUB_EXT_HOST_DEVICE T& get() { return *reinterpret_cast<T*>(storage.bytes); }
  CUB_EXT_HOST_DEVICE const T& get() const { return *reinterpret_cast<const T*>(storage.bytes); }

  CUB_EXT_HOST_DEVICE void set(const T& value) {
    if constexpr (is_huge<T>) {
      storage.copy_from(&value);
    } else if constexpr (has_trivial_copies<T>) {
      ::new (static_cast<void*>(storage.bytes)) T(value);
    } else {
      storage = *reinterpret_cast<const decltype(storage)*>(&value);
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
inline constexpr int unroll_words = Count <= most_unrolled_bytes / 4 ? Count : 1;

}  // namespace cub_ext::detail
