# Checks exported files with Khronos's validator, three.js and headless Chromium.
.PHONY: test-web
test-web: packages
	@command -v node >/dev/null && command -v npm >/dev/null || tools/install-packages node
	@tools/install-packages web
	@$(call build,build,,odori-command odori-sample)
	cd tests/web && npm ci && npm run lint && npm test
