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

  /// Waits for the value.
  CUB_EXT_DEVICE uninitialized<T> receive() const {
    for (;; pause_polling()) {
      std::uint32_t pieces[word_count];
      std::uint64_t flags = flag;
#pragma unroll(unroll_words<word_count>)
      for (int word = 0; word < word_count; ++word) {
        const std::uint64_t found = detail::load_relaxed(words + word);
        pieces[word] = static_cast<std::uint32_t>(found);
        flags &= found;
      }
      if (flags != 0) return detail::from_bytes<uninitialized<T>>(pieces);
    }
  }
};

/// The nodes of one tile's lines. Each tile but a line's last publishes the largest node that ends with it.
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
      : first_(nodes + tile.first_slab * (tiling.row_tiles - 1) * tiling.shape.inner + tile.first_column),
        stride_(tiling.shape.inner),
        own_(tile.row_tile) {}

  /// Takes the total of a line's items in this tile.
  template <class Operator>
  CUB_EXT_DEVICE void publish(int line, uninitialized<T> node, Operator& op) const {
#pragma unroll 1
    for (unsigned half = 1; (own_ & half) != 0; half *= 2)
      node.set(static_cast<T>(op(node_of(own_ - half, line).receive().get(), node.get())));
    node_of(own_, line).publish(node);
  }

  /// How many nodes make this tile's prefix.
  CUB_EXT_DEVICE int prefix_nodes() const { return __popc(own_); }

  /// Waits for one of those. They are counted from the left.
  CUB_EXT_DEVICE uninitialized<T> receive(int line, int index) const {
    unsigned end = own_;
#pragma unroll 1
    for (int later = index + 1; later < prefix_nodes(); ++later) end &= end - 1;
    return node_of(end - 1, line).receive();
  }

 private:
  CUB_EXT_DEVICE posted<T>& node_of(unsigned tile, int line) const { return first_[tile * stride_ + line]; }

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
