.PHONY: test-threads

# setarch turns address randomisation off, which GCC 12's ThreadSanitizer needs on newer kernels.
test-threads:
	@tools/install-packages build test
	@$(call build,build/threads,-DODORI_BUILD_TESTS=ON -DCMAKE_BUILD_TYPE=Sanitize -DODORI_SANITIZE=thread,test_threads test_clip_threads)
	setarch -R build/threads/tests/test_threads
	setarch -R build/threads/tests/test_clip_threads
