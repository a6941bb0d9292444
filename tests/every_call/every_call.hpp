// Every device-wide call, behind one signature, so that tests can check what holds for all of them.
//
// The list is compiled once. A call's twins that only flip an order or skip an argument share its entry.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace test {

/// The items of each of a call's segments.
inline constexpr int row_items = 100;

/// Each output has room for this many words for each item, and as many more.
inline constexpr int output_words = 4, spare_output_words = 1024;

/// Device memory for calls of up to some size.
struct call_arrays {
  const std::uint32_t* items;   ///< In no order.
  const std::uint32_t* sorted;  ///< In runs of about three.
  const std::uint32_t* small;   ///< From 0 to 3.
  const int* offsets;           ///< Of rows.
  std::uint32_t* data;          ///< A copy of `items`, for calls in place.
  std::uint32_t *first, *second, *third;
  std::int64_t* counts;  ///< Two.
};

/// How much temporary storage the manual promises.
enum class storage_need : std::uint8_t {
  none,   ///< One byte, which the call does not check.
  small,  ///< Under 1% of the input plus 64 KB.
  more,
};

/// The least share of shared memory, in percent, at which a resident kernel leaves a small call room.
enum class carve_out : int { driver_default = -1, half = 50, largest = 100 };

struct listed_call {
  std::string name;
  storage_need storage;
  carve_out joins;
  std::function<cudaError_t(void*, std::size_t&, const call_arrays&, std::int64_t, cudaStream_t)> run;
};

void list_lookback_calls(std::vector<listed_call>& calls);
void list_other_calls(std::vector<listed_call>& calls);
void list_sorts(std::vector<listed_call>& calls);

inline std::vector<listed_call> every_call() {
  std::vector<listed_call> calls;
  list_lookback_calls(calls);
  list_other_calls(calls);
  list_sorts(calls);
  return calls;
}

/// How many rows `size` items make. An invalid size stays one.
inline std::int64_t rows_in(std::int64_t size) { return size < 0 || size == INT64_MAX ? size : size / row_items; }

}  // namespace test

/// Adds `cub_ext::function` to `calls`. Its arguments may use the arrays in `on`, and `size`.
#define LIST_CALL(need, least_carve_out, function, ...)                                            \
  calls.push_back({#function "(" #__VA_ARGS__ ")", storage_need::need, carve_out::least_carve_out, \
                   [](void* storage, std::size_t& bytes, const call_arrays& on, std::int64_t size, \
                      cudaStream_t stream) { return cub_ext::function(storage, bytes, __VA_ARGS__, stream); }})
