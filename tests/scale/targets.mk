# Fails if ten times the model and motion cost over twelve times the CPU time or memory.
.PHONY: scale
scale:
	@tools/install-packages build test
	@$(call build,build,-DODORI_BUILD_TESTS=ON,odori-command odori-scale)
	@mkdir -p build/scale && cd build/scale && ../tests/odori-scale ../odori
