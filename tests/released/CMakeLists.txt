# A project written against release 0.1's package: its targets and options, and each public header on its own.
# It takes the library from SOURCE_DIR if that is set, and otherwise from an installation.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 90)
project(released LANGUAGES CXX CUDA)

find_library(nccl_library nccl)
if(nccl_library)
  set(CUB_EXT_NCCL ON)
endif()

if(SOURCE_DIR)
  set(CUB_EXT_INSTALL ON)
  add_subdirectory(${SOURCE_DIR} cub_ext)
elseif(CUB_EXT_NCCL)
  find_package(cub_ext 0.1 REQUIRED COMPONENTS nccl)
else()
  find_package(cub_ext 0.1 REQUIRED)
endif()

set(headers
  "cub_ext/cub_ext.cuh cub_ext::DeviceScan"
  "cub_ext/block/block.cuh cub_ext::WarpScan<int>"
  "cub_ext/block/block_exchange.cuh cub_ext::BlockExchange<int,32,1>"
  "cub_ext/block/block_load.cuh cub_ext::BlockLoad<int,32,1>"
  "cub_ext/block/block_radix_sort.cuh cub_ext::BlockRadixSort<int,32,1>"
  "cub_ext/block/block_reduce.cuh cub_ext::BlockReduce<int,32>"
  "cub_ext/block/block_scan.cuh cub_ext::BlockScan<int,32>"
  "cub_ext/block/block_shuffle.cuh cub_ext::BlockShuffle<int,32>"
  "cub_ext/block/block_store.cuh cub_ext::BlockStore<int,32,1>"
  "cub_ext/device/device_for.cuh cub_ext::DeviceFor"
  "cub_ext/device/device_merge.cuh cub_ext::DeviceMerge"
  "cub_ext/device/device_partition.cuh cub_ext::DevicePartition"
  "cub_ext/device/device_reduce.cuh cub_ext::DeviceReduce"
  "cub_ext/device/device_run_length_encode.cuh cub_ext::DeviceRunLengthEncode"
  "cub_ext/device/device_scan.cuh cub_ext::DeviceScan"
  "cub_ext/device/device_segmented_scan.cuh cub_ext::DeviceSegmentedScan"
  "cub_ext/device/device_select.cuh cub_ext::DeviceSelect"
  "cub_ext/device/device_set_operations.cuh cub_ext::DeviceSetOperations"
  "cub_ext/device/one_call.cuh cub_ext::args::counted<int*,int>"
  "cub_ext/device/one_call_arguments.cuh cub_ext::env"
  "cub_ext/version.cuh char[CUB_EXT_VERSION]"
  "cub_ext/warp/warp_reduce.cuh cub_ext::WarpReduce<int>"
  "cub_ext/warp/warp_scan.cuh cub_ext::WarpScan<int>"
  "thrust_ext/thrust_ext.cuh thrust_ext::policy<>")

add_library(each_header OBJECT)
target_link_libraries(each_header PRIVATE cub_ext::cub_ext)
foreach(entry IN LISTS headers)
  separate_arguments(entry)
  list(POP_FRONT entry header type)
  string(MAKE_C_IDENTIFIER ${header} name)
  file(CONFIGURE OUTPUT ${name}.cu CONTENT "#include <${header}>\nstatic_assert(sizeof(${type}) > 0);\n")
  target_sources(each_header PRIVATE ${PROJECT_BINARY_DIR}/${name}.cu)
endforeach()

if(CUB_EXT_NCCL)
  add_executable(across_ranks across_ranks.cu)
  target_link_libraries(across_ranks PRIVATE cub_ext::nccl)
else()
  message(STATUS "Skipped the calls across GPUs: NCCL was not found")
endif()
