# Builds the npm package and the page into site/. Configure it with emcmake, as `make web` does.
cmake_minimum_required(VERSION 3.21)
project(odori-web LANGUAGES C)
if(NOT EMSCRIPTEN)
  message(FATAL_ERROR "This folder is built with Emscripten; run 'make web' in the project's root.")
endif()

get_filename_component(root "${PROJECT_SOURCE_DIR}/../.." ABSOLUTE)
set(ODORI_SOURCES "${root}/build/sources" CACHE STRING "")
set(ODORI_BUILD_TOOLS ON CACHE BOOL "")
foreach(part BUILD_COMMAND BUILD_RENDERER WITH_DICTIONARIES WITH_ICONV)
  set(ODORI_${part} OFF CACHE BOOL "")
endforeach()
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_subdirectory("${root}" odori)

# WebGL has no compute shaders, and the page brings its own context.
file(GLOB render_sources CONFIGURE_DEPENDS "${root}/src/render/*.c")
list(FILTER render_sources EXCLUDE REGEX "/(compute|headless|thumbnail)\\.c$")
file(GLOB front_sources CONFIGURE_DEPENDS native/*.c)
add_executable(wasm ${front_sources} ${render_sources})
set_source_files_properties(${render_sources} PROPERTIES INCLUDE_DIRECTORIES "${root}/src")
get_directory_property(options DIRECTORY "${root}" COMPILE_OPTIONS)
target_compile_options(wasm PRIVATE ${options})
target_link_libraries(wasm PRIVATE odori-convert PkgConfig::jansson)
function(embed_shaders)
  set(PROJECT_SOURCE_DIR "${root}")
  file(GLOB shaders CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/src/render/shaders/*")
  odori_embed(wasm ${shaders})
endfunction()
embed_shaders()

# What JavaScript calls without going through the front.
set(direct version identify package_model player_advance player_frame player_visible player_world
           player_local player_bodies player_morphs player_fade_to figure_pose)
foreach(control bone morph ik local root rest gravity ground step_rate)
  list(APPEND direct player_set_${control})
endforeach()
foreach(object model motion binding player skin package textures assets clip renderer figure follower)
  list(APPEND direct ${object}_free)
endforeach()
list(TRANSFORM direct PREPEND _odori_)
list(JOIN direct "," direct)

# The "web" flavour needs nothing that Node lacks, once it is handed the WebAssembly's bytes.
set(site "${PROJECT_BINARY_DIR}/site")
set(imports "${PROJECT_SOURCE_DIR}/native/imports.js")
set_target_properties(wasm PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${site}/odori" LINK_DEPENDS "${imports}")
target_link_options(
  wasm PRIVATE -msimd128 --no-entry "--js-library=${imports}" -sMODULARIZE=1 -sEXPORT_ES6=1
  -sENVIRONMENT=web -sALLOW_MEMORY_GROWTH=1 -sFORCE_FILESYSTEM=1 -sDYNAMIC_EXECUTION=0
  -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sEXPORTED_FUNCTIONS=_malloc,_free,${direct}
  -sEXPORTED_RUNTIME_METHODS=FS,GL,UTF8ToString)
# Binaryen would merge a whole physics step into one function, which V8 compiles less well.
target_link_options(wasm PRIVATE -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=19)

function(copy_into folder)
  foreach(file IN LISTS ARGN)
    get_filename_component(name "${file}" NAME)
    configure_file("${file}" "${folder}/${name}" COPYONLY)
  endforeach()
endfunction()
file(GLOB modules CONFIGURE_DEPENDS src/*.js)
file(GLOB page CONFIGURE_DEPENDS page/*.*)
copy_into("${site}" ${page})
copy_into("${site}/odori" ${modules} "${root}/LICENSE")
configure_file("${root}/docs/web.md" "${site}/odori/README.md" COPYONLY)
get_directory_property(version DIRECTORY "${root}" DEFINITION PROJECT_VERSION)
configure_file(npm-package.json "${site}/odori/package.json" @ONLY)
foreach(library jansson libdeflate libzip zlib libstb)
  configure_file("${ODORI_SOURCES}/${library}/debian/copyright" "${site}/odori/licenses/${library}.txt" COPYONLY)
endforeach()
