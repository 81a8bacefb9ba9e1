.PHONY: bench

MODEL ?= build/sample/dancer.pmx
MOTION ?= build/sample/dance.vmd

bench:
	@tools/install-packages build test bench
	@$(call build,build,-DODORI_BUILD_BENCH=ON,odori-bench odori-command odori-sample)
	build/bench/odori-bench "$(MODEL)" "$(MOTION)"
	build/odori bench -q "$(MODEL)" "$(MOTION)"
