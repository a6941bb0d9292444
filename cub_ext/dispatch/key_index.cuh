// Reserves, builds and searches an index of sorted codes.
#pragma once

#include <cub_ext/agent/keys/index.cuh>
#include <cub_ext/dispatch/thresholds.cuh>
#include <cub_ext/runtime/looping_grid.cuh>
#include <cub_ext/runtime/secret.cuh>

CUB_EXT_DETAIL_BEGIN

/// A size that an earlier kernel of the call has written.
using own_size = device_size<const std::int64_t*>;

/// What the launches of a grouping or a join share.
struct keys_setting {
  device_properties device;
  plan_thresholds thresholds;
  std::uint64_t secret;
  cudaStream_t stream;

  template <class Word>
  scrambler<Word> scramble() const {
    // A table's words lie in storage that a later call may take for mailboxes, whose tag is the secret itself.
    return {static_cast<Word>(detail::noise_of(secret) >> (64 - 8 * sizeof(Word)))};
  }

  /// A grid of the short kernels, for work on up to so many `items`.
  launch_shape step_grid(std::int64_t items, int threads) const {
    const looping_grid grid{device.multiprocessors * step_blocks_each, smaller(threads, step_threads)};
    return grid.on(stream, divide_up<std::int64_t>(items, grid.threads * step_rows_per_lane));
  }

  template <class Step, class Size>
  cudaError_t run_step(const Step& step, Size size) const {
    return detail::launch(step_kernel<Step, Size>, step_grid(size.capacity, most_block_threads<true>), step, size);
  }

  template <class In, class Out, class Size>
  cudaError_t copy(In in, Out out, Size size) const {
    return run_step(copying_rows<In, Out>{in, out}, size);
  }

  /// The shared memory that the table of a `kernel` may take.
  template <class Kernel>
  cudaError_t find_table_room(Kernel kernel, int& bytes) const {
    device_properties left = device;
    CUB_EXT_TRY(detail::leave_room_for(kernel, left));
    bytes = smaller(left.shared_bytes, thresholds.table_shared_bytes);
    return cudaSuccess;
  }
};

inline cudaError_t find_setting(const call_context& call, keys_setting& setting) {
  setting.thresholds = thresholds_of(call);
  setting.stream = call.stream;
  CUB_EXT_TRY(get_secret(setting.secret));
  return describe(setting.device);
}

template <class Code, class Word, class Hash, class Answers>
class index_launch {
 public:
  using index_type = key_index<Code, Word, Hash, Answers>;

  /// For up to `capacity` codes.
  index_launch(storage_layout& space, const keys_setting& setting, std::int64_t capacity)
      : setting_(setting), has_overflowed_(space.take<std::uint32_t>(1)) {
    if (!index_type::has_table || capacity < 0 || capacity > INT_MAX) return;
    const unsigned homes = detail::index_homes<Word>(capacity, setting.device.shared_bytes / bytes_of<word_pair>);
    most_buckets_ = homes + table_margin;
    buckets_ = space.take<word_pair>(most_buckets_);
  }

  /// Builds the index of the `sorted` codes, and writes its answer for each of the `codes`. There are at least
  /// `least_sorted` of the first. `fill(index)` enters them in the cleared table.
  template <class Fill, class Codes, class Out, class Size>
  cudaError_t operator()(const Code* sorted, own_size num_sorted, std::int64_t least_sorted, Hash hash, Answers answers,
                         Fill fill, Codes codes, Out out, Size num_codes) const {
    const auto kernel = look_up_kernel<index_type, Codes, Out, Size>;
    int room = 0;
    CUB_EXT_TRY(setting_.find_table_room(kernel, room));
    // A table that stays in global memory is quicker with all of L1.
    const int fitting = room / bytes_of<word_pair>;
    const bool may_fit = detail::index_homes<Word>(least_sorted, fitting) + table_margin <= std::int64_t{fitting};
    const bool is_guest = num_codes.capacity <= setting_.thresholds.guest_items;
    const auto shared_buckets =
        static_cast<int>(may_fit && !is_guest ? smaller<std::int64_t>(fitting, most_buckets_) : 0);
    const index_type index{sorted,   num_sorted,      hash,           answers,
                           buckets_, has_overflowed_, shared_buckets, setting_.thresholds.table_probes};

    if constexpr (index_type::has_table) {
      CUB_EXT_TRY(detail::launch(clear_index_kernel<Word, own_size>,
                                 setting_.step_grid(most_buckets_, most_block_threads<false>), buckets_,
                                 has_overflowed_, num_sorted, shared_buckets));
    }
    CUB_EXT_TRY(fill(index));
    const int threads = is_guest ? guest_lookup_threads : lookup_threads;
    const looping_grid grid{setting_.device.multiprocessors * (lookup_threads / threads), threads,
                            shared_buckets * bytes_of<word_pair>, setting_.device.shared_bytes};
    const auto blocks = divide_up<std::int64_t>(num_codes.capacity, threads * lookups_per_lane);
    return detail::launch(kernel, grid.on(setting_.stream, blocks), index, codes, out, num_codes);
  }

 private:
  const keys_setting& setting_;
  std::uint32_t* has_overflowed_;
  word_pair* buckets_ = nullptr;
  std::int64_t most_buckets_ = 0;
};

CUB_EXT_DETAIL_END
