.PHONY: windows test-platforms test-windows test-arm64 test-wasm test-install native-hash

test-platforms: test-arm64 test-windows test-wasm

windows:
	@tools/install-packages mingw
	@tools/fetch-sources
	@$(call build,build/windows,--preset windows,odori-command odori-shared)
	@echo "Wrote build/windows/odori.exe and odori.dll."

native-hash:
	@tools/install-packages build test
	@$(call build,build,-DODORI_BUILD_TESTS=ON,odori-command odori-sample odori-hash)

# $(call test_preset,PRESET)
test_preset = $(call build,build/$(1),--preset $(1) -DODORI_BUILD_TESTS=ON,all) && \
              ctest --test-dir build/$(1) -j $(JOBS) --timeout 900 --output-on-failure $(CTEST_OPTIONS)

test-arm64: native-hash
	@tools/install-packages arm64
	@tools/fetch-sources cmocka
	@$(call test_preset,arm64)

# Wine mangles arguments in the C locale.
test-windows: export LC_ALL = C.UTF-8
test-windows: export WINEDEBUG = -all
test-windows: export WINEPREFIX = $(CURDIR)/build/wine
test-windows: native-hash
	@tools/install-packages mingw wine
	@tools/fetch-sources
	@tools/fetch-sources cmocka
	@test -d $(WINEPREFIX) || { wineboot --init && wineserver --wait; }
	@$(call test_preset,windows)

test-wasm: native-hash
	@tools/install-packages wasm
	@tools/fetch-sources cmocka
	@emcmake $(call test_preset,wasm-core)

test-install: native-hash
	@tools/install-packages install
	tests/platforms/install
