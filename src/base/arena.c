#include "base/arena.h"

#include <stdio.h>
#include <string.h>

// AddressSanitizer only sees overruns of a whole allocation, so there each piece gets its own.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CHUNK_BYTES 0
#endif
#endif
#if !defined(CHUNK_BYTES) && defined(__SANITIZE_ADDRESS__)
#define CHUNK_BYTES 0
#endif
#ifndef CHUNK_BYTES
#define CHUNK_BYTES 32768
#endif

enum { CACHE_LINE = 64, SMALL_ALIGNMENT = 16 };

typedef struct Chunk {
    struct Chunk *previous;
} Chunk;

typedef struct ObjectHeader {
    _Alignas(CACHE_LINE) Arena arena;
} ObjectHeader;

Arena odori_arena(Job *job) {
    return (Arena){job, job->host.allocate, job->host.release, .user = job->host.user};
}

void odori_arena_release(Arena *arena) {
    Arena old = *arena; // the arena may live in one of its own chunks
    arena->chunks = NULL;
    arena->next = arena->end = NULL;
    while (old.chunks) {
        Chunk *previous = old.chunks->previous;
        old.release(old.user, old.chunks);
        old.chunks = previous;
    }
}

static size_t padding(const char *address, size_t alignment) {
    return (size_t)(-(uintptr_t)address) & (alignment - 1);
}

static char *add_chunk(Arena *arena, size_t bytes) {
    Job *job = arena->job;
    Chunk *chunk = arena->allocate(arena->user, sizeof(Chunk) + CACHE_LINE + bytes);
    if (!chunk) {
        odori_fail(job, ODORI_ERROR_MEMORY, "out of memory (asked for %zu bytes)", bytes);
        return NULL;
    }
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    char *start = (char *)(chunk + 1);
    return start + padding(start, CACHE_LINE);
}

static bool start_chunk(Arena *arena, size_t bytes) {
    char *start = add_chunk(arena, bytes);
    if (start) {
        arena->next = start;
        arena->end = start + bytes;
    }
    return start != NULL;
}

void odori_arena_expect(Arena *arena, size_t bytes) {
    if (CHUNK_BYTES > 0 && bytes > CHUNK_BYTES && !arena->job->failed) {
        start_chunk(arena, bytes);
    }
}

void *odori_arena_take(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        odori_fail(arena->job, ODORI_ERROR_MEMORY, "out of memory (asked for %zu items)", count);
    }
    if (arena->job->failed) {
        return NULL;
    }
    size_t skip = padding(arena->next, bytes >= CACHE_LINE ? CACHE_LINE : SMALL_ALIGNMENT);
    if (!arena->next || skip + bytes > (size_t)(arena->end - arena->next)) {
        if (bytes + 1 > CHUNK_BYTES / 4) {
            return add_chunk(arena, bytes);
        }
        if (!start_chunk(arena, CHUNK_BYTES)) {
            return NULL;
        }
        skip = 0;
    }
    char *piece = arena->next + skip;
    arena->next = piece + bytes;
    return piece;
}

void *odori_arena_take_zeroed(Arena *arena, size_t count, size_t size) {
    void *items = odori_arena_take(arena, count, size);
    return items ? memset(items, 0, count * size) : NULL;
}

void *odori_arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    void *copy = odori_arena_take(arena, count, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

char *odori_arena_print(Arena *arena, const char *format, ...) {
    va_list measuring;
    va_list printing;
    va_start(measuring, format);
    va_copy(printing, measuring);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measuring) + 1;
    char *text = NEW_UNSET(arena, char, size);
    if (text) {
        vsnprintf(text, size, format, printing);
    }
    va_end(printing);
    va_end(measuring);
    return text;
}

int32_t *odori_arena_no_indices(Arena *arena, int32_t count) {
    int32_t *indices = NEW_UNSET(arena, int32_t, count);
    for (int32_t i = 0; indices && i < count; i++) {
        indices[i] = ODORI_NONE;
    }
    return indices;
}

void *odori_arena_grow(Arena *arena, void *items, int32_t count, int32_t *capacity, size_t size) {
    if (count < *capacity) {
        return arena->job->failed ? NULL : items;
    }
    int32_t larger = count < 8 ? 16 : 2 * count;
    void *moved = odori_arena_take(arena, (size_t)larger, size);
    if (moved) {
        *capacity = larger;
    }
    return moved && count > 0 ? memcpy(moved, items, (size_t)count * size) : moved;
}

void *odori_object_new(Job *job, size_t size) {
    Arena arena = odori_arena(job);
    ObjectHeader *header = odori_arena_take_zeroed(&arena, 1, sizeof(ObjectHeader) + size);
    if (!header) {
        return NULL;
    }
    header->arena = arena;
    return header + 1;
}

Arena *odori_object_arena(void *object) {
    return &((ObjectHeader *)object - 1)->arena;
}

void odori_object_free(void *object) {
    if (object) {
        odori_arena_release(odori_object_arena(object));
    }
}

void *odori_object_finish(Job *job, void *object, odori_error *error) {
    if (odori_job_end(job, error)) {
        return object;
    }
    odori_object_free(object);
    return NULL;
}
