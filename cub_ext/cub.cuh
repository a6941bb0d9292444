// The name under which programs include all of CUB.
#pragma once

#include <cub_ext/cub_ext.cuh>
#include <cub_ext/iterator/arg_index_input_iterator.cuh>
