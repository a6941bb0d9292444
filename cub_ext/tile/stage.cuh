// A tile's items in its block's memory, as the lookback, merge and segment kernels load and store them.
#pragma once

#include <cub_ext/core/contract.cuh>
#include <cub_ext/tile/copy_group.cuh>

CUB_EXT_DETAIL_BEGIN

template <class T>
inline constexpr int stage_alignment = larger(vector_bytes, static_cast<int>(alignof(T)));

/// Room for `Items` items for each of a `copy_group`'s `Threads`.
template <class T, int Items, int Threads = warp_threads, int SpareBytes = 0>
struct alignas(stage_alignment<T>) staged_items {
  static constexpr int capacity_bytes = Threads * Items * bytes_of<T>;
  unsigned char bytes[capacity_bytes + SpareBytes];

  CUB_EXT_DEVICE T* items() { return reinterpret_cast<T*>(bytes); }
  CUB_EXT_DEVICE uninitialized<T>* places() { return reinterpret_cast<uninitialized<T>*>(bytes); }
  CUB_EXT_DEVICE uninitialized<T>& at(int byte) { return *reinterpret_cast<uninitialized<T>*>(bytes + byte); }
  CUB_EXT_DEVICE T* of_thread(int rank) { return items() + rank * Items; }

  /// Starts to load `count` items to the front, where lanes can read them in vectors.
  template <int Batch = load_batch, class Group, class It>
  CUB_EXT_DEVICE void load(const Group& group, It from, int count) {
    group.template load<Batch>(items(), from, count);
  }

  /// Starts to load `count` of an input's `size` items to the `free` byte or just after. Returns where they begin.
  ///
  /// Plain memory keeps its alignment, and is read out to whole vectors where the input has them, so that one bulk copy
  /// brings it all. That takes up to two spare vectors.
  template <class Group, class It>
  CUB_EXT_DEVICE int append(const Group& group, It input, std::int64_t begin, int count, std::int64_t size, int& free) {
    int start = free;
    const int length = count * bytes_of<T>;
    if constexpr (points_to<It, T>) {
      const int lead = detail::misalignment(input + begin);
      start += lead;
      const auto before = static_cast<int>(smaller<std::int64_t>(lead, begin * bytes_of<T>));
      const auto after = static_cast<int>(
          smaller<std::int64_t>(-(lead + length) & (vector_bytes - 1), (size - begin - count) * bytes_of<T>));
      if (count > 0) {
        group.template load_bytes<vector_bytes>(
            bytes + start - before, reinterpret_cast<const char*>(input + begin) - before, before + length + after);
      }
    } else {
      group.load(&at(start).get(), input + begin, count);
    }
    free = round_up(start + length, stage_alignment<T>);
    return start;
  }

  /// Writes each thread's blocked items over the stage, aligned as the output is, and starts to store the first
  /// `count`.
  template <class Group, class Out>
  CUB_EXT_DEVICE void store(const Group& group, const uninitialized<T> (&own)[Items], Out out, int count) {
    static_assert(SpareBytes >= vector_bytes);
    uninitialized<T>* tile = &at(0);
    if constexpr (points_to<Out, T>) tile = &at(detail::misalignment(out));
    group.sync();
#pragma unroll
    for (int index = 0; index < Items; ++index) tile[group.rank * Items + index] = own[index];
    group.hand_over_stage();
    group.template store<true>(out, &tile->get(), count);
  }
};

/// A warp's inputs and its results, in the same memory if their items have the same size.
template <class In, class Out, int Items, bool Overlaid = sizeof(In) == sizeof(Out)>
struct staged_pair {
  staged_items<In, Items> in;
  staged_items<Out, Items> out;
};

template <class In, class Out, int Items>
struct staged_pair<In, Out, Items, true> {
  union {
    staged_items<In, Items> in;
    staged_items<Out, Items> out;
  };
};

/// What a part of a problem must say if it brings an input of its own into a tile.
template <class Part>
struct staging_contract {
  /// How many bytes it adds to each item. The tile's shape follows from all parts' together.
  CUB_EXT_REQUIRE_MEMBER(Part, int, staged_bytes);
  /// The memory that it needs for a warp whose lanes have that many items.
  CUB_EXT_REQUIRE_TYPE(Part, template stage<1>);
};

/// The base of a part that stages items of type `T`, or with `void` nothing.
template <class T>
struct stages {
  static constexpr int staged_bytes = bytes_of<T>;
  template <int Items>
  using stage = staged_items<T, Items>;
};

template <>
struct stages<void> {
  static constexpr int staged_bytes = 0;
  template <int Items>
  struct stage {};
};

CUB_EXT_DETAIL_END
