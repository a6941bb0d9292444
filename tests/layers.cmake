# Requires that a folder includes only itself and those before it here, that only the front ends include private headers
# of Thrust or libcu++, and that dispatch/ holds no device code.
cmake_minimum_required(VERSION 3.25)
set(layers cub_ext/version cub_ext/core cub_ext/platform cub_ext/runtime cub_ext/warp cub_ext/block cub_ext/tile
  cub_ext/agent/for_each cub_ext/agent/histogram cub_ext/agent/merge_path cub_ext/agent/search cub_ext/agent/reduce
  cub_ext/agent/lookback cub_ext/agent/segments cub_ext/agent/axes cub_ext/agent/bucket cub_ext/agent/tile_sort cub_ext/agent/sort cub_ext/agent/top_k
  cub_ext/agent/scatter
  cub_ext/agent/keys
  cub_ext/agent/gather cub_ext/dispatch cub_ext/util_type cub_ext/thread cub_ext/iterator cub_ext/device cub_ext/nccl
  cub_ext/cub thrust_ext)
list(JOIN layers "|" any_layer)
list(FIND layers cub_ext/device first_front_end)

function(find_layer path result)
  if(NOT path MATCHES "^(${any_layer})")
    message(FATAL_ERROR "${path} is in no layer")
  endif()
  list(FIND layers ${CMAKE_MATCH_1} index)
  set(${result} ${index} PARENT_SCOPE)
endfunction()

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
file(GLOB_RECURSE headers RELATIVE ${root} ${root}/cub_ext/* ${root}/thrust_ext/*)
foreach(header IN LISTS headers)
  find_layer(${header} own)
  file(READ ${root}/${header} text)
  string(REGEX MATCHALL "#include <[^>]+" includes "${text}")
  list(TRANSFORM includes REPLACE "#include <" "")
  foreach(included IN LISTS includes)
    if(included MATCHES "^(cub|thrust)_ext/")
      find_layer(${included} other)
      if(other GREATER own)
        message(SEND_ERROR "${header} includes ${included}, which is above it")
      endif()
    elseif(included MATCHES "^cub/" OR (included MATCHES "/(__|detail/)" AND own LESS first_front_end))
      message(SEND_ERROR "${header} may not include ${included}")
    endif()
  endforeach()
  if(header MATCHES "^cub_ext/dispatch/" AND text MATCHES "CUB_EXT_(HOST_)?DEVICE|__device__|__global__")
    message(SEND_ERROR "${header} holds device code")
  endif()
endforeach()
