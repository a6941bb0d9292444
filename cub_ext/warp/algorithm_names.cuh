// Prints the enumerators that choose a collective's algorithm.
#pragma once

#ifdef __CUDACC_RTC__
#define CUB_EXT_PRINT_BY_NAME(Algorithm, ...)
#else
#include <iosfwd>

/// Defines `<<` for an enumeration whose values count from zero, given their names in order.
#define CUB_EXT_PRINT_BY_NAME(Algorithm, ...)                                                                   \
  template <class Char, class Traits>                                                                           \
  std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& stream, Algorithm algorithm) { \
    constexpr const char* names[] = {__VA_ARGS__};                                                              \
    const bool has_name = algorithm < std::extent_v<decltype(names)>;                                           \
    return stream << (has_name ? names[algorithm] : "an unknown " #Algorithm);                                  \
  }
#endif
