# Installs and bundles the JavaScript peers for `make bench`.
.PHONY: peers lint-peers
peers:
	@command -v npm >/dev/null || tools/install-packages node
	cd bench/peers && npm ci --ignore-scripts && npm run --silent bundle

lint-peers: peers web-tools
	cd bench/peers && $(WEB_TOOLS)/eslint . && $(WEB_TOOLS)/tsc -p .
