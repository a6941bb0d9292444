// Keeps, drops and repeats items.
#include <cub_ext/device/device_expand.cuh>
#include <cub_ext/device/device_reduce.cuh>
#include <cub_ext/device/device_select.cuh>

#include "support.cuh"

namespace cub_ext_python {
namespace {

/// Calls `function(in, out)` with the items as words, or with their positions if there is no input.
template <class Function>
void with_items(array in, array out, std::int64_t capacity, Function function) {
  if (!in.is_given()) return function(all_positions(), args::bounded(out.as<std::int64_t>(), capacity));
  with_word(bytes_of(in.type), [&](auto word) {
    using word_type = decltype(word);
    function(in.as<const word_type>(), args::bounded(out.as<word_type>(), capacity));
  });
}

struct one_if_set {
  CUB_EXT_HOST_DEVICE std::int64_t operator()(std::uint8_t flag) const { return flag != 0 ? 1 : 0; }
};

/// More repeats than there is room for change nothing, and their sum could overflow.
struct at_most {
  std::int64_t limit;

  CUB_EXT_HOST_DEVICE std::int64_t operator()(std::int64_t repeats) const { return repeats < limit ? repeats : limit; }
};

}  // namespace

std::int64_t count_true(const context& where, array flags, std::int64_t count) {
  if (count == 0) return 0;
  const temporary total(where, dtype::int64, 1);
  with_storage(where, [&](void* storage, std::size_t& bytes) {
    return cub_ext::DeviceReduce::TransformReduce(storage, bytes, flags.as<const std::uint8_t>(),
                                                  total.as<std::int64_t>(), count, cuda::std::plus<>{}, one_if_set{},
                                                  std::int64_t{0}, where.stream);
  });
  return read_integer(where, total);
}

void compress(const context& where, array in, array flags, array out, std::int64_t count, std::int64_t capacity) {
  if (count == 0 || capacity == 0) return;
  const temporary total(where, dtype::int64, 1);
  with_items(in, out, capacity, [&](auto items, auto kept) {
    with_storage(where, [&](void* storage, std::size_t& bytes) {
      return cub_ext::DeviceSelect::Flagged(storage, bytes, items, flags.as<const std::uint8_t>(), kept,
                                            total.as<std::int64_t>(), count, where.stream);
    });
  });
}

void repeat(const context& where, array in, array repeats, array out, std::int64_t count, std::int64_t capacity) {
  if (count == 0 || capacity == 0) return;
  const input_as wide_repeats(where, repeats, dtype::int64, count);
  const auto counts = thrust::make_transform_iterator(wide_repeats.as<const std::int64_t>(), at_most{capacity});
  const temporary total(where, dtype::int64, 1);
  with_items(in, out, capacity, [&](auto items, auto repeated) {
    with_storage(where, [&](void* storage, std::size_t& bytes) {
      return cub_ext::DeviceExpand::Repeat(storage, bytes, items, counts, repeated, total.as<std::int64_t>(), count,
                                           where.stream);
    });
  });
}

}  // namespace cub_ext_python
