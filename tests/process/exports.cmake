# Fails if LIBRARY exports a kernel, or a function that launches one or calls the CUDA runtime. Needs no GPU.
execute_process(COMMAND nm --dynamic --defined-only --demangle ${LIBRARY} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "cub_ext::detail::scratch_pools")
  message(FATAL_ERROR "The library does not share the scratch pools")
endif()
if(symbols MATCHES "[^\n]*(v[0-9]+_[0-9]+_[0-9]+|cub_ext::Device|cub_ext::inclusive_scan|allocate\\(CUstream)[^\n]*")
  message(FATAL_ERROR "The library exports ${CMAKE_MATCH_0}")
endif()
