foreach(side IN LISTS CUB_EXT_SIDES)
  foreach(name dataframe demo splats)
    cub_ext_add_quick_program(${name} ${side} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu)
  endforeach()
endforeach()
if(CUB_EXT_GPU)
  cub_ext_add_quick_program(breadth_first gpu breadth_first.cu)  # The simulator has no graphs.
endif()
