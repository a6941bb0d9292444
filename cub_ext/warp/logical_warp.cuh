// Where a thread stands in its logical warp, and what the storage of all collectives has in common.
#pragma once

#include <cub_ext/platform/platform.cuh>

namespace cub_ext {

/// The value type of a sort without values. Anything may be assigned to it, and is dropped.
struct NullType {
  using value_type = NullType;

  NullType() = default;

  template <class T>
  CUB_EXT_HOST_DEVICE explicit NullType(const T& /*dropped*/) {}

  template <class T>
  CUB_EXT_HOST_DEVICE NullType& operator=(const T& /*dropped*/) {
    return *this;
  }

  friend CUB_EXT_HOST_DEVICE bool operator==(NullType /*a*/, NullType /*b*/) { return true; }
  friend CUB_EXT_HOST_DEVICE bool operator!=(NullType /*a*/, NullType /*b*/) { return false; }
};

}  // namespace cub_ext

namespace cub_ext::detail {

/// The base of each collective's `TempStorage`. CUB's wraps its contents, which `Alias` gives. Ours needs no wrapper.
template <class Storage>
struct aliased {  // NOLINT(*-crtp-constructor-accessibility): a storage must stay an aggregate.
  CUB_EXT_HOST_DEVICE Storage& Alias() { return static_cast<Storage&>(*this); }
};

/// The storage of a collective that needs none.
struct no_storage : aliased<no_storage> {};

/// Stands in for an exchange that a load or a store does not use.
struct no_exchange {
  using TempStorage = no_storage;
};

/// A mask of the first `count` lanes, from 1 to 32.
CUB_EXT_HOST_DEVICE constexpr unsigned first_lanes(int count) { return all_lanes >> (warp_threads - count); }

/// The group of `Lanes` adjacent lanes that holds the calling thread.
template <int Lanes>
struct logical_warp {
  static_assert(Lanes > 0 && Lanes <= warp_threads, "a logical warp has 1 to 32 threads");

  int lane = lane_id() % Lanes;
  int first = Lanes == warp_threads ? 0 : lane_id() - lane;  ///< Where the group starts in its physical warp.
  unsigned members = detail::first_lanes(Lanes) << first;
};

}  // namespace cub_ext::detail
