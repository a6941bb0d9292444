// Keeps a program clean under compute-sanitizer, which takes some of the library's fast ways for faults.
#pragma once

#include <cstdlib>

#include <cub_ext/core/config.cuh>

CUB_EXT_DETAIL_BEGIN

/// Whether calls clear their storage, make no bulk stores, and keep no memory for later calls. Results stay the same.
///
/// That is so under compute-sanitizer, which sets a variable of its own. `CUB_EXT_SANITIZER=1` or `0` overrules that.
inline bool suits_sanitizer() {
  static const bool is_on = [] {
    const char* const setting = std::getenv("CUB_EXT_SANITIZER");
    return setting != nullptr ? *setting == '1' : std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr;
  }();
  return is_on;
}

CUB_EXT_DETAIL_END
