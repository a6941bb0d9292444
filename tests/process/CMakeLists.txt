# Tests that need a process, shared libraries or compiler flags of their own.
add_executable(aliasing aliasing.cpp)
target_link_libraries(aliasing PRIVATE cub_ext::cub_ext CUDA::toolkit)
target_compile_options(aliasing PRIVATE -O2 -fstrict-aliasing)
add_test(NAME aliasing COMMAND aliasing)

if(NOT CUB_EXT_GPU)
  return()
endif()

cub_ext_add_program(destructors gpu destructors.cu)

add_test(NAME hidden_result COMMAND ${CMAKE_CUDA_COMPILER} -std=c++17 --extended-lambda -I${PROJECT_SOURCE_DIR} -ptx
  -o /dev/null ${CMAKE_CURRENT_SOURCE_DIR}/../misuse/hidden_result.cu)
set_tests_properties(hidden_result PROPERTIES PASS_REGULAR_EXPRESSION "give it a trailing return type")

# Without optimisation, so that no launcher is inlined. Each has its own copy of the CUDA runtime.
foreach(number 1 2 3)
  add_library(library_${number} MODULE library.cu)
  target_link_libraries(library_${number} PRIVATE cub_ext_on_gpu)
  target_compile_definitions(library_${number} PRIVATE LIBRARY=${number})
endforeach()
set_target_properties(library_3 PROPERTIES CUDA_ARCHITECTURES 80-virtual)
target_compile_options(library_3 PRIVATE --default-stream=per-thread -Xcompiler=-fvisibility-inlines-hidden)

add_executable(libraries libraries.cpp)
target_link_libraries(libraries PRIVATE cub_ext::cub_ext CUDA::cudart_static)
target_include_directories(libraries SYSTEM PRIVATE ${toolkit_cccl})
foreach(scope global local)
  foreach(order "1;2;3" "3;1;2")
    string(REPLACE ";" "" name "libraries_${scope}_${order}")
    list(TRANSFORM order REPLACE ".+" "$<TARGET_FILE:library_\\0>")
    add_test(NAME ${name} COMMAND libraries ${scope} ${order})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)
  endforeach()
endforeach()
add_test(NAME exports COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:library_1> -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)
