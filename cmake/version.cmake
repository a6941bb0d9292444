# Sets `version` to that of cub_ext/version.cuh, as in 1.2.3.
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/../cub_ext/version.cuh version_parts REGEX "_VERSION [0-9]+$")
list(TRANSFORM version_parts REPLACE ".* " "")
list(JOIN version_parts . version)
