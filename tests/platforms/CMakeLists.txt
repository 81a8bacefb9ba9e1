# The tests of a cross build. They read the sample that the native build in build/ made.
set(native ${PROJECT_SOURCE_DIR}/build)
if(EMSCRIPTEN)
  # Linking at -O1 leaves the compiled code as it is, and takes a tenth as long.
  add_link_options(-O1 -sNODERAWFS=1 -sSINGLE_FILE=1 -sALLOW_MEMORY_GROWTH=1 -sEXIT_RUNTIME=1)
  set(CMAKE_CROSSCOMPILING_EMULATOR node --no-experimental-fetch)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/from_source.cmake)
odori_library_from_source(
  cmocka HEADERS include FILES src/cmocka.c
  DEFINE HAVE_INTTYPES_H HAVE_MALLOC_H HAVE_SIGNAL_H HAVE_STRINGS_H HAVE_SNPRINTF HAVE_VSNPRINTF)

if(EMSCRIPTEN) # where cmocka would declare uintptr_t anew, and wrongly
  target_compile_definitions(odori-cmocka PUBLIC _UINTPTR_T)
  target_compile_options(odori-cmocka PUBLIC "SHELL:-include stdint.h")
endif()

set(support builder lay records rigs scalar_skin specimens support)
list(TRANSFORM support REPLACE ".+" "../support/\\0.c")
add_library(odori-test-support STATIC ${support})
target_include_directories(odori-test-support PUBLIC ../support ../../src)
target_compile_definitions(odori-test-support PUBLIC _GNU_SOURCE ODORI_BINARY_DIR="${native}"
                                                     ODORI_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(odori-test-support PUBLIC odori PkgConfig::cmocka)

set_source_files_properties(../support/lay.c ../test_motion_formats.c
                            PROPERTIES COMPILE_DEFINITIONS WITHOUT_ICONV)

# The programs that need only the core.
foreach(name bake_motion model_formats motion_formats physics player pose repairs skin spaces)
  add_executable(test_${name} ../test_${name}.c)
  target_link_libraries(test_${name} PRIVATE odori-test-support)
  add_test(NAME test_${name} COMMAND test_${name})
endforeach()

# Through the shared library where there is one, so that it is tested too.
add_executable(odori-hash hash.c)
target_link_libraries(odori-hash PRIVATE $<IF:$<TARGET_EXISTS:odori-shared>,odori-shared,odori>)
set_target_properties(odori-hash PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_test(NAME same-bits COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/same-bits
                                ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:odori-hash>)

if(WIN32 AND TARGET odori-command)
  add_test(NAME windows-command COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/windows-command
                                        $<TARGET_FILE:odori-command>)
endif()
