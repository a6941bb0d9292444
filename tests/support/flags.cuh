// One random choice of items, both as byte flags and as a bitmap.
#pragma once

#include <cub_ext/core/arguments.cuh>

#include "draws.cuh"

namespace test {

class flags {
 public:
  flags(draw& random, std::size_t size) : bytes_(size) {
    const std::size_t hundredths = random.chance(3) ? random.below(3) : random.below(102);
    for (std::uint8_t& flag : bytes_) flag = random.below(100) < hundredths ? 1 + random.below(255) : 0;
  }

  /// Calls `use` with the flags in either form. The bitmap's bits outside the range are set.
  template <class Use>
  void visit(draw& random, Use use) const {
    if (random.chance(2)) {
      use(device_buffer<std::uint8_t>(bytes_, random.shift()).data());
      return;
    }
    const std::size_t offset = random.below(200);
    std::vector<std::uint8_t> bits((offset + bytes_.size() + 7) / 8, 0xff);
    for (std::size_t index = 0; index < bytes_.size(); ++index) {
      if (bytes_[index] == 0) bits[(offset + index) / 8] ^= 1U << (offset + index) % 8;
    }
    use(cub_ext::args::bitmask(device_buffer<std::uint8_t>(bits, random.shift()).data(),
                               static_cast<std::int64_t>(offset)));
  }

  /// The selected items, or the others.
  template <class T>
  std::vector<T> side(const std::vector<T>& items, bool selected) const {
    std::vector<T> found;
    for (std::size_t index = 0; index < items.size(); ++index) {
      if ((bytes_[index] != 0) == selected) found.push_back(items[index]);
    }
    return found;
  }

 private:
  std::vector<std::uint8_t> bytes_;
};

}  // namespace test
