// The upper levels of the binary tree over a line's stretches: the nodes of whole tiles, which blocks pass on.
#pragma once

#include <cub_ext/agent/axes/stretch_tree.cuh>
#include <cub_ext/tile/kernel_chain.cuh>
#include <cub_ext/warp/warp_steps.cuh>

CUB_EXT_DETAIL_BEGIN

/// Carries one value from one writer to any number of readers. It must be zeroed before the kernel starts.
///
/// Invariant: every word holds 32 bits of the value beside a flag, is written once, and is stored and loaded whole. A
/// reader that finds the flag in every word therefore has the whole value, and needs no acquire.
template <class T>
struct posted {
  static constexpr int word_count = divide_up(bytes_of<T>, 4);
  static constexpr std::uint64_t flag = std::uint64_t{1} << 32;
  std::uint64_t words[word_count];

  CUB_EXT_DEVICE void publish(const uninitialized<T>& value) {
    std::uint32_t pieces[word_count];
    pieces[word_count - 1] = 0;
    memcpy(pieces, static_cast<const void*>(&value), sizeof(T));
#pragma unroll(unroll_words<word_count>)
    for (int word = 0; word < word_count; ++word) detail::store_relaxed(words + word, flag | pieces[word]);
  }

  /// Waits for the value. Many tiles may wait for one node, so they watch only the last word of a wide one.
  CUB_EXT_DEVICE uninitialized<T> receive() const {
    while (true) {
      const maybe<T> found = peek();
      if (found.present) return found.value;
      do {
        pause_polling();
      } while (word_count > most_polled_words && (detail::load_relaxed(words + word_count - 1) & flag) == 0);
    }
  }

  CUB_EXT_DEVICE maybe<T> peek() const {
    std::uint32_t pieces[word_count];
    std::uint64_t flags = flag;
#pragma unroll(unroll_words<word_count>)
    for (int word = 0; word < word_count; ++word) {
      const std::uint64_t found = detail::load_relaxed(words + word);
      pieces[word] = static_cast<std::uint32_t>(found);
      flags &= found;
    }
    return {detail::from_bytes<uninitialized<T>>(pieces), flags != 0};
  }
};

/// One thread's part in passing the nodes of a tile's lines on. A line has a *team* of adjacent lanes, and its tiles
/// form *groups* of as many. Every tile but the line's last publishes one node: the last of a group the largest node
/// that ends with it, and the others their own totals. Tiles build the nodes inside their group for themselves, which
/// saves them a wait for each of those levels.
///
/// Invariant: a tile waits only for earlier tiles, whose blocks have started, so one block at a time would finish the
/// call. It publishes before it asks for its prefix, and waits until then only for the inside of its own node. Were it
/// the other way round, each tile would wait for the one before, and not for a chain as short as the tree is high.
template <class T>
class tile_tree {
 public:
  /// Nodes lie as the items of an array do whose lines have one item for each tile but the last.
  static std::int64_t nodes_for(const axis_tiling& tiling) { return lines_of(tiling.shape) * (tiling.row_tiles - 1); }

  CUB_EXT_DEVICE tile_tree(posted<T>* nodes, const axis_tiling& tiling, const axis_tile& tile)
      : team_(1 << tiling.team_bits),
        lane_(static_cast<int>(threadIdx.x) & (team_ - 1)),
        line_(static_cast<int>(threadIdx.x) >> tiling.team_bits),
        has_line_(line_ < tile.columns),
        own_(tile.row_tile),
        in_group_(static_cast<int>(own_) & (team_ - 1)),
        is_last_(tile.is_last),
        stride_(tiling.shape.inner),
        first_(nodes + tile.first_slab * (tiling.row_tiles - 1) * stride_ + tile.first_column + line_) {}

  /// A warp in which no thread has a line may leave out the calls below. Otherwise all its threads make them.
  CUB_EXT_DEVICE bool has_line() const { return has_line_; }
  CUB_EXT_DEVICE int line() const { return line_; }
  CUB_EXT_DEVICE bool leads_team() const { return has_line_ && lane_ == 0; }

  /// Takes the `total` of the line's items in this tile. If the tile `needs_prefix`, `advance` may follow.
  template <class Operator>
  CUB_EXT_DEVICE void publish(const uninitialized<T>& total, bool needs_prefix, Operator& op) {
    const bool closes_group = !is_last_ && in_group_ == team_ - 1;
    if (!is_last_ && !closes_group && leads_team()) node_of(own_).publish(total);
    if (closes_group || needs_prefix) build_group(total, closes_group ? team_ : in_group_, op);
    if (closes_group) publish_largest_node(op);
  }

  /// Takes what the line starts from, and makes it the prefix of this tile.
  template <class Operator>
  CUB_EXT_DEVICE void advance(maybe<T>& prefix, Operator& op) const {
    const unsigned group_begin = own_ - in_group_;
    const int count = __popc(group_begin);
    const auto ends_with = [&](int index) {
      unsigned end = group_begin;
#pragma unroll 1
      for (int later = index + 1; later < count; ++later) end &= end - 1;
      return end - 1;
    };
    visit_nodes(count, ends_with, [&](const T& node) { prefix.append(node, op); });
    detail::for_each_prefix_node(in_group_, [&](int last) {
      const uninitialized<T> node = from_lane(group_node_, last);
      if (has_line_) prefix.append(node.get(), op);
    });
  }

 private:
  CUB_EXT_DEVICE posted<T>& node_of(unsigned tile) const { return first_[tile * stride_]; }

  CUB_EXT_DEVICE uninitialized<T> from_lane(const uninitialized<T>& value, int lane) const {
    return detail::shuffle(value, lane, all_lanes, team_);
  }

  /// Gives lane i the largest node that ends with the group's tile i, for the first `tiles`.
  template <class Operator>
  CUB_EXT_DEVICE void build_group(const uninitialized<T>& total, int tiles, Operator& op) {
    group_node_ = total;
    if (has_line_ && lane_ < in_group_) group_node_ = node_of(own_ - in_group_ + lane_).receive();
#pragma unroll 1
    for (int half = 1; 2 * half <= tiles; half *= 2) {
      const uninitialized<T> left = detail::shuffle_up(group_node_, half);
      const bool ends_node = has_line_ && lane_ < tiles && ((lane_ + 1) & (2 * half - 1)) == 0;
      if (ends_node) group_node_.set(static_cast<T>(op(left.get(), group_node_.get())));
    }
  }

  /// The group's node is a right half as many times as the group's number has ones at its low end.
  template <class Operator>
  CUB_EXT_DEVICE void publish_largest_node(Operator& op) const {
    uninitialized<T> node = from_lane(group_node_, team_ - 1);
    const int left_halves = __ffs(static_cast<int>(~own_)) - __ffs(team_);
    const auto ends_with = [&](int index) { return own_ - (team_ << index); };
    visit_nodes(left_halves, ends_with, [&](const T& left) { node.set(static_cast<T>(op(left, node.get()))); });
    if (leads_team()) node_of(own_).publish(node);
  }

  /// Calls `visit` in order on `count` nodes, of which tile `ends_with(index)` publishes each. A lane waits for one.
  template <class EndsWith, class Visit>
  CUB_EXT_DEVICE void visit_nodes(int count, EndsWith ends_with, Visit visit) const {
#pragma unroll 1
    for (int first = 0; first < count; first += team_) {
      uninitialized<T> awaited = {};
      if (has_line_ && first + lane_ < count) awaited = node_of(ends_with(first + lane_)).receive();
#pragma unroll 1
      for (int lane = 0; lane < smaller(count - first, team_); ++lane) {
        const uninitialized<T> node = from_lane(awaited, lane);
        if (has_line_) visit(node.get());
      }
    }
  }

  int team_;  ///< How many lanes a team has, and how many tiles a group.
  int lane_;
  int line_;
  bool has_line_;
  unsigned own_;
  int in_group_;
  bool is_last_;
  std::int64_t stride_;
  posted<T>* first_;
  uninitialized<T> group_node_ = {};
};

/// Comes before a kernel whose lines have several tiles.
template <int Threads>
__global__ void __launch_bounds__(Threads) clear_nodes_kernel(word_pair* pairs, std::int64_t count) {
  follow_previous_kernel();
  const std::int64_t threads = std::int64_t{gridDim.x} * Threads;
  for (std::int64_t index = std::int64_t{blockIdx.x} * Threads + threadIdx.x; index < count; index += threads)
    pairs[index] = {0, 0};
}

CUB_EXT_DETAIL_END
