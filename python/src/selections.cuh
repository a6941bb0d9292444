#pragma once

#include <cub_ext/device/device_batched_topk.cuh>
#include <cub_ext/device/device_segmented_rank.cuh>

#include "codes.cuh"
#include "support.cuh"
#include "typed.hpp"

namespace cub_ext_python {

template <class T>
struct row_start {
  T* items;
  std::int64_t length;

  CUB_EXT_HOST_DEVICE T* operator()(std::int64_t row) const { return items + row * length; }
};

template <class T>
auto rows_of(T* items, std::int64_t length) {
  return computed_by(row_start<T>{items, length});
}

/// A decomposer that knows the items' type and the direction at run time.
template <class Word>
struct by_code {
  coder<Word> codes;
  Word flip;

  CUB_EXT_HOST_DEVICE cuda::std::tuple<Word> operator()(const Word& bits) const {
    return cuda::std::tuple<Word>(static_cast<Word>(codes.code_of(bits) ^ flip));
  }
};

template <class Word>
void selections<Word>::top_k(const context& where, array in, array values, std::int64_t* positions, std::int64_t rows,
                             int length, int k, bool largest) {
  const by_code<Word> order{coder<Word>(in.type), static_cast<Word>(largest ? ~Word{0} : 0)};
  with_storage(where, [&](void* storage, std::size_t& bytes) {
    return cub_ext::DeviceBatchedTopK::ArgMin(storage, bytes, rows_of(in.as<const Word>(), length),
                                              rows_of(values.as<Word>(), k), rows_of(positions, k), length, k, rows,
                                              order, where.stream);
  });
}

template <class Word>
void selections<Word>::at_ranks(const context& where, array in, array values, std::int64_t* positions,
                                std::int64_t rows, int length, const int* ranks, int rank_count) {
  const by_code<Word> order{coder<Word>(in.type), 0};
  with_storage(where, [&](void* storage, std::size_t& bytes) {
    return cub_ext::DeviceSegmentedRank::ArgSelect(storage, bytes, in.as<const Word>(), values.as<Word>(), positions,
                                                   rows, length, args::deferred_list(ranks, rank_count), order,
                                                   where.stream);
  });
}

}  // namespace cub_ext_python
