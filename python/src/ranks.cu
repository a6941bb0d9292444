// Top-k, ranks and quantiles of items of any type.
#include <algorithm>
#include <stdexcept>

#include <cub_ext/agent/top_k/problems/ranks.cuh>
#include <cub_ext/device/device_for.cuh>

#include "codes.cuh"
#include "numbers.cuh"
#include "support.cuh"
#include "typed.hpp"

namespace cub_ext_python {
namespace {

/// Calls `select(selections<Word>{}, in, values)`. Bytes have no kernels of their own, and are widened.
template <class Select>
void with_selections(const context& where, array in, std::int64_t count, array values, std::int64_t value_count,
                     Select select) {
  const dtype type = bytes_of(in.type) == 1 ? dtype::int16 : in.type;
  const input_as items(where, in, type, count);
  const output_as chosen(where, values, type, value_count);
  with_word(bytes_of(type), [&](auto word) {
    if constexpr (sizeof(word) > 1) select(selections<decltype(word)>{}, items, chosen);
  });
  chosen.finish();
}

/// Takes ranks to the device in a kernel's arguments, which a graph can capture.
struct listed_rank {
  int ranks[most_ranks];

  CUB_EXT_HOST_DEVICE int operator()(std::int64_t index) const { return ranks[index]; }
};

/// Each row has two candidates: the item at a rank, and the greatest.
template <class Word>
struct preferring_nan {
  coder<Word> codes;
  const Word* candidates;
  const std::int64_t* candidate_positions;
  Word* values;
  std::int64_t* positions;

  CUB_EXT_DEVICE void operator()(std::int64_t row) const {
    const std::int64_t chosen = codes.is_nan(candidates[2 * row + 1]) ? 2 * row + 1 : 2 * row;
    values[row] = candidates[chosen];
    positions[row] = candidate_positions[chosen];
  }
};

/// The library's quantiles write the point, so that all of them round alike.
template <class Word>
struct writing_point {
  const Word* items;
  dtype type;
  std::int64_t length, lower, upper;
  double weight;
  double* points;

  CUB_EXT_DEVICE double at(std::int64_t index) const { return value_as<double>(read_number(items[index], type)); }

  CUB_EXT_DEVICE void operator()(std::int64_t row) const {
    const std::int64_t first = row * length;
    const double greatest = at(first + length - 1);
    if (is_nan(greatest)) {
      points[row] = greatest;
      return;
    }
    cub_ext::detail::quantiles_at<std::nullptr_t, double*> quantiles{nullptr, points, cub_ext::quantile_method::linear};
    quantiles.write(row, at(first + lower), lower, at(first + upper), weight);
  }
};

}  // namespace

void top_k(const context& where, array in, array values, array positions, std::int64_t rows, int length, int k,
           bool largest) {
  if (rows == 0 || k == 0) return;
  auto* const found = positions.as<std::int64_t>();
  if (in.type == dtype::float32 && largest)
    return greatest_floats(where, in.as<float>(), values.as<float>(), found, rows, length, k);
  with_selections(where, in, rows * length, values, rows * k, [&](auto kernels, array items, array chosen) {
    kernels.top_k(where, items, chosen, found, rows, length, k, largest);
  });
}

void select_ranks(const context& where, array in, array values, array positions, std::int64_t rows, int length,
                  const integers& ranks) {
  if (ranks.size() > most_ranks) throw std::invalid_argument("too many ranks");
  const auto count = static_cast<int>(ranks.size());
  if (rows == 0 || count == 0) return;
  listed_rank list{};
  std::copy(ranks.begin(), ranks.end(), list.ranks);
  const temporary on_device(where, dtype::int32, count);
  tabulate(where, on_device.as<int>(), count, list);
  with_selections(where, in, rows * length, values, rows * count, [&](auto kernels, array items, array chosen) {
    kernels.at_ranks(where, items, chosen, positions.as<std::int64_t>(), rows, length, on_device.as<int>(), count);
  });
}

void select_rank(const context& where, array in, array values, array positions, std::int64_t rows, int length, int rank,
                 bool nan_wins) {
  if (!nan_wins || !is_floating(in.type)) return select_ranks(where, in, values, positions, rows, length, {rank});
  const temporary candidates(where, in.type, 2 * rows);
  const temporary candidate_positions(where, dtype::int64, 2 * rows);
  select_ranks(where, in, candidates, candidate_positions, rows, length, {rank, length - 1});
  with_word(bytes_of(in.type), [&](auto word) {
    using word_type = decltype(word);
    const preferring_nan<word_type> choose{coder<word_type>(in.type), candidates.as<word_type>(),
                                           candidate_positions.as<std::int64_t>(), values.as<word_type>(),
                                           positions.as<std::int64_t>()};
    check(cub_ext::DeviceFor::Bulk(rows, choose, where.stream));
  });
}

void interpolate(const context& where, array in, array out, std::int64_t rows, std::int64_t length, std::int64_t lower,
                 std::int64_t upper, double weight) {
  const output_as points(where, out, dtype::float64, rows);
  with_word(bytes_of(in.type), [&](auto word) {
    using word_type = decltype(word);
    const writing_point<word_type> write{in.as<word_type>(), in.type, length, lower, upper, weight,
                                         points.as<double>()};
    check(cub_ext::DeviceFor::Bulk(rows, write, where.stream));
  });
  points.finish();
}

}  // namespace cub_ext_python
