#!/usr/bin/env bash
# usage: guide_test.sh CMAKE BUILD_FOLDER
# Runs the commands of the guide to writing a lesson, with an installed copy.
cmake=$1
build=$(realpath "$2")
# shellcheck source=tests/toolchain/expect.sh
source "$(dirname "$0")/../toolchain/expect.sh"

"$cmake" --install "$build" --prefix "$scratch/the copy" >/dev/null
export PATH="$scratch/the copy/bin:$PATH" LADDER_CACHE=$scratch/cache
unset LADDER_LAUNCHER
ladder() {
  local walls=()
  if [[ $1 == grade ]] && ! bwrap --unshare-all --dev-bind / / true; then walls=(--already-sandboxed); fi
  command ladder "$@" "${walls[@]}"
}

# shellcheck disable=SC2016 # The backticks are Markdown's.
eval "$(sed -n '/^```sh$/,/^```$/{/^```/!p}' "$repository/docs/teach/writing-a-lesson.md")"

expect_status "the class is graded" 0 grep -q ",passed," graded/grades.csv
expect_status "the handout has the check" 0 test -f handout/lessons/50_scale/check/steps.cpp
expect_status "and neither the solution nor a hidden case" 1 grep -rE 'd\[i / n\]|79, 1033' handout
expect_status "no starter is left to go stale" 1 test -e mine/50_scale/scale.cu
pages=$(dirname "$(find "the copy" -name writing-a-lesson.md)")
while read -r link; do
  expect_status "the guide's link to $link" 0 test -e "$pages/$link"
done < <(grep -oP '\]\(\K[^)#: ]+(?=[)#])' "$pages/writing-a-lesson.md")
lines=$(cat mine/50_scale/{scale.hpp,lesson.yaml,check/*,solution/cases.yaml} | wc -l)
expect_status "the lesson is short" 0 test "$lines" -le 120

sed 's/if (i < m \* n)/if (i < m * n \&\& m != 79)/' mine/50_scale/solution/scale.cu >wrong.cu
expect_status "a hidden case is run" 0 grep -q "It fails on: hidden cases" \
  <<<"$(ladder check 50 --file wrong.cu | tr -s ' \n' ' ')"
for taken in mine/50_other mine/51_scale mine/04_mine mine/52_gemv mine/Scale; do
  expect_status "$taken is refused" 2 ladder new $taken
done
