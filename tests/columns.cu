// DeviceColumns moves the same rows of every column, with their validity.
#include <thrust/iterator/counting_iterator.h>

#include <array>
#include <deque>
#include <numeric>

#include <cub_ext/device/device_columns.cuh>

#include "support/flags.cuh"

using namespace test;
namespace args = cub_ext::args;

namespace {

using bytes = std::vector<std::uint8_t>;

bytes random_bytes(draw& random, std::size_t count) {
  bytes made(count);
  for (std::uint8_t& byte : made) byte = random.below(256);
  return made;
}

/// A column of a random width, with no mask, one for its output, or both. Its output has just room for `room` rows,
/// and is null if that is nothing.
struct column {
  std::size_t width, offset, masks;
  bytes items, validity;
  device_buffer<std::uint8_t> in, out, validity_in;
  device_buffer<std::uint32_t> validity_out;

  column(draw& random, std::size_t rows, std::size_t room)
      : width(random.chance(4) ? random.below(41) * random.below(2) : 1U << random.below(5)),
        offset(random.below(70)),
        masks(width == 0 ? 2 : random.below(3)),
        items(random_bytes(random, rows * width)),
        validity(random_bytes(random, (offset + rows + 7) / 8)),
        in(items, random.chance(4) ? random.shift() : 0),
        out(room * width, random.chance(4) ? random.shift() : 0),
        validity_in(validity, random.shift()),
        validity_out((room + 31) / 32) {}

  cub_ext::Column descriptor() const {
    return {in.data(),
            out.size() > 0 ? out.data() : nullptr,
            static_cast<int>(width),
            masks == 2 ? validity_in.data() : nullptr,
            masks > 0 && validity_out.size() > 0 ? validity_out.data() : nullptr,
            static_cast<std::int64_t>(offset)};
  }

  /// From place `first` on, the output has these rows, of which negative ones do not exist. Nothing else is written.
  void require_rows(const std::vector<std::int64_t>& rows, std::size_t first) const {
    CAPTURE(width, offset, masks);
    bytes expected(first * width, garbage);
    std::vector<std::uint32_t> mask(validity_out.size(), garbage * 0x01010101U);
    for (std::size_t place = first; place < first + rows.size(); ++place) {
      const std::int64_t row = rows[place - first];
      for (std::size_t byte = 0; byte < width; ++byte) expected.push_back(row < 0 ? 0 : items[row * width + byte]);
      const bool is_valid = row >= 0 && (masks < 2 || (validity[(offset + row) / 8] >> (offset + row) % 8 & 1) != 0);
      if (masks > 0) mask[place / 32] = (mask[place / 32] & ~(1U << place % 32)) | unsigned{is_valid} << place % 32;
    }
    require_only(out, expected);
    require_only(validity_out, mask);
  }
};

struct table {
  std::deque<column> columns;
  std::vector<cub_ext::Column> descriptors;

  /// A short table may have more columns than a kernel's parameters hold.
  table(draw& random, std::size_t rows, std::size_t room) {
    for (std::size_t count = random.below(rows + room < 1000 ? 100 : 4); count > 0; --count) {
      descriptors.push_back(columns.emplace_back(random, rows, room).descriptor());
    }
  }

  void require_rows(const std::vector<std::int64_t>& rows, std::size_t first = 0) const {
    for (const column& each : columns) each.require_rows(rows, first);
  }
};

auto on_device(const device_buffer<std::int64_t>& size, std::size_t capacity) {
  return args::deferred(size.data(), args::bounds(0, static_cast<std::int64_t>(capacity)));
}

}  // namespace

TEST_CASE("A filter keeps the flagged rows of every column", "[columns]") {
  for_each_draw([](draw& random) {
    const std::size_t size = random.size<std::uint32_t>(), first = random.chance(2) ? 0 : random.below(100);
    CAPTURE(size, first);
    const flags chosen(random, size);
    std::vector<std::int64_t> rows(size);
    std::iota(rows.begin(), rows.end(), 0);
    rows = chosen.side(rows, true);
    const table data(random, size, first + rows.size());
    const device_buffer<std::int64_t> count(std::vector<std::int64_t>(1, static_cast<std::int64_t>(first)));
    const device_buffer<std::int64_t> length(std::vector<std::int64_t>(1, static_cast<std::int64_t>(size)));
    chosen.visit(random, [&](auto mask) {
      RUN(DeviceColumns::Filter, data.descriptors, mask, args::append(count.data()), on_device(length, size + 20000));
    });
    require_only(count, {static_cast<std::int64_t>(first + rows.size())});
    data.require_rows(rows, first);
  });
}

TEST_CASE("A gather gives a null for a row that does not exist", "[columns]") {
  for_each_draw([](draw& random) {
    const std::size_t size = random.size<std::uint64_t>();
    // Rows of a long source are scattered, and its columns then move one after another.
    const std::size_t least = random.chance(3) ? 8 * cub_ext::detail::near_rows : 0;
    const auto source_size = static_cast<std::int64_t>(random.chance(6) ? 0 : least + random.below(2 * size + 9));
    CAPTURE(size, source_size);
    std::vector<std::int64_t> rows(size);
    const std::int64_t outside[] = {-1, source_size, INT64_MIN, INT64_MAX, std::int64_t{1} << 32};
    for (std::int64_t& row : rows)
      row = random.chance(9) ? outside[random.below(5)] : static_cast<std::int64_t>(random.below(source_size + 1));
    const device_buffer<std::int64_t> numbers(rows);
    const device_buffer<std::int64_t> length(std::vector<std::int64_t>(1, static_cast<std::int64_t>(size)));
    const table data(random, source_size, size);
    // With more capacity a thread has several rows, and a block several columns.
    const std::size_t capacity = size + (random.chance(2) ? random.below(cub_ext::detail::least_gather_indices) : 0);
    RUN(DeviceColumns::Gather, data.descriptors, numbers.data(), on_device(length, capacity), source_size);
    for (std::int64_t& row : rows) row = row < source_size ? row : -1;
    data.require_rows(rows);
  });
}

TEST_CASE("A gather moves every tile, however many indices a thread has", "[columns]") {
  draw random(1);
  const int rows = cub_ext::detail::for_each_small_size / 8 * GENERATE(3, 5, 9);
  const auto items = random.items<std::uint32_t>(rows);
  const device_buffer in(items);
  const device_buffer<std::uint32_t> out(rows);
  const std::array columns{cub_ext::Column{in.data(), out.data(), 4}};
  RUN(DeviceColumns::Gather, columns, thrust::counting_iterator<int>(0), rows, rows);
  require_only(out, items);
}

TEST_CASE("Columns that cannot be right are refused", "[columns]") {
  const device_buffer<std::uint32_t> in(1), out(1);
  const device_buffer<std::int64_t> rows(1);
  const cub_ext::Column good{in.data(), out.data(), 4};
  const auto gather = [&](cub_ext::Column column, std::int64_t source_size = 1) {
    return cub_ext::DeviceColumns::Gather({&column, 1}, rows.data(), on_device(rows, 1), source_size);
  };
  CHECK(gather({in.data(), out.data(), 0}) == cudaErrorInvalidValue);
  CHECK(gather({out.data(), out.data(), 4}) == cudaErrorInvalidValue);
  CHECK(gather({in.data(), out.data(), 4, in.data()}) == cudaErrorInvalidValue);
  CHECK(gather({in.data(), out.data(), 4, in.data(), in.data()}) == cudaErrorInvalidValue);
  CHECK(gather({in.data(), out.data(), 4, in.data(), out.data(), -1}) == cudaErrorInvalidValue);
  CHECK(gather(good, -1) == cudaErrorInvalidValue);
  CHECK(cub_ext::DeviceColumns::Filter({&good, 1}, args::bitmask(in.data()), args::append(rows.data()),
                                       on_device(rows, 1)) == cudaErrorInvalidValue);
  CHECK(out.untouched_from(0));
}
