// Work that overlaps: dependent launch, asynchronous loads and bulk copies. Include platform.cuh instead.
#pragma once

#include <cub_ext/platform/memory.cuh>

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

CUB_EXT_DETAIL_BEGIN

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

// ---- Asynchronous loads. Each takes 4, 8 or 16 aligned bytes to shared memory, and holds no register while it waits.

CUB_EXT_DEVICE constexpr bool has_async_loads() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return true;
#else
  return false;
#endif
}

template <int Bytes>
CUB_EXT_DEVICE void start_async_load([[maybe_unused]] void* to, [[maybe_unused]] const void* from) {
  if constexpr (Bytes == vector_bytes) {  // NOLINT(bugprone-branch-clone): only vectors can go past L1.
    CUB_EXT_AMPERE_PTX("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(to)),
                       "l"(__cvta_generic_to_global(from)) : "memory");
  } else {
    CUB_EXT_AMPERE_PTX("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(shared_address(to)),
                       "l"(__cvta_generic_to_global(from)), "n"(Bytes) : "memory");
  }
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

// A load names the block's own shared memory: for sm_120, a copy to the cluster's is a call into the driver. Before
// CUDA 12.8 it can name only the cluster's, in which the block's addresses mean the same.
#if CUDART_VERSION >= 12080
#define CUB_EXT_BULK_LOAD "cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes"
#else
#define CUB_EXT_BULK_LOAD "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
#endif

CUB_EXT_DEVICE void start_bulk_load([[maybe_unused]] void* to, [[maybe_unused]] const void* from,
                                    [[maybe_unused]] int bytes, [[maybe_unused]] std::uint64_t* barrier) {
  CUB_EXT_HOPPER_PTX("mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%3], %2;" CUB_EXT_BULK_LOAD
                     " [%0], [%1], %2, [%3];" ::"r"(shared_address(to)),
                     "l"(__cvta_generic_to_global(from)), "r"(bytes), "r"(shared_address(barrier)) : "memory");
}

#undef CUB_EXT_BULK_LOAD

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

CUB_EXT_DETAIL_END

#undef CUB_EXT_AMPERE_PTX
#undef CUB_EXT_HOPPER_PTX
