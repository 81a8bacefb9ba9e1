// Memory that is taken piece by piece and released all at once.
#ifndef ODORI_BASE_ARENA_H
#define ODORI_BASE_ARENA_H

#include "base/job.h"

typedef struct Arena {
    Job *job; // is failed when memory runs out; set it anew to take more in a later call
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
    struct Chunk *chunks;
    char *next, *end;
} Arena;

Arena odori_arena(Job *job);
void odori_arena_release(Arena *arena);

// Sets aside one block for the pieces to come. When the C library gets many middling blocks back at
// once it returns them to the system, and the next job pays for every page again.
void odori_arena_expect(Arena *arena, size_t bytes);

// These return NULL only if the job has failed, even for a count of zero. Arrays of 64 bytes or
// more start on a cache line.
void *odori_arena_take(Arena *arena, size_t count, size_t size);
void *odori_arena_take_zeroed(Arena *arena, size_t count, size_t size);
void *odori_arena_copy(Arena *arena, const void *items, size_t count, size_t size);
PRINTF_LIKE(2) char *odori_arena_print(Arena *arena, const char *format, ...);

#define NEW(arena, type, count)                                                                    \
    ((type *)odori_arena_take_zeroed(arena, (size_t)(count), sizeof(type)))
#define NEW_UNSET(arena, type, count)                                                              \
    ((type *)odori_arena_take(arena, (size_t)(count), sizeof(type)))
#define COPY(arena, type, items, count)                                                            \
    ((type *)odori_arena_copy(arena, items, (size_t)(count), sizeof(type)))

// An array of `count` indices, all ODORI_NONE.
int32_t *odori_arena_no_indices(Arena *arena, int32_t count);

// Makes room for one more item, moving the array to a place twice the size when it is full.
// Returns the array, or NULL if the job has failed.
void *odori_arena_grow(Arena *arena, void *items, int32_t count, int32_t *capacity, size_t size);

// An object is a zeroed struct that owns an arena: what public calls hand out.
void *odori_object_new(Job *job, size_t size);
Arena *odori_object_arena(void *object);
void odori_object_free(void *object);

// Ends the job. Returns the object, or frees it and returns NULL if the job has failed.
void *odori_object_finish(Job *job, void *object, odori_error *error);

#endif
