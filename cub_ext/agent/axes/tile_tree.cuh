// The upper levels of the binary tree over a line's stretches: the nodes of whole tiles, which blocks pass on.
#pragma once

#include <cub_ext/agent/axes/stretch_tree.cuh>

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

/// One line's nodes. Each tile but the last publishes the largest node that ends with it.
///
/// Invariant: a tile waits only for earlier tiles, whose blocks have started, so one block at a time would finish the
/// call. It publishes before it asks for its prefix, and waits until then only for the inside of its own node. Were it
/// the other way round, each tile would wait for the one before, and not for a chain as short as the tree is high.
template <class T>
class tile_tree {
 public:
  /// Nodes lie as the items of an array do whose lines have one item for each tile but the last.
  static std::int64_t nodes_for(const axis_tiling& tiling) { return lines_of(tiling.shape) * (tiling.row_tiles - 1); }

  CUB_EXT_DEVICE tile_tree(posted<T>* nodes, const axis_tiling& tiling, const axis_tile& tile, int column)
      : first_(nodes + tile.first_slab * (tiling.row_tiles - 1) * tiling.shape.inner + tile.first_column + column),
        stride_(tiling.shape.inner),
        own_(tile.row_tile) {}

  /// Takes the total of the line's items in this tile.
  template <class Operator>
  CUB_EXT_DEVICE void publish(uninitialized<T> node, Operator& op) const {
#pragma unroll 1
    for (unsigned half = 1; (own_ & half) != 0; half *= 2) {
      maybe<T> left = node_of(own_ - half).peek();
      while (!left.present) {
        pause_polling();
        left = node_of(own_ - half).peek();
      }
      node.set(static_cast<T>(op(left.get(), node.get())));
    }
    node_of(own_).publish(node);
  }

  /// Takes what the line starts from, and makes it the prefix of this tile.
  template <class Operator>
  CUB_EXT_DEVICE void advance(maybe<T>& prefix, Operator& op) const {
#pragma unroll 1
    for (unsigned end = 0; end < own_;) {
      maybe<T> found[batch] = {};
      while (!poll(found, end)) pause_polling();
#pragma unroll
      for (const maybe<T>& node : found) {
        if (end == own_) break;
        prefix.append(node.get(), op);
        end = end_of_next_node(end, own_);
      }
    }
  }

 private:
  static constexpr int batch = detail::polled_nodes_for(bytes_of<T>);

  CUB_EXT_DEVICE posted<T>& node_of(unsigned tile) const { return first_[tile * stride_]; }

  /// Looks for those that are missing of the prefix's next nodes, from tile `end` on. Returns whether none is now.
  CUB_EXT_DEVICE bool poll(maybe<T> (&found)[batch], unsigned end) const {
    bool has_all = true;
#pragma unroll
    for (maybe<T>& node : found) {
      if (end < own_) {
        end = end_of_next_node(end, own_);
        if (!node.present) node = node_of(end - 1).peek();
        has_all &= node.present;
      }
    }
    return has_all;
  }

  posted<T>* first_;
  std::int64_t stride_;
  unsigned own_;
};

/// The for-each problem that zeroes the nodes.
struct node_clearing {
  word_pair* pairs;

  CUB_EXT_DEVICE void visit(std::int64_t index) const { pairs[index] = {0, 0}; }
};

CUB_EXT_DETAIL_END
