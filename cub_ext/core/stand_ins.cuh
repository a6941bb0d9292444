// Inputs, functions and outputs for kernels that move an `original` in the place of each item.
#pragma once

#include <cub_ext/core/originals.cuh>

CUB_EXT_DETAIL_BEGIN

template <class T>
struct stand_in_at {
  const T* items;
  CUB_EXT_DEVICE original<const T*> operator()(std::int64_t index) const { return {items + index}; }
};

template <class Function>
struct stand_in_function {
  mutable Function function;

  template <class... StandIns>
  CUB_EXT_DEVICE bool operator()(const StandIns&... stand_ins) const {
    return static_cast<bool>(detail::call_on_items(function, stand_ins...));
  }
};

template <class Function>
inline constexpr bool is_standard_equality<stand_in_function<Function>> = is_standard_equality<Function>;

template <class Out>
struct stand_in_output {
  using value_type = void;

  struct target {
    Out out;
    std::int64_t index;

    template <class T>
    CUB_EXT_DEVICE target& operator=(const original<const T*>& stand_in) {
      out[index] = *stand_in.place;
      return *this;
    }
  };

  Out out;

  CUB_EXT_DEVICE target operator[](std::int64_t index) const { return {out, index}; }
  CUB_EXT_DEVICE target operator*() const { return {out, 0}; }
  CUB_EXT_HOST_DEVICE stand_in_output operator+(std::int64_t steps) const { return {out + steps}; }
};

CUB_EXT_DETAIL_END
