// States what a plug-in must have, so that one that lacks a member stops at a `static_assert` that names it.
//
// A contract is a class template that holds these macros, with static members to stand for the arguments of calls.
#pragma once

#include <cub_ext/core/config.cuh>

CUB_EXT_DETAIL_BEGIN

template <class T>
struct yielding {
  using type = T;
};

/// Whether `Probe` compiles for an `Owner*`, and yields a `Result`. Anything will do for `void`.
template <class Owner, class Result, class Probe>
constexpr bool yields(Probe /*probe*/) {
  if constexpr (!std::is_invocable_v<Probe, Owner*> || std::is_void_v<Result>) {
    return std::is_invocable_v<Probe, Owner*>;
  } else {
    return std::is_convertible_v<typename std::invoke_result_t<Probe, Owner*>::type, Result>;
  }
}

/// Checks a contract, as in `static_assert(holds<size_contract<Size>>)`.
template <class Contract>
inline constexpr bool holds = sizeof(Contract) > 0;  // NOLINT(bugprone-sizeof-expression): it instantiates.

CUB_EXT_DETAIL_END

#define CUB_EXT_REQUIRE_(Owner, Result, text, ...)                                             \
  static_assert(yields<Owner, Result>([](auto* self) -> yielding<__VA_ARGS__> { return {}; }), \
                "`" #Owner "` needs " text)

/// As in `CUB_EXT_REQUIRE_MEMBER(Size, std::int64_t, get())`.
#define CUB_EXT_REQUIRE_MEMBER(Owner, Result, ...) \
  CUB_EXT_REQUIRE_(Owner, Result, "the member `" #Result " " #__VA_ARGS__ "`", decltype(self->__VA_ARGS__))

#define CUB_EXT_REQUIRE_TYPE(Owner, ...)                       \
  CUB_EXT_REQUIRE_(Owner, void, "the type `" #__VA_ARGS__ "`", \
                   typename std::remove_pointer_t<decltype(self)>::__VA_ARGS__)
