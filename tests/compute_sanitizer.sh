#!/usr/bin/env bash
# Runs the GPU tests in the given folder under memcheck, racecheck and synccheck.
#
# It leaves out the tests that need kernels to overlap, since the tools run them one at a time, and the huge sizes.
set -euo pipefail
export CUB_EXT_DRAWS=${CUB_EXT_DRAWS:-6}
programs=$(find "$1" -maxdepth 1 -name '*_gpu' ! -name 'streams_*' ! -name 'large_sizes_*' ! -name 'across_ranks_*' \
  ! -name 'early_start_*')

# sanitize TOOL FILTER PROGRAM
sanitize() {
  if log=$(compute-sanitizer --tool "$1" --error-exitcode 1 "$3" "$2" 2>&1); then
    echo "$1 $3 $2: clean"
  else
    printf '%s %s %s:\n%s\n' "$1" "$3" "$2" "$log"
    return 1
  fi
}
export -f sanitize

for tool in racecheck memcheck synccheck; do
  # Threads that unsorted inputs lead astray may write one unspecified result twice.
  racy=$([[ $tool != racecheck ]] || echo '~[unsorted]')
  for program in $programs; do echo "$tool ~[overlap]~[large]$racy~*bytes_8192 $program"; done
done | xargs -L 1 -P "$(nproc)" bash -c 'sanitize "$@"' -

# Kernels over 8 KB items stage nothing in shared memory, and take too much memory to run side by side.
for program in $(grep -l bytes_8192 $programs); do sanitize memcheck '*bytes_8192' "$program"; done
