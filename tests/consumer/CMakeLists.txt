# A user's project. It takes cub_ext from GIT_URL or SOURCE_DIR if one is set, and otherwise from an installation.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 90)
project(consumer LANGUAGES CUDA)

add_executable(app main.cu)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(cub_ext GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(cub_ext)
elseif(SOURCE_DIR)
  add_subdirectory(${SOURCE_DIR} cub_ext)
else()
  find_package(cub_ext 0.1 REQUIRED OPTIONAL_COMPONENTS nccl)
endif()

target_link_libraries(app PRIVATE cub_ext::cub_ext)

add_library(older OBJECT older.cu)
set_target_properties(older PROPERTIES CUDA_ARCHITECTURES 80-virtual)
target_link_libraries(older PRIVATE cub_ext::cub_ext)
target_link_libraries(app PRIVATE older)

add_library(unchanged OBJECT EXCLUDE_FROM_ALL unchanged.cu)
target_link_libraries(unchanged PRIVATE cub_ext::everywhere)

if(TARGET test_main OR TARGET Catch2::Catch2)
  message(FATAL_ERROR "cub_ext brought its tests along")
endif()
