// The items of any problem of the bucket pass. An item's handle is its label above its place in the tile.
#pragma once

#include <cub_ext/agent/bucket/items.cuh>

CUB_EXT_DETAIL_BEGIN

/// One column's part. Items that are not staged go straight from one buffer to the other.
template <class Column, int Rows, bool IsStaged>
struct scattered_column {
  using item = typename Column::item;

  uninitialized<item>* ordered;
  uninitialized<item> held[Rows] = {};

  using source = column_view<Column>;

  static CUB_EXT_DEVICE source source_at(Column& column, column_buffer from, std::int64_t position) {
    return {column, from, position};
  }
  CUB_EXT_DEVICE void load(const source& items, int row) { held[row].set(items[row * warp_threads]); }
  CUB_EXT_DEVICE void put(int row, unsigned place) { ordered[place] = held[row]; }

  struct writer {
    column_view<Column> target;
    const uninitialized<item>* items;

    CUB_EXT_DEVICE void write(int place, unsigned /*handle*/, std::int64_t shift) const {
      target.write(place + shift, items[place].get());
    }
    CUB_EXT_DEVICE void advance(int places) {
      target.advance(places);
      items += places;
    }
  };

  CUB_EXT_DEVICE writer writer_at(Column& column, column_buffer /*from*/, column_buffer to, std::int64_t /*begin*/,
                                  int place) const {
    return {detail::view_of(column, to, place), ordered + place};
  }
};

template <class Column, int Rows>
struct scattered_column<Column, Rows, false> {
  uninitialized<typename Column::item>* ordered;

  struct source {};

  static CUB_EXT_DEVICE source source_at(Column& /*column*/, column_buffer /*from*/, std::int64_t /*position*/) {
    return {};
  }
  CUB_EXT_DEVICE void load(source /*items*/, int /*row*/) {}
  CUB_EXT_DEVICE void put(int /*row*/, unsigned /*place*/) {}

  struct writer {
    Column& column;
    column_buffer from, to;
    std::int64_t begin, position;

    CUB_EXT_DEVICE void write(int place, unsigned handle, std::int64_t shift) const {
      const unsigned old_place = handle & 0xffff;
      detail::view_of(column, to, position).write(place + shift, detail::view_of(column, from, begin)[old_place]);
    }
    CUB_EXT_DEVICE void advance(int places) { position += places; }
  };

  CUB_EXT_DEVICE writer writer_at(Column& column, column_buffer from, column_buffer to, std::int64_t begin,
                                  int place) const {
    return {column, from, to, begin, place};
  }
};

template <class Problem, bool IsGuest, class Indices = typename Problem::column_indices>
class indexed_items;

template <class Problem, bool IsGuest, std::size_t... Index>
class indexed_items<Problem, IsGuest, std::index_sequence<Index...>> {
  template <std::size_t Number>
  using item = typename Problem::template column<Number>::item;
  template <std::size_t Number>
  static constexpr bool is_staged_column = Problem::staged_words(Number) > 0;
  static constexpr int staged_words = (Problem::staged_words(Index) + ...);
  static constexpr bool buckets_are_stored = Problem::buckets_type::are_stored;

 public:
  static constexpr scatter_budget budget =
      detail::fitted_scatter(detail::indexed_scatter(staged_words), staged_words, IsGuest, Problem::most_threads);
  static constexpr int bounded_threads = detail::bounded_scatter_threads(budget, IsGuest, Problem::most_threads);
  static constexpr int narrowest_bytes = [] {
    int narrowest = INT_MAX;
    ((narrowest = smaller(narrowest, bytes_of<item<Index>>)), ...);
    return narrowest;
  }();
  static constexpr int padding_label = most_buckets - 1;
  static constexpr unsigned unordered_bits = 0;
  /// An item of one word meets fewer conflicts. Scrambled, a pass of ascending ones takes 1.06 of the time on an H200.
  static constexpr bool scrambles = staged_words > 1;

  struct stage {
    cuda::std::tuple<uninitialized<item<Index>>*...> ordered;
    word_pair* buckets;  ///< Of the next tile. Each warp has the vectors that hold its own.
    int vectors_per_warp;

    CUB_EXT_HOST_DEVICE stage(shared_carver& carver, int items) {
      ((cuda::std::get<Index>(ordered) = carver.take<uninitialized<item<Index>>>(is_staged_column<Index> ? items : 0)),
       ...);
      vectors_per_warp = (items / budget.threads | (row_batch - 1)) * (warp_threads / vector_bytes) + 1;
      buckets = carver.take<word_pair>(buckets_are_stored ? vectors_per_warp * (budget.threads / warp_threads) : 0);
    }
  };

  CUB_EXT_DEVICE indexed_items(Problem problem, column_buffer from, column_buffer to, stage staged)
      : problem_(problem),
        from_(from),
        to_(to),
        staged_buckets_(staged.buckets + warp_rank() * staged.vectors_per_warp) {
    ((held<Index>().ordered = cuda::std::get<Index>(staged.ordered)), ...);
  }

  CUB_EXT_DEVICE void prefetch(const scatter_tile& tile) const { (prefetch_column<Index>(tile), ...); }

  CUB_EXT_DEVICE auto start_loads(const scatter_tile& tile, thread_rows own) {
    if constexpr (buckets_are_stored) start_bucket_loads(tile, own);
    return row_loader{*this, {held<Index>().source_at(column<Index>(), from_, tile.begin + own.first)...}};
  }

  CUB_EXT_DEVICE void find_buckets(const scatter_tile& tile, thread_rows own, int rows) {
    [[maybe_unused]] const std::uint8_t* stored = nullptr;
    if constexpr (buckets_are_stored) {
      finish_staging();
      __syncwarp();
      stored = reinterpret_cast<const std::uint8_t*>(staged_buckets_) +
               detail::misalignment(problem_.buckets.bytes + tile.first_stored) + lane_rank();
    }
#pragma unroll
    for (unsigned& four : packed_) four = 0;
    detail::for_each_row<budget.rows>(rows, [&](int row) {
      unsigned bucket = 0;
      if constexpr (buckets_are_stored) {
        bucket = stored[row * warp_threads];
      } else if constexpr (is_staged_column<0>) {
        bucket = problem_.buckets(held<0>().held[row].get());
      } else {
        bucket = problem_.buckets(detail::view_of(column<0>(), from_, tile.begin)[own.has(row) ? own.place(row) : 0]);
      }
      packed_[row / 4] += bucket << row % 4 * 8;
    });

    // A byte of ones is the `padding_label`.
    const int real_rows = (own.end - own.first + warp_threads - 1) / warp_threads;
#pragma unroll
    for (int word = 0; word < packed_words; ++word) {
      const int real = clamp(real_rows - 4 * word, 0, 4);
      const unsigned padded = packed_[word] | static_cast<unsigned>(~0ULL << 8 * real);
      packed_[word] = detail::opaque(detail::label_of<indexed_items>(padded, 0x01010101));
    }
  }

  CUB_EXT_DEVICE unsigned label_of_row(int row) const { return __byte_perm(packed_[row / 4], 0, 0x4440 + row % 4); }
  static CUB_EXT_DEVICE unsigned label_of_handle(unsigned handle) { return top_byte(handle); }

  CUB_EXT_DEVICE void forget_buckets() {
#pragma unroll
    for (unsigned& four : packed_) four = detail::opaque(four);
  }

  CUB_EXT_DEVICE unsigned put(int row, thread_rows own, unsigned place) {
    (held<Index>().put(row, place), ...);
    const unsigned with_label_on_top = 0x4210 + (row % 4 << 12);
    return __byte_perm(own.place(row), packed_[row / 4], with_label_on_top);
  }

  CUB_EXT_DEVICE auto writer_at(std::int64_t tile_begin, int place) const {
    return writer{{cuda::std::get<Index>(held_).writer_at(column<Index>(), from_, to_, tile_begin, place)...}};
  }

 private:
  template <std::size_t Number>
  using held_column =
      scattered_column<typename Problem::template column<Number>, budget.rows, is_staged_column<Number>>;

  /// The labels of a thread's rows are bytes, four to a register.
  static constexpr int packed_words = divide_up(budget.rows, 4);

  template <std::size_t Number>
  CUB_EXT_DEVICE void prefetch_column(const scatter_tile& tile) const {
    if (is_staged_column<Number>) detail::view_of(column<Number>(), from_, tile.begin).prefetch(tile.count);
  }

  struct row_loader {
    indexed_items& items;
    cuda::std::tuple<typename held_column<Index>::source...> sources;

    CUB_EXT_DEVICE void operator()(int row) const {
      (items.template held<Index>().load(cuda::std::get<Index>(sources), row), ...);
    }
  };

  struct writer {
    cuda::std::tuple<typename held_column<Index>::writer...> columns;

    CUB_EXT_DEVICE void write(int place, unsigned handle, std::int64_t shift) const {
      (cuda::std::get<Index>(columns).write(place, handle, shift), ...);
    }
    CUB_EXT_DEVICE void advance(int places) { (cuda::std::get<Index>(columns).advance(places), ...); }
  };

  template <std::size_t Number>
  CUB_EXT_DEVICE typename Problem::template column<Number>& column() const {
    return cuda::std::get<Number>(problem_.columns);
  }

  template <std::size_t Number>
  CUB_EXT_DEVICE held_column<Number>& held() {
    return cuda::std::get<Number>(held_);
  }

  /// Starts to copy the aligned vectors that hold the warp's stored buckets to shared memory.
  CUB_EXT_DEVICE void start_bucket_loads(const scatter_tile& tile, thread_rows own) const {
    const std::uint8_t* const first = problem_.buckets.bytes + tile.first_stored + own.first - lane_rank();
    const auto* const vectors = reinterpret_cast<const word_pair*>(first - detail::misalignment(first));
    const int bytes = own.in_warp() > 0 ? detail::misalignment(first) + own.in_warp() : 0;
#pragma unroll 1
    for (int vector = lane_rank(); vector * vector_bytes < bytes; vector += warp_threads) {
      if (has_async_loads()) {
        start_async_load<vector_bytes>(staged_buckets_ + vector, vectors + vector);
      } else {
        staged_buckets_[vector] = vectors[vector];
      }
    }
  }

  Problem problem_;
  column_buffer from_, to_;
  word_pair* staged_buckets_;
  cuda::std::tuple<held_column<Index>...> held_;
  unsigned packed_[packed_words] = {};
};

CUB_EXT_DETAIL_END
