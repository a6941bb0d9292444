#!/usr/bin/env bash
# Runs the GPU tests in the given folder under memcheck, racecheck and synccheck.
#
# It leaves out the tests that need kernels to overlap, since the tools run them one at a time, and the huge ones.
set -euo pipefail
export CUB_EXT_DRAWS=${CUB_EXT_DRAWS:-6}
for tool in racecheck memcheck synccheck; do
  find "$1" -maxdepth 1 -name '*_gpu' ! -name 'streams_*' ! -name 'large_sizes_*' ! -name 'across_ranks_*' -printf "$tool %p\n"
done | xargs -L 1 -P "$(nproc)" bash -c '
  if log=$(compute-sanitizer --tool "$0" --error-exitcode 1 "$1" 2>&1); then
    echo "$0 $1: clean"
  else
    printf "%s %s:\n%s\n" "$0" "$1" "$log"
    exit 1
  fi'
