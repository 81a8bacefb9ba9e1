// Types that every odori call shares: vectors, spaces, errors, warnings and the host's hooks.
//
// Conventions:
// - A zeroed or NULL options struct means the defaults.
// - A call that fails returns NULL or false and fills `error`, which may be NULL.
// - What a call returns is read-only, may be shared between threads, and is released by the
//   matching `_free`, which accepts NULL.
// - The library has no globals, starts no threads, prints nothing and never aborts.
#ifndef ODORI_BASE_H
#define ODORI_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ODORI_VERSION "0.1.0"

#if defined(_WIN32) && defined(ODORI_BUILDING_DLL)
#define ODORI_VISIBLE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define ODORI_VISIBLE __attribute__((visibility("default")))
#else
#define ODORI_VISIBLE
#endif

#ifdef __cplusplus
#define ODORI_API extern "C" ODORI_VISIBLE
#else
#define ODORI_API ODORI_VISIBLE
#endif

// MMD counts time in frames at this rate, whatever rate it is shown or exported at.
#define ODORI_FRAMES_PER_SECOND 30

// An index that points at nothing.
#define ODORI_NONE (-1)

typedef struct odori_vec2 {
    float x, y;
} odori_vec2;

typedef struct odori_vec3 {
    float x, y, z;
} odori_vec3;

typedef struct odori_vec4 {
    float x, y, z, w;
} odori_vec4;

typedef struct odori_quat {
    float x, y, z, w;
} odori_quat;

// Rotates, then moves.
typedef struct odori_transform {
    odori_quat rotation;
    odori_vec3 position;
} odori_transform;

// All three have +Y up.
typedef enum odori_space {
    ODORI_SPACE_MMD,   // left-handed, the model faces -Z, one unit is 8 cm
    ODORI_SPACE_UNITY, // left-handed, the model faces +Z, metres
    ODORI_SPACE_GLTF,  // right-handed, the model faces +Z, metres
} odori_space;

typedef enum odori_status {
    ODORI_OK,
    ODORI_ERROR_ARGUMENT,    // the call itself was wrong
    ODORI_ERROR_MEMORY,      // the allocator returned NULL
    ODORI_ERROR_IO,          // a file could not be read, or a sink refused bytes
    ODORI_ERROR_FORMAT,      // the input is cut short or is nonsense
    ODORI_ERROR_UNSUPPORTED, // the input is sound, but asks for something that odori does not do
    ODORI_ERROR_LIMIT,       // past one of the limits in odori/limits.h
    ODORI_ERROR_MISMATCH,    // inputs that do not belong together
    ODORI_ERROR_STRICT,      // the input needed a repair, and the host forbids repairs
    ODORI_ERROR_CANCELLED,   // the host's progress hook returned false
} odori_status;

// Messages are UTF-8. They quote names from the input, which can hold any character.
typedef struct odori_error {
    odori_status status;
    char message[1024];
} odori_error;

typedef enum odori_warning_kind {
    // Repairs to damaged input. A strict host gets an error in their place.
    ODORI_WARNING_NOT_FINITE,
    ODORI_WARNING_BAD_INDEX,
    ODORI_WARNING_BAD_VALUE,
    ODORI_WARNING_BAD_TEXT,
    ODORI_WARNING_REPEATED_BONE,
    ODORI_WARNING_WEIGHT_SUM,
    ODORI_WARNING_CYCLE,
    ODORI_WARNING_CUT_SHORT,
    ODORI_WARNING_JUNK,
    // Input that is sound, but may not give what the user expects.
    ODORI_WARNING_MISSING_TEXTURE,
    ODORI_WARNING_OUTSIDE_TEXTURE,
    ODORI_WARNING_BAD_TEXTURE,
    ODORI_WARNING_UNMATCHED_TRACK,
    ODORI_WARNING_IK_OVERRIDES_KEYS,
    ODORI_WARNING_NOT_EXPORTED,
    ODORI_WARNING_KIND_COUNT
} odori_warning_kind;

// The strings last until the hook returns.
typedef struct odori_warning {
    odori_warning_kind kind;
    int32_t count;       // how many times it happened in this call
    bool is_repair;      // a strict host would have got an error
    const char *id;      // a stable name for the kind, such as "not-finite"
    const char *message; // describes the first time
    const char *advice;  // what someone who is not a programmer can do about it
} odori_warning;

typedef void odori_task(void *context, int32_t index);

// What the embedding program provides. Any member may be left zero.
typedef struct odori_host {
    void *user; // passed to every hook

    // Set both or neither. The default is malloc and free. Objects remember the pair.
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);

    void (*warn)(void *user, const odori_warning *warning);

    // `fraction` runs from 0 to 1 within each stage. Return false to cancel.
    bool (*progress)(void *user, const char *stage, float fraction);

    // Calls task(context, i) for each i below `count`, on any threads, and returns when all are
    // done. Lower indices take longest. With this set, the other hooks may be called from those
    // threads, and `allocate` and `release` from several at once. Results do not depend on it.
    void (*run_tasks)(void *user, odori_task *task, void *context, int32_t count);

    bool strict; // refuse input that needs a repair
} odori_host;

// Receives an output file in order, piece by piece. `write` returns false to give up.
typedef struct odori_sink {
    bool (*write)(void *user, const void *data, size_t size);
    void *user;
} odori_sink;

typedef struct odori_bytes {
    const uint8_t *data;
    size_t size;
} odori_bytes;

// The version of the linked library, to compare with ODORI_VERSION.
ODORI_API const char *odori_version(void);

// How many floats the widest SIMD path that this build can run on this CPU handles: 4, 8 or 16.
ODORI_API int32_t odori_simd_lanes(void);

#endif
