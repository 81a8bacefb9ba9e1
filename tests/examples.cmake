# The examples are built and run on the sample, and must print what they promise.
function(odori_test_example name pattern)
  add_executable(example-${name} ${PROJECT_SOURCE_DIR}/examples/${name}.c)
  target_link_libraries(example-${name} PRIVATE odori)
  add_dependencies(example-${name} odori-sample)
  add_test(NAME example-${name} COMMAND example-${name} dancer.pmx dance.vmd
           WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/sample)
  set_tests_properties(example-${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}"
                                                  FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
endfunction()

odori_test_example(first "frame  240: -?0\\.[0-9]+ 0\\.[0-9]+ -?0\\.[0-9]+")
odori_test_example(look_at "10 s: the head is [01]\\.[0-9] degrees off")
