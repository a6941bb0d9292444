// BlockDiscontinuity: flags the items of a tile that start or end a run.
#pragma once

#include <cub_ext/block/neighbours.cuh>
#include <cub_ext/core/operators.cuh>

namespace cub_ext {

/// Flags an item of a blocked tile as a head if `differ(previous, item)`, and as a tail if `differ(item, next)`. If
/// `differ` takes a third argument, that is the place of its second in the tile. The first item is a head unless the
/// tile has a `predecessor`, and the last a tail unless it has a `successor`. Only the first and the last thread's
/// count.
///
/// The whole block makes each call, and synchronises before it uses the storage again.
template <class T, int DimX, int DimY = 1, int DimZ = 1>
class BlockDiscontinuity {
 public:
  struct TempStorage : detail::aliased<TempStorage> {
    detail::neighbours<T, detail::block_size<DimX, DimY, DimZ>()> ends;
  };

  CUB_EXT_DEVICE BlockDiscontinuity() : BlockDiscontinuity(detail::static_shared<TempStorage>()) {}
  CUB_EXT_DEVICE BlockDiscontinuity(TempStorage& storage) : storage_(storage) {}

  template <int Items, class Flag, class Differ>
  CUB_EXT_DEVICE void FlagHeads(Flag (&heads)[Items], const T (&input)[Items], Differ differ) {
    flag<true, false>(heads, {}, heads, {}, input, differ);
  }

  template <int Items, class Flag, class Differ>
  CUB_EXT_DEVICE void FlagHeads(Flag (&heads)[Items], const T (&input)[Items], Differ differ, T predecessor) {
    flag<true, false>(heads, detail::adjacent(predecessor), heads, {}, input, differ);
  }

  /// Also gives the item before each, if there is one.
  template <int Items, class Flag, class Differ>
  CUB_EXT_DEVICE void FlagHeads(Flag (&heads)[Items], const T (&input)[Items], T (&earlier)[Items], Differ differ) {
    flag_with_earlier(heads, {}, input, earlier, differ);
  }

  template <int Items, class Flag, class Differ>
  CUB_EXT_DEVICE void FlagHeads(Flag (&heads)[Items], const T (&input)[Items], T (&earlier)[Items], Differ differ,
                                T predecessor) {
    flag_with_earlier(heads, detail::adjacent(predecessor), input, earlier, differ);
  }

  template <int Items, class Flag, class Differ>
  CUB_EXT_DEVICE void FlagTails(Flag (&tails)[Items], const T (&input)[Items], Differ differ) {
    flag<false, true>(tails, {}, tails, {}, input, differ);
  }

  template <int Items, class Flag, class Differ>
  CUB_EXT_DEVICE void FlagTails(Flag (&tails)[Items], const T (&input)[Items], Differ differ, T successor) {
    flag<false, true>(tails, {}, tails, detail::adjacent(successor), input, differ);
  }

  template <int Items, class Flag, class Differ>
  CUB_EXT_DEVICE void FlagHeadsAndTails(Flag (&heads)[Items], Flag (&tails)[Items], const T (&input)[Items],
                                        Differ differ) {
    flag<true, true>(heads, {}, tails, {}, input, differ);
  }

  template <int Items, class Flag, class Differ>
  CUB_EXT_DEVICE void FlagHeadsAndTails(Flag (&heads)[Items], Flag (&tails)[Items], T successor,
                                        const T (&input)[Items], Differ differ) {
    flag<true, true>(heads, {}, tails, detail::adjacent(successor), input, differ);
  }

  template <int Items, class Flag, class Differ>
  CUB_EXT_DEVICE void FlagHeadsAndTails(Flag (&heads)[Items], T predecessor, Flag (&tails)[Items],
                                        const T (&input)[Items], Differ differ) {
    flag<true, true>(heads, detail::adjacent(predecessor), tails, {}, input, differ);
  }

  template <int Items, class Flag, class Differ>
  CUB_EXT_DEVICE void FlagHeadsAndTails(Flag (&heads)[Items], T predecessor, Flag (&tails)[Items], T successor,
                                        const T (&input)[Items], Differ differ) {
    flag<true, true>(heads, detail::adjacent(predecessor), tails, detail::adjacent(successor), input, differ);
  }

 private:
  using adjacent_item = detail::adjacent_item<T>;

  template <bool Heads, bool Tails, int Items, class Flag, class Differ>
  CUB_EXT_DEVICE void flag(Flag (&heads)[Items], adjacent_item previous, Flag (&tails)[Items], adjacent_item next,
                           const T (&input)[Items], Differ& differ) {
    storage_.ends.template offer<Heads, Tails>(thread_, input);
    compare<Heads, Tails>(heads, previous, tails, next, input, differ);
    storage_.ends.template withdraw<Heads, Tails>(thread_);
  }

  template <int Items, class Flag, class Differ>
  CUB_EXT_DEVICE void flag_with_earlier(Flag (&heads)[Items], adjacent_item previous, const T (&input)[Items],
                                        T (&earlier)[Items], Differ& differ) {
    storage_.ends.template offer<true, false>(thread_, input);
    compare<true, false>(heads, previous, heads, {}, input, differ);
    previous = storage_.ends.before(thread_, previous);
#pragma unroll
    for (int item = Items - 1; item > 0; --item) earlier[item] = input[item - 1];
    if (previous.present) earlier[0] = previous.get();
    storage_.ends.template withdraw<true, false>(thread_);
  }

  /// Sets the flags, once every thread has offered its items.
  template <bool Heads, bool Tails, int Items, class Flag, class Differ>
  CUB_EXT_DEVICE void compare(Flag (&heads)[Items], adjacent_item previous, Flag (&tails)[Items], adjacent_item next,
                              const T (&input)[Items], Differ& differ) {
    bool starts_run[Items + 1] = {};
    if (Heads) previous = storage_.ends.before(thread_, previous);
    if (Tails) next = storage_.ends.after(thread_, next);
    if (Heads) starts_run[0] = !previous.present || test(differ, previous.get(), input[0], thread_ * Items);
#pragma unroll
    for (int item = 1; item < Items; ++item) {
      starts_run[item] = test(differ, input[item - 1], input[item], thread_ * Items + item);
    }
    if (Tails) starts_run[Items] = !next.present || test(differ, input[Items - 1], next.get(), (thread_ + 1) * Items);
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      if (Heads) heads[item] = starts_run[item];
      if (Tails) tails[item] = starts_run[item + 1];
    }
  }

  template <class Differ>
  CUB_EXT_DEVICE static bool test(Differ& differ, const T& earlier, const T& later, [[maybe_unused]] int place) {
    if constexpr (detail::is_callable<Differ, const T&, const T&, int>) {
      return static_cast<bool>(differ(earlier, later, place));
    } else {
      return static_cast<bool>(differ(earlier, later));
    }
  }

  TempStorage& storage_;
  int thread_ = detail::this_thread<DimX, DimY, DimZ>().rank;
};

}  // namespace cub_ext
