// Moves items within the lines of an array, and computes positions.
#include "numbers.cuh"
#include "support.cuh"

namespace cub_ext_python {
namespace {

struct alignas(16) wide_word {
  std::uint64_t low, high;
};

struct own_positions {
  CUB_EXT_HOST_DEVICE std::int64_t operator()(std::int64_t index) const { return index; }
};

/// Says where item i of an output's line comes from: from a list, or without one from item i - 1.
struct line_sources {
  const std::int64_t* positions;
  std::uint64_t count;

  CUB_EXT_HOST_DEVICE std::uint64_t operator[](std::uint64_t index) const {
    return positions != nullptr ? static_cast<std::uint64_t>(positions[index]) : index - 1;
  }
};

template <class Word>
struct taken_word {
  const Word* words;
  line_sources sources;
  std::uint64_t length, inner;
  Word absent;

  CUB_EXT_HOST_DEVICE Word operator()(std::int64_t index) const {
    const std::uint64_t slice = index / inner;
    const std::uint64_t source = sources[slice % sources.count];
    if (source >= length) return absent;
    return words[(slice / sources.count * length + source) * inner + index % inner];
  }
};

template <class Word>
void take_words(const context& where, array in, line_sources sources, array out, AxisShape shape, Word absent) {
  const auto inner = static_cast<std::uint64_t>(shape.inner * bytes_of(in.type)) / sizeof(Word);
  const taken_word<Word> word{in.as<Word>(), sources, static_cast<std::uint64_t>(shape.length), inner, absent};
  tabulate(where, out.as<Word>(), static_cast<std::int64_t>(shape.outer * sources.count * inner), word);
}

void take_lines(const context& where, array in, line_sources sources, array out, AxisShape shape, number absent) {
  const std::uintptr_t addresses =
      reinterpret_cast<std::uintptr_t>(in.data) | reinterpret_cast<std::uintptr_t>(out.data);
  const bool fits_wide_words = (addresses | shape.inner * bytes_of(in.type)) % sizeof(wide_word) == 0;
  with_word(bytes_of(in.type), [&](auto word) {
    using word_type = decltype(word);
    const auto bits = bits_of<word_type>(absent, in.type);
    if (!fits_wide_words) return take_words(where, in, sources, out, shape, bits);
    const std::uint64_t repeated = bits * (UINT64_MAX / static_cast<word_type>(~word_type{0}));
    take_words(where, in, sources, out, shape, wide_word{repeated, repeated});
  });
}

struct coordinate {
  std::uint64_t stride, extent;
  std::int64_t absent;

  CUB_EXT_HOST_DEVICE std::int64_t operator()(std::int64_t position) const {
    return position < 0 ? absent : static_cast<std::int64_t>(position / stride % extent);
  }
};

}  // namespace

void number_items(const context& where, array out, std::int64_t count) {
  tabulate(where, out.as<std::int64_t>(), count, own_positions{});
}

void take(const context& where, array in, array positions, array out, AxisShape shape, std::int64_t count,
          number absent) {
  const input_as sources(where, positions, dtype::int64, count);
  take_lines(where, in, {sources.as<std::int64_t>(), static_cast<std::uint64_t>(count)}, out, shape, absent);
}

void prepend(const context& where, array in, array out, AxisShape shape, number first) {
  take_lines(where, in, {nullptr, static_cast<std::uint64_t>(shape.length + 1)}, out, shape, first);
}

void unravel(const context& where, array positions, array out, std::int64_t count, std::int64_t stride,
             std::int64_t extent, std::int64_t absent) {
  transform_items(where, positions.as<std::int64_t>(), out.as<std::int64_t>(), count,
                  coordinate{static_cast<std::uint64_t>(stride), static_cast<std::uint64_t>(extent), absent});
}

}  // namespace cub_ext_python
