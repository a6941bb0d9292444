// Sorts a pack of tiny segments of numbers: a key's rank is how many keys of its segment precede it.
#pragma once

#include <cub_ext/agent/tile_sort/layout.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Tile>
CUB_EXT_DEVICE void rank_sort_tile(const Tile& tile) {
  using number = typename Tile::layout::order::projection;
  constexpr int most = longest_ranked_by_thread;
  const auto& memory = tile.memory;
  const std::uint16_t* const starts = memory.pack.starts;
  const auto number_at = [&](int place) { return tile.order().project(memory.keys[place].get()); };
  __syncthreads();

  const int start = starts[threadIdx.x];
  const int own_length = starts[threadIdx.x + 1] - start;
  const int length = own_length <= most ? own_length : 0;
  const auto longest = static_cast<int>(detail::warp_greatest<unsigned>(length));
  number numbers[most] = {};
  int ranks[most] = {};
#pragma unroll
  for (int later = 0; later < most; ++later) {
    if (later >= longest) break;
    const number found = number_at(later < length ? start + later : 0);
    numbers[later] = later < length ? found : ~number{0};
    ranks[later] = start + later;
#pragma unroll
    for (int earlier = 0; earlier < later; ++earlier) {
      if (numbers[later] < numbers[earlier]) {
        --ranks[later];
        ++ranks[earlier];
      }
    }
  }
#pragma unroll
  for (int item = 0; item < most; ++item) {
    if (item < length) memory.indices[ranks[item]] = static_cast<std::uint16_t>(start + item);
  }

  // Neighbouring segments go to different warps, as a pack of longer ones has few.
  const std::uint16_t* const first = starts + warp_rank();
  const std::uint16_t* const tested = first + lane_rank() * block_warps();
#pragma unroll 1
  for (unsigned rest = __ballot_sync(all_lanes, tested[1] - tested[0] > most); rest != 0; rest &= rest - 1) {
    const std::uint16_t* const bounds = first + (__ffs(static_cast<int>(rest)) - 1) * block_warps();
    const int end = bounds[1];
#pragma unroll 1
    for (int begin = bounds[0], place = begin + lane_rank(); place < end; place += warp_threads) {
      const number own = number_at(place);
      int rank = begin;
#pragma unroll 4
      for (int other = begin; other < end; ++other) {
        const number theirs = number_at(other);
        rank += (other < place ? theirs <= own : theirs < own) ? 1 : 0;
      }
      memory.indices[rank] = static_cast<std::uint16_t>(place);
    }
  }
  finish_staging();
  __syncthreads();
  tile.write(
      0, tile.count, thread_rank(), block_threads(),
      [&](int place) { return memory.keys[memory.indices[place]].get(); },
      [&](int place) { return int{memory.indices[place]}; });
  __syncthreads();
}

CUB_EXT_DETAIL_END
