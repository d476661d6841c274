# A Beam worker with cqg installed. `make image` passes the launcher's Python and Beam versions, which must match.
ARG PYTHON=3.11
ARG BEAM=2.79.0
# Dataflow's workers are x86-64, whatever the machine that builds the image.
ARG PLATFORM=linux/amd64

FROM --platform=${PLATFORM} apache/beam_python${PYTHON}_sdk:${BEAM} AS beam

FROM --platform=${PLATFORM} python:${PYTHON} AS build
COPY . /source
RUN pip wheel --no-deps --wheel-dir /wheels /source

FROM --platform=${PLATFORM} python:${PYTHON}-slim
ARG BEAM
# "beam" for CPU workers, "beam,cuda" for GPU workers.
ARG EXTRAS=beam
COPY --from=build /wheels /wheels
RUN pip install --no-cache-dir "$(ls /wheels/*.whl)[${EXTRAS}]" "apache-beam[gcp]==${BEAM}"
COPY --from=beam /opt/apache/beam /opt/apache/beam
# Dataflow mounts the GPU driver here.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
ENTRYPOINT ["/opt/apache/beam/boot"]
