# Configure with Clang and -DODORI_SANITIZE=address,undefined,fuzzer-no-link, as `make fuzz` does.
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

add_library(odori-fuzz-support STATIC ../support/exercise.c ../support/lay.c ../support/specimens.c
                                      ../support/posix.c ../support/support.c)
target_include_directories(odori-fuzz-support PUBLIC ../support ../../src)
target_compile_definitions(
  odori-fuzz-support PUBLIC _GNU_SOURCE ODORI_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                            ODORI_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(odori-fuzz-support PUBLIC odori-convert PkgConfig::cmocka)

add_executable(odori-make-seeds seeds.c)
target_link_libraries(odori-make-seeds PRIVATE odori-fuzz-support)
add_custom_target(fuzz-seeds COMMAND odori-make-seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)

function(odori_fuzzer name source)
  add_executable(fuzz-${name} ${source})
  target_compile_definitions(fuzz-${name} PRIVATE ${ARGN})
  target_link_libraries(fuzz-${name} PRIVATE odori-fuzz-support)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzz-${name} fuzz-seeds)
endfunction()
odori_fuzzer(pmx mmd.c FILE_KIND=ODORI_FILE_PMX)
odori_fuzzer(pmd mmd.c FILE_KIND=ODORI_FILE_PMD)
odori_fuzzer(vmd mmd.c FILE_KIND=ODORI_FILE_VMD)
odori_fuzzer(vpd mmd.c FILE_KIND=ODORI_FILE_VPD)
odori_fuzzer(image image.c)
odori_fuzzer(tables tables.c)
