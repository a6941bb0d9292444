// Function qualifiers, and what keeps apart the host code and kernels of builds that meet in one process.
//
// Each shared library has its own kernels, and often its own CUDA runtime, so none may use another's launchers. Within
// a library, files of different releases, architectures, default streams or ways of linking may not either. Public
// types are not marked, so that they still pass between such files.
#pragma once

#include <cub_ext/version.cuh>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 750
#error "cub_ext needs sm_75 or later: pass -arch=sm_75 or a later one, and leave older architectures out of the list"
#endif

#ifdef __CUDACC_RTC__  // NVRTC has no standard library, and compiles only the block and warp collectives.
#include <cuda/std/climits>
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/type_traits>
#include <cuda/std/utility>

namespace cub_ext {
namespace std = ::cuda::std;
}
#else
#include <cuda_runtime_api.h>

#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>

#if CUDART_VERSION < 12040
#error "cub_ext needs the CUDA toolkit 12.4 or later"
#endif

// These keep their meaning in our headers, even after a program's `using namespace` has made them ambiguous.
namespace cuda {}
namespace cub_ext {
namespace cuda = ::cuda;
namespace std = ::std;
}  // namespace cub_ext
#endif

#ifdef __CUDACC__
#define CUB_EXT_DEVICE __device__ __forceinline__
#define CUB_EXT_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define CUB_EXT_DEVICE inline
#define CUB_EXT_HOST_DEVICE inline
#endif

/// Comes before a host and device function that may call a user's code for the host alone.
#ifdef __NVCC__
#define CUB_EXT_ANY_SPACE _Pragma("nv_exec_check_disable")
#else
#define CUB_EXT_ANY_SPACE
#endif

#define CUB_EXT_PASTE_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, ...) \
  a##b##c##d##e##f##g##h##i##j##k##l##m##n##o##p##q##r##s##t##u##v##w##x##y##z
#define CUB_EXT_PASTE(...) CUB_EXT_PASTE_(__VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , , , )
#define CUB_EXT_QUOTE_(name) #name
#define CUB_EXT_QUOTE(name) CUB_EXT_QUOTE_(name)

#ifdef __CUDA_ARCH_LIST__
#define CUB_EXT_ABI_ARCHITECTURES _sm, __CUDA_ARCH_LIST__
#else
#define CUB_EXT_ABI_ARCHITECTURES
#endif

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define CUB_EXT_ABI_STREAM _per_thread
#else
#define CUB_EXT_ABI_STREAM
#endif

// Relocatable code has other launch bounds, and so other plans.
#if defined(__CUDACC_RDC__) && defined(__CUDACC_DEBUG__)
#define CUB_EXT_ABI_LINKING _rdc_debug
#elif defined(__CUDACC_RDC__)
#define CUB_EXT_ABI_LINKING _rdc
#else
#define CUB_EXT_ABI_LINKING
#endif

// Our code throws Thrust's exceptions, whose names have this namespace.
#if defined(THRUST_CUB_WRAPPED_NAMESPACE)
#define CUB_EXT_ABI_WRAPPER _in_, THRUST_CUB_WRAPPED_NAMESPACE
#elif defined(THRUST_WRAPPED_NAMESPACE)
#define CUB_EXT_ABI_WRAPPER _in_, THRUST_WRAPPED_NAMESPACE
#else
#define CUB_EXT_ABI_WRAPPER
#endif

/// As in `v0_3_0_sm800900`.
#define CUB_EXT_ABI_NAME                                                                                          \
  CUB_EXT_PASTE(v, CUB_EXT_MAJOR_VERSION, _, CUB_EXT_MINOR_VERSION, _, CUB_EXT_PATCH_VERSION, CUB_EXT_ABI_STREAM, \
                CUB_EXT_ABI_LINKING, CUB_EXT_ABI_WRAPPER, CUB_EXT_ABI_ARCHITECTURES)

/// Follows `inline namespace`, around everything but public types and what they are made of.
#ifdef __CUDACC_RTC__
#define CUB_EXT_ABI CUB_EXT_ABI_NAME
#else
#define CUB_EXT_ABI [[gnu::visibility("hidden")]] CUB_EXT_ABI_NAME
#endif

// clang-format off
#define CUB_EXT_DETAIL_BEGIN namespace cub_ext::detail { inline namespace CUB_EXT_ABI {
#define CUB_EXT_DETAIL_END }}
// clang-format on

/// Does the same for one inline function, such as a member of a public type, by leaving no copy of it to share.
/// For a visibility attribute here, nvcc would warn about every functor from an unnamed namespace.
#define CUB_EXT_ABI_TAG __attribute__((always_inline, abi_tag(CUB_EXT_QUOTE(CUB_EXT_ABI_NAME))))
