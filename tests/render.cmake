foreach(name test_shading test_figures test_render_command)
  target_link_libraries(${name} PRIVATE odori-render)
endforeach()

# For `make test-view`. SDL's development package brings Xlib.
pkg_check_modules(x11 IMPORTED_TARGET QUIET x11)
if(x11_FOUND)
  add_executable(odori-drop EXCLUDE_FROM_ALL view/drop.c)
  target_link_libraries(odori-drop PRIVATE PkgConfig::x11)
endif()
