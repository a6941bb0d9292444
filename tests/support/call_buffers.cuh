// Guarded memory for the calls in every_call/.
#pragma once

#include "../every_call/every_call.hpp"
#include "draws.cuh"

namespace test {

/// The inputs of calls of up to `size` items, on the host.
struct call_inputs {
  std::vector<std::uint32_t> items, sorted, small;
  std::vector<int> offsets;

  explicit call_inputs(std::size_t size) : items(size), sorted(size), small(size), offsets(size / row_items + 4) {
    draw random(1);
    for (std::size_t index = 0; index < size; ++index) {
      items[index] = static_cast<std::uint32_t>(random.below(std::size_t{1} << 32));
      sorted[index] = static_cast<std::uint32_t>(index + random.below(2)) / 3;
      small[index] = static_cast<std::uint32_t>(random.below(4));
    }
    for (std::size_t row = 0; row < offsets.size(); ++row) offsets[row] = static_cast<int>(row * row_items);
  }

  std::size_t output_size() const { return output_words * items.size() + spare_output_words; }
};

class call_buffers {
 public:
  explicit call_buffers(const call_inputs& inputs)
      : items_(inputs.items),
        sorted_(inputs.sorted),
        small_(inputs.small),
        offsets_(inputs.offsets),
        data_(inputs.items),
        first_(inputs.output_size()),
        second_(inputs.output_size()),
        third_(inputs.output_size()),
        counts_(2) {}

  call_arrays arrays() const {
    return {items_.data(), sorted_.data(), small_.data(), offsets_.data(), data_.data(),
            first_.data(), second_.data(), third_.data(), counts_.data()};
  }

  /// Everything that a call may have written, end to end.
  std::vector<std::uint32_t> results() const {
    std::vector<std::uint32_t> all;
    for (const auto* buffer : {&data_, &first_, &second_, &third_}) {
      const std::vector<std::uint32_t> words = buffer->to_host();
      all.insert(all.end(), words.begin(), words.end());
    }
    for (const std::int64_t count : counts_.to_host()) all.push_back(static_cast<std::uint32_t>(count));
    return all;
  }

 private:
  device_buffer<std::uint32_t> items_, sorted_, small_;
  device_buffer<int> offsets_;
  device_buffer<std::uint32_t> data_, first_, second_, third_;
  device_buffer<std::int64_t> counts_;
};

inline std::size_t storage_bytes(const listed_call& call, const call_arrays& on, std::int64_t size) {
  std::size_t bytes = 0;
  REQUIRE_CUDA(call.run(nullptr, bytes, on, size, nullptr));
  return bytes;
}

/// What a call writes when it runs alone, with storage full of garbage.
inline std::vector<std::uint32_t> usual_results(const listed_call& call, const call_inputs& inputs) {
  const call_buffers buffers(inputs);
  const auto size = static_cast<std::int64_t>(inputs.items.size());
  run_two_phase(
      [&](void* storage, std::size_t& bytes) { return call.run(storage, bytes, buffers.arrays(), size, nullptr); });
  return buffers.results();
}

}  // namespace test
