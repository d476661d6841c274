PYTHON ?= python3
DATA ?= ../shared/data
BIN := .venv/bin
# Much of the Python is compiled too: see setup.py.
SOURCES := pyproject.toml setup.py $(wildcard csrc/* $(foreach own,check english grammar grammar/plan graph records runtime,cqg/$(own)/*.py))

.PHONY: demo test sanitize bench quality repartition paper bundle gpu image

demo: .venv/base
	@$(BIN)/python examples/demo.py

test: .venv/all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

# The core's tests and the fuzzers, under ASan and UBSan.
sanitize: .venv/all
	rm -rf build/sanitized build/source && mkdir -p build/source && git ls-files | tar -cT - | tar -xC build/source
	CQG_SANITIZE=1 CQG_PLAIN_PYTHON=1 $(BIN)/pip install --quiet --no-deps --target build/sanitized build/source
	LD_PRELOAD="$$($(CXX) -print-file-name=libasan.so) $$($(CXX) -print-file-name=libstdc++.so)" ASAN_OPTIONS=detect_leaks=0 \
	PYTHONPATH=build/sanitized:$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])') \
	$(BIN)/python -S -P -m pytest -q tests/test_search.py tests/test_shapes.py tests/test_fuzz.py

bench: .venv/bench
	$(BIN)/python -m benchmarks.speed --data $(DATA)
	$(BIN)/python -m benchmarks.plot_speed
	$(BIN)/python -m benchmarks.cores --data $(DATA)
	$(BIN)/python -m benchmarks.commands --data $(DATA)
	$(BIN)/python -m benchmarks.scale --data $(DATA)
	$(BIN)/python -m benchmarks.sampling --data $(DATA)

quality: .venv/all
	$(BIN)/python -m benchmarks.quality --data $(DATA)

repartition: .venv/all
	$(BIN)/python -m benchmarks.repartition --data $(DATA)

# METEOR needs Java. Without it, that column stays empty.
paper: .venv/all
	$(BIN)/pip install --quiet --no-deps pycocoevalcap
	$(BIN)/cqg reproduce --data $(DATA) --output runs/paper

# By default glibc gives each large tensor back to the system, which costs a third of the time.
bundle: .venv/all
	MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=2000000000 \
	  $(BIN)/python -m cqg.train configs/default.toml --data $(DATA) --output runs/default --threads 2
	$(BIN)/python export/to_onnx.py runs/default cqg/runtime/default_bundle

gpu: .venv/all
	$(BIN)/pip install --quiet -e '.[cuda]'
	CQG_TEST_DEVICE=cuda $(BIN)/pytest -q tests/test_device.py
	$(BIN)/python -m benchmarks.gpu --data $(DATA)

EXTRAS ?= beam
PLATFORM ?= linux/amd64
image: .venv/all
	docker build --tag $(IMAGE) --platform $(PLATFORM) --build-arg PLATFORM=$(PLATFORM) --build-arg EXTRAS=$(EXTRAS) \
	  --build-arg PYTHON=$$($(BIN)/python -c 'import sys; print(*sys.version_info[:2], sep=".")') \
	  --build-arg BEAM=$$($(BIN)/python -c 'import apache_beam; print(apache_beam.__version__)') .

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base: $(SOURCES) | $(BIN)/python
	$(BIN)/pip install --quiet -e .
	@$(BIN)/python -m compileall -q cqg beam_jobs
	@touch $@

.venv/all: $(SOURCES) | $(BIN)/python
	$(BIN)/pip install --quiet --no-compile -e '.[train,beam,dev]'
	@$(BIN)/python -m compileall -q cqg beam_jobs
	@touch $@ .venv/base

.venv/bench: .venv/all
	$(BIN)/pip install --quiet -e '.[bench]'
	@touch $@
