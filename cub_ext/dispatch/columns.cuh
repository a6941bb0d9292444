// Builds a filter or a gather of many columns from a call's arguments.
#pragma once

#include <algorithm>
#include <cuda/std/span>

#include <cub_ext/agent/gather/columns.cuh>
#include <cub_ext/agent/lookback/problems/column_transfer.cuh>
#include <cub_ext/dispatch/clustered_gather.cuh>
#include <cub_ext/dispatch/for_each.cuh>
#include <cub_ext/dispatch/select.cuh>

CUB_EXT_DETAIL_BEGIN

/// Outputs of no rows may be null pointers, as an empty vector's are.
inline bool is_well_formed(const Column& column) {
  const bool has_mask = column.d_validity_in != nullptr;
  if (column.item_bytes < (has_mask ? 0 : 1) || column.validity_offset < 0) return false;
  if (column.d_out != nullptr && (column.d_out == column.d_in || (has_mask && column.d_validity_out == nullptr)))
    return false;
  return !has_mask || column.d_validity_out != column.d_validity_in;
}

/// Checks the columns, and brings them to the device.
class column_upload {
 public:
  column_upload(storage_layout& space, cuda::std::span<const Column> columns, std::int64_t rows)
      : columns_(columns),
        rest_(
            space.take<Column>(larger<std::int64_t>(static_cast<std::int64_t>(columns.size()) - columns_at_hand, 0))) {
    space.require(columns.size() <= INT_MAX);
    for (const Column& column : columns) space.require(rows == 0 || is_well_formed(column));
  }

  /// Those from `first` on.
  column_list list(std::size_t first = 0) const {
    column_list made{{}, rest_, static_cast<int>(columns_.size() - first)};
    std::copy_n(columns_.data() + first, smaller(made.count, columns_at_hand), made.first);
    return made;
  }

  template <class Problem = store_columns>  // A template, so that a program without columns builds no such kernel.
  cudaError_t operator()(cudaStream_t stream) const {
    for (std::size_t first = columns_at_hand; first < columns_.size(); first += columns_at_hand) {
      const Problem part{list(first), rest_ + (first - columns_at_hand)};
      CUB_EXT_TRY(detail::for_each(part, smaller(part.columns.count, columns_at_hand), stream));
    }
    return cudaSuccess;
  }

 private:
  cuda::std::span<const Column> columns_;
  Column* rest_;
};

template <class Flags, class Count, class Size>
cudaError_t filter_columns(call_context call, cuda::std::span<const Column> columns, Flags flags, Count count,
                           Size size) {
  storage_layout space(call);
  space.require(detail::can_write(size, count));
  const column_upload upload(space, columns, detail::as_size(size).capacity);
  auto problem = detail::make_select_problem(detail::by_flag(flags), detail::as_counter(count), detail::as_size(size),
                                             column_transfer{});
  const lookback_launch<decltype(problem)> filter(space, problem.size.capacity);
  if (!space.ready()) return space.status();
  problem.items.columns = upload.list();
  CUB_EXT_TRY(upload(call.stream));
  return filter(problem, call.stream);
}

template <class Rows, class Size, class SourceSize>
cudaError_t gather_rows(call_context call, cuda::std::span<const Column> columns, Rows rows, Size num_rows,
                        SourceSize num_source_rows) {
  const auto size = detail::as_size(num_rows);
  const auto source_size = detail::as_size(num_source_rows);
  storage_layout space(call);
  constexpr std::int64_t tile_rows = std::int64_t{for_each_items} * for_each_threads;
  space.require(size.capacity >= 0 && size.capacity <= max_grid_blocks * tile_rows && source_size.capacity >= 0);
  const column_upload upload(space, columns, size.capacity);
  const clustered_launch cluster(space, size.capacity, source_size.capacity);
  if (!space.ready()) return space.status();
  if (size.capacity == 0 || columns.empty()) return cudaSuccess;
  CUB_EXT_TRY(upload(call.stream));
  const column_list list = upload.list();
  using rows_type = gathered_rows<decltype(detail::unwrap(rows)), decltype(detail::as_size(num_rows)),
                                  decltype(detail::as_size(num_source_rows))>;
  const rows_type numbers{detail::unwrap_input(rows), size, source_size};
  const int item_bytes = detail::clustered_item_bytes(columns, size.capacity, source_size.capacity);
  if (item_bytes > 0) CUB_EXT_TRY(cluster(list, item_bytes, numbers, call.stream));
  const std::int64_t padded = round_up(size.capacity, tile_rows);
  const int steps = divide_up(list.count, static_cast<int>(divide_up<std::int64_t>(least_gather_indices, padded)));
  return detail::for_each(
      gather_columns<rows_type>{list, numbers, steps, item_bytes > 0 ? cluster.direct_rows() : nullptr},
      padded * divide_up(list.count, steps), call.stream);
}

CUB_EXT_DETAIL_END
