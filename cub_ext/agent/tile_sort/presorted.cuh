// Recognises a tile that needs no merging: one in order, or one of a few reversed runs that follow each other in order.
//
// Input in falling order gives the second kind, since a job may hold several buckets, each in its old order.
#pragma once

#include <cub_ext/agent/tile_sort/layout.cuh>

CUB_EXT_DETAIL_BEGIN

/// A place *falls* if its key goes before that of the place before it. A *break* is a place that does not fall, in a
/// tile where most do. Equal keys never fall, so reversing the runs between breaks is stable.
template <class Tile>
class presorted_tile {
  static constexpr int items = Tile::layout::items;
  static constexpr int most_breaks = warp_threads;

 public:
  CUB_EXT_DEVICE explicit presorted_tile(const Tile& tile)
      : tile_(tile),
        first_(thread_rank() * items),
        breaks_(tile.memory.shared->warp_cuts),
        break_count_(tile.memory.shared->warp_cuts + most_breaks) {}

  /// The whole block calls this, when each warp has loaded its own keys. It ends with a barrier. A tile in no order
  /// costs each thread one comparison.
  CUB_EXT_DEVICE bool recognise() {
    if (threadIdx.x == 0) *break_count_ = 0;
    __syncwarp();
    const int glances = (tile_.count + items - 2) / items;
    const int falls = __syncthreads_count(first_ + 1 < tile_.count && is_falling_at(first_ + 1));
    is_reversed_ = falls > 0;
    if (is_reversed_ && falls < glances - glances / glances_per_break) return false;
    if (__syncthreads_count(!list_breaks()) > 0) return false;
    return !is_reversed_ || __syncthreads_count(!are_runs_in_order()) == 0;
  }

  /// Leaves a tile that was recognised as its last merge would.
  CUB_EXT_DEVICE void arrange() const {
    const auto& memory = tile_.memory;
#pragma unroll 1
    for (int place = thread_rank(); place < tile_.count; place += block_threads()) {
      const int source = source_of(place);
      memory.indices[place] = static_cast<std::uint16_t>(source);
      if (source <= place) continue;
      const auto key = memory.keys[place];
      memory.keys[place] = memory.keys[source];
      memory.keys[source] = key;
    }
  }

 private:
  /// The place whose key belongs at `place`. The two mirror each other in their run.
  CUB_EXT_DEVICE int source_of(int place) const {
    if (!is_reversed_) return place;
    int begin = 0;
    int end = tile_.count;
#pragma unroll 1
    for (int index = 0; index < *break_count_; ++index) {
      const int other = breaks_[index];
      if (other <= place) {
        begin = larger(begin, other);
      } else {
        end = smaller(end, other);
      }
    }
    return begin + end - 1 - place;
  }

  CUB_EXT_DEVICE bool goes_before(int later, int earlier) const {
    return tile_(tile_.memory.keys[later].get(), tile_.memory.keys[earlier].get(), later, earlier);
  }

  CUB_EXT_DEVICE bool is_falling_at(int place) const { return goes_before(place, place - 1); }

  /// Returns false if the thread finds a fall in a rising tile, or a break too many in a falling one.
  CUB_EXT_DEVICE bool list_breaks() const {
#pragma unroll 1
    for (int place = larger(first_, 1); place < smaller(first_ + items, tile_.count); ++place) {
      if (is_falling_at(place) == is_reversed_) continue;
      if (!is_reversed_) return false;
      const int index = atomicAdd(break_count_, 1);
      if (index >= most_breaks) return false;
      breaks_[index] = place;
    }
    return true;
  }

  /// A thread for each break compares the keys that will meet there.
  CUB_EXT_DEVICE bool are_runs_in_order() const {
    if (thread_rank() >= *break_count_) return true;
    const int place = breaks_[threadIdx.x];
    return !goes_before(source_of(place), source_of(place - 1));
  }

  const Tile& tile_;
  int first_;
  int* breaks_;  ///< In no order.
  int* break_count_;
  bool is_reversed_ = false;
};

CUB_EXT_DETAIL_END
