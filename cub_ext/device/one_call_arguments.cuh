// How the one-call API takes ranges, streams and memory resources.
#pragma once

#include <stdexcept>
#include <string>

#include <cub_ext/core/sizes.cuh>
#include <cub_ext/device/scratch.cuh>

namespace cub_ext {

/// Where a call runs, and where its scratch comes from: by default the library's stream-ordered pool.
class env {
 public:
  env(cudaStream_t stream = nullptr) : stream_(stream) {}

  /// From a `cuda::stream_ref`.
  template <class Stream,
            class = std::enable_if_t<std::is_same_v<decltype(std::declval<Stream>().get()), cudaStream_t>>>
  env(const Stream& stream) : stream_(stream.get()) {}

  /// `resource` has `allocate(stream, bytes, alignment)` and `deallocate(stream, memory, bytes, alignment)`, as CCCL's
  /// memory resources do. It is held by reference.
  template <class Resource>
  env(const env& where, Resource& resource)
      : stream_(where.stream_),
        resource_(const_cast<std::remove_const_t<Resource>*>(&resource)),
        allocate_([](void* self, cudaStream_t stream, std::size_t bytes, std::size_t alignment) -> void* {
          return static_cast<Resource*>(self)->allocate(stream, bytes, alignment);
        }),
        deallocate_([](void* self, cudaStream_t stream, void* memory, std::size_t bytes, std::size_t alignment) {
          static_cast<Resource*>(self)->deallocate(stream, memory, bytes, alignment);
        }) {}

  cudaStream_t stream() const { return stream_; }

  CUB_EXT_ABI_TAG void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t alignment) const {
    return resource_ != nullptr ? allocate_(resource_, stream, bytes, alignment)
                                : detail::pool_resource::allocate(stream, bytes, alignment);
  }

  CUB_EXT_ABI_TAG void deallocate(cudaStream_t stream, void* memory, std::size_t bytes, std::size_t alignment) const {
    resource_ != nullptr ? deallocate_(resource_, stream, memory, bytes, alignment)
                         : detail::pool_resource::deallocate(stream, memory, bytes, alignment);
  }

 private:
  cudaStream_t stream_;
  void* resource_ = nullptr;
  void* (*allocate_)(void*, cudaStream_t, std::size_t, std::size_t) = nullptr;
  void (*deallocate_)(void*, cudaStream_t, void*, std::size_t, std::size_t) = nullptr;
};

namespace args {

/// A range made of any iterator and any size, also a deferred one.
template <class It, class Size>
struct counted {
  counted(It first, Size size) : first(first), count(size) {}
  It data() const { return first; }
  Size size() const { return count; }

  It first;
  Size count;
};

/// The first `*count` items of a contiguous range, where `count` is on the device.
template <class Range, class It>
auto first(Range&& range, It count) {
  return counted(range.data(), deferred(count, bounds(0, static_cast<std::int64_t>(range.size()))));
}

}  // namespace args

namespace detail {
inline namespace CUB_EXT_ABI {

template <class T, class = void>
inline constexpr bool is_range = false;
template <class T>
inline constexpr bool
    is_range<T, std::void_t<decltype(std::declval<T&>().data()), decltype(std::declval<T&>().size())>> = true;

template <class Range>
auto size_of(const Range& range) {
  static_assert(is_range<Range>, "the input needs a size: pass a range, or args::counted(iterator, size)");
  return range.size();
}

template <class Range>
std::int64_t capacity_of(const Range& range) {
  return detail::as_size(detail::size_of(range)).capacity;
}

/// Where an argument starts. If it is a range, it must have `needed` items.
template <class Argument>
auto start_of(Argument& argument, [[maybe_unused]] std::int64_t needed = 0, [[maybe_unused]] const char* function = "",
              [[maybe_unused]] const char* name = "") {
  if constexpr (is_range<Argument>) {
    if (detail::capacity_of(argument) < needed && needed > 0) {
      throw std::length_error(std::string("cub_ext::") + function + ": `" + name + "` has " +
                              std::to_string(detail::capacity_of(argument)) + " items, but needs " +
                              std::to_string(needed));
    }
    return argument.data();
  } else {
    return argument;
  }
}

/// An output whose length depends on the data. Nothing is written past the end of a range.
template <class Output>
auto sink_of(Output& output) {
  if constexpr (is_range<Output>) {
    return args::bounded(output.data(), detail::capacity_of(output));
  } else {
    return output;
  }
}

template <class Operator>
Operator operator_of(const Operator& op) {
  static_assert(!std::is_convertible_v<Operator, env>,
                "the stream is in an operator's place: pass {} for the default operator before it");
  return op;
}

}  // namespace CUB_EXT_ABI
}  // namespace detail
}  // namespace cub_ext
