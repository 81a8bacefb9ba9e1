# Stock Bullet, for the benchmark and the tests. The product never links it.
include_guard(GLOBAL)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET GLOBAL bullet)
add_library(odori-stock-bullet STATIC ${PROJECT_SOURCE_DIR}/bench/stock_bullet.cpp)
target_compile_features(odori-stock-bullet PRIVATE cxx_std_17)
target_include_directories(odori-stock-bullet PUBLIC ${PROJECT_SOURCE_DIR}/bench
                                                     ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(odori-stock-bullet PRIVATE PkgConfig::bullet)
