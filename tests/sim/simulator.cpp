#include "simulator.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <vector>

#include "ordering.hpp"

namespace simulator {
namespace {

constexpr int warp_threads = 32;
constexpr unsigned char garbage = 0xa5;

/// Fiber stacks, kept for reuse. They are large enough for kernels over 8 KB items; untouched pages cost nothing.
struct stack_pool {
  static constexpr std::size_t bytes = std::size_t{1} << 20;

  static std::vector<void*>& spare() {
    thread_local std::vector<void*> stacks;
    return stacks;
  }

  static boost::context::stack_context allocate() {
    if (spare().empty()) {
      void* bottom = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
      if (bottom == MAP_FAILED) throw std::bad_alloc();
      // Stacks that all ended on a page boundary would compete for the same cache sets.
      thread_local std::size_t made = 0;
      spare().push_back(static_cast<char*>(bottom) + bytes - (made++ % 61) * 1088);
    }
    boost::context::stack_context stack;
    stack.size = bytes / 2;
    stack.sp = spare().back();
    spare().pop_back();
    return stack;
  }

  static void deallocate(boost::context::stack_context& stack) { spare().push_back(stack.sp); }
};

struct bulk_copy {
  void* to;
  const void* from;
  int bytes;
};

struct thread_state {
  boost::context::fiber fiber;
  void* identity = nullptr;
  position place{};
  int rank = 0;
  unsigned members = 0;
  std::uint64_t value = 0;
  int source = 0;
  warp_result result{};
  std::vector<bulk_copy> loads, stores;
};

struct warp_state {
  unsigned alive = 0, runnable = 0, meeting = 0;
};

struct alignas(128) shared_line {
  std::array<unsigned char, 128> bytes;
};

std::vector<shared_line> garbage_lines(std::size_t bytes) {
  shared_line line{};
  line.bytes.fill(garbage);
  return {bytes / sizeof(shared_line) + 2, line};
}

struct block_state {
  std::vector<warp_state> warps;
  std::vector<shared_line> shared;
  std::map<const void*, std::vector<shared_line>> statics;
  std::map<const void*, std::vector<bulk_copy>> loads;
  std::vector<thread_state*> at_barrier;
  std::optional<std::uint64_t> first_poll;
  int alive = 0, runnable = 0, votes = 0, last_votes = 0;
  std::vector<thread_state> threads;

  void wake(const thread_state& thread) {
    warps[thread.rank / warp_threads].runnable |= 1U << (thread.rank % warp_threads);
    ++runnable;
  }

  void open_barrier_if_full() {
    if (static_cast<int>(at_barrier.size()) < alive) return;
    for (const thread_state* thread : at_barrier) wake(*thread);
    at_barrier.clear();
    last_votes = std::exchange(votes, 0);
  }
};

struct grid_state {
  unsigned blocks;
  int shared_bytes;
  bool all_at_once;
  std::minstd_rand random;
  const char* fault = nullptr;
  unsigned arrived = 0;
  std::uint64_t publications = 0;
  std::vector<std::pair<block_state*, thread_state*>> sleepers{};
  block_state* block = nullptr;
  thread_state* thread = nullptr;
  boost::context::fiber scheduler{};
  void* host = current_identity();
};

thread_local grid_state* grid = nullptr;
thread_local std::vector<void*> spare_identities;

void require(bool holds, const char* fault) {
  if (!holds && grid->fault == nullptr) grid->fault = fault;
}

void suspend() { grid->scheduler = std::move(grid->scheduler).resume(); }

/// The simulator's own bookkeeping runs as the host, so that ThreadSanitizer sees no races in it.
struct as_host {
  as_host() { become(grid->host); }
  as_host(const as_host&) = delete;
  as_host& operator=(const as_host&) = delete;
  ~as_host() { become(grid->thread->identity); }
};

void sleep() {
  const as_host bookkeeping;
  grid->sleepers.emplace_back(grid->block, grid->thread);
  suspend();
}

std::unique_ptr<block_state> start_block(unsigned index, dim3 size, const std::function<void()>& kernel) {
  auto block = std::make_unique<block_state>();
  block->alive = static_cast<int>(size.x * size.y * size.z);
  block->threads.resize(block->alive);
  block->warps.resize((block->alive + warp_threads - 1) / warp_threads);
  block->shared = garbage_lines(grid->shared_bytes);
  for (unsigned rank = 0; rank < block->threads.size(); ++rank) {
    thread_state& thread = block->threads[rank];
    thread.rank = static_cast<int>(rank);
    if (spare_identities.empty()) spare_identities.push_back(new_identity());
    thread.identity = spare_identities.back();
    spare_identities.pop_back();
    thread.place = {{rank % size.x, rank / size.x % size.y, rank / size.x / size.y}, {index, 0, 0}, size, grid->blocks};
    thread.fiber = boost::context::fiber(std::allocator_arg, stack_pool{}, [&kernel](boost::context::fiber&& caller) {
      grid->scheduler = std::move(caller);
      become(grid->thread->identity);
      acquire(&grid->blocks);
      kernel();
      release(grid->block);
      become(grid->host);
      return std::move(grid->scheduler);
    });
    block->warps[rank / warp_threads].alive |= 1U << (rank % warp_threads);
    block->wake(thread);
  }
  release(&grid->blocks);
  return block;
}

/// Runs each runnable lane of one warp up to its next meeting, upwards or downwards, so a missing sync shows.
void step(block_state& block) {
  std::size_t index = grid->random() % block.warps.size();
  while (block.warps[index].runnable == 0) index = (index + 1) % block.warps.size();
  warp_state& warp = block.warps[index];
  const bool upwards = grid->random() % 64 < 32;
  grid->block = &block;
  for (unsigned lanes = warp.runnable; lanes != 0;) {
    const int lane = upwards ? __builtin_ctz(lanes) : 31 - __builtin_clz(lanes);
    lanes &= ~(1U << lane);
    warp.runnable &= ~(1U << lane);
    --block.runnable;
    thread_state& thread = block.threads[index * warp_threads + lane];
    grid->thread = &thread;
    thread.fiber = std::move(thread.fiber).resume();
    if (thread.fiber) continue;
    require(thread.loads.empty(), "a thread ended before its asynchronous loads");
    require(thread.stores.empty(), "a thread ended before its bulk stores");
    spare_identities.push_back(thread.identity);
    warp.alive &= ~(1U << lane);
    --block.alive;
    block.open_barrier_if_full();
  }
}

void check_ended(const block_state& block) {
  const unsigned char* shared = block.shared.front().bytes.data();
  require(std::all_of(shared + grid->shared_bytes, shared + block.shared.size() * sizeof(shared_line),
                      [](unsigned char byte) { return byte == garbage; }),
          "a write past the end of shared memory");
  require(block.loads.empty(), "a block ended before its bulk loads");
}

using block_list = std::vector<std::unique_ptr<block_state>>;

block_state* choose(const block_list& resident, const block_state* starved) {
  thread_local std::vector<block_state*> ready;
  ready.clear();
  for (const auto& block : resident) {
    if (block->runnable > 0) ready.push_back(block.get());
  }
  if (ready.empty()) return nullptr;
  const block_order order = current_schedule().order;
  if (order == block_order::lowest_first) return ready.front();
  if (order == block_order::highest_first) return ready.back();
  const std::size_t pick = grid->random() % ready.size();
  return ready[ready[pick] == starved ? (pick + 1) % ready.size() : pick];
}

void check_bulk_copy(bool is_supported, const void* shared, const void* global, int bytes) {
  const auto offset = static_cast<const unsigned char*>(shared) - dynamic_shared();
  require(is_supported, "a kind of copy that the device does not have");
  require(offset >= 0 && bytes > 0 && offset + bytes <= grid->shared_bytes, "a bulk copy outside shared memory");
  require((offset | reinterpret_cast<std::intptr_t>(global) | bytes) % 16 == 0, "a bulk copy off alignment");
}

void land(const std::vector<bulk_copy>& copies) {
  if (grid->fault != nullptr) return;
  for (const bulk_copy& copy : copies) std::memcpy(copy.to, copy.from, copy.bytes);
}

}  // namespace

schedule& current_schedule() {
  thread_local schedule current;
  return current;
}

std::int64_t& launch_count() {
  thread_local std::int64_t count = 0;
  return count;
}

cudaError_t run_grid(unsigned blocks, dim3 threads, int shared_bytes, bool all_at_once,
                     const std::function<void()>& kernel) {
  const schedule& plan = current_schedule();
  if (blocks == 0 || threads.x * threads.y * threads.z > 1024) return cudaErrorInvalidConfiguration;
  if (all_at_once && static_cast<int>(blocks) > plan.resident_blocks) return cudaErrorCooperativeLaunchTooLarge;
  ++launch_count();
  grid_state state{blocks, shared_bytes, all_at_once, std::minstd_rand(plan.seed)};
  grid = &state;
  block_list resident;
  const block_state* starved = nullptr;
  for (unsigned started = 0; state.fault == nullptr && (started < blocks || !resident.empty());) {
    while (started < blocks && static_cast<int>(resident.size()) < plan.resident_blocks) {
      resident.push_back(start_block(started++, threads, kernel));
    }
    if (plan.order == block_order::one_starved && starved == nullptr) {
      starved = resident[state.random() % resident.size()].get();
    }
    block_state* block = choose(resident, starved);
    require(block != nullptr, "deadlock: every resident thread is waiting");
    if (block == nullptr) break;
    for (auto steps = 1 + state.random() % 32; steps > 0 && block->runnable > 0; --steps) step(*block);
    if (block->alive > 0) continue;
    acquire(block);
    check_ended(*block);
    if (block == starved) starved = nullptr;
    resident.erase(std::find_if(resident.begin(), resident.end(), [&](auto& other) { return other.get() == block; }));
  }
  if (state.fault == nullptr) return cudaSuccess;
  std::fprintf(stderr, "simulator: %s\n", state.fault);
  return cudaErrorLaunchFailure;
}

const position& where() { return grid->thread->place; }

int lane() { return grid->thread->rank % warp_threads; }

warp_result meet_warp(unsigned members, std::uint64_t value, int source) {
  const as_host bookkeeping;
  thread_state& self = *grid->thread;
  warp_state& warp = grid->block->warps[self.rank / warp_threads];
  thread_state* lanes = &self - lane();
  require((members >> lane() & 1U) != 0, "a lane is missing from its own mask");
  self.members = members;
  self.value = value;
  self.source = source;
  warp.meeting |= 1U << lane();
  const unsigned expected = members & warp.alive;
  const auto lanes_where = [&](auto holds) {
    unsigned found = 0;
    for (unsigned rest = expected; rest != 0; rest &= rest - 1) {
      if (holds(lanes[__builtin_ctz(rest)])) found |= rest & -rest;
    }
    return found;
  };
  if ((warp.meeting & expected) == expected &&
      lanes_where([&](const thread_state& other) { return other.members == members; }) == expected) {
    const unsigned votes = lanes_where([](const thread_state& other) { return other.value != 0; });
    for (unsigned rest = expected; rest != 0; rest &= rest - 1) {
      thread_state& member = lanes[__builtin_ctz(rest)];
      member.result = {0xa5a5a5a5a5a5a5a5, votes, 0};
      if (member.source == match_all) {
        member.result.matches = lanes_where([&](const thread_state& other) { return other.value == member.value; });
      } else if ((expected >> member.source & 1U) != 0) {
        member.result.value = lanes[member.source].value;
      }
      grid->block->wake(member);
    }
    warp.meeting &= ~expected;
  }
  suspend();
  return self.result;
}

void sync_warp(unsigned members) {
  const warp_state* warp = &grid->block->warps[grid->thread->rank / warp_threads];
  release(warp);
  meet_warp(members, 0, 0);
  acquire(warp);
}

int meet_block(bool vote) {
  block_state& block = *grid->block;
  release(&block.votes);
  {
    const as_host bookkeeping;
    block.votes += vote ? 1 : 0;
    block.at_barrier.push_back(grid->thread);
    block.open_barrier_if_full();
    suspend();
  }
  acquire(&block.votes);
  return block.last_votes;
}

void sync_grid() {
  require(grid->all_at_once, "a grid barrier without a cooperative launch");
  release(&grid->arrived);
  meet_block(false);
  if (grid->thread->rank == 0) {
    if (++grid->arrived == grid->blocks) note_publication();
    while (grid->arrived < grid->blocks) sleep();
  }
  meet_block(false);
  acquire(&grid->arrived);
}

void note_poll() {
  if (!grid->block->first_poll) grid->block->first_poll = grid->publications;
}

void note_publication() {
  ++grid->publications;
  for (const auto& [block, thread] : grid->sleepers) block->wake(*thread);
  grid->sleepers.clear();
}

void sleep_until_news() {
  if (std::exchange(grid->block->first_poll, std::nullopt) == grid->publications) sleep();
}

unsigned char* dynamic_shared() { return grid->block->shared.front().bytes.data(); }

void* static_shared(const void* key, std::size_t bytes) {
  std::vector<shared_line>& lines = [&]() -> auto& {
    const as_host bookkeeping;
    auto& found = grid->block->statics[key];
    if (found.empty()) found = garbage_lines(bytes);
    release(key);
    return found;
  }();
  acquire(key);
  return lines.data();
}

void start_async_load(void* to, const void* from) {
  constexpr int bytes = 16;
  check_bulk_copy(current_schedule().async_loads, to, from, bytes);
  if (grid->fault == nullptr) std::memset(to, garbage, bytes);
  const as_host bookkeeping;
  grid->thread->loads.push_back({to, from, bytes});
}

void finish_async_loads() {
  land(grid->thread->loads);
  grid->thread->loads.clear();
}

void start_bulk_load(void* to, const void* from, int bytes, const void* barrier) {
  check_bulk_copy(current_schedule().bulk_copies, to, from, bytes);
  if (grid->fault == nullptr) std::memset(to, garbage, bytes);
  const as_host bookkeeping;
  grid->block->loads[barrier].push_back({to, from, bytes});
}

void finish_bulk_loads(const void* barrier) {
  if (const auto batch = grid->block->loads.find(barrier); batch != grid->block->loads.end()) {
    land(batch->second);
    release(barrier);
    const as_host bookkeeping;
    grid->block->loads.erase(batch);
  }
  acquire(barrier);
}

void start_bulk_store(void* to, const void* from, int bytes) {
  check_bulk_copy(current_schedule().bulk_copies, from, to, bytes);
  const as_host bookkeeping;
  grid->thread->stores.push_back({to, from, bytes});
}

void finish_bulk_stores() {
  land(grid->thread->stores);
  grid->thread->stores.clear();
}

}  // namespace simulator

#ifdef CUB_EXT_THREAD_SANITIZER
/// An in-place `Unique` may read an item while it is overwritten with its own value. See `unique_marker`.
extern "C" const char* __tsan_default_suppressions() { return "race:load_key_before"; }
#endif
