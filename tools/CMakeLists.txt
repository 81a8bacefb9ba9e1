odori_sources(sample_sources sample)
add_executable(odori-make-sample ${sample_sources})
target_include_directories(odori-make-sample PRIVATE ../src)
target_link_libraries(odori-make-sample PRIVATE odori-convert)

set(sample_folder ${PROJECT_BINARY_DIR}/sample)
add_custom_command(
  OUTPUT ${sample_folder}/dancer.pmx
  COMMAND ${CMAKE_COMMAND} -E make_directory ${sample_folder}
  COMMAND odori-make-sample ${sample_folder}
  DEPENDS odori-make-sample
  COMMENT "Generating the sample")
add_custom_target(odori-sample DEPENDS ${sample_folder}/dancer.pmx)
set_target_properties(odori-make-sample PROPERTIES EXCLUDE_FROM_ALL ON)

add_executable(odori-cp932-table EXCLUDE_FROM_ALL cp932_table.c)
