// What a sort works on: keys, values and an order. The orders are in orders/.
#pragma once

#include <cub_ext/agent/bucket/contract.cuh>
#include <cub_ext/agent/sort/tuning.cuh>
#include <cub_ext/core/no_values.cuh>

CUB_EXT_DETAIL_BEGIN

/// What an order must have.
template <class Order, class Key>
struct order_contract {
  /// What the order compares of a key.
  CUB_EXT_REQUIRE_TYPE(Order, projection);
  /// A constant: whether the projection is one unsigned integer. Blocks can then spread keys, and need not merge them.
  CUB_EXT_REQUIRE_MEMBER(Order, bool, is_numeric);
  /// A constant: whether the order is that of a range of bits. It then has all that `radix_order` has.
  CUB_EXT_REQUIRE_MEMBER(Order, bool, has_digits);
  /// A constant: whether it is known to be a strict weak order. Any other may be inconsistent, and must lose no item.
  CUB_EXT_REQUIRE_MEMBER(Order, bool, is_strict);
  /// A constant: whether it may read memory. Tiles then leave it L1.
  CUB_EXT_REQUIRE_MEMBER(Order, bool, looks_up);
  /// A constant: whether it calls a function of the user's. See `most_block_threads`.
  CUB_EXT_REQUIRE_MEMBER(Order, bool, runs_users_code);

  static Key key;
  static typename Order::projection projected;

  CUB_EXT_REQUIRE_MEMBER(Order, void, project(key));
  CUB_EXT_REQUIRE_MEMBER(Order, bool, precedes(projected, projected));
  /// The same as `precedes` on the two keys' projections.
  CUB_EXT_REQUIRE_MEMBER(Order, bool, operator()(key, key));
};

/// What the sort kernels work on. `Order` meets the `order_contract`, and `Values` may be `no_values`.
template <class Keys, class Values, class Order>
struct sort_problem {
  static_assert(holds<order_contract<Order, typename Keys::item>>);

  using key = typename Keys::item;
  using value = typename Values::item;
  using keys_type = Keys;
  using values_type = Values;
  using order_type = Order;
  static constexpr bool has_values = are_given<Values>;
  static constexpr bool runs_users_code = Keys::runs_users_code || Values::runs_users_code || Order::runs_users_code;
  static constexpr int most_threads = most_block_threads<runs_users_code>;

  Keys keys;
  Values values;
  Order order;

  /// The pass that moves both columns by these `Buckets`.
  template <class Buckets>
  using pass = std::conditional_t<has_values, bucket_problem<Buckets, Keys, Values>, bucket_problem<Buckets, Keys>>;

  template <class Buckets>
  CUB_EXT_DEVICE pass<Buckets> pass_by(Buckets buckets) {
    if constexpr (has_values) {
      return {buckets, {keys, values}};
    } else {
      return {buckets, {keys}};
    }
  }

  CUB_EXT_DEVICE void prefetch(column_buffer from, std::int64_t begin, int count) {
    detail::view_of(keys, from, begin).prefetch(count);
    if constexpr (has_values) detail::view_of(values, from, begin).prefetch(count);
  }

  /// The block copies `count` items of both columns.
  CUB_EXT_DEVICE void copy(buffer_place from, buffer_place to, std::int64_t count) {
    copy(keys, from, to, count);
    if constexpr (has_values) copy(values, from, to, count);
  }

 private:
  template <class Column>
  static CUB_EXT_DEVICE void copy(Column& column, buffer_place from, buffer_place to, std::int64_t count) {
    const auto source = detail::view_of(column, from.buffer, from.begin);
    const auto target = detail::view_of(column, to.buffer, to.begin);
    if constexpr (moves_as_bytes<typename Column::item>) {
      constexpr int batch = clamp(32 / bytes_of<typename Column::item>, 1, 8);
#pragma unroll 1
      for (std::int64_t first = threadIdx.x; first < count; first += batch * blockDim.x) {
        uninitialized<typename Column::item> items[batch] = {};
#pragma unroll
        for (int row = 0; row < batch; ++row) {
          if (first + row * blockDim.x < count) items[row].set(source[first + row * blockDim.x]);
        }
#pragma unroll
        for (int row = 0; row < batch; ++row) {
          if (first + row * blockDim.x < count) target.write(first + row * blockDim.x, items[row].get());
        }
      }
    } else {
      for (std::int64_t index = threadIdx.x; index < count; index += blockDim.x) target.write(index, source[index]);
    }
  }
};

CUB_EXT_DETAIL_END
