# Times babylon-mmd's WebAssembly runtime beside the npm package and the native command.
.PHONY: peers bench-peers lint-peers
peers:
	@command -v npm >/dev/null || tools/install-packages node
	cd bench/peers && npm ci --ignore-scripts

bench-peers: site all peers
	cd bench/peers && npm run --silent bundle
	node bench/peers/main.js "$(MODEL)" "$(MOTION)"

lint-peers: peers web-tools
	cd bench/peers && $(WEB_TOOLS)/eslint . && $(WEB_TOOLS)/tsc -p .
