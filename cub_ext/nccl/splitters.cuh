// Finds where each rank cuts its sorted shard, so that the parts for one rank add up to about an even share.
//
// Every rank offers evenly spaced samples. Each counts its items before every sample, and the sums of those counts are
// the samples' exact positions in the result. A rank's share starts at the last sample that is not past its even start.
// Equal keys are ordered by rank and position, so they divide like any others and the sort is stable.
#pragma once

#include <vector>

#include <cub_ext/device/device_for.cuh>
#include <cub_ext/nccl/rank_status.cuh>
#include <cub_ext/tile/search.cuh>

CUB_EXT_DETAIL_BEGIN

/// A shard has this many samples for each rank, so that two neighbouring samples are at most this part of a share
/// apart.
inline constexpr std::int64_t samples_for_each_rank = 32;

/// What one rank tells all: where the part for each rank starts in its shard, the shard's end, and its output's room.
CUB_EXT_HOST_DEVICE std::int64_t words_of_cuts(int ranks) { return ranks + 2; }

template <class Key>
struct sampled_shard {
  const Key* keys;
  std::int64_t size;
  int rank, ranks;
  maybe<Key>* samples;      ///< Of all ranks. An empty shard's are absent.
  std::int64_t* before;     ///< For each sample, and then for the end of the result: this shard's items before it.
  std::int64_t* positions;  ///< The same for all shards together.
  std::int64_t* own_cuts;

  CUB_EXT_HOST_DEVICE std::int64_t own_samples() const { return samples_for_each_rank * ranks; }
  CUB_EXT_HOST_DEVICE std::int64_t all_samples() const { return own_samples() * ranks; }

  CUB_EXT_DEVICE std::int64_t position_of(std::int64_t sample) const {
    return size / own_samples() * sample + size % own_samples() * sample / own_samples();
  }
};

template <class Key>
struct take_samples {
  sampled_shard<Key> shard;
  std::int64_t room;

  CUB_EXT_DEVICE void operator()(std::int64_t index) const {
    shard.samples[shard.rank * shard.own_samples() + index] =
        shard.size > 0 ? detail::just(shard.keys[shard.position_of(index)]) : maybe<Key>{};
    if (index < detail::words_of_cuts(shard.ranks)) shard.own_cuts[index] = index > shard.ranks ? room : 0;
  }
};

template <class Key, class Less>
struct count_before_samples {
  sampled_shard<Key> shard;
  Less less;

  CUB_EXT_DEVICE void operator()(std::int64_t index) {
    shard.before[index] = index < shard.all_samples() ? count_before(index) : shard.size;
  }

  CUB_EXT_DEVICE std::int64_t count_before(std::int64_t index) {
    const std::int64_t owner = index / shard.own_samples();
    if (owner == shard.rank) return shard.position_of(index % shard.own_samples());
    if (!shard.samples[index].present) return 0;
    Key sample = shard.samples[index].get();
    return detail::bisect<std::int64_t>(0, shard.size, [&](std::int64_t position) {
      Key key = shard.keys[position];
      return shard.rank < owner ? !less(sample, key) : static_cast<bool>(less(key, sample));
    });
  }
};

/// Each sample raises the cut of the first share whose even start it is not past.
template <class Key>
struct choose_cuts {
  sampled_shard<Key> shard;

  CUB_EXT_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t total = shard.positions[shard.all_samples()];
    const std::int64_t share = larger<std::int64_t>(divide_up<std::int64_t>(total, shard.ranks), 1);
    // After an aborted collective, the positions are whatever the storage held.
    const auto cut = clamp<std::int64_t>(divide_up(shard.positions[index], share), 0, shard.ranks);
    atomicMax(reinterpret_cast<long long*>(shard.own_cuts + cut), static_cast<long long>(shard.before[index]));
  }
};

/// Every rank's cuts, on the host.
struct rank_cuts {
  int ranks;
  std::vector<std::int64_t> words = std::vector<std::int64_t>(ranks * detail::words_of_cuts(ranks));

  std::int64_t& cut(int from, int to) { return words[from * detail::words_of_cuts(ranks) + to]; }
  std::int64_t room(int rank) { return cut(rank, ranks + 1); }
  std::int64_t part(int from, int to) { return cut(from, to + 1) - cut(from, to); }

  /// Where the part from each rank starts among those that `to` gets, and where they end.
  std::vector<std::int64_t> arrivals(int to) {
    std::vector<std::int64_t> starts(ranks + 1);
    for (int from = 0; from < ranks; ++from) starts[from + 1] = starts[from] + part(from, to);
    return starts;
  }
};

template <class Key>
class splitter_search {
 public:
  splitter_search(storage_layout& space, const rank_group& group)
      : group_(group), shard_{nullptr, 0, group.rank, group.ranks, nullptr, nullptr, nullptr, nullptr} {
    shard_.samples = space.take<maybe<Key>>(shard_.all_samples());
    shard_.before = space.take<std::int64_t>(shard_.all_samples() + 1);
    shard_.positions = space.take<std::int64_t>(shard_.all_samples() + 1);
    all_cuts_ = space.take<std::int64_t>(group.ranks * detail::words_of_cuts(group.ranks));
  }

  /// Waits for the stream, and so for all ranks.
  template <class Less>
  rank_status operator()(const Key* sorted, std::int64_t size, std::int64_t room, Less less, rank_cuts& found) {
    shard_.keys = sorted;
    shard_.size = size;
    shard_.own_cuts = all_cuts_ + group_.rank * detail::words_of_cuts(group_.ranks);
    const std::int64_t counts = shard_.all_samples() + 1;
    CUB_EXT_TRY_RANK(DeviceFor::Bulk(shard_.own_samples(), take_samples<Key>{shard_, room}, group_.stream));
    CUB_EXT_TRY_RANK(group_.gather(shard_.samples, shard_.own_samples()));
    CUB_EXT_TRY_RANK(DeviceFor::Bulk(counts, count_before_samples<Key, Less>{shard_, less}, group_.stream));
    CUB_EXT_TRY_RANK(
        ncclAllReduce(shard_.before, shard_.positions, counts, ncclInt64, ncclSum, group_.communicator, group_.stream));
    CUB_EXT_TRY_RANK(DeviceFor::Bulk(counts, choose_cuts<Key>{shard_}, group_.stream));
    CUB_EXT_TRY_RANK(group_.gather(all_cuts_, detail::words_of_cuts(group_.ranks)));
    CUB_EXT_TRY_RANK(cudaMemcpyAsync(found.words.data(), all_cuts_, found.words.size() * sizeof(std::int64_t),
                                     cudaMemcpyDeviceToHost, group_.stream));
    CUB_EXT_TRY_RANK(cudaStreamSynchronize(group_.stream));
    for (int from = 0; from < group_.ranks; ++from) {
      if (found.cut(from, 0) != 0) return detail::status_of(ncclRemoteError);  // A collective was aborted.
      for (int to = 0; to < group_.ranks; ++to)  // A cut that no sample raised is the one before it.
        found.cut(from, to + 1) = larger(found.cut(from, to + 1), found.cut(from, to));
    }
    return {};
  }

 private:
  rank_group group_;
  sampled_shard<Key> shard_;
  std::int64_t* all_cuts_;
};

CUB_EXT_DETAIL_END
