add_executable(odori-scale EXCLUDE_FROM_ALL ../bench/scale/crowd.c ../bench/scale/main.c)
target_include_directories(odori-scale PRIVATE ../src)
target_compile_definitions(odori-scale PRIVATE _DEFAULT_SOURCE)
target_link_libraries(odori-scale PRIVATE odori)
