// Compares two files byte for byte.
#ifndef ODORI_TESTS_SAME_FILES_H
#define ODORI_TESTS_SAME_FILES_H

#include "support.h"

static inline void assert_same_files(const char *a, const char *b) {
    Buffer first = read_whole_file(a), second = read_whole_file(b);
    REQUIRE(first.size == second.size && memcmp(first.data, second.data, first.size) == 0,
            "%s and %s differ", a, b);
}

#endif
