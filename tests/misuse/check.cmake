# Compiles calls.cpp, and requires a failed static_assert for each message that it lists.
execute_process(COMMAND ${CMAKE_COMMAND} --build ${BUILD} --target misuse OUTPUT_VARIABLE log ERROR_VARIABLE log)
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/calls.cpp messages REGEX "// Stops with: ")
list(TRANSFORM messages REPLACE ".*// Stops with: " "")
foreach(message IN LISTS messages)
  if(NOT log MATCHES "static assertion failed[^\n]*${message}")
    message(FATAL_ERROR "No static_assert says \"${message}\":\n${log}")
  endif()
endforeach()

# Then measures the errors that nvcc prints for wrong pointers.
load_cache(${BUILD} READ_WITH_PREFIX cached_ CMAKE_CUDA_COMPILER)
set(NVCC ${cached_CMAKE_CUDA_COMPILER})
include(${CMAKE_CURRENT_LIST_DIR}/error_sizes.cmake)
