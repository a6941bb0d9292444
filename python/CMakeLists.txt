# The Python package's compiled module. pip builds it, through pyproject.toml.
cmake_minimum_required(VERSION 3.26)
project(cub_ext_python LANGUAGES CXX)

option(CUB_EXT_SIMULATOR "Run the kernels on the CPU simulator, for the tests" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

find_package(CUDAToolkit 12.4 REQUIRED)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
find_package(nanobind CONFIG REQUIRED)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)
add_subdirectory(${root} library)

file(GLOB sources CONFIGURE_DEPENDS src/*.cu)
add_library(calls OBJECT ${sources})

if(CUB_EXT_SIMULATOR)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE toolkit_cccl)
  add_subdirectory(${root}/tests/sim simulator)
  set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
  target_link_libraries(calls PUBLIC cub_ext_on_simulator)
  # The files share most of their headers and some kernels, so two joined halves build sooner than the files do.
  list(LENGTH sources source_count)
  math(EXPR half "(${source_count} + 1) / 2")
  set_target_properties(calls PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${half})
  # The tests' arrays are small, so optimising would take longer than it saves. This comes after the simulator's -Og.
  add_library(unoptimized INTERFACE)
  target_compile_options(unoptimized INTERFACE -O0)
  target_link_libraries(calls PUBLIC unoptimized)
  set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG)
else()
  # Each architecture takes minutes. So build for this machine's GPUs, or without any for all that the toolkit knows.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE has_no_gpu OUTPUT_QUIET ERROR_QUIET)
    if(NOT has_no_gpu)
      set(CMAKE_CUDA_ARCHITECTURES native)
    elseif(CUDAToolkit_VERSION VERSION_LESS 12.8)
      set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
    else()
      set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90-real 100-real 120)
    endif()
  endif()
  enable_language(CUDA)
  set_target_properties(calls PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
  target_compile_options(calls PRIVATE -Xfatbin=-compress-all)
  target_link_libraries(calls PUBLIC cub_ext::cub_ext CUDA::cudart_static)
endif()

nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN cub_ext src/module.cpp src/switch/switch.cpp)
target_link_libraries(_core PRIVATE calls ${CMAKE_DL_LIBS})
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)  # A framework has its own CUDA runtime.

install(TARGETS _core DESTINATION cub_ext)
install(DIRECTORY ${root}/cub_ext ${root}/thrust_ext DESTINATION cub_ext/include)
