// The user's code of the listed calls.
#pragma once

#include <cub_ext/cub_ext.cuh>

#include "every_call.hpp"

namespace test::listed {

using word = std::uint32_t;

struct is_odd {
  __host__ __device__ bool operator()(word item) const { return item % 2 == 1; }
};

struct is_small {
  __host__ __device__ bool operator()(word item) const { return item < 1000; }
};

struct halved {
  __host__ __device__ word operator()(const word& item) const { return item / 2; }
};

struct either_bit {
  __host__ __device__ word operator()(word a, word b) const { return a ^ b; }
};

struct widened {
  __host__ __device__ std::int64_t operator()(const word& item) const { return std::int64_t{item} << 16; }
};

struct either_wide_bit {
  __host__ __device__ std::int64_t operator()(std::int64_t a, std::int64_t b) const { return a ^ b; }
};

struct ascending {
  __host__ __device__ bool operator()(word a, word b) const { return a < b; }
};

struct increment {
  __host__ __device__ void operator()(word& item) const { ++item; }
};

/// Adds one to the counter that an item names.
struct count_item {
  word* counters;

  __device__ void operator()(word item) const { atomicAdd(counters + item, 1U); }
};

/// Writes each index to its own place.
struct note_index {
  word* places;

  template <class... Rest>
  __host__ __device__ void operator()(std::int64_t index, Rest... /*rest*/) const {
    places[index] = static_cast<word>(index);
  }
};

template <class Value>
struct for_each_row {
  using value_type = Value;
  Value first;
  int step;

  __host__ __device__ Value operator[](std::int64_t row) const { return first + row * step; }
  __host__ __device__ for_each_row operator+(std::int64_t rows) const { return {(*this)[rows], step}; }
};

template <class T>
for_each_row<T*> rows_of(T* items, int pitch = row_items) {
  return {items, pitch};
}

inline for_each_row<std::int64_t> each_row_has(std::int64_t count) { return {count, 0}; }

}  // namespace test::listed
