# The odori-render library, and the parts of the command that draw.
odori_require(epoxy sdl2)

odori_sources(render_sources src/render)
add_library(odori-render ${render_sources})
add_library(odori::render ALIAS odori-render)
target_include_directories(odori-render PRIVATE src)
target_link_libraries(odori-render PUBLIC odori-convert PRIVATE PkgConfig::epoxy ${CMAKE_DL_LIBS})
file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/render/shaders/*)
odori_embed(odori-render ${shaders})

# SDL is not linked. It brings dozens of libraries, so only `odori view` loads it.
target_include_directories(odori-command SYSTEM PRIVATE ${sdl2_INCLUDE_DIRS} ${stb_INCLUDE_DIRS})
target_link_libraries(odori-command PRIVATE odori-render PkgConfig::epoxy ${CMAKE_DL_LIBS})
