# Requires every C++ and CMake block of the manual to stand, but for spacing, in a file that the tests build.
# A block's includes may stand apart from its code. Its GIT_TAG must be that of the release in version.cuh.
include(${CMAKE_CURRENT_LIST_DIR}/support/spacing.cmake)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
include(${root}/cmake/version.cmake)
file(GLOB pages ${root}/README.md ${root}/docs/*.md)
file(GLOB_RECURSE sources ${root}/tests/*.cu ${root}/tests/*.txt ${root}/examples/*.cu ${root}/examples/*.cuh
  ${root}/benchmarks/*.cu ${root}/cub_ext/*.cuh)

set(code "")
foreach(source IN LISTS sources)
  file(READ ${source} text)
  string(APPEND code "${text}")
endforeach()
remove_spacing(code "${code}")

foreach(page IN LISTS pages)
  file(READ ${page} rest)
  while(rest MATCHES "```(cpp|cmake)\n(.*)")
    set(rest "${CMAKE_MATCH_2}")
    string(FIND "${rest}" "```" end)
    string(SUBSTRING "${rest}" 0 ${end} block)

    if(block MATCHES "GIT_TAG ([^ )]+)")
      if(NOT CMAKE_MATCH_1 STREQUAL "v${version}")
        message(SEND_ERROR "${page} pins ${CMAKE_MATCH_1}, but the version is ${version}")
      endif()
      # tests/consumer fetches a snapshot of the working tree, which has no tags.
      string(REPLACE "GIT_TAG ${CMAKE_MATCH_1}" "GIT_TAG main" block "${block}")
    endif()

    string(REGEX MATCHALL "#include <[^>]+>" includes "${block}")
    foreach(include IN LISTS includes)
      require_in_code("${code}" "${include}" "This include of ${page} is in no source file")
      string(REPLACE "${include}" "" block "${block}")
    endforeach()
    require_in_code("${code}" "${block}" "This block of ${page} is in no source file")
  endwhile()
endforeach()
