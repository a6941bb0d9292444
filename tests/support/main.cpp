#include <cuda_runtime_api.h>

#include <catch2/catch_session.hpp>
#include <cstdio>

int main(int argc, char** argv) {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("Skipped: these tests need a GPU, and there is none.");
    return 77;  // CTest's SKIP_RETURN_CODE.
  }
  return Catch::Session().run(argc, argv);
}
