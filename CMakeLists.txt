cmake_minimum_required(VERSION 3.25)

file(STRINGS cub_ext/version.cuh version_parts REGEX "_VERSION [0-9]+$")
list(TRANSFORM version_parts REPLACE ".* " "")
list(JOIN version_parts . version)
project(cub_ext VERSION ${version} LANGUAGES CXX)

include(GNUInstallDirs)

add_library(cub_ext INTERFACE)
add_library(cub_ext::cub_ext ALIAS cub_ext)
target_include_directories(cub_ext INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(cub_ext INTERFACE cxx_std_17 cuda_std_17)

option(CUB_EXT_NCCL "Provide cub_ext::nccl, for the calls across GPUs" OFF)
if(CUB_EXT_NCCL)
  include(cmake/cub_ext-nccl.cmake)
  if(NOT TARGET cub_ext::nccl)
    message(FATAL_ERROR "CUB_EXT_NCCL is on, but NCCL was not found. Set NCCL_ROOT.")
  endif()
endif()

option(CUB_EXT_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
if(CUB_EXT_INSTALL)
  include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/development.cmake)
endif()
