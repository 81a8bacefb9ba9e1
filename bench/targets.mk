# Times odori beside its peers. The paths go through the environment, so that the shell leaves them be.
.PHONY: bench

bench: export MODEL ?= build/sample/dancer.pmx
bench: export MOTION ?= build/sample/dance.vmd
bench: site peers
	@tools/install-packages build test bench
	@$(call build,build,-DODORI_BUILD_BENCH=ON,odori-bench odori-command odori-sample)
	build/bench/odori-bench "$$MODEL" "$$MOTION"
	node bench/peers/main.js "$$MODEL" "$$MOTION"
