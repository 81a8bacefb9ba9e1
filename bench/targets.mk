# Times odori beside its peers.
.PHONY: bench

bench: site peers
	@tools/install-packages build test bench
	@$(call build,build,-DODORI_BUILD_BENCH=ON,odori-bench odori-command odori-sample)
	build/bench/odori-bench $(BENCH_FILES)
	node bench/peers/main.js $(BENCH_FILES)
