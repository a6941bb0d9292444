// Items of many sizes, and user code that notices when it is handed something that is no item.
//
// Each word of an item is a map x -> scale^2 * x + shift, with the shift in the low half. The scale is odd and the top
// bit is clear, which neither zeros nor the tests' garbage satisfy. The first shift is the item's key; the rest is a
// tag.
#pragma once

#include <thrust/iterator/transform_iterator.h>

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "harness.cuh"
#include "write_only.cuh"

namespace test {

/// Has no default constructor.
template <class Word, int Count>
struct record {
  __host__ __device__ explicit record(Word word) {
    for (Word& each : words) each = word;
  }

  __host__ __device__ bool operator==(const record& other) const {
    for (int index = 0; index < Count; ++index) {
      if (words[index] != other.words[index]) return false;
    }
    return true;
  }

  Word words[Count];
};

template <class Word>
__host__ __device__ Word first_word(Word item) {
  return item;
}

template <class Word, int Count>
__host__ __device__ Word first_word(const record<Word, Count>& item) {
  return item.words[0];
}

template <class T>
struct format {
  using word = decltype(first_word(std::declval<T>()));
  static constexpr int half = sizeof(word) * 4;
  static constexpr std::uint64_t keys = std::uint64_t{1} << half;

  __host__ __device__ static T make(std::uint64_t key, std::uint64_t tag) {
    return T(static_cast<word>((tag | 1) % (keys / 2) << half | key % keys));
  }
  __host__ __device__ static std::uint64_t key(const T& item) { return first_word(item) % keys; }
  __host__ __device__ static std::uint64_t tag(const T& item) { return first_word(item) >> half; }
  __host__ __device__ static bool is_real(const T& item) {
    const T expected = make(key(item), tag(item));
    return item == expected;
  }
};

/// Counts calls of user code on the device, and those on something that is no item. Checks the latter at its end.
class witness {
 public:
  /// Hides its pointer in two words, so that the library takes the tests' functions for plain ones.
  struct handle {
    std::uint32_t low = 0, high = 0;

    template <class... Items>
    __host__ __device__ void see(const Items&... items) const {
      if (!(format<Items>::is_real(items) && ...)) add(0);
    }

    __host__ __device__ void add([[maybe_unused]] int slot) const {
#if defined(__CUDA_ARCH__) || !defined(__CUDACC__)
      auto* const counts = reinterpret_cast<unsigned*>(std::uint64_t{high} << 32 | low);  // NOLINT(*-int-to-ptr)
      if (counts != nullptr) atomicAdd(counts + slot, 1U);
#endif
    }
  };

  witness() = default;
  witness(const witness&) = delete;
  witness& operator=(const witness&) = delete;
  ~witness() { CHECK(counts_.front() == 0); }

  handle get() const {
    const auto address = reinterpret_cast<std::uintptr_t>(counts_.data());
    return {static_cast<std::uint32_t>(address), static_cast<std::uint32_t>(address >> 32)};
  }
  std::size_t predicate_calls() const { return counts_.to_host()[1]; }

 private:
  device_buffer<unsigned> counts_{std::vector<unsigned>(2)};
};

/// Associative, but does not commute.
struct compose {
  witness::handle witnessed{};

  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    using items = format<T>;
    witnessed.see(a, b);
    return items::make(items::key(a) * items::tag(b) * items::tag(b) + items::key(b), items::tag(a) * items::tag(b));
  }
};

/// A sum that the library cannot know to commute.
struct own_sum {
  template <class Earlier, class Later>
  __host__ __device__ auto operator()(Earlier earlier, Later later) const {
    return earlier + later;
  }
};

/// True for about `sixteenths / 16` of random keys.
struct key_below {
  unsigned sixteenths;
  witness::handle witnessed{};

  template <class T>
  __host__ __device__ bool operator()(const T& item) const {
    witnessed.see(item);
    witnessed.add(1);
    return format<T>::key(item) % 16 < sixteenths;
  }
};

struct same_key {
  witness::handle witnessed{};

  template <class T>
  __host__ __device__ bool operator()(const T& a, const T& b) const {
    witnessed.see(a, b);
    return format<T>::key(a) == format<T>::key(b);
  }
};

struct by_key {
  witness::handle witnessed{};

  template <class T>
  __host__ __device__ bool operator()(const T& a, const T& b) const {
    witnessed.see(a, b);
    return format<T>::key(a) < format<T>::key(b);
  }
};

/// The same function with a pointer, so that the library takes it for one that looks things up.
template <class Function>
struct looking_up : Function {
  const void* table = nullptr;
};

template <class Function>
looking_up(Function) -> looking_up<Function>;

/// Items that are reached through pointers.
template <class T>
struct plain {
  using item = T;
  static const T* in(const device_buffer<T>& items) { return items.data(); }
  static T* out(const device_buffer<T>& items) { return items.data(); }
};

/// Items that are read as temporaries, and written through an iterator that has no value type.
template <class T>
struct fancy {
  using item = T;

  struct read {
    __host__ __device__ T operator()(const T& value) const { return value; }
  };
  struct write {
    T* items;
    __host__ __device__ void operator()(std::ptrdiff_t index, const T& value) const { items[index] = value; }
  };

  static auto in(const device_buffer<T>& items) { return thrust::make_transform_iterator(items.data(), read{}); }
  static auto out(const device_buffer<T>& items) { return write_only<write>{{items.data()}}; }
};

using bytes_1 = plain<std::uint8_t>;
using bytes_2 = plain<std::uint16_t>;
using bytes_3 = plain<record<std::uint8_t, 3>>;
using bytes_4 = plain<std::uint32_t>;
using bytes_8 = plain<std::uint64_t>;
using bytes_12 = plain<record<std::uint32_t, 3>>;
using bytes_16 = plain<record<std::uint64_t, 2>>;
using bytes_48 = plain<record<std::uint64_t, 6>>;
using bytes_200 = plain<record<std::uint8_t, 200>>;  // Huge, since its members are narrow.
using bytes_400 = plain<record<std::uint32_t, 100>>;
using bytes_1024 = plain<record<std::uint64_t, 128>>;
using bytes_8192 = plain<record<std::uint64_t, 1024>>;
using fancy_4 = fancy<std::uint32_t>;

}  // namespace test
