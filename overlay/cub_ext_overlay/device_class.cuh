// What the overlay's `cub::Device*` classes are made of.
//
// Such a class derives from CUB's, which a macro has renamed, and hides each call that we have behind two kinds of
// overloads. Its *plain forms* repeat our signatures with a stream, so they take all that only a signature can: a
// literal 0, braces, or explicit template arguments. Its *open forms* take every other list of arguments that CUB's
// class or ours does, such as those with an environment.
#pragma once

#include <utility>

#include <cub_ext/device/environment.cuh>
#include <cub_ext_overlay/route.cuh>

CUB_EXT_DETAIL_BEGIN
namespace overlay {

/// Whether the last argument of a call is a stream, or an environment whose requirements we meet.
template <class Last, class Env = std::decay_t<Last>>
constexpr bool says_where() {
  if constexpr (detail::may_be_operator<Env>()) {
    return false;
  } else {
    return env::can_serve<Env>;
  }
}

/// Asks `can_serve` about the arguments, without the last if that `says_where`. It moves them to `Seen` one by one.
template <class Call, class... Seen, class Next, class... Rest>
constexpr bool serves(type_list<Seen...> /*seen*/, type_list<Next, Rest...> /*unseen*/) {
  if constexpr (sizeof...(Rest) > 0) {
    return overlay::serves<Call>(type_list<Seen..., Next>{}, type_list<Rest...>{});
  } else if constexpr (overlay::says_where<Next>()) {
    return Call::template is_served<Seen...>;
  } else {
    return Call::template is_served<Seen..., Next>;
  }
}

/// The same for all arguments of a call, which may start with its storage.
template <class Call, class First, class Second, class... Rest>
constexpr bool serves_all() {
  if constexpr (starts_with_storage<First, Second> && sizeof...(Rest) > 0) {
    if constexpr (overlay::serves<Call>(type_list<>{}, type_list<Rest...>{})) {
      return true;
    } else {
      return overlay::serves<Call>(type_list<>{}, type_list<First, Second, Rest...>{});
    }
  } else {
    return overlay::serves<Call>(type_list<>{}, type_list<First, Second, Rest...>{});
  }
}

/// Who serves an open form. Explicit template arguments may convert the others, which `can_serve` would not see.
template <class Call, class... Arguments>
constexpr served_by server_of() {
  if constexpr (Call::names_types || !takes<Call, typename Call::ours, Arguments&...>) {
    return served_by::stock_for_form;
  } else {
    return overlay::serves_all<Call, Arguments...>() ? served_by::us : served_by::stock_for_types;
  }
}

template <class Call, class... Arguments>
inline constexpr bool is_taken =  // NOLINTNEXTLINE(readability-redundant-typename): C++17 needs them.
    takes<Call, typename Call::stock, Arguments...> || takes<Call, typename Call::ours, Arguments&...>;

/// A literal 0 for the stream reaches an open form as an integer. Returns its place if the call may have one, or -1.
/// The stream comes last, or before an old CUB's `debug_synchronous`.
template <class Call, class... Arguments>
constexpr int place_of_zero() {
  constexpr int count = sizeof...(Arguments);
  constexpr bool is_flag[] = {std::is_same_v<std::decay_t<Arguments>, bool>...};
  constexpr bool is_integer[] = {(std::is_integral_v<Arguments> && !std::is_same_v<Arguments, bool>)...};
  constexpr int place = is_flag[count - 1] ? count - 2 : count - 1;
  return is_integer[place] && !is_taken<Call, Arguments...> ? place : -1;
}

/// An argument of an open form, which becomes the default stream if it `IsZero`.
template <bool IsZero, class Argument>
struct passed {
  using type = Argument;
  static CUB_EXT_HOST_DEVICE Argument&& as_meant(Argument& argument) { return static_cast<Argument&&>(argument); }
};

template <class Argument>
struct passed<true, Argument> {
  using type = cudaStream_t;
  static CUB_EXT_HOST_DEVICE cudaStream_t as_meant(Argument& /*zero*/) { return nullptr; }
};

template <class Call, class Places, class... Arguments>
struct open_form;

template <class Call, int... Places, class... Arguments>
struct open_form<Call, std::integer_sequence<int, Places...>, Arguments...> {
  static constexpr int zero = overlay::place_of_zero<Call, Arguments...>();

  /// Whether the call is one for an open form, and not for one of the `PlainForms`.
  template <class PlainForms>
  static constexpr bool applies() {
    if constexpr (takes<Call, PlainForms, typename passed<Places == zero, Arguments>::type...>) {
      return false;
    } else {
      return is_taken<Call, typename passed<Places == zero, Arguments>::type...>;
    }
  }

  CUB_RUNTIME_FUNCTION static cudaError_t run(Arguments&... arguments) {
    constexpr served_by server = overlay::server_of<Call, typename passed<Places == zero, Arguments>::type...>();
    return overlay::route<Call, typename Call::ours, typename Call::stock, server>(
        std::int64_t{unknown_size}, passed<Places == zero, Arguments>::as_meant(arguments)...);
  }
};

template <class Call, class... Arguments>
using open_form_for = open_form<Call, std::make_integer_sequence<int, sizeof...(Arguments)>, Arguments...>;

template <class Call, class PlainForms, class... Arguments>
constexpr bool is_open() {
  if constexpr (sizeof...(Arguments) < 2 || takes<Call, PlainForms, Arguments...>) {
    return false;
  } else {
    return open_form_for<Call, Arguments...>::template applies<PlainForms>();
  }
}

template <class Call, class PlainForms, class... Arguments>
using if_open = std::enable_if_t<overlay::is_open<Call, PlainForms, Arguments...>(), int>;

template <class Call, class... Arguments>
CUB_RUNTIME_FUNCTION cudaError_t route_open(Arguments&&... arguments) {
  return open_form_for<Call, Arguments...>::run(arguments...);
}

template <class Call, class Size, class... Parameters>
CUB_RUNTIME_FUNCTION cudaError_t route_plain(const Size& size, Parameters&... parameters) {
  constexpr bool is_served = overlay::serves_all<Call, Parameters&...>();
  return overlay::route<Call, typename Call::ours, typename Call::stock,
                        is_served ? served_by::us : served_by::stock_for_types>(size, parameters...);
}

}  // namespace overlay
CUB_EXT_DETAIL_END

#define CUB_EXT_OVERLAY_LIST(...) __VA_ARGS__

/// Defines `Name_call`, a `Call` for `route` whose template arguments are those that the caller gave explicitly.
///
/// A few calls start with numbers. `numbers` declares them and `given` repeats them, both in parentheses and with a
/// comma after each.
#define CUB_EXT_OVERLAY_CALL(Class, Name, numbers, given)                                                         \
  template <CUB_EXT_OVERLAY_LIST numbers class... Types>                                                          \
  struct Name##_call {                                                                                            \
    using ours = ::cub_ext::Class;                                                                                \
    using stock = Stock##Class;                                                                                   \
    static constexpr const char* name = #Class "::" #Name;                                                        \
    static constexpr bool names_types = sizeof...(Types) > 0;                                                     \
    template <class... Arguments>                                                                                 \
    static constexpr bool is_served = ours::can_serve::Name<CUB_EXT_OVERLAY_LIST given Arguments...>;             \
    CUB_EXT_ANY_SPACE                                                                                             \
    template <class Library, class... Arguments>                                                                  \
    CUB_EXT_ABI_TAG CUB_RUNTIME_FUNCTION static auto in(Arguments&&... arguments)                                 \
        -> decltype(Library::template Name<CUB_EXT_OVERLAY_LIST given Types...>(                                  \
            static_cast<Arguments&&>(arguments)...)) {                                                            \
      return Library::template Name<CUB_EXT_OVERLAY_LIST given Types...>(static_cast<Arguments&&>(arguments)...); \
    }                                                                                                             \
  }

/// Declares the plain forms of `Name` in a class, and defines its open forms. The second is for a literal `NULL`.
#define CUB_EXT_OVERLAY_OPEN_FORMS(PlainForms, Name, numbers, given)                                                   \
  using PlainForms::Name;                                                                                              \
  template <CUB_EXT_OVERLAY_LIST numbers class... Types, class... Arguments,                                           \
            class Call = PlainForms::Name##_call<CUB_EXT_OVERLAY_LIST given Types...>,                                 \
            ::cub_ext::detail::overlay::if_open<Call, PlainForms, Arguments...> = 0>                                   \
  CUB_EXT_ABI_TAG CUB_RUNTIME_FUNCTION static cudaError_t Name(Arguments&&... arguments) {                             \
    return ::cub_ext::detail::overlay::route_open<Call>(static_cast<Arguments&&>(arguments)...);                       \
  }                                                                                                                    \
  template <CUB_EXT_OVERLAY_LIST numbers class... Types, class... Arguments,                                           \
            class Call = PlainForms::Name##_call<CUB_EXT_OVERLAY_LIST given Types...>,                                 \
            ::cub_ext::detail::overlay::if_open<Call, PlainForms, ::std::nullptr_t, ::std::size_t&, Arguments...> = 0> \
  CUB_EXT_ABI_TAG CUB_RUNTIME_FUNCTION static cudaError_t Name(::std::nullptr_t, ::std::size_t& temp_storage_bytes,    \
                                                               Arguments&&... arguments) {                             \
    return ::cub_ext::detail::overlay::route_open<Call>(nullptr, temp_storage_bytes,                                   \
                                                        static_cast<Arguments&&>(arguments)...);                       \
  }
