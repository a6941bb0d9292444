cmake_minimum_required(VERSION 3.25)
project(cub_ext VERSION 0.1.0 LANGUAGES CXX)

add_library(cub_ext INTERFACE)
add_library(cub_ext::cub_ext ALIAS cub_ext)
target_include_directories(cub_ext INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(cub_ext INTERFACE cxx_std_17 cuda_std_17)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/development.cmake)
endif()
