// What a problem must have to run on the merge-path kernel.
#pragma once

#include <cub_ext/agent/merge_path/cuts.cuh>
#include <cub_ext/tile/serial_merge.cuh>
#include <cub_ext/tile/shape.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Problem>
struct merge_path_contract {
  /// Two `sorted_inputs`. The kernel cuts their merge into tiles of equal length.
  CUB_EXT_REQUIRE_MEMBER(Problem, void, inputs.ranges());
  CUB_EXT_REQUIRE_MEMBER(Problem, tile_shape, shape);
  /// A constant: what it needs of the cuts between tiles.
  CUB_EXT_REQUIRE_MEMBER(Problem, cut_kind, cuts);
  /// The memory that a tile works in.
  CUB_EXT_REQUIRE_TYPE(Problem, stage);

  static copy_group<Problem::shape.threads(), true> block;
  static typename Problem::stage staged;
  static const tile_span span;
  static const std::int64_t offset;

  /// The whole `block` loads its `span` of the inputs, which starts `offset` items into their merge, and starts to
  /// store.
  CUB_EXT_REQUIRE_MEMBER(Problem, void, process(block, staged, span, offset));
};

CUB_EXT_DETAIL_END
