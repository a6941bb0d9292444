// Takes a call of CUB to our kernels if they serve it, and otherwise to CUB's.
//
// A `Call` stands for one name, such as `ExclusiveSum`. It has the `name` for the report, and `in<Library>(arguments)`,
// which makes the call in a class such as `cub_ext::DeviceScan`.
#pragma once

#include <cub/config.cuh>
#include <cub/detail/detect_cuda_runtime.cuh>

#include <cub_ext/runtime/status.cuh>
#include <cub_ext/runtime/trace.cuh>

CUB_EXT_DETAIL_BEGIN
namespace overlay {

/// A program that was built with the overlay prints its table even if that is empty.
inline const call_report* const report = reports_calls() ? &call_report::open() : nullptr;

// CUB accepts two kinds of argument that our own calls refuse.

template <class Key>
CUB_EXT_HOST_DEVICE int within_key(int end_bit) {
  return smaller(end_bit, CHAR_BIT * bytes_of<Key>);
}

template <class Size>
CUB_EXT_HOST_DEVICE Size at_least_zero(Size num_segments) {
  if constexpr (std::is_signed_v<Size>) {
    return larger<Size>(num_segments, 0);
  } else {
    return num_segments;
  }
}

template <class Call, class Library, class... Arguments>
auto try_call(int) -> decltype(Call::template in<Library>(std::declval<Arguments>()...), std::true_type{});
template <class Call, class Library, class... Arguments>
std::false_type try_call(...);

/// Whether `Library` has an overload for these arguments.
template <class Call, class Library, class... Arguments>
inline constexpr bool takes = decltype(overlay::try_call<Call, Library, Arguments...>(0))::value;

/// Whether arguments start as those of a call in two phases do.
template <class... Arguments>
inline constexpr bool starts_with_storage = false;
template <class Storage, class... Rest>
inline constexpr bool starts_with_storage<Storage, std::size_t&, Rest...> = std::is_convertible_v<Storage, void*>;

/// Where a call reports the size of its storage, or null if it is no such query.
template <class First, class Second, class... Rest>
std::size_t* queried_bytes([[maybe_unused]] First& first, [[maybe_unused]] Second& second, Rest&... /*rest*/) {
  if constexpr (starts_with_storage<First&, Second&>) {
    if (static_cast<void*>(first) == nullptr) return &second;
  }
  return nullptr;
}

/// Our call. If kernels can make calls too, the storage that the host asks for must serve theirs, which are CUB's.
template <class Call, class Ours, class Stock, class... Arguments>
cudaError_t call_ours(Arguments&&... arguments) {
  CUB_EXT_TRY(Call::template in<Ours>(arguments...));
#ifdef CUB_RDC_ENABLED
  if constexpr (takes<Call, Stock, Arguments&...>) {
    if (std::size_t* const bytes = overlay::queried_bytes(arguments...); bytes != nullptr) {
      const std::size_t our_bytes = *bytes;
      CUB_EXT_TRY(Call::template in<Stock>(arguments...));
      *bytes = larger(*bytes, our_bytes);
    }
  }
#endif
  return cudaSuccess;
}

/// Makes the call in `Ours` if that is the `Server`, and otherwise in `Stock`. A kernel always makes it in `Stock`.
///
/// Arguments that neither class takes go to ours, which says what is wrong with them.
CUB_EXT_ANY_SPACE
template <class Call, class Ours, class Stock, served_by Server, class Size, class... Arguments>
CUB_RUNTIME_FUNCTION cudaError_t route([[maybe_unused]] const Size& size, Arguments&&... arguments) {
  constexpr bool stock_takes = takes<Call, Stock, Arguments...>;
  constexpr bool is_ours = Server == served_by::us || !stock_takes;
#if defined(__CUDA_ARCH__) && defined(CUB_RDC_ENABLED)
  // The host's call stays in the source, since only kernels that this pass sees get compiled.
  if constexpr (is_ours) {
    if (false) overlay::call_ours<Call, Ours, Stock>(arguments...);
  }
  if constexpr (stock_takes) {
    return Call::template in<Stock>(static_cast<Arguments&&>(arguments)...);
  } else {
    return cudaErrorNotSupported;
  }
#else
  if constexpr (is_ours) {
    return overlay::call_ours<Call, Ours, Stock>(arguments...);
  } else {
    const traced_call trace(overlay::queried_bytes(arguments...) == nullptr, Call::name, size, Server);
    return Call::template in<Stock>(static_cast<Arguments&&>(arguments)...);
  }
#endif
}

}  // namespace overlay
CUB_EXT_DETAIL_END
