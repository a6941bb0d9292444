// What a problem must have to run on the lookback kernel. docs/contributing.md walks through one.
//
// Each thread has its own copy of the problem. Every thread of a tile calls `summarize`, `prepare` and `write`, in that
// order, also if its warp has no items. A block barrier lies before `prepare` and before `write`.
//
// A problem may also ask for short tiles in small calls: see tile_length.cuh.
#pragma once

#include <cub_ext/agent/lookback/warp_tile.cuh>
#include <cub_ext/core/sizes.cuh>

CUB_EXT_DETAIL_BEGIN

/// A problem that names a type `prepared` has a `prepare` step, whose result replaces the summary.
template <class Problem, class = void>
inline constexpr bool prepares = false;
template <class Problem>
inline constexpr bool prepares<Problem, std::void_t<typename Problem::prepared>> = true;

template <class Problem, bool = prepares<Problem>>
struct preparation_contract {
  using prepared = typename Problem::summary;
};

template <class Problem>
struct lookback_contract {
  /// What a stretch of items sums up to. It is copied as bytes.
  CUB_EXT_REQUIRE_TYPE(Problem, aggregate);
  /// The memory that a block works in. Nothing clears it.
  CUB_EXT_REQUIRE_TYPE(Problem, stage);
  /// What a lane remembers of its items, in registers.
  CUB_EXT_REQUIRE_TYPE(Problem, summary);
  /// A constant, usually from `shape_for` and a budget in tuning.cuh.
  CUB_EXT_REQUIRE_MEMBER(Problem, tile_shape, shape);
  /// The number of items, as `as_size` makes it.
  CUB_EXT_REQUIRE_MEMBER(Problem, void, size);
  static_assert(holds<size_contract<decltype(Problem::size)>>);

  using aggregate = typename Problem::aggregate;
  using summary = typename Problem::summary;
  static const aggregate earlier, later;
  static const maybe<aggregate> total;
  static const std::int64_t size;
  static warp_tile<Problem::shape.items, true> warp;
  static typename Problem::stage staged;

  /// Associative. It sees only aggregates of real items, and the seed.
  CUB_EXT_REQUIRE_MEMBER(Problem, aggregate, combine(earlier, later));
  /// What comes before the first item. If there is a seed, every prefix is present.
  CUB_EXT_REQUIRE_MEMBER(Problem, maybe<aggregate>, seed());
  /// Loads the warp's items, by `warp.fetch` and then `warp.finish_loads`. A call in place reads its input only here.
  CUB_EXT_REQUIRE_MEMBER(Problem, summary, summarize(warp, staged));
  /// The aggregate of the lane's items, if it has any.
  CUB_EXT_REQUIRE_MEMBER(summary, uninitialized<aggregate>, total);
  /// One thread of the last tile calls this before `write`, with the seed and all items combined. An empty input has a
  /// tile too.
  CUB_EXT_REQUIRE_MEMBER(Problem, void, finish(total, size));
};

template <class Problem>
struct preparation_contract<Problem, true> {
  using prepared = typename Problem::prepared;
  static warp_tile<Problem::shape.items, true> warp;
  static typename Problem::stage staged;
  static const typename Problem::summary summary;
  static const warp_sums<typename Problem::aggregate> sums;

  /// Does what needs only the warp's own `sums`, such as packing, while the prefix is on its way.
  CUB_EXT_REQUIRE_MEMBER(Problem, prepared, prepare(warp, staged, summary, sums));
};

template <class Problem>
struct writing_contract {
  static warp_tile<Problem::shape.items, true> warp;
  static typename Problem::stage staged;
  static const typename preparation_contract<Problem>::prepared summary_or_prepared;
  static const prefixes<typename Problem::aggregate> known;

  /// Starts to store the warp's results. They may overwrite the input up to the end of this tile.
  CUB_EXT_REQUIRE_MEMBER(Problem, void, write(warp, staged, summary_or_prepared, known));
};

CUB_EXT_DETAIL_END
