// The tag of mailboxes in storage that nobody has cleared.
#pragma once

#include <cub_ext/runtime/secret.cuh>
#include <cub_ext/runtime/status.cuh>
#include <cub_ext/tile/mailbox.cuh>

CUB_EXT_DETAIL_BEGIN

inline cudaError_t get_secret_tag(mailbox_tag& tag) {
  std::uint64_t secret = 0;
  CUB_EXT_TRY(get_secret(secret));
  tag = secret_tag(secret);
  return cudaSuccess;
}

CUB_EXT_DETAIL_END
