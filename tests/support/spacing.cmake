# Compares pieces of code but for their spacing.

function(remove_spacing result text)
  string(REGEX REPLACE "[ \n]+" "" dense "${text}")
  set(${result} "${dense}" PARENT_SCOPE)
endfunction()

# Reports the `complaint` unless `text` stands in `dense_code`, whose spacing has been removed.
function(require_in_code dense_code text complaint)
  remove_spacing(dense "${text}")
  string(FIND "${dense_code}" "${dense}" place)
  if(place EQUAL -1)
    message(SEND_ERROR "${complaint}:\n${text}")
  endif()
endfunction()
