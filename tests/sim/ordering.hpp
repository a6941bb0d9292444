// Tells ThreadSanitizer that each CUDA thread is a thread, and what orders them. In other builds this does nothing.
#pragma once

#ifdef CUB_EXT_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace simulator {

#ifdef CUB_EXT_THREAD_SANITIZER
/// What a thread did before a `release` comes before what follows a later `acquire` of the same key.
inline void release(const void* key) { __tsan_release(const_cast<void*>(key)); }
inline void acquire(const void* key) { __tsan_acquire(const_cast<void*>(key)); }

inline void* new_identity() { return __tsan_create_fiber(0); }
inline void* current_identity() { return __tsan_get_current_fiber(); }
inline void become(void* identity) { __tsan_switch_to_fiber(identity, __tsan_switch_to_fiber_no_sync); }
#else
inline void release(const void* /*key*/) {}
inline void acquire(const void* /*key*/) {}

inline void* new_identity() { return nullptr; }
inline void* current_identity() { return nullptr; }
inline void become(void* /*identity*/) {}
#endif

}  // namespace simulator
