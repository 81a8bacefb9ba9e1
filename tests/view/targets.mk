.PHONY: test-view

# Drives the window of `odori view` on a virtual display.
test-view:
	@tools/install-packages build test view
	@$(call build,build,-DODORI_BUILD_TESTS=ON,odori-command odori-sample odori-drop)
	xvfb-run -a -s "-screen 0 800x600x24" tests/view/drive build
