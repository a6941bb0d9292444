// Items that are more than their bytes are copied by their own constructors, and every copy is destroyed.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/complex.h>
#include <thrust/pair.h>
#include <thrust/tuple.h>
#include <thrust/type_traits/is_trivially_relocatable.h>

#include <cub_ext/cub_ext.cuh>

#include "support/sorts.cuh"

using namespace test;

/// Has a copy constructor, but says that its bytes will do.
struct proclaimed {
  __host__ __device__ proclaimed(const proclaimed& /*other*/) {}  // NOLINT(*-use-equals-default)
};
THRUST_PROCLAIM_TRIVIALLY_RELOCATABLE(proclaimed)

namespace {

struct ledger {
  int living;  ///< Objects that were constructed and not yet destroyed.
  int strays;  ///< Uses of bytes that were not constructed where they lie.
};

__host__ __device__ void add([[maybe_unused]] int* counter, [[maybe_unused]] int amount) {
#if defined(__CUDA_ARCH__) || !defined(__CUDACC__)
  atomicAdd(counter, amount);
#endif
}

/// Knows its own address, and counts its copies. A scan may move one that `IsRelocatable` as bytes, as CUB's does.
template <bool IsRelocatable>
class counted {
 public:
  __host__ __device__ counted(ledger* books, int number) : books_(books), self_(this), number_(number) {
    add(&books_->living, 1);
  }
  __host__ __device__ counted(const counted& other) : counted(other.books_, other.get()) {}
  __host__ __device__ counted& operator=(const counted& other) {  // NOLINT(*-self-assignment): it is harmless.
    if (self_ != this) add(&other.books_->strays, 1);
    number_ = other.get();
    return *this;
  }
  __host__ __device__ ~counted() { add(&books_->living, -1); }

  __host__ __device__ int get() const {
    if (!IsRelocatable && self_ != this) add(&books_->strays, 1);
    return number_;
  }

  /// Items are equal if their tens are, which shows which of them a call kept.
  __host__ __device__ bool operator==(const counted& other) const { return get() / 10 == other.get() / 10; }
  __host__ __device__ bool operator<(const counted& other) const { return get() / 10 < other.get() / 10; }
  __host__ __device__ counted operator+(const counted& other) const { return {books_, get() + other.get()}; }
  __host__ __device__ counted operator-(const counted& other) const { return {books_, get() - other.get()}; }
  __host__ __device__ explicit operator int() const { return get(); }

 private:
  ledger* books_;
  const counted* self_;
  int number_;
};

using item = counted<false>;
using numbers = std::vector<int>;

template <class Item>
__global__ void construct_items(Item* items, ledger* books, const int* from, int size) {
  for (int index = static_cast<int>(threadIdx.x); index < size; index += 32)
    ::new (items + index) Item(books, from[index]);
}

template <class Item>
__global__ void read_items(const Item* items, int* to, int size) {
  for (int index = static_cast<int>(threadIdx.x); index < size; index += 32) to[index] = items[index].get();
}

/// Makes arrays of items, and checks at its end that no other items live and that none strayed.
class bookkeeper {
 public:
  template <class Item = item>
  class array {
   public:
    array(bookkeeper& keeper, const numbers& from) : items_(from.size()) {
      const device_buffer<int> given(from);
      run_kernel(construct_items<Item>, 1, 32, items_.data(), keeper.books_.data(), given.data(), size());
      keeper.expected_ += size();
    }

    Item* data() const { return items_.data(); }
    int size() const { return static_cast<int>(items_.size()); }

    void require_front(const numbers& expected) const {
      const device_buffer<int> found(expected.size());
      run_kernel(read_items<Item>, 1, 32, static_cast<const Item*>(data()), found.data(),
                 static_cast<int>(expected.size()));
      require_only(found, expected);
    }

   private:
    device_buffer<Item> items_;
  };

  bookkeeper() = default;
  bookkeeper(const bookkeeper&) = delete;
  bookkeeper& operator=(const bookkeeper&) = delete;
  ~bookkeeper() {
    CHECK(books_.front().living == expected_);
    CHECK(books_.front().strays == 0);
  }

 private:
  device_buffer<ledger> books_{std::vector<ledger>(1)};
  int expected_ = 0;
};

using items = bookkeeper::array<>;

bool by_tens(int a, int b) { return a / 10 < b / 10; }
bool same_tens(int a, int b) { return a / 10 == b / 10; }

numbers some_numbers(draw& random, bool are_sorted = false) {
  numbers made(random.size<item>());
  for (int& number : made) number = static_cast<int>(random.below(4 * made.size()));
  if (are_sorted) std::stable_sort(made.begin(), made.end(), by_tens);
  return made;
}

struct is_odd {
  __host__ __device__ bool operator()(const item& value) const { return value.get() % 2 == 1; }
};

struct copy_of {
  __host__ __device__ item operator()(const item& value) const { return value; }
};

struct number_of {
  __host__ __device__ int operator()(item value) const {
    return value.get();
  }  // NOLINT(*-value-param): it makes a copy.
};

struct one_range {
  using value_type = item*;
  item* first;
  __host__ __device__ item* operator[](std::int64_t /*index*/) const { return first; }
};

}  // namespace

TEST_CASE("Types that only look as if they had their own copies keep the fast path", "[constructors]") {
  using cub_ext::detail::moves_as_bytes;
  STATIC_REQUIRE(moves_as_bytes<thrust::tuple<int, float>>);
  STATIC_REQUIRE(moves_as_bytes<thrust::pair<int, float>>);
  STATIC_REQUIRE(moves_as_bytes<std::pair<int, float>>);
  STATIC_REQUIRE(moves_as_bytes<thrust::complex<float>>);
  STATIC_REQUIRE(moves_as_bytes<cub_ext::KeyValuePair<int, __half>>);
  STATIC_REQUIRE(moves_as_bytes<__half2>);
  STATIC_REQUIRE(moves_as_bytes<__nv_bfloat162>);
  STATIC_REQUIRE(moves_as_bytes<proclaimed>);
  STATIC_REQUIRE(!moves_as_bytes<item>);
}

TEST_CASE("Selections and partitions assign their items, also in place", "[constructors]") {
  for_each_draw([](draw& random) {
    bookkeeper keeper;
    const numbers given = some_numbers(random);
    numbers parted = given;
    const auto rejected =
        std::stable_partition(parted.begin(), parted.end(), [](int number) { return number % 2 == 1; });
    const numbers selected(parted.begin(), rejected);
    const items in(keeper, given);
    const items out(keeper, given);
    const device_buffer<int> count(1);
    RUN(DeviceSelect::If, in.data(), out.data(), count.data(), in.size(), is_odd{});
    out.require_front(selected);
    const auto copies = thrust::make_transform_iterator(in.data(), copy_of{});
    RUN(DeviceSelect::FlaggedIf, copies, in.data(), out.data(), count.data(), in.size(), is_odd{});
    out.require_front(selected);
    RUN(DevicePartition::StableIf, in.data(), count.data(), in.size(), is_odd{});
    in.require_front(parted);
    REQUIRE(count.front() == static_cast<int>(selected.size()));
  });
}

TEST_CASE("Keyed calls compare and assign their keys where they lie", "[constructors]") {
  for_each_draw([](draw& random) {
    bookkeeper keeper;
    const numbers given = some_numbers(random, true);
    numbers firsts;
    numbers lasts;
    numbers lengths;
    numbers ranks;
    for (const int number : given) {
      if (firsts.empty() || !same_tens(firsts.back(), number)) {
        firsts.push_back(number);
        lasts.emplace_back();
        lengths.emplace_back();
      }
      lasts.back() = number;
      ranks.push_back(++lengths.back());
    }
    const items keys(keeper, given);
    const items values(keeper, given);
    const items out(keeper, given);
    const device_buffer<int> ones(numbers(given.size(), 1));
    const device_buffer<int> sums(given.size());
    const device_buffer<int> count(1);
    RUN(DeviceRunLengthEncode::Encode, keys.data(), out.data(), sums.data(), count.data(), keys.size());
    require_only(sums, lengths);
    out.require_front(lasts);
    RUN(DeviceReduce::ReduceByKey, keys.data(), out.data(), ones.data(), sums.data(), count.data(), cuda::std::plus<>{},
        keys.size());
    require_only(sums, lengths);
    out.require_front(lasts);
    RUN(DeviceScan::InclusiveSumByKey, keys.data(), ones.data(), sums.data(), keys.size());
    require_only(sums, ranks);
    RUN(DeviceSelect::UniqueByKey, keys.data(), values.data(), keys.data(), values.data(), count.data(), keys.size());
    keys.require_front(firsts);
    values.require_front(firsts);
  });
}

TEST_CASE("Merges, set operations and searches take items where they lie", "[constructors]") {
  for_each_draw([](draw& random) {
    bookkeeper keeper;
    const numbers first = some_numbers(random, true);
    const numbers second = some_numbers(random, true);
    numbers merged;
    numbers united;
    numbers bounds;
    std::merge(first.begin(), first.end(), second.begin(), second.end(), std::back_inserter(merged), by_tens);
    std::set_union(first.begin(), first.end(), second.begin(), second.end(), std::back_inserter(united), by_tens);
    for (const int needle : second)
      bounds.push_back(static_cast<int>(std::lower_bound(first.begin(), first.end(), needle, by_tens) - first.begin()));
    const items a(keeper, first);
    const items b(keeper, second);
    const items keys(keeper, numbers(merged.size()));
    const items values(keeper, numbers(merged.size()));
    const device_buffer<int> count(1);
    const device_buffer<int> found(second.size());
    RUN(DeviceMerge::MergePairs, a.data(), a.data(), a.size(), b.data(), b.data(), b.size(), keys.data(),
        values.data());
    keys.require_front(merged);
    values.require_front(merged);
    RUN(DeviceSetOperations::UnionPairs, a.data(), a.data(), a.size(), b.data(), b.data(), b.size(), keys.data(),
        values.data(), count.data());
    keys.require_front(united);
    values.require_front(united);
    RUN(DeviceFind::LowerBoundSortedValues, a.data(), a.size(), b.data(), b.size(), found.data(), cuda::std::less<>{});
    require_only(found, bounds);
  });
}

TEST_CASE("Sorts assign keys and values, whole or in segments", "[constructors]") {
  for_each_draw([](draw& random) {
    const planning plan = random_planning(random);
    bookkeeper keeper;
    const numbers given = some_numbers(random);
    const auto sorted = [&](std::size_t skipped, auto less) {
      numbers expected = given;
      std::stable_sort(expected.begin() + static_cast<std::ptrdiff_t>(skipped), expected.end(), less);
      return expected;
    };
    const items in(keeper, given);
    const items out(keeper, given);
    const device_buffer<int> keys(given);
    const device_buffer<int> keys_out(given.size());
    const std::size_t skipped = random.below(given.size() + 1);
    const device_buffer<std::size_t> offsets(std::vector{skipped, given.size()});
    RUN(DeviceSegmentedSort::SortPairs, keys.data(), keys_out.data(), in.data(), out.data(), in.size(), 1,
        offsets.data(), offsets.data() + 1, plan);
    out.require_front(sorted(skipped, std::less<>{}));
    RUN(DeviceRadixSort::SortPairs, keys.data(), keys_out.data(), in.data(), out.data(), in.size(), 0, 32, plan);
    out.require_front(sorted(0, std::less<>{}));
    RUN(DeviceMergeSort::SortKeys, in.data(), in.size(), cuda::std::less<>{}, plan);
    in.require_front(sorted(0, by_tens));
  });
}

TEST_CASE("Calls that take each item by itself make no copy as bytes", "[constructors]") {
  for_each_draw([](draw& random) {
    bookkeeper keeper;
    const numbers given = some_numbers(random);
    const items in(keeper, given);
    const items out(keeper, numbers(given.size()));
    const items copied(keeper, numbers(given.size()));
    const items repeated(keeper, numbers(given.size()));
    const device_buffer<int> size(numbers{in.size()});
    const device_buffer<int> ones(numbers(given.size(), 1));
    const device_buffer<std::int64_t> number(1);
    RUN(DeviceFor::ForEachCopyN, in.data(), in.size(), number_of{});
    RUN(DeviceTransform::Transform, in.data(), out.data(), in.size(), copy_of{});
    RUN(DeviceCopy::Batched, one_range{out.data()}, one_range{copied.data()}, size.data(), 1);
    RUN(DeviceExpand::Repeat, copied.data(), ones.data(), repeated.data(), number.data(), in.size());
    repeated.require_front(given);
    RUN(DeviceFind::FindIf, in.data(), number.data(), is_odd{}, in.size());
    REQUIRE(number.front() ==
            std::find_if(given.begin(), given.end(), [](int own) { return own % 2 == 1; }) - given.begin());
    RUN(DeviceReduce::TransformReduce, in.data(), number.data(), in.size(), own_sum{}, number_of{}, std::int64_t{0});
    REQUIRE(number.front() == std::accumulate(given.begin(), given.end(), std::int64_t{0}));
    if (given.empty()) return;

    RUN(DeviceReduce::ArgMax, in.data(), out.data(), number.data(), in.size());
    out.require_front({*std::max_element(given.begin(), given.end(), by_tens)});
    numbers differences(given.size());
    std::adjacent_difference(given.begin(), given.end(), differences.begin());
    RUN(DeviceAdjacentDifference::SubtractLeft, in.data(), in.size(), cuda::std::minus<>{});
    in.require_front(differences);
  });
}

TEST_CASE("Scans and reductions destroy every partial result, and assign their outputs", "[constructors]") {
  using operands = bookkeeper::array<counted<true>>;
  for_each_draw([](draw& random) {
    bookkeeper keeper;
    numbers given = some_numbers(random);
    for (int& number : given) number %= 100;
    numbers sums(given.size());
    std::partial_sum(given.begin(), given.end(), sums.begin());
    const operands in(keeper, given);
    const operands out(keeper, given);
    RUN(DeviceScan::InclusiveScan, in.data(), out.data(), cuda::std::plus<>{}, in.size());
    out.require_front(sums);
    const device_buffer<int> keys(numbers(given.size(), 7));
    const device_buffer<int> count(1);
    RUN(DeviceReduce::ReduceByKey, keys.data(), keys.data(), in.data(), out.data(), count.data(), cuda::std::plus<>{},
        in.size());
    if (!given.empty()) out.require_front({sums.back()});

    const items converted(keeper, given);
    const device_buffer<int> plain_sums(given.size());
    RUN(DeviceScan::InclusiveSum, cub_ext::args::accumulate_as<int>(converted.data()), plain_sums.data(), in.size());
    require_only(plain_sums, sums);
  });
}
