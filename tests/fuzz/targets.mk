# Runs each fuzzer for FUZZ_SECONDS under ASan and UBSan. docs/formats.md has the details.
FUZZERS ?= pmx vmd pmd vpd image tables
FUZZ_SECONDS ?= 600
FUZZ_OPTIONS = -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Sanitize -DODORI_BUILD_FUZZERS=ON \
               -DODORI_SANITIZE=address,undefined,fuzzer-no-link

.PHONY: fuzz
fuzz:
	@tools/install-packages build fuzz
	@$(call build,build/fuzz,$(FUZZ_OPTIONS),$(addprefix fuzz-,$(FUZZERS)))
	@cd build/fuzz/tests/fuzz && for name in $(FUZZERS); do \
	    echo "Fuzzing $$name for $(FUZZ_SECONDS) s" && mkdir -p corpus/$$name && \
	    ./fuzz-$$name -max_total_time=$(FUZZ_SECONDS) -timeout=20 -max_len=8192 -verbosity=0 \
	        -print_final_stats=1 -artifact_prefix=$$PWD/$$name- corpus/$$name seeds/$$name || exit 1; \
	done
