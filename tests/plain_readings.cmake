# Linked first, this takes the place of the library's readings.c.
target_sources(test_plain_readings PRIVATE ${PROJECT_SOURCE_DIR}/src/import/readings_plain.c)
