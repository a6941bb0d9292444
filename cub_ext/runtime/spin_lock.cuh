// A lock for a few steps on the host. Unlike a mutex, it has a layout that libraries of any build can share.
#pragma once

#include <sched.h>

#include <atomic>

#include <cub_ext/core/config.cuh>

CUB_EXT_DETAIL_BEGIN

class spin_lock {
 public:
  explicit spin_lock(std::atomic<bool>& is_locked) : is_locked_(is_locked) {
    while (is_locked_.exchange(true, std::memory_order_acquire)) sched_yield();
  }
  spin_lock(const spin_lock&) = delete;
  spin_lock& operator=(const spin_lock&) = delete;
  ~spin_lock() { is_locked_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool>& is_locked_;
};

CUB_EXT_DETAIL_END
