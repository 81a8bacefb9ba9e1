# Writes a data file's bytes as `generated/NAME.inc`, for use between the braces of a C array, so
# that an installed library needs no other file.
function(odori_embed target)
  foreach(file IN LISTS ARGN)
    set(source "${PROJECT_SOURCE_DIR}/${file}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
    file(READ "${source}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    get_filename_component(name "${file}" NAME)
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/${name}.inc" CONTENT "${bytes}\n")
  endforeach()
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}/generated")
endfunction()
