pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

odori_sources(support_sources support)
add_library(odori-test-support STATIC ${support_sources})
target_include_directories(odori-test-support PUBLIC support ../src)
target_compile_definitions(
  odori-test-support PUBLIC _GNU_SOURCE ODORI_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                            ODORI_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(odori-test-support PUBLIC odori-convert PkgConfig::cmocka PkgConfig::jansson
                                                PkgConfig::libzip Threads::Threads)

# Each test_NAME.c is one program.
file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE odori-test-support)
  add_dependencies(${name} odori-sample odori-command)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 240)
endforeach()

# Tests that need more than that say so in a file of their own.
file(GLOB additions CONFIGURE_DEPENDS *.cmake)
foreach(addition IN LISTS additions)
  include(${addition})
endforeach()
