cmake_minimum_required(VERSION 3.25)

include(cmake/version.cmake)
project(cub_ext VERSION ${version} LANGUAGES CXX)

include(GNUInstallDirs)

add_library(cub_ext INTERFACE)
add_library(cub_ext::cub_ext ALIAS cub_ext)
target_include_directories(cub_ext INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# CMake refuses a feature of a language that the user's folder has not enabled.
target_compile_features(cub_ext INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17> cuda_std_17)

add_library(cub_ext_everywhere INTERFACE)
add_library(cub_ext::everywhere ALIAS cub_ext_everywhere)
set_target_properties(cub_ext_everywhere PROPERTIES EXPORT_NAME everywhere)
target_link_libraries(cub_ext_everywhere INTERFACE cub_ext)
# The overlay must come before every CCCL, in whatever order a target links them. nvcc puts the host compiler's options
# before all of its own include folders. It passes them through a shell, and takes one level of quoting off before that.
set(overlay_in_tree $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/overlay>)
set(overlay_installed $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_INCLUDEDIR}/cub_ext-overlay>)
target_compile_options(cub_ext_everywhere INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=-I\\\"${overlay_in_tree}${overlay_installed}\\\">")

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
