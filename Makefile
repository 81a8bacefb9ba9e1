# A thin front over CMake. README.md and docs/development.md say what the targets are for.
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
PREFIX ?= /usr/local
MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all packages demo test lint install deb cp932-table clean

# $(call build,FOLDER,CMAKE OPTIONS,TARGETS)
build = cmake -S . -B $(1) --log-level=WARNING $(2) $(CMAKE_OPTIONS) && \
        cmake --build $(1) -j $(JOBS) --target $(3)

# Make puts MODEL and MOTION in the environment, where the shell leaves their characters be.
BENCH_FILES = "$${MODEL:-build/sample/dancer.pmx}" "$${MOTION:-build/sample/dance.vmd}"

all:
	@$(call build,build,,odori-command)

packages:
	@tools/install-packages build

demo: packages
	@$(call build,build,,odori-command odori-sample)
	build/odori convert build/sample/dancer.pmx build/sample/dance.vmd build/sample/camera.vmd -o build/dance.glb
	@echo "Wrote build/dance.glb. Open it in Blender, Godot or any glTF viewer."

test:
	@tools/install-packages build test
	@$(call build,build,-DODORI_BUILD_TESTS=ON,all)
	ctest --test-dir build -j $(JOBS) --output-on-failure
	@$(call build,build/sanitize,-DODORI_BUILD_TESTS=ON -DCMAKE_BUILD_TYPE=Sanitize -DODORI_SANITIZE=address$(comma)undefined,all)
	ctest --test-dir build/sanitize -j $(JOBS) --output-on-failure

lint:
	@tools/install-packages build test bench lint
	@cmake -S . -B build --log-level=WARNING -DODORI_BUILD_TESTS=ON -DODORI_BUILD_BENCH=ON $(CMAKE_OPTIONS)
	tools/lint build

install:
	@$(call build,build,,all)
	cmake --install build --prefix $(PREFIX)

deb:
	@tools/install-packages build install
	@$(call build,build,,all)
	cd build && cpack

cp932-table:
	@$(call build,build,,odori-cp932-table)
	build/tools/odori-cp932-table > src/base/cp932_table.inc

clean:
	rm -rf build

comma := ,
include $(wildcard tests/*/targets.mk bindings/*/targets.mk bench/targets.mk bench/*/targets.mk)
