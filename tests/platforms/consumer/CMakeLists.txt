# Someone else's project. With -DCHECKOUT=FOLDER it embeds the core; else it finds the package.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

function(consume name source library)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

if(CHECKOUT)
  set(CMAKE_DISABLE_FIND_PACKAGE_PkgConfig ON)
  add_subdirectory(${CHECKOUT} odori)
else()
  find_package(odori 0.1 REQUIRED)
  consume(hash-shared ../hash.c odori::shared)
  consume(export-static export.c odori::convert)
  consume(export-shared export.c odori::convert-shared)
endif()
consume(hash-static ../hash.c odori::odori)
