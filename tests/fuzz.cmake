# Compiled here too, so that the usual build and the linter see the fuzzers' sources.
odori_sources(fuzz_sources fuzz)
add_library(odori-fuzz-sources OBJECT ${fuzz_sources})
target_compile_definitions(odori-fuzz-sources PRIVATE FILE_KIND=ODORI_FILE_PMX)
target_link_libraries(odori-fuzz-sources PRIVATE odori-test-support)
