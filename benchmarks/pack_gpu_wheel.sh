#!/usr/bin/env bash
# For a GPU machine without a network that takes only small files: packs onnxruntime-gpu as parts of 60 MB.
#   here:  benchmarks/pack_gpu_wheel.sh 3.12 build/gpu
#   there: mkdir ort && cat build/gpu/ort.tar.xz.* | tar -xJ -C ort && export PYTHONPATH=$PWD/ort
set -euo pipefail
python_version=$1 output=$2
unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT
python3 -m pip install --quiet --no-deps --only-binary :all: --python-version "$python_version" --target "$unpacked" onnxruntime-gpu
mkdir -p "$output"
tar -c -C "$unpacked" . | xz -T0 "${XZ_LEVEL:--6}" | split -d -b 60M - "$output/ort.tar.xz."
ls -l "$output"
