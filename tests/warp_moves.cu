// WarpLoad, WarpStore, WarpExchange and WarpReduceBatched, in logical warps of which some stay out.

#include <cub_ext/block/block.cuh>

#include "support/draws.cuh"

using namespace test;
using cub_ext::detail::item_array;

namespace {

/// A block of 64 threads, in which every third logical warp does nothing.
template <class T, int Items, int Lanes>
struct shape {
  using item = T;
  static constexpr int items = Items, lanes = Lanes, tile = Items * Lanes, warps = 64 / Lanes, size = warps * tile;

  __host__ __device__ static bool is_idle(int warp) { return warp % 3 == 2; }
  __device__ static int warp() { return static_cast<int>(threadIdx.x) / Lanes; }
  __device__ static int lane() { return static_cast<int>(threadIdx.x) % Lanes; }

  template <class Collective>
  __device__ static Collective make() {
    return Collective(cub_ext::detail::static_shared<item_array<typename Collective::TempStorage, warps>, Collective>()
                          .get()[warp()]);
  }

  /// The place in the tile of an index among all lanes' items, lane by lane.
  static int striped(int index) { return index % Items * Lanes + index / Items; }

  /// Runs a kernel in place, after which each working warp has `expected(its tile, index)`.
  template <class Expected, class... Parameters, class... Arguments>
  static void check(draw& random, Expected expected, void (*kernel)(Parameters...), const Arguments&... arguments) {
    const auto before = random.items<T>(size);
    auto after = before;
    for (int index = 0; index < size; ++index) {
      if (!is_idle(index / tile)) after[index] = expected(&before[index / tile * tile], index % tile);
    }
    const device_buffer<T> tiles(before, random.shift());
    run_kernel(kernel, 1, dim3(64), tiles.data(), arguments...);
    require_only(tiles, after);
  }
};

/// Calls `step(items, tile)` between a blocked load and, if it says so, a blocked store.
template <class Shape, class Step, class T = typename Shape::item>
__global__ void around(T* tiles, Step step) {
  if (Shape::is_idle(Shape::warp())) return;
  T* const tile = tiles + Shape::warp() * Shape::tile;
  const unsigned members = cub_ext::detail::logical_warp<Shape::lanes>().members;
  item_array<T, Shape::items> items;
  cub_ext::LoadDirectBlocked(Shape::lane(), tile, items.get());
  __syncwarp(members);
  if (!step(items.get(), tile)) return;
  __syncwarp(members);
  cub_ext::StoreDirectBlocked(Shape::lane(), tile, items.get());
}

template <class Shape, class Step, class Expected>
void check(draw& random, Step step, Expected expected) {
  Shape::check(random, expected, around<Shape, Step>, step);
}

template <class Shape, int Algorithm, class T = typename Shape::item>
struct load {
  int valid;

  __device__ bool operator()(T (&items)[Shape::items], T* tile) const {
    auto warp =
        Shape::template make<cub_ext::WarpLoad<T, Shape::items, cub_ext::WarpLoadAlgorithm{Algorithm}, Shape::lanes>>();
    for (T& item : items) item = T(1);
    valid == Shape::tile ? warp.Load(tile, items) : warp.Load(tile, items, valid, T(0));
    return true;
  }
};

/// Stores each item composed with itself.
template <class Shape, int Algorithm, class T = typename Shape::item>
struct store {
  int valid;

  __device__ bool operator()(T (&items)[Shape::items], T* tile) const {
    auto warp = Shape::template make<
        cub_ext::WarpStore<T, Shape::items, cub_ext::WarpStoreAlgorithm{Algorithm}, Shape::lanes>>();
    for (T& item : items) item = compose{}(item, item);
    valid == Shape::tile ? warp.Store(tile, items) : warp.Store(tile, items, valid);
    return false;
  }
};

template <class Shape, int Algorithm, class T = typename Shape::item>
void check_load_and_store(draw& random) {
  const int valid = random.chance(2) ? Shape::tile : static_cast<int>(random.below(Shape::tile));
  CAPTURE(Algorithm, valid);
  constexpr bool striped = Algorithm == cub_ext::WARP_LOAD_STRIPED;
  check<Shape>(random, load<Shape, Algorithm>{valid}, [&](const T* tile, int index) {
    const int place = striped ? Shape::striped(index) : index;
    return place < valid ? tile[place] : T(0);
  });
  check<Shape>(random, store<Shape, Algorithm>{valid}, [&](const T* tile, int place) {
    const T& item = tile[striped ? place % Shape::lanes * Shape::items + place / Shape::lanes : place];
    return place < valid ? compose{}(item, item) : tile[place];
  });
}

template <class Shape, class T = typename Shape::item>
struct transpose_by_shuffles {
  bool back;

  __device__ bool operator()(T (&items)[Shape::items], T* /*tile*/) const {
    auto warp =
        Shape::template make<cub_ext::WarpExchange<T, Shape::items, Shape::lanes, cub_ext::WARP_EXCHANGE_SHUFFLE>>();
    warp.BlockedToStriped(items, items);
    if (back) warp.StripedToBlocked(items, items);
    return true;
  }
};

template <class Shape, class T = typename Shape::item>
struct reverse {
  __device__ bool operator()(T (&items)[Shape::items], T* /*tile*/) const {
    int ranks[Shape::items];
    for (int item = 0; item < Shape::items; ++item) ranks[item] = Shape::tile - 1 - Shape::lane() * Shape::items - item;
    Shape::template make<cub_ext::WarpExchange<T, Shape::items, Shape::lanes>>().ScatterToStriped(items, ranks);
    return true;
  }
};

/// Each of a lane's items is of another batch. The totals overwrite the first items of the tile.
template <class Shape, class Operator, class T = typename Shape::item>
struct reduce {
  bool blocked;
  Operator op;

  __device__ bool operator()(T (&items)[Shape::items], T* tile) const {
    auto warp = Shape::template make<cub_ext::WarpReduceBatched<T, Shape::items, Shape::lanes>>();
    item_array<T, (Shape::items - 1) / Shape::lanes + 1> totals;
    if (blocked) {
      warp.ReduceToBlocked(items, totals.get(), op);
      cub_ext::StoreDirectBlocked(Shape::lane(), tile, totals.get(), Shape::items);
    } else {
      warp.ReduceToStriped(items, totals.get(), op);
      if constexpr (Shape::items <= Shape::lanes) totals.get()[0] = warp.Reduce(items, op);
      cub_ext::StoreDirectStriped<Shape::lanes>(Shape::lane(), tile, totals.get(), Shape::items);
    }
    return false;
  }
};

template <class Shape, class Operator, class T = typename Shape::item>
void check_reduction(draw& random, Operator op) {
  check<Shape>(random, reduce<Shape, Operator>{random.chance(2), op}, [](const T* tile, int batch) {
    T total = tile[batch];
    for (int lane = 1; batch < Shape::items && lane < Shape::lanes; ++lane)
      total = Operator{}(total, tile[lane * Shape::items + batch]);
    return total;
  });
}

using triple = record<std::uint32_t, 3>;

}  // namespace

TEMPLATE_TEST_CASE("A warp's loads, stores and exchanges put each item where its layout says", "[warp]",
                   (shape<std::uint32_t, 8, 32>), (shape<triple, 6, 4>)) {
  using T = typename TestType::item;
  for_each_draw([](draw& random) {
    check_load_and_store<TestType, cub_ext::WARP_LOAD_DIRECT>(random);
    check_load_and_store<TestType, cub_ext::WARP_LOAD_STRIPED>(random);
    check_load_and_store<TestType, cub_ext::WARP_LOAD_VECTORIZE>(random);
    check_load_and_store<TestType, cub_ext::WARP_LOAD_TRANSPOSE>(random);
    check<TestType>(random, reverse<TestType>{},
                    [](const T* tile, int index) { return tile[TestType::tile - 1 - TestType::striped(index)]; });
  });
}

TEMPLATE_TEST_CASE("Shuffles transpose a logical warp's tile", "[warp]", (shape<std::uint32_t, 8, 8>),
                   (shape<triple, 6, 4>), (shape<std::uint32_t, 3, 16>), (shape<std::uint32_t, 8, 2>),
                   (shape<std::uint32_t, 5, 1>), (shape<triple, 4, 4>)) {
  using T = typename TestType::item;
  for_each_draw([](draw& random) {
    const bool back = random.chance(2);
    check<TestType>(random, transpose_by_shuffles<TestType>{back},
                    [=](const T* tile, int index) { return tile[back ? index : TestType::striped(index)]; });
  });
}

TEMPLATE_TEST_CASE("Each batch is reduced in the order of the lanes", "[warp]", (shape<std::uint32_t, 3, 32>),
                   (shape<std::uint32_t, 37, 32>), (shape<triple, 6, 4>), (shape<std::uint64_t, 8, 8>),
                   (shape<std::uint32_t, 2, 1>)) {
  for_each_draw([](draw& random) {
    const witness user;
    check_reduction<TestType>(random, compose{user.get()});
    if constexpr (std::is_integral_v<typename TestType::item>) check_reduction<TestType>(random, cuda::std::plus<>{});
  });
}
