// The parts of Thrust on which the headers of this folder are built.
//
// The overlay includes those headers right after the header of one of Thrust's algorithms, and so perhaps from the
// middle of any header that includes that one. So they may include only headers that include no algorithm. That rules
// out <thrust/execution_policy.h> and <thrust/memory.h>, and these parts of the two have no public headers.
#pragma once

#include <thrust/detail/config.h>
#include <thrust/system/detail/generic/memory.h>
// In CCCL 2.3, the header of temporary buffers needs that one before it.
#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/detail/raw_reference_cast.h>
#include <thrust/detail/seq.h>
#include <thrust/detail/temporary_buffer.h>
#include <thrust/version.h>

#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
#include <thrust/system/cuda/detail/execution_policy.h>
#include <thrust/system/cuda/detail/util.h>
#if THRUST_VERSION < 300200  // Later, `par` is in the first of these.
#include <thrust/system/cuda/detail/par.h>
#endif

THRUST_NAMESPACE_BEGIN
template <class Policy>
struct device_execution_policy;
THRUST_NAMESPACE_END
#else
#include <thrust/execution_policy.h>
#endif

// These keep their meaning in our headers, even after a program's `using namespace` has made them ambiguous.
namespace thrust_ext {
namespace cuda = ::cuda;
namespace std = ::std;
}  // namespace thrust_ext
