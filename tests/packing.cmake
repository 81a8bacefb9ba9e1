# For the checksums in zips.
target_link_libraries(odori-test-support PRIVATE PkgConfig::libdeflate)
