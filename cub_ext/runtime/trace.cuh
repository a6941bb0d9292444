// Shows a call to a profiler as an NVTX range, and counts it for the report at exit.
#pragma once

#include <cuda/std/type_traits>

#include <cub_ext/core/sizes.cuh>
#include <cub_ext/runtime/call_report.cuh>

// There are ranges wherever CUB has them. Before CCCL 2.4 it has none, so a program may go on to include NVTX 2, which
// cannot share a file with NVTX 3.
#if __has_include(<nvtx3/nvToolsExt.h>) && !defined(NVTX_DISABLE) && !defined(CCCL_DISABLE_NVTX) && \
    CCCL_VERSION >= 2004000 && (!defined(NVTX_VERSION) || NVTX_VERSION >= 3)
#define CUB_EXT_HAS_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

CUB_EXT_DETAIL_BEGIN

#ifdef CUB_EXT_HAS_NVTX

inline nvtxDomainHandle_t nvtx_domain() {
  static nvtxDomainHandle_t domain = nvtxDomainCreateA("cub_ext");
  return domain;
}

inline void push_range(const char* name) {
  nvtxEventAttributes_t range{};
  range.version = NVTX_VERSION;
  range.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  range.messageType = NVTX_MESSAGE_TYPE_ASCII;
  range.message.ascii = name;
  nvtxDomainRangePushEx(nvtx_domain(), &range);
}

inline void pop_range() { nvtxDomainRangePop(nvtx_domain()); }

#else

inline void push_range(const char* /*name*/) {}
inline void pop_range() {}

#endif

/// A size as the report shows it. For one on the device, that is its upper bound.
template <class Size>
std::int64_t reported_size([[maybe_unused]] const Size& size) {
  if constexpr (is_only_size<Size>) {
    const std::int64_t capacity = detail::as_any_size(size).capacity;
    return capacity == no_capacity ? unknown_size : capacity;
  } else {
    return unknown_size;
  }
}

/// Lives as long as a call does. The report counts only the call that the program made, and none inside it.
class traced_call {
 public:
  /// A query of the storage's size, in which the call is not `running`, leaves no trace. The `name` is a literal.
  template <class Size>
  traced_call(bool running, const char* name, const Size& size, served_by server = served_by::us)
      : has_range_(running && server == served_by::us), is_nesting_(running && reports_calls()) {
    if (is_nesting_ && ++depth() == 1) call_report::add(name, detail::reported_size(size), server);
    if (has_range_) push_range(name);
  }

  traced_call(const traced_call&) = delete;
  traced_call& operator=(const traced_call&) = delete;

  ~traced_call() {
    if (has_range_) pop_range();
    if (is_nesting_) --depth();
  }

 private:
  static int& depth() {
    thread_local int open_calls = 0;
    return open_calls;
  }

  bool has_range_;  ///< A stock call has CUB's own.
  bool is_nesting_;
};

CUB_EXT_DETAIL_END
