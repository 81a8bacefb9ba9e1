# What `cmake --install` and `cpack` deliver. Nothing in it names the prefix, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/odori)
set(staging ${PROJECT_BINARY_DIR}/packaging)

function(odori_install_library name alias description requires private_requires private_flags)
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${alias})
  foreach(target ${name} ${name}-shared)
    if(TARGET ${target})
      install(TARGETS ${target} EXPORT odori INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    endif()
  endforeach()
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${PROJECT_SOURCE_DIR}/packaging/odori.pc.in ${staging}/${name}.pc @ONLY)
  install(FILES ${staging}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

odori_install_library(odori odori "Plays MikuMikuDance models and motions" "" "" -lm)

# Libraries built from ODORI_SOURCES are not ours to install, so what stands on them is left out.
set(modules)
if(TARGET odori-convert AND NOT ODORI_SOURCES)
  set(modules jansson libdeflate libzip zlib)
  set(mecab_flag)
  if(ODORI_WITH_DICTIONARIES)
    list(APPEND modules icu-i18n)
    set(mecab_flag -lmecab)
  endif()
  list(JOIN modules " " words)
  odori_install_library(odori-convert convert "Converts MMD files to glTF and VRM" odori "${words}"
                        "${mecab_flag}")
  if(TARGET odori-render)
    list(APPEND modules epoxy)
    odori_install_library(odori-render render "Draws MMD models" odori-convert epoxy -ldl)
  endif()
endif()

install(DIRECTORY include/odori TYPE INCLUDE)
install(EXPORT odori NAMESPACE odori:: FILE odori-targets.cmake DESTINATION ${package_folder})
configure_file(packaging/odori-config.cmake.in ${staging}/odori-config.cmake @ONLY)
write_basic_package_version_file(${staging}/odori-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES ${staging}/odori-config.cmake ${staging}/odori-config-version.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC RENAME copyright)

if(TARGET odori-command)
  install(TARGETS odori-command)
endif()
if(TARGET odori-command AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(
    OUTPUT ${staging}/odori.1
    COMMAND ${PROJECT_SOURCE_DIR}/packaging/write-manual $<TARGET_FILE:odori-command> > ${staging}/odori.1
    DEPENDS odori-command packaging/write-manual)
  add_custom_target(odori-manual ALL DEPENDS ${staging}/odori.1)
  install(FILES ${staging}/odori.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES packaging/completion.bash RENAME odori
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The odori authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Plays and converts MikuMikuDance models and motions")
set(CPACK_PACKAGE_DESCRIPTION "The odori command, and its C libraries with their headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/triggers)
if(ODORI_WITH_DICTIONARIES)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS mecab-ipadic-utf8) # without it, names would differ
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libgles2, libgl1-mesa-dri, libsdl2-2.0-0, ffmpeg")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libjansson-dev, libdeflate-dev, libzip-dev, zlib1g-dev, libicu-dev, libmecab-dev, libepoxy-dev")
include(CPack)
