# Defines cub_ext::nccl if NCCL is in NCCL_ROOT, the CUDA toolkit or the usual places.
find_package(CUDAToolkit QUIET)
find_path(NCCL_INCLUDE_DIR nccl.h HINTS ${NCCL_ROOT}/include ${CUDAToolkit_INCLUDE_DIRS})
find_library(NCCL_LIBRARY nccl HINTS ${NCCL_ROOT}/lib ${CUDAToolkit_LIBRARY_DIR} ${NCCL_INCLUDE_DIR}/../lib)
if(NCCL_INCLUDE_DIR AND NCCL_LIBRARY AND NOT TARGET cub_ext::nccl)
  add_library(cub_ext::nccl INTERFACE IMPORTED GLOBAL)
  target_include_directories(cub_ext::nccl INTERFACE ${NCCL_INCLUDE_DIR})
  target_link_libraries(cub_ext::nccl INTERFACE cub_ext::cub_ext ${NCCL_LIBRARY})
endif()
