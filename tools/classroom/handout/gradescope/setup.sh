#!/usr/bin/env bash
# Gradescope runs this once, while it makes the autograder's image. All slow work belongs here.
set -euo pipefail
cd "$(dirname "$0")/course"

if ! command -v make >/dev/null; then
  apt-get update
  apt-get install --yes make
fi
chmod +x scripts/*
make ladder BUILD=build JOBS=1 CMAKE_ARGS=-DLADDER_GPU=OFF

# Submissions are compiled and run as the user nobody, who may read all but the hidden cases.
chmod -R a+rX,go-w .
chmod a+x .. ../..
chmod go= ../course.yaml
if [[ -d solutions ]]; then chmod go= solutions; fi

# Grading the starter shows that all of it works, and precompiles the headers.
mapfile -t assignment <../assignment.txt
trial=$(mktemp -d)
build/bin/ladder grade lessons --lesson "${assignment[@]}" --course ../course.yaml \
  --out "$trial" --device cpu --already-sandboxed
rm -r "$trial"
