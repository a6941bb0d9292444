#!/usr/bin/env bash
# Runs the GPU tests in the given folder under racecheck, memcheck and synccheck, and every call under initcheck and the
# leak check.
#
# It leaves out the tests that need kernels to overlap, since the tools run them one at a time, and the huge sizes.
set -euo pipefail
export CUB_EXT_DRAWS=${CUB_EXT_DRAWS:-6}
programs=$(find "$1" -maxdepth 1 -name '*_gpu' ! -name 'streams_*' ! -name 'large_sizes_*' ! -name 'across_ranks_*' \
  ! -name 'early_start_*')

# sanitize PROGRAM FILTER OPTIONS...
sanitize() {
  if log=$(compute-sanitizer "${@:3}" --error-exitcode 1 "$1" "$2" 2>&1); then
    echo "$*: clean"
  else
    printf '%s:\n%s\n' "$*" "$log"
    return 1
  fi
}
export -f sanitize

# These run as a user's program would, so the library has to notice the tool by itself.
for options in --tool=initcheck --leak-check=full; do
  sanitize "$1/fresh_memory_gpu" '*' "$options"
done

# The rest checks the ways that calls take when no tool watches.
export CUB_EXT_SANITIZER=0
for tool in racecheck memcheck synccheck; do
  # Threads that unsorted inputs lead astray may write one unspecified result twice.
  racy=$([[ $tool != racecheck ]] || echo '~[unsorted]')
  for program in $programs; do echo "$program ~[overlap]~[large]~[plans]$racy~*bytes_8192 --tool=$tool"; done
done | xargs -L 1 -P "$(nproc)" bash -c 'sanitize "$@"' -

# Kernels over 8 KB items stage nothing in shared memory, and take too much memory to run side by side.
for program in $(grep -l bytes_8192 $programs); do sanitize "$program" '*bytes_8192' --tool=memcheck; done
