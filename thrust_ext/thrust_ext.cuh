// `thrust_ext::par`, and every Thrust algorithm that it sends to our kernels. Include only this header: with a part of
// the overloads, a call would mean different things in different source files.
#pragma once

#include <thrust_ext/detail/for_each.cuh>
#include <thrust_ext/detail/merge.cuh>
#include <thrust_ext/detail/partition.cuh>
#include <thrust_ext/detail/reduce.cuh>
#include <thrust_ext/detail/scan.cuh>
#include <thrust_ext/detail/select.cuh>

#undef THRUST_EXT_ANY_SPACE
#undef THRUST_EXT_CHOOSE
#undef THRUST_EXT_COUNT
#undef THRUST_EXT_ROUTE
#undef THRUST_EXT_RUN
#undef THRUST_EXT_RUN_FOR
