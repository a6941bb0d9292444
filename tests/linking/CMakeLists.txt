# Relocatable device code, with a user's function in another file. The first is linked also without a GPU.
function(add_linked_program name)
  cub_ext_add_program(${name} gpu calls.cu)
  target_sources(${name}_gpu PRIVATE costly.cu)
  target_compile_options(${name}_gpu PRIVATE ${ARGN})
  set_target_properties(${name}_gpu PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
endfunction()

add_linked_program(relocatable)
if(NOT CUB_EXT_QUICK_GPU_TESTS)
  # Some builds of nvcc warn that a sort's kernel is too large for exact debug information.
  add_linked_program(relocatable_debug -G --disable-warnings)
endif()

# This is a test that it compiles. The launch stubs are host code, so it needs no assembler.
add_library(stubs OBJECT stubs.cu)
target_link_libraries(stubs PRIVATE cub_ext_on_gpu)
set_target_properties(stubs PROPERTIES CUDA_ARCHITECTURES 90-virtual)
