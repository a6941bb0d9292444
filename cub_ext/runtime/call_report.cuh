// The table of calls that a program prints at its exit, if `CUB_EXT_REPORT` is 1.
#pragma once

#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include <cub_ext/core/integers.cuh>
#include <cub_ext/runtime/spin_lock.cuh>

CUB_EXT_DETAIL_BEGIN

/// Who served a call, and why.
enum class served_by : std::uint8_t { us, stock_for_types, stock_for_form };

inline constexpr std::int64_t unknown_size = -1;

inline bool reports_calls() {
  static const bool is_on = [] {
    const char* const setting = std::getenv("CUB_EXT_REPORT");
    return setting != nullptr && *setting == '1';
  }();
  return is_on;
}

/// Each shared library has one, which it prints once it is opened. Rows are never freed, as calls come from
/// destructors.
class call_report {
 public:
  static call_report& open() {
    static call_report& report = *new call_report;
    static const int registered = std::atexit([] { report.print(); });
    static_cast<void>(registered);
    return report;
  }

  /// Counts one call. Its `name` is a literal.
  static void add(const char* name, std::int64_t size, served_by server) {
    call_report& report = open();
    const spin_lock lock(report.is_locked_);
    row& own = report.row_of(name, server);
    ++own.calls;
    if (size < 0) return;
    ++own.sized_calls;
    own.least = smaller(own.least, size);
    own.greatest = larger(own.greatest, size);
    own.total += static_cast<double>(size);
  }

 private:
  struct row {
    const char* name;
    served_by server;
    row* next;
    std::int64_t calls = 0, sized_calls = 0;
    std::int64_t least = INT64_MAX, greatest = 0;
    double total = 0;
  };

  /// Rows are in the order of their names.
  row& row_of(const char* name, served_by server) {
    row** place = &first_;
    for (; *place != nullptr && std::strcmp((*place)->name, name) <= 0; place = &(*place)->next) {
      if ((*place)->server == server && std::strcmp((*place)->name, name) == 0) return **place;
    }
    *place = new row{name, server, *place};
    return **place;
  }

  static const char* text_of(served_by server) {
    if (server == served_by::us) return "cub_ext";
    if (server == served_by::stock_for_types) return "stock, without our repeatable bits: we do not serve these types";
    return "stock, without our repeatable bits: we lack this form of the call";
  }

  void print() {
    const spin_lock lock(is_locked_);
    std::fprintf(stderr, "%-52s %10s %12s %12s %13s  %s\n", "cub_ext: algorithm", "Calls", "Least size", "Mean size",
                 "Greatest size", "Served by");
    for (const row* own = first_; own != nullptr; own = own->next) {
      std::fprintf(stderr, "%-52s %10" PRId64, own->name, own->calls);
      if (own->sized_calls > 0) {
        std::fprintf(stderr, " %12" PRId64 " %12.0f %13" PRId64, own->least,
                     own->total / static_cast<double>(own->sized_calls), own->greatest);
      } else {
        std::fprintf(stderr, " %12s %12s %13s", "-", "-", "-");
      }
      std::fprintf(stderr, "  %s\n", text_of(own->server));
    }
  }

  std::atomic<bool> is_locked_{false};
  row* first_ = nullptr;
};

CUB_EXT_DETAIL_END
