// The simulator's side of cub_ext/platform, which includes this file and documents each function.
#pragma once

#include "builtins.hpp"
#include "ordering.hpp"
#include "simulator.hpp"

namespace cub_ext::detail {

inline unsigned char* dynamic_shared() { return simulator::dynamic_shared(); }

template <class T, class Owner = void>
T& static_shared() {
  static char key = 0;
  return *static_cast<T*>(simulator::static_shared(&key, sizeof(T)));
}

inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(static_cast<const unsigned char*>(pointer) - dynamic_shared());
}

inline void* at_shared_address(unsigned address) { return dynamic_shared() + address; }

inline unsigned peek_shared(const unsigned* word) { return __atomic_load_n(word, __ATOMIC_RELAXED); }

inline void add_in_place_if(bool wanted, unsigned& sum, unsigned amount) { sum += wanted ? amount : 0; }

inline unsigned thread_index_afresh() { return threadIdx.x; }

/// Mailboxes order other accesses here, as they do on a GPU: a tile's loads have landed before it publishes.
inline word_pair load_relaxed(const word_pair* from) {
  simulator::note_poll();
  simulator::acquire(from);
  return {__atomic_load_n(&from->first, __ATOMIC_RELAXED), __atomic_load_n(&from->second, __ATOMIC_RELAXED)};
}

inline void memory_fence() {}

inline void store_relaxed(word_pair* to, word_pair words) {
  simulator::release(to);
  __atomic_store_n(&to->first, words.first, __ATOMIC_RELAXED);
  __atomic_store_n(&to->second, words.second, __ATOMIC_RELAXED);
  simulator::note_publication();
}

template <class Word>
Word load_relaxed(const Word* from) {
  simulator::note_poll();
  return __atomic_load_n(from, __ATOMIC_RELAXED);
}

template <class Word>
void store_relaxed(Word* to, Word word) {
  __atomic_store_n(to, word, __ATOMIC_RELAXED);
  simulator::note_publication();
}

inline float quick_quotient(float dividend, float divisor) { return dividend / divisor; }

using simulator::trap;

inline unsigned unforeseeable_number() { return simulator::current_schedule().seed; }

inline unsigned count_arrival(unsigned* counter, unsigned amount) {
  simulator::release(counter);
  const unsigned before = atomicAdd(counter, amount);
  simulator::acquire(counter);
  return before;
}

/// No other fiber runs between the load and the store.
inline void lower_relaxed(std::uint64_t* word, std::uint64_t value) {  // NOLINT(*-non-const-parameter)
  if (value < __atomic_load_n(word, __ATOMIC_RELAXED)) __atomic_store_n(word, value, __ATOMIC_RELAXED);
}

inline void pause_polling() { simulator::sleep_until_news(); }
inline unsigned poll_limit(unsigned /*polls*/) { return simulator::current_schedule().polls_before_leaving; }

// The grids of a stream run one after another.
using simulator::release_next_grid;
inline void wait_for_previous_grid() {}

inline bool has_async_loads() { return simulator::current_schedule().async_loads; }
inline void wait_for_async_loads() { simulator::finish_async_loads(); }

template <int Bytes>
void start_async_load(void* to, const void* from) {
  simulator::start_async_load(to, from, Bytes);
}

inline bool has_bulk_copies() { return simulator::current_schedule().bulk_copies; }
inline void make_load_barrier(std::uint64_t* /*barrier*/) {}
inline void close_bulk_loads(std::uint64_t* /*barrier*/) {}
inline void wait_for_bulk_loads(std::uint64_t* barrier, int /*batch*/) { simulator::finish_bulk_loads(barrier); }
inline void wait_for_bulk_stores() { simulator::finish_bulk_stores(); }
inline void prefetch_to_l2(const void* /*from*/, int /*bytes*/) {}
using simulator::fence_before_bulk_copy;
using simulator::start_bulk_load;
using simulator::start_bulk_store;

}  // namespace cub_ext::detail
