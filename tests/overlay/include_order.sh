#!/usr/bin/env bash
# The overlay includes our headers from the middle of CCCL's. This checks the two things that make that safe, whichever
# header a program starts with. Its arguments are nvcc and its options.
set -euo pipefail
cd "$(dirname "$0")/../.."
preprocess() { "${compiler[@]}" -std=c++17 -arch=sm_90 -E -x cu "$@" -; }
compiler=("$@")

# Ours include none of the algorithms that the overlay takes over, so no header that they need can be half read.
algorithms=$(basename -a overlay/thrust/*.h | paste -sd'|')
included=$(printf '#include <%s>\n' thrust_ext/detail/{overloads,gather,reduce,scan,select,sort}.cuh | preprocess -I.)
grep -q 'thrust/functional\.h"' <<<"$included"
if grep -m 1 -E "^# .*/thrust/($algorithms)\"" <<<"$included"; then
  echo "Our headers include one of Thrust's algorithms." >&2
  exit 1
fi

# None of ours is read while a macro renames one of CUB's classes.
for header in overlay/cub/device/*.cuh; do
  text=$(echo "#include <${header#overlay/}>" | preprocess -Xcompiler=-Ioverlay)
  grep -q PlainForms <<<"$text"
  renamed=$(awk '/^# [0-9]+ "/ { is_ours = $3 ~ /(cub|thrust)_ext\// } is_ours && /StockD/' <<<"$text")
  if [[ -n $renamed ]] || grep -q 'cub_ext::Stock' <<<"$text"; then
    echo "$header renames one of our classes: $renamed" >&2
    exit 1
  fi
done
