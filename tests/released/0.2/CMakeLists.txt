# A project written against release 0.2's package: the targets and the public headers that it added.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 90)
project(released LANGUAGES CUDA)

find_package(cub_ext 0.2 REQUIRED OPTIONAL_COMPONENTS nccl)

set(headers
  "cub_ext/cub.cuh cub_ext::ArgIndexInputIterator<int*>"
  "cub_ext/block/block_adjacent_difference.cuh cub_ext::BlockAdjacentDifference<int,32>"
  "cub_ext/block/block_discontinuity.cuh cub_ext::BlockDiscontinuity<int,32>"
  "cub_ext/block/block_histogram.cuh cub_ext::BlockHistogram<int,32,1,8>"
  "cub_ext/block/block_merge_sort.cuh cub_ext::BlockMergeSort<int,32,1>"
  "cub_ext/block/block_radix_rank.cuh cub_ext::BlockRadixRank<32,4,false>"
  "cub_ext/block/block_run_length_decode.cuh cub_ext::BlockRunLengthDecode<int,32,1,1>"
  "cub_ext/device/device_adjacent_difference.cuh cub_ext::DeviceAdjacentDifference"
  "cub_ext/device/device_batched_topk.cuh cub_ext::DeviceBatchedTopK"
  "cub_ext/device/device_columns.cuh cub_ext::Column"
  "cub_ext/device/device_copy.cuh cub_ext::DeviceCopy"
  "cub_ext/device/device_expand.cuh cub_ext::DeviceExpand"
  "cub_ext/device/device_find.cuh cub_ext::DeviceFind"
  "cub_ext/device/device_histogram.cuh cub_ext::DeviceHistogram"
  "cub_ext/device/device_join.cuh cub_ext::DeviceJoin"
  "cub_ext/device/device_memcpy.cuh cub_ext::DeviceMemcpy"
  "cub_ext/device/device_merge_sort.cuh cub_ext::DeviceMergeSort"
  "cub_ext/device/device_radix_sort.cuh cub_ext::DeviceRadixSort"
  "cub_ext/device/device_segmented_radix_sort.cuh cub_ext::DeviceSegmentedRadixSort"
  "cub_ext/device/device_segmented_reduce.cuh cub_ext::DeviceSegmentedReduce"
  "cub_ext/device/device_segmented_sort.cuh cub_ext::DeviceSegmentedSort"
  "cub_ext/device/device_topk.cuh cub_ext::DeviceTopK"
  "cub_ext/device/device_transform.cuh cub_ext::DeviceTransform"
  "cub_ext/iterator/arg_index_input_iterator.cuh cub_ext::ArgIndexInputIterator<int*>"
  "cub_ext/thread/thread_operators.cuh cub_ext::ArgMin"
  "cub_ext/util_type.cuh cub_ext::Uninitialized<int>"
  "cub_ext/warp/warp_exchange.cuh cub_ext::WarpExchange<int,1>"
  "cub_ext/warp/warp_load.cuh cub_ext::WarpLoad<int,1>"
  "cub_ext/warp/warp_merge_sort.cuh cub_ext::WarpMergeSort<int,1>"
  "cub_ext/warp/warp_reduce_batched.cuh cub_ext::WarpReduceBatched<int,1>"
  "cub_ext/warp/warp_store.cuh cub_ext::WarpStore<int,1>")

# Only the front end of nvcc's device pass, which also parses the host's code: these programs are not run.
function(check_syntax target library)
  add_library(${target} OBJECT ${ARGN})
  target_link_libraries(${target} PRIVATE ${library})
  set_target_properties(${target} PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 90-virtual)
  target_compile_options(${target} PRIVATE -fdevice-syntax-only)
endfunction()

set(sources)
foreach(entry IN LISTS headers)
  separate_arguments(entry)
  list(POP_FRONT entry header type)
  string(MAKE_C_IDENTIFIER ${header} name)
  file(CONFIGURE OUTPUT ${name}.cu CONTENT "#include <${header}>\nstatic_assert(sizeof(${type}) > 0);\n")
  list(APPEND sources ${PROJECT_BINARY_DIR}/${name}.cu)
endforeach()
check_syntax(each_header cub_ext::cub_ext ${sources})

# With the upgrade step in CHANGELOG.md: the target includes nothing by itself.
file(CONFIGURE OUTPUT everywhere.cu CONTENT "#include <thrust_ext/everywhere.cuh>\nstatic_assert(sizeof(thrust_ext::policy<>) > 0);\n")
check_syntax(everywhere cub_ext::everywhere ${PROJECT_BINARY_DIR}/everywhere.cu)

if(TARGET cub_ext::nccl)
  check_syntax(across_ranks cub_ext::nccl across_ranks.cu)
else()
  message(STATUS "Skipped the sorts across GPUs: NCCL was not found")
endif()
