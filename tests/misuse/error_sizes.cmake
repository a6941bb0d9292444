# Compiles wrong_pointers.cu with NVCC, and requires that each call in it fails, with errors that a person can read.
cmake_minimum_required(VERSION 3.25)

# Errors name each header by its path, which is short here. With 60 more characters in it, they stay under 15 KB.
set(most_bytes 13500)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../..)
set(source tests/misuse/wrong_pointers.cu)
execute_process(COMMAND ${NVCC} -std=c++17 -I. -ptx -o /dev/null -Xcudafe --error_limit=1000 ${source}
  WORKING_DIRECTORY ${root} OUTPUT_VARIABLE log ERROR_VARIABLE log)

# Makes a list of the pieces of `text` between each `separator`. What CMake reads as a list's syntax becomes dots.
function(split text separator result)
  string(REGEX REPLACE "[][;\\]" "." text "${text}")
  string(REPLACE "${separator}" ";" pieces "${text}")
  set(${result} "${pieces}" PARENT_SCOPE)
endfunction()

# An error belongs to the line at which its chain of instantiations ends, or else to the line where it stands.
split("${log}" "\n\n" errors)
foreach(error IN LISTS errors)
  if(error MATCHES ".*at line ([0-9]+) of ${source}")
    string(APPEND errors_of_${CMAKE_MATCH_1} "${error}\n\n")
  elseif(error MATCHES "^${source}\\(([0-9]+)\\)")
    string(APPEND errors_of_${CMAKE_MATCH_1} "${error}\n\n")
  endif()
endforeach()

file(READ ${root}/${source} text)
split("${text}" "\n" lines)
set(number 0)
set(largest 0)
foreach(line IN LISTS lines)
  math(EXPR number "${number} + 1")
  if(line MATCHES "^  (Device|cub_ext::)")
    string(LENGTH "${errors_of_${number}}" bytes)
    if(bytes EQUAL 0 OR bytes GREATER most_bytes)
      message(SEND_ERROR "Line ${number} of ${source} gives ${bytes} bytes of errors:\n${errors_of_${number}}")
    endif()
    if(bytes GREATER largest)
      set(largest ${bytes})
    endif()
  endif()
endforeach()
if(largest EQUAL 0)
  message(FATAL_ERROR "No call of ${source} has an error:\n${log}")
endif()
message(STATUS "The longest errors of one call have ${largest} bytes")
