// The one way to say that a call has keys alone.
#pragma once

#include <cub_ext/core/config.cuh>

CUB_EXT_DETAIL_BEGIN

/// Stands in the place of the values of any call that has none. It takes no room in a stage, and runs no code.
struct no_values {
  using item = no_values;
  static constexpr int staged_bytes = 0;
  static constexpr bool looks_up = false;
  static constexpr bool runs_users_code = false;
};

template <class Values>
inline constexpr bool are_given = !std::is_same_v<Values, no_values>;

CUB_EXT_DETAIL_END
