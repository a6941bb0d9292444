include(FetchContent)
FetchContent_Declare(Catch2
  GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.6.0 GIT_SHALLOW TRUE
  FIND_PACKAGE_ARGS 3.4)
FetchContent_MakeAvailable(Catch2)

add_library(test_main OBJECT support/main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
target_include_directories(test_main SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_include_directories(test_main INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

target_compile_options(test_main INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Og>)

add_library(launch_count OBJECT support/launch_count.cpp)
target_link_libraries(launch_count PRIVATE CUDA::toolkit)
target_link_options(launch_count INTERFACE LINKER:--wrap=cudaLaunchKernelExC)

if(CUB_EXT_SIMULATOR)
  file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
  add_library(precompiled OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
  target_link_libraries(precompiled PRIVATE cub_ext_on_simulator test_main)
  target_precompile_headers(precompiled PRIVATE <catch2/catch_template_test_macros.hpp>
    <catch2/generators/catch_generators.hpp> <thrust/iterator/counting_iterator.h> <thrust/iterator/transform_iterator.h>
    <cuda/functional> <algorithm> <functional> <numeric> <random>)
endif()

# Tests in gpu/ need real streams, graphs or sizes. All the others run on both sides.
file(GLOB simulator_sources CONFIGURE_DEPENDS *.cu)
file(GLOB gpu_sources CONFIGURE_DEPENDS *.cu gpu/*.cu)
foreach(side IN LISTS CUB_EXT_SIDES)
  foreach(source IN LISTS ${side}_sources)
    cmake_path(GET source STEM name)
    cub_ext_add_quick_program(${name} ${side} ${source})
    target_link_libraries(${name}_${side} PRIVATE test_main)
    if(side STREQUAL "gpu")
      target_link_libraries(${name}_gpu PRIVATE launch_count)
    else()
      target_precompile_headers(${name}_simulator REUSE_FROM precompiled)
    endif()
  endforeach()
endforeach()

add_subdirectory(process)

# Programs written against release 0.1. They are never edited.
foreach(side IN LISTS CUB_EXT_SIDES)
  foreach(name device_calls one_call policies)
    cub_ext_add_quick_program(released_${name} ${side} ${CMAKE_CURRENT_SOURCE_DIR}/released/${name}.cu)
  endforeach()
endforeach()
if(CUB_EXT_GPU)
  cub_ext_add_program(released_collectives gpu released/collectives.cu)
endif()

if(TARGET cub_ext::nccl AND CUB_EXT_GPU)
  cub_ext_add_program(across_ranks gpu nccl/across_ranks.cu)
  target_link_libraries(across_ranks_gpu PRIVATE test_main cub_ext::nccl)
endif()
if(TARGET cub_ext::nccl AND CUB_EXT_SIMULATOR)
  cub_ext_add_program(across_ranks simulator ${CMAKE_CURRENT_SOURCE_DIR}/nccl/across_ranks.cu)
  target_sources(across_ranks_simulator PRIVATE sim/nccl.cpp)
  target_include_directories(across_ranks_simulator SYSTEM PRIVATE ${NCCL_INCLUDE_DIR})
  target_link_libraries(across_ranks_simulator PRIVATE test_main)
endif()

if(CUB_EXT_SIMULATOR)
  add_library(misuse OBJECT EXCLUDE_FROM_ALL misuse/calls.cpp)
  target_link_libraries(misuse PRIVATE cub_ext_on_simulator)
  add_test(NAME misuse COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/misuse/check.cmake)
endif()

foreach(name layers manual_blocks)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake)
endforeach()

if(CUB_EXT_GPU AND TARGET CUDA::nvrtc)
  add_executable(nvrtc nvrtc.cpp)
  target_link_libraries(nvrtc PRIVATE CUDA::nvrtc)
  set(folders ${PROJECT_SOURCE_DIR} ${CUB_EXT_CCCL_INCLUDE_DIR} ${toolkit_cccl} ${CUDAToolkit_INCLUDE_DIRS})
  list(TRANSFORM folders PREPEND -I)
  add_test(NAME nvrtc COMMAND nvrtc -std=c++17 -arch=sm_90 ${folders})
endif()

if(CUB_EXT_GPU)
  add_test(NAME packages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consumer/check.sh ${CMAKE_CURRENT_BINARY_DIR})
  set_tests_properties(packages PROPERTIES FIXTURES_SETUP consumers COST 1000)
  foreach(name consumer_from_git consumer_from_archive)
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_BINARY_DIR}/${name})
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED consumers SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)
  endforeach()
endif()
