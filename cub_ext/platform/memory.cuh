// Shared memory, and the accesses by which blocks signal each other. Include platform.cuh instead.
#pragma once

#include <cub_ext/core/uninitialized.cuh>

CUB_EXT_DETAIL_BEGIN

// ---- Shared memory.

/// The block's dynamic shared memory, aligned to 128 bytes.
CUB_EXT_DEVICE unsigned char* dynamic_shared() {
  extern __shared__ __align__(128) unsigned char cub_ext_dynamic_shared[];
  return cub_ext_dynamic_shared;
}

/// One uninitialised `T` per block, for each pair of `T` and `Owner`.
template <class T, class Owner = void>
CUB_EXT_DEVICE T& static_shared() {
  __shared__ uninitialized<T> storage;
  return storage.get();
}

CUB_EXT_DEVICE unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

CUB_EXT_DEVICE void* at_shared_address(unsigned address) { return __cvta_shared_to_generic(address); }

/// Reads a word of shared memory that other threads may be changing with atomics.
CUB_EXT_DEVICE unsigned peek_shared(const unsigned* word) {
  unsigned found = 0;
  asm volatile("ld.relaxed.cta.shared.u32 %0, [%1];" : "=r"(found) : "r"(shared_address(word)));
  return found;
}

// ---- Polling.

CUB_EXT_DEVICE word_pair load_relaxed(const word_pair* from) {
  word_pair words;
  asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
               : "=l"(words.first), "=l"(words.second)
               : "l"(__cvta_generic_to_global(from))
               : "memory");
  return words;
}

/// Makes this thread's earlier relaxed loads into acquires, and its later relaxed stores into releases.
CUB_EXT_DEVICE void memory_fence() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }

CUB_EXT_DEVICE void store_relaxed(word_pair* to, word_pair words) {
  asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(__cvta_generic_to_global(to)), "l"(words.first),
               "l"(words.second)
               : "memory");
}

/// The same for one `std::uint32_t` or `std::uint64_t`.
template <class Word>
CUB_EXT_DEVICE Word load_relaxed(const Word* from) {
  Word word = 0;
  if constexpr (sizeof(Word) == 4) {  // NOLINT(bugprone-branch-clone): the assembly differs.
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(__cvta_generic_to_global(from)) : "memory");
  } else {
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(__cvta_generic_to_global(from)) : "memory");
  }
  return word;
}

template <class Word>
CUB_EXT_DEVICE void store_relaxed(Word* to, Word word) {
  if constexpr (sizeof(Word) == 4) {  // NOLINT(bugprone-branch-clone): the assembly differs.
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(__cvta_generic_to_global(to)), "r"(word) : "memory");
  } else {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(__cvta_generic_to_global(to)), "l"(word) : "memory");
  }
}

/// Adds to a counter, and returns what it held. Whoever comes later sees what this thread wrote before.
CUB_EXT_DEVICE unsigned count_arrival(unsigned* counter, unsigned amount) {  // NOLINT(*-non-const-parameter)
  unsigned before = 0;
  asm volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(__cvta_generic_to_global(counter)), "r"(amount)
               : "memory");
  return before;
}

/// Lowers a word that others poll to `value`, unless it is less already.
CUB_EXT_DEVICE void lower_relaxed(std::uint64_t* word, std::uint64_t value) {  // NOLINT(*-non-const-parameter)
  asm volatile("red.relaxed.gpu.global.min.u64 [%0], %1;" ::"l"(__cvta_generic_to_global(word)), "l"(value) : "memory");
}

/// Called by one thread of a block whose polls found nothing new. Only the simulator needs to know.
CUB_EXT_DEVICE void pause_polling() {}

/// A number of polls after which to give up. The simulator picks its own.
CUB_EXT_DEVICE constexpr unsigned poll_limit(unsigned polls) { return polls; }

CUB_EXT_DETAIL_END
