// The GPU's side of the seam, inside kernels. Include seam.cuh instead.
#pragma once

#include <cub_ext/util/basics.cuh>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define CUB_EXT_HOPPER_PTX(...) asm volatile(__VA_ARGS__)
#else
#define CUB_EXT_HOPPER_PTX(...) static_cast<void>(0)
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define CUB_EXT_AMPERE_PTX(...) asm volatile(__VA_ARGS__)
#else
#define CUB_EXT_AMPERE_PTX(...) static_cast<void>(0)
#endif

// A bulk load may name the block's own shared memory from CUDA 12.8 on. For sm_120, the cluster's calls the driver.
#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define CUB_EXT_OWN_SHARED "shared::cta"
#else
#define CUB_EXT_OWN_SHARED "shared::cluster"
#endif

namespace cub_ext::detail {
inline namespace CUB_EXT_ABI {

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

/// One predicated instruction, where the compiler would add and then select.
CUB_EXT_DEVICE void add_in_place_if(bool wanted, unsigned& sum, unsigned amount) {
  asm("{.reg .pred p; setp.ne.u32 p, %1, 0; @p add.u32 %0, %0, %2;}" : "+r"(sum) : "r"(unsigned{wanted}), "r"(amount));
}

/// `threadIdx.x`, but the compiler keeps no register for what it made of that before.
CUB_EXT_DEVICE unsigned thread_index_afresh() {
  unsigned index = 0;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
  return index % 1024;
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

CUB_EXT_DEVICE word_pair load_acquire(const word_pair* from) {
  word_pair words;
  asm volatile("ld.acquire.gpu.global.v2.u64 {%0, %1}, [%2];"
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

/// Called by one thread of a block whose polls found nothing new.
CUB_EXT_DEVICE void pause_polling(unsigned nanoseconds) {
  if (nanoseconds > 0) __nanosleep(nanoseconds);
}

/// How many polls in a row may find nothing before a block that can give up its place does so. That is some 50 us,
/// several times what a full device takes to load its first tiles.
CUB_EXT_DEVICE constexpr unsigned polls_before_leaving() { return 64; }

// ---- Order between grids.

/// Lets a grid launched `beside_previous` start. A call's last kernel never does: others' kernels may start early too,
/// and some of them never wait.
CUB_EXT_DEVICE void release_next_grid() { CUB_EXT_HOPPER_PTX("griddepcontrol.launch_dependents;"); }

/// Returns once the previous grid has ended and its writes are visible.
///
/// The assembler takes a user's `__ldg` or texture read for a constant, and may move it above a bare wait. It does not
/// move one above a loop whose end it cannot foresee; this one runs once.
CUB_EXT_DEVICE void wait_for_previous_grid() {
  unsigned multiprocessor = 0;
  do {  // NOLINT(bugprone-infinite-loop): the assembly sets `multiprocessor`.
    CUB_EXT_HOPPER_PTX("griddepcontrol.wait; mov.u32 %0, %%smid;" : "=r"(multiprocessor) : : "memory");
  } while (multiprocessor == ~0U);
}

// ---- Asynchronous loads. Each takes one aligned vector to shared memory, and holds no register while it waits.

CUB_EXT_DEVICE constexpr bool has_async_loads() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return true;
#else
  return false;
#endif
}

CUB_EXT_DEVICE void start_async_load([[maybe_unused]] void* to, [[maybe_unused]] const void* from) {
  CUB_EXT_AMPERE_PTX("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(to)),
                     "l"(__cvta_generic_to_global(from)) : "memory");
}

/// Returns once this thread's have landed.
CUB_EXT_DEVICE void wait_for_async_loads() { CUB_EXT_AMPERE_PTX("cp.async.wait_all;" :: : "memory"); }

// ---- Bulk copies. Addresses and sizes are multiples of `vector_bytes`.

CUB_EXT_DEVICE constexpr bool has_bulk_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  return true;
#else
  return false;
#endif
}

/// Orders this thread's earlier accesses to shared memory before bulk copies that start after the next barrier.
CUB_EXT_DEVICE void fence_before_bulk_copy() { CUB_EXT_HOPPER_PTX("fence.proxy.async.shared::cta;" :: : "memory"); }

/// One thread makes the barrier, starts a batch of loads and closes the batch; after a sync, any thread may wait.
CUB_EXT_DEVICE void make_load_barrier([[maybe_unused]] std::uint64_t* barrier) {
  CUB_EXT_HOPPER_PTX("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(shared_address(barrier)) : "memory");
  fence_before_bulk_copy();
}

CUB_EXT_DEVICE void start_bulk_load([[maybe_unused]] void* to, [[maybe_unused]] const void* from,
                                    [[maybe_unused]] int bytes, [[maybe_unused]] std::uint64_t* barrier) {
  CUB_EXT_HOPPER_PTX(
      "mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%3], %2;"
      "cp.async.bulk." CUB_EXT_OWN_SHARED
      ".global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(shared_address(to)),
      "l"(__cvta_generic_to_global(from)), "r"(bytes), "r"(shared_address(barrier)) : "memory");
}

CUB_EXT_DEVICE void close_bulk_loads([[maybe_unused]] std::uint64_t* barrier) {
  CUB_EXT_HOPPER_PTX("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(barrier)) : "memory");
}

/// Waits for batch number `batch`, counted from zero.
CUB_EXT_DEVICE void wait_for_bulk_loads([[maybe_unused]] std::uint64_t* barrier, [[maybe_unused]] int batch) {
  unsigned landed = 1;
  do {  // NOLINT(bugprone-infinite-loop): the assembly sets `landed`.
    CUB_EXT_HOPPER_PTX(
        "{.reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}" : "=r"(
            landed) : "r"(shared_address(barrier)),
        "r"(batch % 2) : "memory");
  } while (landed == 0);
}

CUB_EXT_DEVICE void start_bulk_store([[maybe_unused]] void* to, [[maybe_unused]] const void* from,
                                     [[maybe_unused]] int bytes) {
  CUB_EXT_HOPPER_PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(__cvta_generic_to_global(to)),
                     "r"(shared_address(from)), "r"(bytes) : "memory");
}

/// Returns once this thread's bulk stores have read their shared memory.
CUB_EXT_DEVICE void wait_for_bulk_stores() {
  CUB_EXT_HOPPER_PTX("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" :: : "memory");
}

CUB_EXT_DEVICE void prefetch_to_l2([[maybe_unused]] const void* from, [[maybe_unused]] int bytes) {
  CUB_EXT_HOPPER_PTX("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(__cvta_generic_to_global(from)), "r"(bytes));
}

}  // namespace CUB_EXT_ABI
}  // namespace cub_ext::detail

#undef CUB_EXT_AMPERE_PTX
#undef CUB_EXT_HOPPER_PTX
#undef CUB_EXT_OWN_SHARED
