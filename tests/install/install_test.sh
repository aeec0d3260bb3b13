#!/usr/bin/env bash
# usage: install_test.sh CMAKE BUILD_FOLDER
# Installs the current build, moves it, and works through a lesson with the copy alone.
cmake=$1
build=$(realpath "$2")
# shellcheck source=tests/toolchain/expect.sh
source "$(dirname "$0")/../toolchain/expect.sh"

"$cmake" --install "$build" --prefix "$scratch/first place" >/dev/null
mv "first place" "second place"
copy="$scratch/second place"
mkdir "my home"
export HOME="$scratch/my home"
unset LADDER_CACHE LADDER_LAUNCHER XDG_CACHE_HOME

# Where bubblewrap works, the checkout and its build really are out of sight.
without_checkout=(bwrap --dev-bind / / --tmpfs "$repository" --tmpfs "$build"
  --ro-bind "$copy" "$copy")
"${without_checkout[@]}" true 2>/dev/null || without_checkout=()
ladder() { "${without_checkout[@]}" "$copy/bin/ladder" "$@"; }
list_copy() { find "$copy" -printf '%p %T@\n'; }
as_installed=$(list_copy)

expect_status "there is nothing to check outside a workspace" 2 ladder check 1 --device cpu
ladder init "my work"
cd "my work"
expect_status "the pages' links lead somewhere" 0 test -f docs/learn/start-here.md
expect_status "a starter falls short" 1 ladder check 1 --device cpu --json report.json
expect_status "because it is not started" 0 grep -q '"not-started"' report.json
cp "$repository/solutions/01_vector_add/vector_add.cu" lessons/01_vector_add/
expect_status "an answer passes" 0 ladder check 1 --device cpu
mkdir -p class/al
cp lessons/01_vector_add/vector_add.cu class/al/
grading=(grade class --lesson 1 --out graded --device cpu --already-sandboxed)
"$build/bin/ladder" "${grading[@]}" >/dev/null
expect_status "the copy resumes a checkout's class" 0 grep -q "1 graded already" <<<"$(ladder "${grading[@]}")"
expect_status "the starter can be restored" 0 ladder reset 1

expect_status "editors are told of the copy's headers" 0 grep -qF -- "-I$copy/" compile_commands.json
expect_status "the cache is the user's" 0 test -d "$HOME/.cache/cuda-ladder"
expect_equal "the copy is never written to" "$(list_copy)" "$as_installed"
settings=$(cat "$copy"/lib/*/lib/ladder.conf && readelf --dynamic "$copy"/lib/*/{bin/*,lib/*.so})
expect_status "no setting or library path names the checkout" 1 \
  grep -F -e "$repository/" -e "$build/" <<<"$settings"
