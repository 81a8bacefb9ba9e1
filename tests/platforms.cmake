# What the other platforms' hashes are compared with; see platforms/targets.mk.
add_executable(odori-hash platforms/hash.c)
target_link_libraries(odori-hash PRIVATE odori)
