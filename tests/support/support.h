// What every test uses: cmocka, seeded numbers, recorded warnings, and files.
#ifndef ODORI_TESTS_SUPPORT_H
#define ODORI_TESTS_SUPPORT_H

#include <odori/motion.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define TEST(name) static void name(void **state __attribute__((unused)))

// Fails the running test. Unlike cmocka's own, the analyser knows that it does not return.
__attribute__((noreturn, format(printf, 3, 4))) void fail_at(const char *file, int line,
                                                             const char *format, ...);

#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, __VA_ARGS__))

#define assert_near(actual, expected, tolerance)                                                   \
    check_near((double)(actual), (double)(expected), (double)(tolerance), #actual, __FILE__,       \
               __LINE__)
#define assert_vec3_near(actual, x, y, z, tolerance)                                               \
    check_vec3_near(actual, (odori_vec3){x, y, z}, (double)(tolerance), #actual, __FILE__, __LINE__)
#define assert_contains(text, part)                                                                \
    REQUIRE(strstr(text, part), "\"%s\" is not in \"%s\"", part, text)

void check_near(double actual, double expected, double tolerance, const char *what,
                const char *file, int line);
void check_vec3_near(odori_vec3 actual, odori_vec3 expected, double tolerance, const char *what,
                     const char *file, int line);

double distance_between(odori_vec3 a, odori_vec3 b);
double degrees_between(odori_quat a, odori_quat b);

// Zeroed memory and printed text that last until the program ends.
void *lasting(size_t count, size_t size);
__attribute__((format(printf, 1, 2))) char *text_of(const char *format, ...);
#define LASTING(type, count) ((type *)lasting((size_t)(count), sizeof(type)))

typedef struct Random {
    uint64_t state; // the seed
} Random;

uint32_t random_below(Random *random, uint32_t limit);
float random_between(Random *random, float low, float high);
odori_vec3 random_vec3(Random *random, float low, float high);
odori_quat random_rotation(Random *random);

// A host that records warnings. Pass `&log.host` once `watch_warnings(&log)` has run.
typedef struct WarningLog {
    odori_host host;
    int32_t total, counts[ODORI_WARNING_KIND_COUNT];
    char messages[ODORI_WARNING_KIND_COUNT][512]; // the last of each kind
} WarningLog;

void watch_warnings(WarningLog *log);

// Bytes in lasting memory. Zeroed, it is empty.
typedef struct Buffer {
    uint8_t *data;
    size_t size, capacity;
} Buffer;

void append(Buffer *buffer, const void *data, size_t size);
odori_sink sink_into(Buffer *buffer);

// The bytes are followed by a NUL.
Buffer read_whole_file(const char *path);
void write_whole_file(const char *path, const void *data, size_t size);

// A path under the material beside the checkout. Skips the running test if that is absent.
const char *shared_path(const char *relative);

// Every file under that material's corpus whose name ends so, sorted; the list ends with NULL.
const char **corpus_files(const char *ending);

// A path under tests/, and under the built sample.
const char *test_data_path(const char *relative);
const char *sample_path(const char *name);

// A new, empty folder that is removed when the program ends.
const char *scratch_folder(void);

// These fail the test on an error. What they return is freed when the program ends.
const odori_model *load_model(const char *path);
const odori_motion *load_motion(const char *path);

// Fails the test if a call returned NULL; else frees its result when the program ends. Not for
// packages, assets or decoders, which own more than their memory.
#define KEEP(call, error) keep_object(call, &(error), __FILE__, __LINE__)
void *keep_object(void *object, const odori_error *error, const char *file, int line);

// A host whose allocator counts, and returns NULL on call number `failing`, from 1; 0 means never.
typedef struct Allocations {
    odori_host host;
    int64_t count, live, failing;
} Allocations;

void watch_allocations(Allocations *allocations, int64_t failing);

// A host's task pool that takes the last task first.
void run_backwards(void *user, odori_task *task, void *context, int32_t count);

typedef struct Run {
    int status;
    char *out, *err;
    double peak_megabytes;
} Run;

// Runs the built command. A crash or a sanitizer's report fails the test.
#define ODORI(...) run_odori((const char *[]){__VA_ARGS__, NULL})
Run run_odori(const char *const *arguments);

// Calls `release(object)` when the program ends, last object first. Returns the object.
void *release_at_exit(void *object, void (*release)(void *));

#endif
