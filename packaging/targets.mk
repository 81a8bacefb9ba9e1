.PHONY: install deb
PREFIX ?= /usr/local

install:
	@$(call build,build,,all)
	cmake --install build --prefix $(PREFIX)

deb:
	@tools/install-packages build install
	@$(call build,build,,all)
	cd build && cpack
