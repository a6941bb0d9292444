# Programs written for stock CCCL, and built with the overlay.
foreach(name device_classes dispatch_classes thrust_calls)
  cub_ext_add_quick_program(overlay_${name} gpu ${name}.cu)
  target_link_libraries(overlay_${name}_gpu PRIVATE cub_ext::everywhere test_main launch_count)
endforeach()
target_compile_definitions(overlay_dispatch_classes_gpu PRIVATE THRUST_CUB_WRAPPED_NAMESPACE=wrapped)

cub_ext_add_program(overlay_from_kernels gpu from_kernels.cu)
target_link_libraries(overlay_from_kernels_gpu PRIVATE cub_ext::everywhere test_main launch_count)
set_target_properties(overlay_from_kernels_gpu PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

list(TRANSFORM CUB_EXT_CCCL_INCLUDE_DIR PREPEND -I OUTPUT_VARIABLE other_cccl)
add_test(NAME overlay_include_order COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/include_order.sh ${CMAKE_CUDA_COMPILER} ${other_cccl})

if(NOT CUB_EXT_QUICK_GPU_TESTS)
  add_test(NAME overlay_report COMMAND overlay_device_classes_gpu "Types that we do not serve*")
  set_tests_properties(overlay_report PROPERTIES ENVIRONMENT CUB_EXT_REPORT=1 SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu
    PASS_REGULAR_EXPRESSION "DeviceRadixSort::SortKeys +1 +2 +2 +2  stock[^\n]*these types")
endif()
