# A shared library beside each static one, made of the same objects.
function(odori_add_shared name alias)
  add_library(${name}-shared SHARED ${ARGN})
  add_library(odori::${alias} ALIAS ${name}-shared)
  set_target_properties(
    ${name}-shared
    PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${alias} LINKER_LANGUAGE C VERSION ${PROJECT_VERSION}
               SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_include_directories(${name}-shared PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endfunction()

if(WIN32)
  # Here what is exported is settled when compiling, so the objects cannot be shared.
  odori_add_shared(odori shared ${core_sources} ${wide_objects})
  set_target_properties(odori-shared PROPERTIES PREFIX "" DEFINE_SYMBOL ODORI_BUILDING_DLL)
  target_include_directories(odori-shared PRIVATE $<TARGET_PROPERTY:odori,INCLUDE_DIRECTORIES>)
  return()
endif()
odori_add_shared(odori shared $<TARGET_OBJECTS:odori> ${wide_objects})
target_link_libraries(odori-shared PRIVATE m)

# The upper libraries call the lower ones' internal functions. Each gets a hidden copy of those
# that it needs, which is safe because no library has globals.
function(odori_add_upper_shared layer lower)
  odori_add_shared(odori-${layer} ${layer}-shared $<TARGET_OBJECTS:odori-${layer}>)
  get_target_property(libraries odori-${layer} LINK_LIBRARIES)
  target_link_libraries(odori-${layer}-shared PUBLIC ${lower} PRIVATE ${libraries})
  if(NOT APPLE)
    target_link_options(odori-${layer}-shared PRIVATE LINKER:--exclude-libs,ALL)
    set_target_properties(odori-${layer}-shared PROPERTIES INSTALL_RPATH $ORIGIN)
  endif()
endfunction()
if(TARGET odori-convert)
  odori_add_upper_shared(convert odori-shared)
endif()
if(TARGET odori-render)
  odori_add_upper_shared(render odori-convert-shared)
endif()
