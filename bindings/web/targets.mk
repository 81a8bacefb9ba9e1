# The npm package and the page. docs/web.md says what each target is for.
PORT ?= 8000
SITE := build/web/site
WEB_TOOLS := $(CURDIR)/tests/web/node_modules/.bin
.PHONY: site web web-tools npm test-page bench-web

# Debian's Emscripten finds its acorn only under Debian's own Node.
site: export NODE_PATH := /usr/share/nodejs
site: packages
	@tools/install-packages wasm
	@tools/fetch-sources jansson libdeflate libzip zlib libstb
	@$(call build,build,,odori-sample)
	@[ -f build/web/Makefile -o -f build/web/build.ninja ] || emcmake cmake -S bindings/web -B build/web --log-level=WARNING
	@cmake --build build/web -j $(JOBS)
	@cp -R build/sample $(SITE)/

web: site
	@node bindings/web/serve.js $(SITE) $(PORT)

web-tools:
	@command -v npm >/dev/null || tools/install-packages node
	@[ -x $(WEB_TOOLS)/tsc ] || (cd tests/web && npm ci)

npm: site web-tools
	@$(WEB_TOOLS)/tsc -p bindings/web/tsconfig.types.json
	cd build/web && npm pack --silent ./site/odori

test-page: npm all
	@tools/install-packages web
	cd bindings/web && $(WEB_TOOLS)/eslint . && $(WEB_TOOLS)/tsc -p . && node --test test/*.test.js

bench-web: site all
	node bindings/web/bench.js build/odori $(BENCH_FILES)
