// Stand-ins for the NCCL calls that the library and its tests make. Ranks are processes, and messages are files.
//
// A message that never comes, or has another size than its receiver expects, is an error.
#include <nccl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "simulator.hpp"

struct ncclComm {  // NOLINT(readability-identifier-naming): NCCL's header names it.
  std::string prefix;
  int rank, ranks;
  std::vector<int> sent, received;

  std::string message(int from, int to, int number) const {
    return prefix + "_" + std::to_string(from) + "_" + std::to_string(to) + "_" + std::to_string(number);
  }

  ncclResult_t send(const void* data, std::size_t bytes, int to) {
    if (simulator::run_grids() != cudaSuccess) return ncclUnhandledCudaError;
    const std::string name = message(rank, to, sent.at(to)++);
    std::ofstream(name + "_partial", std::ios::binary)
        .write(static_cast<const char*>(data), static_cast<std::streamsize>(bytes));
    std::filesystem::rename(name + "_partial", name);
    return ncclSuccess;
  }

  ncclResult_t receive(void* data, std::size_t bytes, int from) {
    if (simulator::run_grids() != cudaSuccess) return ncclUnhandledCudaError;
    const std::string name = message(from, rank, received.at(from)++);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!std::filesystem::exists(name)) {
      if (std::chrono::steady_clock::now() > deadline) return ncclRemoteError;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (std::filesystem::file_size(name) != bytes) return ncclInvalidUsage;
    std::ifstream(name, std::ios::binary).read(static_cast<char*>(data), static_cast<std::streamsize>(bytes));
    std::filesystem::remove(name);
    return ncclSuccess;
  }
};

namespace {

bool in_group = false;
std::vector<std::function<ncclResult_t()>> receives_of_group;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): NCCL's header names the parameters.

ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
  static int made = 0;
  *id = {};
  ("cub_ext_message_" + std::to_string(getpid()) + "_" + std::to_string(made++))
      .copy(id->internal, sizeof id->internal);
  return ncclSuccess;
}

ncclResult_t ncclCommInitRank(ncclComm_t* made, int ranks, ncclUniqueId id, int rank) {
  *made = new ncclComm{std::filesystem::temp_directory_path() / id.internal, rank, ranks, std::vector<int>(ranks),
                       std::vector<int>(ranks)};
  return ncclSuccess;
}

ncclResult_t ncclCommDestroy(ncclComm_t communicator) {
  delete communicator;
  return ncclSuccess;
}

ncclResult_t ncclCommCount(ncclComm_t communicator, int* ranks) {
  if (communicator == nullptr) return ncclInvalidArgument;
  *ranks = communicator->ranks;
  return ncclSuccess;
}

ncclResult_t ncclCommUserRank(ncclComm_t communicator, int* rank) {
  *rank = communicator->rank;
  return ncclSuccess;
}

ncclResult_t ncclGroupStart() { return std::exchange(in_group, true) ? ncclInvalidUsage : ncclSuccess; }

ncclResult_t ncclGroupEnd() {
  in_group = false;
  for (const auto& receive : std::exchange(receives_of_group, {})) {
    if (const ncclResult_t status = receive(); status != ncclSuccess) return status;
  }
  return ncclSuccess;
}

// Outside a group, real ranks that send to each other would wait for ever.
ncclResult_t ncclSend(const void* data, size_t count, ncclDataType_t type, int peer, ncclComm_t communicator,
                      cudaStream_t /*stream*/) {
  return in_group && type == ncclChar ? communicator->send(data, count, peer) : ncclInvalidUsage;
}

ncclResult_t ncclRecv(void* data, size_t count, ncclDataType_t type, int peer, ncclComm_t communicator,
                      cudaStream_t /*stream*/) {
  if (!in_group || type != ncclChar) return ncclInvalidUsage;
  receives_of_group.emplace_back([=] { return communicator->receive(data, count, peer); });
  return ncclSuccess;
}

ncclResult_t ncclAllGather(const void* own, void* all, size_t count, ncclDataType_t type, ncclComm_t communicator,
                           cudaStream_t stream) {
  ncclResult_t status = ncclGroupStart();
  for (int peer = 0; peer < communicator->ranks && status == ncclSuccess; ++peer) {
    status = ncclSend(own, count, type, peer, communicator, stream);
    ncclRecv(static_cast<char*>(all) + peer * count, count, type, peer, communicator, stream);
  }
  return status == ncclSuccess ? ncclGroupEnd() : status;
}

ncclResult_t ncclAllReduce(const void* own, void* sums, size_t count, ncclDataType_t type, ncclRedOp_t op,
                           ncclComm_t communicator, cudaStream_t stream) {
  if (type != ncclInt64 || op != ncclSum) return ncclInvalidUsage;
  std::vector<std::int64_t> all(count * communicator->ranks);
  const ncclResult_t status = ncclAllGather(own, all.data(), count * sizeof all[0], ncclChar, communicator, stream);
  for (std::size_t index = count; index < all.size(); ++index) all[index % count] += all[index];
  std::copy_n(all.begin(), count, static_cast<std::int64_t*>(sums));
  return status;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
