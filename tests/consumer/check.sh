#!/usr/bin/env bash
# Builds this folder's project outside the checkout, in each way that a user can get the library, and leaves its
# programs in the given folder for other tests to run.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
programs=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$root/tests/consumer" consumer

consume() {
  cmake -S consumer -B "$1" "$2"
  cmake --build "$1"
  cp "$1/app" "$programs/consumer_$1"
}

mkdir source
cp -r "$root"/{CMakeLists.txt,LICENSE,cmake,cub_ext,overlay,thrust_ext} source
git -C source init --quiet --initial-branch main
git -C source add .
git -C source -c user.name=test -c user.email=test@example.invalid commit --quiet --message "The library"
consume from_git -DGIT_URL="file://$scratch/source"
cmake -S consumer -B from_subdirectory -DSOURCE_DIR="$scratch/source"

cmake -S source -B package -DCUB_EXT_SIMULATOR=OFF -DCUB_EXT_GPU=OFF
cmake --build package --target package
mkdir installed
ln -s installed "with space"
tar -xf package/cub_ext-*.tar.gz -C installed --strip-components 1
consume from_archive -DCMAKE_PREFIX_PATH="$scratch/with space"

our_kernel='cub_ext[[:alnum:]_]*reduce_kernel'
cmake --build from_archive --target unchanged
grep -q "$our_kernel" from_archive/CMakeFiles/unchanged.dir/unchanged.cu.o

nvcc -std=c++17 -arch=sm_90 -I installed/include/cub_ext-overlay -ptx consumer/unchanged.cu -o unchanged.ptx
grep -q "$our_kernel" unchanged.ptx

nvcc -std=c++17 -I installed/include -c consumer/older.cu

cmake -S "$root/tests/released" -B released_from_subdirectory -DSOURCE_DIR="$scratch/source"
cmake -S "$root/tests/released" -B released -DCMAKE_PREFIX_PATH="$scratch/installed" \
  -DCMAKE_CUDA_FLAGS=-fdevice-syntax-only  # Nothing there is run.
cmake --build released --parallel 2

cmake -S "$root/tests/released/0.2" -B released_0_2 -DCMAKE_PREFIX_PATH="$scratch/installed"
cmake --build released_0_2 --parallel 2
