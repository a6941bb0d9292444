// Merges keys, and values with them.
#pragma once

#include <cub_ext/agent/merge_path/cuts.cuh>

CUB_EXT_DETAIL_BEGIN

/// Its tiles leave room for values of `ValueBytes`.
template <class Inputs, class KeysOut, int ValueBytes = 0>
struct merge_keys_problem {
  using key = typename Inputs::key;
  static constexpr tile_shape shape =
      detail::shape_for_merging(Inputs::looks_up ? merge_lookup_tile : merge_tile, bytes_of<key> + ValueBytes);
  static constexpr cut_kind cuts = cut_kind::nested;

  struct stage : staged_ranges<key, shape.items, shape.threads()> {
    int warp_cuts[shape.warps];
  };

  Inputs inputs;
  KeysOut keys_out;

  template <class Block>
  CUB_EXT_DEVICE void process(Block& block, stage& keys, const tile_span& span, std::int64_t offset) {
    merge_keys(block, keys, detail::fetch_ranges(block, keys, inputs.first, inputs.second, span), span.counts, offset);
  }

  template <class Block>
  CUB_EXT_DEVICE merge_steps<shape.items> merge_keys(Block& block, stage& keys, split<int> origin, split<int> counts,
                                                     std::int64_t offset) {
    block.finish_loads();
    const split<int> begin =
        detail::ranges_in(keys, origin, counts, inputs.less).cut(smaller(block.rank * shape.items, counts.sum()));
    const merge_part<int> own =
        detail::share_split(begin, counts, {block.rank, shape.threads(), shape.items}, keys.warp_cuts);
    uninitialized<key> merged[shape.items];
    const auto steps = detail::serial_merge<false, Block::stage_is_shared>(
        keys, origin, detail::split_at(own.begin), detail::split_at(own.end), inputs.less, merged);
    keys.store(block, merged, keys_out + offset, counts.sum());
    return steps;
  }
};

template <class Inputs, class KeysOut, class Values,
          class Keys = merge_keys_problem<Inputs, KeysOut, bytes_of<typename Values::value>>>
struct merge_pairs_problem : Keys {
  struct stage {
    typename Keys::stage keys;
    staged_ranges<typename Values::value, Keys::shape.items, Keys::shape.threads()> values;
  };

  Values values;

  template <class Block>
  CUB_EXT_DEVICE void process(Block& block, stage& staged, const tile_span& span, std::int64_t offset) {
    const split<int> key_origin =
        detail::fetch_ranges(block, staged.keys, this->inputs.first, this->inputs.second, span);
    const split<int> value_origin = detail::fetch_ranges(block, staged.values, values.first, values.second, span);
    const auto steps = this->merge_keys(block, staged.keys, key_origin, span.counts, offset);
    uninitialized<typename Values::value> gathered[Keys::shape.items];
    detail::gather_merged(staged.values, value_origin, steps, gathered);
    staged.values.store(block, gathered, values.out + offset, span.counts.sum());
  }
};

CUB_EXT_DETAIL_END
