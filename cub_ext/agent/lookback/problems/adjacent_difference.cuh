// Combines each item with its neighbour. A tile waits for its prefix, which lets it write in place.
#pragma once

#include <cub_ext/agent/lookback/warp_tile.cuh>
#include <cub_ext/tile/runs.cuh>

CUB_EXT_DETAIL_BEGIN

enum class neighbour : std::uint8_t { left, right };

/// The item to the left of a tile may be overwritten by then, so it comes as the prefix.
template <neighbour Side, class Result, class In, class Out, class Operator, class Size>
struct adjacent_difference_problem {
  using item = value_of<In>;
  static constexpr bool is_left = Side == neighbour::left;
  using aggregate = std::conditional_t<is_left, item, int>;
  static constexpr tile_shape shape =
      detail::shape_for(detail::leaving_cache(usual_tile, may_read_memory<In, Operator>), bytes_of<item>,
                        sizeof(Result) == sizeof(item) ? 0 : bytes_of<Result>);
  using stage = staged_pair<item, Result, shape.items>[shape.warps];

  struct summary {
    uninitialized<aggregate> total;
    maybe<item> next;  ///< The item to the right of the lane's.
  };

  struct prepared {};

  In in;
  Out out;
  Operator op;
  Size size;

  CUB_EXT_DEVICE aggregate combine(const aggregate& /*earlier*/, const aggregate& later) const { return later; }
  CUB_EXT_DEVICE maybe<aggregate> seed() const { return {}; }

  template <class Warp>
  CUB_EXT_DEVICE summary summarize(Warp& warp, stage& staged) {
    summary mine{};
    warp.fetch(staged[warp.index].in, in);
    if constexpr (!is_left) mine.next = detail::load_key_after(warp, in);
    warp.finish_loads();
    const item* const own = staged[warp.index].in.of_thread(warp.rank);
    if constexpr (is_left) {
      if (warp.lane_items() > 0) mine.total.set(own[warp.lane_items() - 1]);
    } else {
      if (warp.lane_offset() + shape.items < warp.count) mine.next.set(own[shape.items]);
    }
    return mine;
  }

  /// Only the stores of right differences need the wait.
  template <class Warp>
  CUB_EXT_DEVICE prepared prepare([[maybe_unused]] Warp& warp, [[maybe_unused]] stage& staged,
                                  [[maybe_unused]] const summary& mine, const warp_sums<aggregate>& /*sums*/) {
    if constexpr (!is_left) {
      const item* const own = staged[warp.index].in.of_thread(warp.rank);
      detail::transform_items(warp, staged[warp.index], [&](int index, item current) {
        maybe<item> next = mine.next;
        if (index + 1 < (warp.is_whole() ? shape.items : warp.lane_items())) next.set(item_after(own, index));
        return subtract(current, next);
      });
    }
    return {};
  }

  template <class Warp>
  CUB_EXT_DEVICE void write(Warp& warp, stage& staged, prepared /*nothing*/,
                            [[maybe_unused]] const prefixes<aggregate>& known) {
    if constexpr (is_left) {
      maybe<item> previous = known.before_lane;
      detail::transform_items(warp, staged[warp.index], [&](int /*index*/, item current) {
        const Result result = subtract(current, previous);
        previous.set(current);
        return result;
      });
    }
    warp.deliver(out, staged[warp.index].out);
  }

  CUB_EXT_DEVICE void finish(const maybe<aggregate>& /*total*/, std::int64_t /*size*/) const {}

 private:
  CUB_EXT_DEVICE Result subtract(item& current, maybe<item>& other) {
    using difference = std::decay_t<decltype(op(current, current))>;
    return static_cast<Result>(other.present ? op(current, other.value.get()) : static_cast<difference>(current));
  }

  /// A narrow item comes from the vector that the lane has read already. Alone, it would meet bank conflicts.
  static CUB_EXT_DEVICE decltype(auto) item_after(const item* own, int index) {
    if constexpr (sizeof(item) <= 2) {
      constexpr unsigned width = vector_items<item, shape.items>;
      if ((index + 1) % width == 0) return item(own[index + 1]);
      const auto items = *reinterpret_cast<const item_vector<item, width>*>(own + (index - index % width));
      return items.get(index % width + 1);
    } else {
      return own[index + 1];
    }
  }
};

CUB_EXT_DETAIL_END
