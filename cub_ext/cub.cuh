// The name under which programs include all of CUB.
#pragma once

#include <cub_ext/cub_ext.cuh>
