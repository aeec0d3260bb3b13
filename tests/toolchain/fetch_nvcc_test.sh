#!/usr/bin/env bash
# usage: fetch_nvcc_test.sh NVCC CXX
# Tests cmake/Nvcc.cmake against a stand-in for pip, so nothing is ever fetched.
# shellcheck source=tests/toolchain/expect.sh
source "$(dirname "$0")/expect.sh"

export WORKING_NVCC=$1 PATH=$scratch/bin:$PATH
cxx=$2
unset LADDER_SETUP
mkdir bin build
cat >bin/pip3 <<'END'
#!/bin/sh
echo fetched >>calls
while [ "$1" != --target ]; do shift; done
mkdir -p "$2/nvidia/cu13/bin"
[ -e network ] || exit 1
printf '#!/bin/sh\nexec "$WORKING_NVCC" "$@"\n' >"$2/nvidia/cu13/bin/nvcc"
chmod +x "$2/nvidia/cu13/bin/nvcc"
END
printf '#!/bin/sh\necho "release 11.5"\n' >bin/old-nvcc
chmod +x bin/*

# configure NVCC: as on a machine that has this one.
configure() {
  cmake "-DPROJECT_BINARY_DIR=$scratch/build" "-DCMAKE_CXX_COMPILER=$cxx" \
    "-DCUDAToolkit_NVCC_EXECUTABLE=$1" -P "$repository/cmake/Nvcc.cmake" 2>said
}

: >calls
configure "$WORKING_NVCC"
expect_equal "the machine's own compiler comes first" "$(<calls)" ""

LADDER_SETUP=off expect_status "set-up can be switched off" 1 configure old-nvcc
expect_equal "and then fetches nothing" "$(<calls)" ""

expect_status "with no network the build stops" 1 configure old-nvcc
expect_status "and says why" 0 grep -q "needs the network" said

touch network
: >calls
configure old-nvcc
expect_status "a fetch is announced" 0 grep -q "fetching NVIDIA's compiler" said
configure old-nvcc
expect_equal "after a failed one too, and only once" "$(<calls)" fetched
