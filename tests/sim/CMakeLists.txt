find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context)

# Linking this turns a CUDA source file into a C++ program whose kernels run on the CPU.
add_library(cub_ext_on_simulator STATIC simulator.cpp runtime.cpp)
target_link_libraries(cub_ext_on_simulator PUBLIC cub_ext::cub_ext PRIVATE Boost::context)
target_include_directories(cub_ext_on_simulator SYSTEM PUBLIC
  ${CUB_EXT_CCCL_INCLUDE_DIR} ${toolkit_cccl} ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(cub_ext_on_simulator PUBLIC
  CUB_EXT_SIMULATOR THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
# Kernels copy absent values as bytes on purpose, and reuse shared memory for several types.
target_compile_options(cub_ext_on_simulator
  PUBLIC -Wall -Wextra -Werror -Wno-unknown-pragmas -Wno-maybe-uninitialized -fno-strict-aliasing
  PRIVATE -O2
  INTERFACE -Og)

set(CUB_EXT_SANITIZE "" CACHE STRING "The simulator's sanitizers, as for -fsanitize")
if(CUB_EXT_SANITIZE)
  target_compile_options(cub_ext_on_simulator INTERFACE -fsanitize=${CUB_EXT_SANITIZE} -fno-sanitize-recover=all -g1)
  target_link_options(cub_ext_on_simulator INTERFACE -fsanitize=${CUB_EXT_SANITIZE})
endif()
if(CUB_EXT_SANITIZE STREQUAL "thread")
  target_compile_definitions(cub_ext_on_simulator PUBLIC CUB_EXT_THREAD_SANITIZER)
endif()
