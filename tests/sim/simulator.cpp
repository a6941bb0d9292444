#include "simulator.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <cstdio>
#include <cstring>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <numeric>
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
  const void* unfenced_barrier = nullptr;  ///< The last that it waited at, unless a fence came after that.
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

struct grid_state {
  unsigned blocks;
  dim3 threads;
  int shared_bytes;
  std::function<void()> kernel;
  std::vector<unsigned> start_order;
  unsigned started = 0, ended = 0;
};

struct stream_state {
  int priority = 0;
  std::deque<grid_state> grids{};
  bool has_started = false;
  bool released_next = false;
};

struct block_state {
  stream_state* stream = nullptr;
  int shared_bytes = 0;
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

struct device_state {
  std::minstd_rand random;
  const char* fault = nullptr;
  int silent_wakeups = 0;
  std::uint64_t publications = 0;
  std::vector<std::pair<block_state*, thread_state*>> sleepers{};
  block_state* block = nullptr;
  thread_state* thread = nullptr;
  boost::context::fiber scheduler{};
  void* host = current_identity();
};

thread_local device_state* device = nullptr;
thread_local std::list<stream_state> streams(1);  // The first stands for every handle that is not ours.
thread_local std::vector<void*> spare_identities;

void require(bool holds, const char* fault) {
  if (!holds && device->fault == nullptr) device->fault = fault;
}

void suspend() { device->scheduler = std::move(device->scheduler).resume(); }

/// The simulator's own bookkeeping runs as the host, so that ThreadSanitizer sees no races in it.
struct as_host {
  as_host() { become(device->host); }
  as_host(const as_host&) = delete;
  as_host& operator=(const as_host&) = delete;
  ~as_host() { become(device->thread->identity); }
};

void sleep() {
  const as_host bookkeeping;
  device->sleepers.emplace_back(device->block, device->thread);
  suspend();
}

void wake_sleepers() {
  for (const auto& [block, thread] : device->sleepers) block->wake(*thread);
  device->sleepers.clear();
}

std::unique_ptr<block_state> start_block(stream_state& stream) {
  grid_state& grid = stream.grids.front();
  if (grid.started == 0) stream.released_next = false;
  const unsigned index = grid.start_order[grid.started++];
  const dim3 size = grid.threads;
  const std::function<void()>& kernel = grid.kernel;
  stream.has_started = true;
  auto block = std::make_unique<block_state>();
  block->stream = &stream;
  block->shared_bytes = grid.shared_bytes;
  block->alive = static_cast<int>(size.x * size.y * size.z);
  block->threads.resize(block->alive);
  block->warps.resize((block->alive + warp_threads - 1) / warp_threads);
  block->shared = garbage_lines(grid.shared_bytes);
  for (unsigned rank = 0; rank < block->threads.size(); ++rank) {
    thread_state& thread = block->threads[rank];
    thread.rank = static_cast<int>(rank);
    if (spare_identities.empty()) spare_identities.push_back(new_identity());
    thread.identity = spare_identities.back();
    spare_identities.pop_back();
    thread.place = {{rank % size.x, rank / size.x % size.y, rank / size.x / size.y}, {index, 0, 0}, size, grid.blocks};
    thread.fiber = boost::context::fiber(std::allocator_arg, stack_pool{}, [&kernel](boost::context::fiber&& caller) {
      device->scheduler = std::move(caller);
      become(device->thread->identity);
      acquire(device);
      kernel();
      release(device->block);
      become(device->host);
      return std::move(device->scheduler);
    });
    block->warps[rank / warp_threads].alive |= 1U << (rank % warp_threads);
    block->wake(thread);
  }
  release(device);
  return block;
}

/// Runs each runnable lane of one warp up to its next meeting, upwards or downwards, so a missing sync shows.
void step(block_state& block) {
  std::size_t index = device->random() % block.warps.size();
  while (block.warps[index].runnable == 0) index = (index + 1) % block.warps.size();
  warp_state& warp = block.warps[index];
  const bool upwards = device->random() % 64 < 32 || current_schedule().lanes_in_order;
  device->block = &block;
  for (unsigned lanes = warp.runnable; lanes != 0;) {
    const int lane = upwards ? __builtin_ctz(lanes) : 31 - __builtin_clz(lanes);
    lanes &= ~(1U << lane);
    warp.runnable &= ~(1U << lane);
    --block.runnable;
    thread_state& thread = block.threads[index * warp_threads + lane];
    device->thread = &thread;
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
  require(std::all_of(shared + block.shared_bytes, shared + block.shared.size() * sizeof(shared_line),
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
  const std::size_t pick = device->random() % ready.size();
  return ready[ready[pick] == starved ? (pick + 1) % ready.size() : pick];
}

/// The stream whose block gets the next free slot, if any has one waiting.
stream_state* next_to_start() {
  stream_state* best = nullptr;
  for (stream_state& stream : streams) {
    if (stream.grids.empty()) continue;
    const bool is_waiting = stream.grids.front().started < stream.grids.front().blocks;
    if (is_waiting && (best == nullptr || stream.priority < best->priority)) best = &stream;
    if (!stream.has_started) break;
  }
  return best;
}

stream_state& find_stream(cudaStream_t handle) {
  const auto found = std::find_if(streams.begin(), streams.end(),
                                  [&](const stream_state& stream) { return &stream == static_cast<void*>(handle); });
  return found != streams.end() ? *found : streams.front();
}

/// When all threads wait, time passes: each polls again. No block is patient enough to outlast this.
void let_time_pass() {
  require(++device->silent_wakeups < 100, "deadlock: every resident thread is waiting");
  wake_sleepers();
}

void check_bulk_copy(bool is_supported, const void* shared, const void* global, int bytes, int alignment = 16) {
  const auto offset = static_cast<const unsigned char*>(shared) - dynamic_shared();
  require(is_supported, "a kind of copy that the device does not have");
  require(offset >= 0 && bytes > 0 && offset + bytes <= device->block->shared_bytes,
          "a bulk copy outside shared memory");
  require((offset | reinterpret_cast<std::intptr_t>(global) | bytes) % alignment == 0, "a bulk copy off alignment");
}

void land(const std::vector<bulk_copy>& copies) {
  if (device->fault != nullptr) return;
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

cudaStream_t make_stream(int priority) {
  return reinterpret_cast<cudaStream_t>(&streams.emplace_back(stream_state{priority}));
}

void destroy_stream(cudaStream_t stream) {
  streams.remove_if([&](const stream_state& other) { return &other == static_cast<void*>(stream); });
}

bool is_busy(cudaStream_t stream) { return !find_stream(stream).grids.empty(); }

cudaError_t launch_grid(unsigned blocks, dim3 threads, int shared_bytes, cudaStream_t stream,
                        std::function<void()> kernel) {
  if (blocks == 0 || threads.x * threads.y * threads.z > 1024) return cudaErrorInvalidConfiguration;
  ++launch_count();
  std::vector<unsigned> order(blocks);
  std::iota(order.begin(), order.end(), 0);
  if (!current_schedule().starts_in_order)
    std::shuffle(order.begin(), order.end(), std::minstd_rand(current_schedule().seed));
  stream_state& queue = find_stream(stream);
  queue.grids.push_back({blocks, threads, shared_bytes, std::move(kernel), std::move(order)});
  return &queue == &streams.front() ? run_grids() : cudaSuccess;
}

cudaError_t run_grids() {
  const schedule& plan = current_schedule();
  device_state state{std::minstd_rand(plan.seed)};
  device = &state;
  block_list resident;
  const block_state* starved = nullptr;
  while (state.fault == nullptr) {
    while (static_cast<int>(resident.size()) < plan.resident_blocks && next_to_start() != nullptr) {
      resident.push_back(start_block(*next_to_start()));
    }
    if (resident.empty()) break;
    if (plan.order == block_order::one_starved && starved == nullptr) {
      starved = resident[state.random() % resident.size()].get();
    }
    block_state* block = choose(resident, starved);
    if (block == nullptr) {
      let_time_pass();
      continue;
    }
    for (auto steps = 1 + state.random() % 32; steps > 0 && block->runnable > 0; --steps) step(*block);
    if (block->alive > 0) continue;
    acquire(block);
    check_ended(*block);
    state.silent_wakeups = 0;
    if (block == starved) starved = nullptr;
    std::deque<grid_state>& grids = block->stream->grids;
    resident.erase(std::find_if(resident.begin(), resident.end(), [&](auto& other) { return other.get() == block; }));
    if (++grids.front().ended == grids.front().blocks) grids.pop_front();
  }
  resident.clear();
  for (stream_state& stream : streams) stream = {stream.priority, {}, false, stream.released_next};
  if (state.fault == nullptr) return cudaSuccess;
  std::fprintf(stderr, "simulator: %s\n", state.fault);
  return cudaErrorLaunchFailure;
}

bool has_released_unknown_grid() {
  return std::any_of(streams.begin(), streams.end(), [](const stream_state& stream) { return stream.released_next; });
}

void release_next_grid() {
  const as_host bookkeeping;
  device->block->stream->released_next = true;
}

const position& where() { return device->thread->place; }

int lane() { return device->thread->rank % warp_threads; }

warp_result meet_warp(unsigned members, std::uint64_t value, int source) {
  const as_host bookkeeping;
  thread_state& self = *device->thread;
  warp_state& warp = device->block->warps[self.rank / warp_threads];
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
      device->block->wake(member);
    }
    warp.meeting &= ~expected;
  }
  suspend();
  return self.result;
}

void sync_warp(unsigned members) {
  const warp_state* warp = &device->block->warps[device->thread->rank / warp_threads];
  release(warp);
  meet_warp(members, 0, 0);
  acquire(warp);
}

int meet_block(bool vote) {
  block_state& block = *device->block;
  release(&block.votes);
  {
    const as_host bookkeeping;
    block.votes += vote ? 1 : 0;
    block.at_barrier.push_back(device->thread);
    block.open_barrier_if_full();
    suspend();
  }
  acquire(&block.votes);
  return block.last_votes;
}

void note_poll() {
  if (!device->block->first_poll) device->block->first_poll = device->publications;
}

void note_publication() {
  ++device->publications;
  device->silent_wakeups = 0;
  wake_sleepers();
}

void sleep_until_news() {
  if (std::exchange(device->block->first_poll, std::nullopt) == device->publications) sleep();
}

void trap() {
  require(false, "a kernel trapped");
  const as_host bookkeeping;
  suspend();
}

unsigned char* dynamic_shared() { return device->block->shared.front().bytes.data(); }

void* static_shared(const void* key, std::size_t bytes) {
  std::vector<shared_line>& lines = [&]() -> auto& {
    const as_host bookkeeping;
    auto& found = device->block->statics[key];
    if (found.empty()) found = garbage_lines(bytes);
    release(key);
    return found;
  }();
  acquire(key);
  return lines.data();
}

void start_async_load(void* to, const void* from, int bytes) {
  check_bulk_copy(current_schedule().async_loads, to, from, bytes, bytes);
  if (device->fault == nullptr) std::memset(to, garbage, bytes);
  const as_host bookkeeping;
  device->thread->loads.push_back({to, from, bytes});
}

void finish_async_loads() {
  land(device->thread->loads);
  device->thread->loads.clear();
}

void fence_before_bulk_copy() { device->thread->unfenced_barrier = nullptr; }

void start_bulk_load(void* to, const void* from, int bytes, const void* barrier) {
  require(device->thread->unfenced_barrier != barrier, "a bulk load over a used stage, with no proxy fence");
  check_bulk_copy(current_schedule().bulk_copies, to, from, bytes);
  if (device->fault == nullptr) std::memset(to, garbage, bytes);
  const as_host bookkeeping;
  device->block->loads[barrier].push_back({to, from, bytes});
}

void finish_bulk_loads(const void* barrier) {
  device->thread->unfenced_barrier = barrier;
  if (const auto batch = device->block->loads.find(barrier); batch != device->block->loads.end()) {
    land(batch->second);
    release(barrier);
    const as_host bookkeeping;
    device->block->loads.erase(batch);
  }
  acquire(barrier);
}

void start_bulk_store(void* to, const void* from, int bytes) {
  check_bulk_copy(current_schedule().bulk_copies, from, to, bytes);
  const as_host bookkeeping;
  device->thread->stores.push_back({to, from, bytes});
}

void finish_bulk_stores() {
  land(device->thread->stores);
  device->thread->stores.clear();
}

}  // namespace simulator

#ifdef CUB_EXT_THREAD_SANITIZER
/// An in-place `Unique` may read an item while it is overwritten with its own value. See `unique_marker`.
extern "C" const char* __tsan_default_suppressions() { return "race:load_key_before"; }
#endif
