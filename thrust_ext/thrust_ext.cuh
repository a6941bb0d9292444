// `thrust_ext::par`, and every Thrust algorithm that it sends to our kernels. Include only this header: with a part of
// the overloads, a call would mean different things in different source files.
#pragma once

// Some of the headers of CCCL and of the standard library break under these macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/inner_product.h>
#include <thrust/logical.h>
#include <thrust/memory.h>
#include <thrust/merge.h>
#include <thrust/mismatch.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>

#include <thrust_ext/detail/adjacent_difference.cuh>
#include <thrust_ext/detail/binary_search.cuh>
#include <thrust_ext/detail/find.cuh>
#include <thrust_ext/detail/for_each.cuh>
#include <thrust_ext/detail/gather.cuh>
#include <thrust_ext/detail/merge.cuh>
#include <thrust_ext/detail/overloads.cuh>
#include <thrust_ext/detail/partition.cuh>
#include <thrust_ext/detail/reduce.cuh>
#include <thrust_ext/detail/scan.cuh>
#include <thrust_ext/detail/select.cuh>
#include <thrust_ext/detail/set_operations.cuh>
#include <thrust_ext/detail/sort.cuh>

#pragma pop_macro("min")
#pragma pop_macro("max")

namespace thrust_ext {

#ifdef __CUDA_ARCH__
#define THRUST_EXT_CONSTANT static constexpr __device__
#else
#define THRUST_EXT_CONSTANT inline constexpr
#endif

/// Calls wait for their stream, and for no other.
THRUST_EXT_CONSTANT policy<> par(true);

/// Calls wait only if they return something that depends on the data.
THRUST_EXT_CONSTANT policy<> par_nosync(false);

#undef THRUST_EXT_CONSTANT

}  // namespace thrust_ext

#ifdef CUB_EXT_OVERLAY_ROUTES_THRUST  // It has defined the sequential algorithms.
#define THRUST_EXT_ROUTE(name) THRUST_EXT_OVERLOAD_OURS(name)
#else
#define THRUST_EXT_ROUTE(name) THRUST_EXT_IN_SEQUENCE(name) THRUST_EXT_OVERLOAD_OURS(name)
#endif
#include <thrust_ext/detail/algorithms.inc>
#undef THRUST_EXT_ROUTE

#undef THRUST_EXT_COUNT
#undef THRUST_EXT_RUN
#undef THRUST_EXT_RUN_FOR
