# Every target first sets up what it needs in .venv. docs/development.md describes them.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
export PATH := $(abspath $(BIN)):$(PATH)
CORE_SOURCES := setup.py $(wildcard $(addprefix src/urlcore/,*.pyx _kernels/*/*.h _kernels/*/*.pxi _kernels/*/*.py))

.PHONY: demo build test test-marked test-oldest test-sanitized lint bench fuzz wheel clean

demo: build
	$(BIN)/python examples/demo.py

build: $(VENV)/.built

test: build $(VENV)/.has-test
	$(BIN)/python -m pytest -m "not (engine or browser or slow)" $(ARGS)

test-marked: build $(VENV)/.has-test $(VENV)/.has-engine
	$(BIN)/python -m pytest -m "engine or browser or slow" $(ARGS)

lint: $(VENV)/.has-test $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint src/urlcore/_native.pyx src/urlcore/_kernels/*/*.pxi
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m mypy

bench: build $(VENV)/.has-test $(VENV)/.has-benchmark
	$(BIN)/python -m pytest --benchmark $(ARGS)

clean:
	rm -rf build dist src/*.egg-info src/urlcore/*.so $(VENV)/.built

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# Installs one extra. The core is compiled by the next rule, and not once for each extra.
$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	URLCORE_PURE=1 URLCORE_REQUIRE_COMPILED= $(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@

$(VENV)/.built: $(CORE_SOURCES) $(VENV)/.has-compile
	URLCORE_PURE= $(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@

.PRECIOUS: $(VENV)/.has-%

# The oldest versions that pyproject.toml allows, in an environment of their own.

OLDEST := build/oldest

$(OLDEST)/.has-test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m venv --clear $(OLDEST)
	grep -oE '[A-Za-z0-9._-]+>=[0-9.]+' pyproject.toml | sed 's/>=/==/' >$(OLDEST)/floors.txt
	URLCORE_PURE=1 URLCORE_REQUIRE_COMPILED= $(OLDEST)/bin/python -m pip install --quiet \
		--constraint $(OLDEST)/floors.txt --editable ".[test]"
	@touch $@

test-oldest: build $(OLDEST)/.has-test
	$(OLDEST)/bin/python -m pytest tests/urlcore -m "not (engine or slow)" -k "not interpreted" $(ARGS)

# The sdist, and a compiled wheel. There is no pure wheel: pip would prefer it to the sdist wherever
# no compiled wheel fits, even with a compiler at hand.

DIST ?= dist

wheel: $(VENV)/.has-release
	rm -rf $(DIST)/urlcore-* build/wheel src/*.egg-info/SOURCES.txt
	URLCORE_PURE=1 URLCORE_REQUIRE_COMPILED= $(BIN)/python -m build --quiet --sdist --outdir $(DIST)
	URLCORE_REQUIRE_COMPILED=1 $(BIN)/python -m pip wheel --quiet --no-deps --no-cache-dir \
		--wheel-dir build/wheel $(DIST)/urlcore-*.tar.gz
ifeq ($(shell uname),Linux)
	$(BIN)/auditwheel repair --wheel-dir $(DIST) build/wheel/*.whl
else
	mv build/wheel/*.whl $(DIST)
endif

# AddressSanitizer and UBSan, on Linux. Each build is a whole copy of the package under build/.

CLANG ?= clang
TARGETS ?= canonicalizer columns finder records scanner shortcuts
DURATION ?= 600
SANITIZE := -O1 -g -fno-omit-frame-pointer -fno-wrapv -DURLCORE_EXACT_SIZES=16384 \
	-fsanitize=address,undefined -fno-sanitize=function -fno-sanitize-recover=all \
	-fsanitize-ignorelist=fuzz/ubsan-ignore.txt
ASAN_RUNTIME = $(shell $(CLANG) -print-file-name=libclang_rt.asan-$$(uname -m).so)
FUZZ_RUNTIME = $(shell $(BIN)/python -c "import atheris; print(atheris.path())")/asan_with_fuzzer.so
# Older runtimes cannot start where addresses are randomised over 32 bits.
FIXED_ADDRESSES = $(shell setarch -R true 2>/dev/null && echo setarch -R)
# ASan looks for C++'s `throw` when it starts, and pyarrow throws. CPython frees little at exit.
sanitized = $(FIXED_ADDRESSES) env LD_PRELOAD="$(2) libstdc++.so.6" PYTHONPATH=$(abspath build/$(1)) \
	PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
	UBSAN_OPTIONS=print_stacktrace=1 $(BIN)/python

build/fuzzed/.built: COVERAGE := -fsanitize=fuzzer-no-link
build/%/.built: $(shell find src/urlcore -name "*.py") $(CORE_SOURCES) $(VENV)/.has-compile
	CC=$(CLANG) URLCORE_REQUIRE_COMPILED=1 URLCORE_CFLAGS="$(SANITIZE) $(COVERAGE)" \
		$(BIN)/python setup.py --quiet build --build-lib $(@D) --build-temp $(@D)-temp
	@touch $@

test-sanitized: build/sanitized/.built $(VENV)/.has-test
	$(call sanitized,sanitized,$(ASAN_RUNTIME)) -m pytest tests/urlcore tests/test_fuzz.py \
		--ignore tests/urlcore/cli -m "not slow" -k "not interpreted" --capture=sys $(ARGS)

fuzz: build/fuzzed/.built $(VENV)/.has-test $(VENV)/.has-fuzz
	for target in $(TARGETS); do \
		$(call sanitized,fuzzed,$(FUZZ_RUNTIME)) \
			-m fuzz $$target -max_total_time=$(DURATION) $(ARGS) || exit; \
	done
