include(${PROJECT_SOURCE_DIR}/cmake/bullet.cmake)
target_link_libraries(test_collisions PRIVATE odori-stock-bullet)
