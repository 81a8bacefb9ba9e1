// Loading bytes, and comparing records bit for bit.
#ifndef ODORI_TESTS_RECORDS_H
#define ODORI_TESTS_RECORDS_H

#include "builder.h"

// These fail the test on an error. Without a host they are strict, so a repair is one too. The
// test owns the records and may change them.
odori_model *model_from(Buffer bytes, const odori_host *host);
odori_motion *motion_from(Buffer bytes, const odori_host *host);

// Loads a model or motion, whichever the bytes start like, from a block of exactly their size.
// Frees it again, and returns the error, or ODORI_OK.
odori_error try_load(Buffer bytes, const odori_host *host);

// All but what describes the file: its kind, version, encoding and index widths.
void assert_same_model(const odori_model *a, const odori_model *b);
void assert_same_motion(const odori_motion *a, const odori_motion *b);

// Compares a struct or array of floats with the numbers that follow.
#define assert_floats(value, ...)                                                                  \
    check_floats(&(value), sizeof(value), (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}),  \
                 #value, __FILE__, __LINE__)
void check_floats(const void *actual, size_t size, const float *expected, size_t expected_size,
                  const char *what, const char *file, int line);

#endif
