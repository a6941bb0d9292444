// What the overlay's `cub::Dispatch*` classes share.
//
// Such a class derives from CUB's, which a macro has renamed. If it has CUB's default tuning, it hides `Dispatch`.
#pragma once

#include <cub_ext_overlay/route.cuh>

CUB_EXT_DETAIL_BEGIN
namespace overlay {

/// The `Call` for `route`. `Ours` is a class with a `name` and a `Dispatch` that takes CUB's arguments.
template <class Ours>
struct dispatch_call {
  static constexpr const char* name = Ours::name;

  CUB_EXT_ANY_SPACE
  template <class Library, class... Arguments>
  CUB_RUNTIME_FUNCTION static auto in(Arguments&&... arguments)
      -> decltype(Library::Dispatch(static_cast<Arguments&&>(arguments)...)) {
    return Library::Dispatch(static_cast<Arguments&&>(arguments)...);
  }
};

/// A call with `Extras`, which are arguments after the stream, stays CUB's.
template <class Ours, class Stock, std::size_t Extras, class Size, class... Arguments>
CUB_RUNTIME_FUNCTION cudaError_t route_dispatch(const Size& size, Arguments&&... arguments) {
  constexpr served_by by_types = Ours::is_served ? served_by::us : served_by::stock_for_types;
  return overlay::route<dispatch_call<Ours>, Ours, Stock, (Extras > 0 ? served_by::stock_for_form : by_types)>(
      size, static_cast<Arguments&&>(arguments)...);
}

}  // namespace overlay
CUB_EXT_DETAIL_END
