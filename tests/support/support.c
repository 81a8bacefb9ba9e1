#include "support.h"

#include "base/arena.h"

#include <unistd.h>

void fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_near(double actual, double expected, double tolerance, const char *what,
                const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        fail_at(file, line, "%s is %.9g, not within %g of %.9g", what, actual, tolerance, expected);
    }
}

double distance_between(odori_vec3 a, odori_vec3 b) {
    return hypot(hypot((double)a.x - b.x, (double)a.y - b.y), (double)a.z - b.z);
}

void check_vec3_near(odori_vec3 actual, odori_vec3 expected, double tolerance, const char *what,
                     const char *file, int line) {
    if (!(distance_between(actual, expected) <= tolerance)) {
        fail_at(file, line, "%s is (%g, %g, %g), not within %g of (%g, %g, %g)", what, actual.x,
                actual.y, actual.z, tolerance, expected.x, expected.y, expected.z);
    }
}

double degrees_between(odori_quat a, odori_quat b) {
    double sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
    double chord =
        hypot(hypot(a.x - sign * b.x, a.y - sign * b.y), hypot(a.z - sign * b.z, a.w - sign * b.w));
    return 4 * asin(chord / 2) * 180 / M_PI;
}

typedef struct Kept {
    struct Kept *earlier;
    void *object;
    void (*release)(void *);
} Kept;

static Kept *last_kept;

static void release_all(void) {
    while (last_kept) {
        Kept *kept = last_kept;
        last_kept = kept->earlier;
        kept->release(kept->object);
        free(kept);
    }
}

void *release_at_exit(void *object, void (*release)(void *)) {
    if (!last_kept) {
        atexit(release_all);
    }
    Kept *kept = malloc(sizeof *kept);
    REQUIRE(kept, "out of memory");
    *kept = (Kept){last_kept, object, release};
    last_kept = kept;
    return object;
}

void *lasting(size_t count, size_t size) {
    void *memory = calloc(count > 0 ? count : 1, size);
    REQUIRE(memory, "out of memory");
    return release_at_exit(memory, free);
}

char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    REQUIRE(length >= 0, "out of memory");
    return release_at_exit(text, free);
}

uint32_t random_below(Random *random, uint32_t limit) {
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U; // SplitMix64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((bits ^ bits >> 31) % limit);
}

float random_between(Random *random, float low, float high) {
    return low + (high - low) * ((float)random_below(random, 1 << 24) / (1 << 24));
}

odori_vec3 random_vec3(Random *random, float low, float high) {
    float x = random_between(random, low, high);
    float y = random_between(random, low, high);
    return (odori_vec3){x, y, random_between(random, low, high)};
}

odori_quat random_rotation(Random *random) {
    for (;;) {
        odori_vec3 v = random_vec3(random, -1, 1);
        float w = random_between(random, -1, 1);
        float length = sqrtf(v.x * v.x + v.y * v.y + v.z * v.z + w * w);
        if (length > 0.1f && length < 1) {
            return (odori_quat){v.x / length, v.y / length, v.z / length, w / length};
        }
    }
}

static void record_warning(void *user, const odori_warning *warning) {
    WarningLog *log = user;
    log->total += warning->count;
    log->counts[warning->kind] += warning->count;
    snprintf(log->messages[warning->kind], sizeof log->messages[0], "%s", warning->message);
}

void watch_warnings(WarningLog *log) {
    *log = (WarningLog){.host = {.user = log, .warn = record_warning}};
}

void append(Buffer *buffer, const void *data, size_t size) {
    if (buffer->size + size >= buffer->capacity) {
        buffer->capacity = 2 * (buffer->size + size) + 1;
        uint8_t *larger = lasting(buffer->capacity, 1);
        buffer->data = buffer->data ? memcpy(larger, buffer->data, buffer->size) : larger;
    }
    if (size > 0) {
        memcpy(buffer->data + buffer->size, data, size);
    }
    buffer->size += size;
}

static bool write_to_buffer(void *user, const void *data, size_t size) {
    append(user, data, size);
    return true;
}

odori_sink sink_into(Buffer *buffer) {
    return (odori_sink){write_to_buffer, buffer};
}

Buffer read_whole_file(const char *path) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file, "cannot read %s", path);
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    rewind(file);
    Buffer buffer = {lasting(size + 1, 1), size, size + 1};
    assert_int_equal(fread(buffer.data, 1, size, file), size);
    fclose(file);
    return buffer;
}

void write_whole_file(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    REQUIRE(file, "cannot write %s", path);
    assert_int_equal(size > 0 ? fwrite(data, 1, size, file) : 0, size);
    assert_int_equal(fclose(file), 0);
}

const char *shared_path(const char *relative) {
    const char *root = ODORI_SOURCE_DIR "/../shared";
    if (access(text_of("%s/corpus", root), R_OK) != 0) {
        print_message("skipped: this test needs ../shared\n");
        skip();
    }
    return text_of("%s/%s", root, relative);
}

const char *test_data_path(const char *relative) {
    return text_of("%s/tests/%s", ODORI_SOURCE_DIR, relative);
}

const char *sample_path(const char *name) {
    return text_of("%s/sample/%s", ODORI_BINARY_DIR, name);
}

void *keep_object(void *object, const odori_error *error, const char *file, int line) {
    if (!object) {
        fail_at(file, line, "%s", error->message);
    }
    return release_at_exit(object, odori_object_free);
}

const odori_model *load_model(const char *path) {
    odori_error error;
    return KEEP(odori_model_load_file(path, NULL, &error), error);
}

const odori_motion *load_motion(const char *path) {
    odori_error error;
    return KEEP(odori_motion_load_file(path, NULL, &error), error);
}

static void *counted_allocate(void *user, size_t size) {
    Allocations *allocations = user;
    if (++allocations->count == allocations->failing) {
        return NULL;
    }
    allocations->live++;
    return malloc(size);
}

static void counted_release(void *user, void *memory) {
    ((Allocations *)user)->live--;
    free(memory);
}

void watch_allocations(Allocations *allocations, int64_t failing) {
    *allocations = (Allocations){{allocations, counted_allocate, .release = counted_release},
                                 .failing = failing};
}

void run_backwards(void *user, odori_task *task, void *context, int32_t count) {
    (void)user;
    while (count > 0) {
        task(context, --count);
    }
}
