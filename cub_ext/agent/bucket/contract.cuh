// What a problem must have to run on the bucket pass: a way to find each item's bucket, and any number of columns.
// docs/design-sort.md says how the pass works, and docs/contributing.md walks through a problem.
#pragma once

#include <cub_ext/agent/bucket/columns.cuh>
#include <cub_ext/core/contract.cuh>
#include <cuda/std/tuple>

CUB_EXT_DETAIL_BEGIN

/// What finds the buckets, which are numbered from zero and lie below `most_buckets`.
template <class Buckets, class Key>
struct buckets_contract {
  /// A constant: whether an earlier kernel has stored each item's bucket. If not, a function of its key gives it.
  CUB_EXT_REQUIRE_MEMBER(Buckets, bool, are_stored);
  /// A constant: whether it calls a function of the user's. See `most_block_threads`.
  CUB_EXT_REQUIRE_MEMBER(Buckets, bool, runs_users_code);

  struct if_computed {
    static const Key key;

    /// The bucket of a key. It may be called more than once for an item, and must give the same bucket each time. It
    /// may also be called on stale or zeroed keys, whose buckets are dropped.
    CUB_EXT_REQUIRE_MEMBER(Buckets, unsigned, operator()(key));
  };

  struct if_stored {
    /// Each item's bucket, from `scatter_tile::first_stored` on. The pass reads whole aligned vectors of these bytes.
    CUB_EXT_REQUIRE_MEMBER(Buckets, const std::uint8_t*, bytes);
  };

  static_assert(holds<std::conditional_t<Buckets::are_stored, if_stored, if_computed>>);
};

/// What the pass moves. `moved_column` has all of this.
template <class Column>
struct column_contract {
  CUB_EXT_REQUIRE_TYPE(Column, item);
  /// A constant: the size of an item, or zero for items that must not pass through registers and shared memory.
  CUB_EXT_REQUIRE_MEMBER(Column, int, staged_bytes);
  /// A constant: whether its iterators or its items' copies are the user's code.
  CUB_EXT_REQUIRE_MEMBER(Column, bool, runs_users_code);
  /// An iterator for each `column_buffer`. The pass uses only the two that it is told to.
  CUB_EXT_REQUIRE_MEMBER(Column, void, input[0]);
  CUB_EXT_REQUIRE_MEMBER(Column, void, output[0]);
  CUB_EXT_REQUIRE_MEMBER(Column, typename Column::item*, spare);
};

/// One pass. It moves the items of all columns alike: bucket by bucket, and within a bucket in their old order.
///
/// A kernel makes this from its own parameters. The first column has the keys.
template <class Buckets, class Keys, class... Others>
struct bucket_problem {
  static_assert(holds<column_contract<Keys>> && (holds<column_contract<Others>> && ...));
  static_assert(holds<buckets_contract<Buckets, typename Keys::item>>);

  using buckets_type = Buckets;
  template <std::size_t Index>
  using column = cuda::std::tuple_element_t<Index, cuda::std::tuple<Keys, Others...>>;
  using column_indices = std::index_sequence_for<Keys, Others...>;

  static constexpr int most_threads =
      most_block_threads<((Buckets::runs_users_code || Keys::runs_users_code) || ... || Others::runs_users_code)>;

  /// How many 32-bit words of an item in column `index` are staged. Columns get room in their order, while it lasts.
  static constexpr int staged_words(std::size_t index) {
    const int wanted[] = {divide_up(Keys::staged_bytes, 4), divide_up(Others::staged_bytes, 4)...};
    int room = most_staged_words;
    for (std::size_t earlier = 0; earlier < index; ++earlier) room -= wanted[earlier] <= room ? wanted[earlier] : 0;
    return wanted[index] <= room ? wanted[index] : 0;
  }

  Buckets buckets;
  cuda::std::tuple<Keys&, Others&...> columns;
};

CUB_EXT_DETAIL_END
