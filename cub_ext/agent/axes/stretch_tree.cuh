// The lower levels of the binary tree over a line's stretches: those inside one tile.
//
// A *node* is the total of an aligned power of two of stretches: its left half combined with its right half. The
// *prefix* of stretch n folds, from the left, one node for each bit of n, the largest first. So that of stretch 6 is
// ((0 1) (2 3)) (4 5). Neither depends on how many stretches a tile has, as long as that is a power of two.
#pragma once

#include <cub_ext/agent/axes/tiling.cuh>
#include <cub_ext/agent/axes/tuning.cuh>
#include <cub_ext/platform/platform.cuh>

CUB_EXT_DETAIL_BEGIN

/// Calls `visit(last)` for each node of the prefix of leaf `target`, from the left. The node ends with leaf `last`.
template <class Visit>
CUB_EXT_DEVICE void for_each_prefix_node(int target, Visit visit) {
#pragma unroll 1
  for (int end = 0; end < target;) {
    end += 1 << (31 - __clz(target - end));
    visit(end - 1);
  }
}

/// The trees of a tile's lines, in shared memory. The place of a stretch holds the largest node that ends with it.
template <class T>
class stretch_tree {
 public:
  /// One place in 33 stays empty, so that strides of a power of two meet different banks.
  static CUB_EXT_HOST_DEVICE int places_for(int stretches) { return stretches + stretches / warp_threads; }

  CUB_EXT_DEVICE stretch_tree(uninitialized<T>* places, int lines) : places_(places), lines_(lines) {}

  CUB_EXT_DEVICE uninitialized<T>& at(int line, int stretch) const {
    const auto number = static_cast<unsigned>(stretch * lines_ + line);
    return places_[number + number / warp_threads];
  }

  /// The whole block turns the totals of the first `stretches` of each line into nodes. All threads then see those.
  template <class Operator>
  CUB_EXT_DEVICE void build(int stretches, Operator& op) const {
    const small_divisor by_lines(lines_);
    __syncthreads();
#pragma unroll 1
    for (int half = 1, pairs = stretches / 2; pairs > 0; half *= 2, pairs /= 2) {
#pragma unroll 1
      for (auto number = static_cast<int>(threadIdx.x); number < pairs * lines_; number += axis_threads) {
        const int pair = by_lines.divide(number);
        const int line = number - pair * lines_;
        const int last = (pair + 1) * 2 * half - 1;
        uninitialized<T>& right = at(line, last);
        right.set(static_cast<T>(op(at(line, last - half).get(), right.get())));
      }
      __syncthreads();
    }
  }

  /// Takes the prefix of the tile's first stretch of a line, and makes it the prefix of another.
  template <class Operator>
  CUB_EXT_DEVICE void advance(maybe<T>& prefix, int line, int stretch, Operator& op) const {
    detail::for_each_prefix_node(stretch, [&](int last) { prefix.append(at(line, last).get(), op); });
  }

 private:
  uninitialized<T>* places_;
  int lines_;
};

CUB_EXT_DETAIL_END
