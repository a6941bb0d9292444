// How a call across ranks fails, and where its rank stands.
#pragma once

#include <nccl.h>

#include <cub_ext/runtime/status.cuh>

/// Returns from the enclosing function unless the call, of CUDA, of NCCL or of ours, is a success.
#define CUB_EXT_TRY_RANK(...)                                                                                      \
  do {                                                                                                             \
    if (const rank_status cub_ext_status = detail::status_of(__VA_ARGS__); !cub_ext_status) return cub_ext_status; \
  } while (false)

namespace cub_ext {

/// What a call across ranks returns. It converts to true if both parts are successes.
struct [[nodiscard]] rank_status {
  cudaError_t cuda = cudaSuccess;
  ncclResult_t nccl = ncclSuccess;

  explicit operator bool() const { return cuda == cudaSuccess && nccl == ncclSuccess; }
};

}  // namespace cub_ext

CUB_EXT_DETAIL_BEGIN

inline rank_status status_of(cudaError_t status) { return {reported(status), ncclSuccess}; }
inline rank_status status_of(ncclResult_t status) { return {cudaSuccess, status}; }
inline rank_status status_of(rank_status status) { return status; }

struct rank_group {
  ncclComm_t communicator;
  cudaStream_t stream;
  int rank = 0, ranks = 0;

  rank_status locate() {
    CUB_EXT_TRY_RANK(ncclCommCount(communicator, &ranks));
    return status_of(ncclCommUserRank(communicator, &rank));
  }

  /// `table` has `count` items for each rank. Fills in those of the other ranks.
  template <class T>
  ncclResult_t gather(T* table, std::int64_t count) const {
    return ncclAllGather(table + rank * count, table, count * sizeof(T), ncclChar, communicator, stream);
  }
};

CUB_EXT_DETAIL_END
