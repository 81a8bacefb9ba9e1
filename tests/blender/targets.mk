# Imports the sample and every model of ../shared/corpus into Debian's Blender. Too large for CI.
.PHONY: test-blender
test-blender: packages
	@tools/install-packages blender
	@$(call build,build,,odori-command odori-sample)
	flake8 --max-line-length 100 tests/blender
	mypy --strict --cache-dir build/mypy tests/blender
	blender --background --factory-startup --python-exit-code 1 --python tests/blender/import_all.py
