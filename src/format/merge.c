// Several motions as one: for each track, the last motion that has it wins.
#include "base/name_table.h"
#include "format/vmd_layout.h"

#include <odori/motion.h>

#include <string.h>

static const char *copy_text(Arena *arena, const char *text) {
    return text ? COPY(arena, char, text, strlen(text) + 1) : NULL;
}

// Every kind of key starts with its frame.
static void *copy_keys(odori_motion *merged, const void *keys, int32_t count, size_t size) {
    if (count > 0) {
        uint32_t last;
        memcpy(&last, (const char *)keys + (size_t)(count - 1) * size, sizeof last);
        merged->last_frame = last > merged->last_frame ? last : merged->last_frame;
    }
    return odori_arena_copy(odori_object_arena(merged), keys, (size_t)count, size);
}

// Where decoding lost something, only the stored bytes tell two tracks apart.
static const char *identity_of(const odori_track *track, size_t field_size) {
    bool is_lossy =
        strstr(track->name, "\uFFFD") || odori_ends_in_half_character(track, field_size);
    return is_lossy && track->stored_name ? track->stored_name : track->name;
}

// `list_at` is the offset of one of odori_motion's track lists.
static odori_tracks merge_tracks(odori_motion *merged, const odori_motion *const *motions,
                                 int32_t motion_count, size_t list_at, size_t key_size,
                                 size_t field_size) {
    Arena *arena = odori_object_arena(merged);
    Arena scratch = odori_arena(arena->job);
    NameTable names = {.arena = &scratch};
    odori_tracks result = {0};
    int32_t capacity = 0;
    for (int32_t m = 0; m < motion_count; m++) {
        const odori_tracks *list = (const odori_tracks *)((const char *)motions[m] + list_at);
        for (int32_t i = 0; i < list->count && !arena->job->failed; i++) {
            const char *name = identity_of(&list->items[i], field_size);
            int32_t slot = odori_name_add(&names, name, strlen(name), result.count);
            result.items =
                odori_arena_grow(arena, result.items, result.count, &capacity, sizeof(odori_track));
            if (result.items) {
                result.count += slot == result.count;
                result.items[slot] = list->items[i];
            }
        }
    }
    odori_arena_release(&scratch);
    for (int32_t i = 0; i < result.count && result.items; i++) {
        odori_track *track = &result.items[i];
        track->name = copy_text(arena, track->name);
        track->stored_name = copy_text(arena, track->stored_name);
        track->keys.any = copy_keys(merged, track->keys.any, track->key_count, key_size);
        result.key_count += track->key_count;
    }
    return result;
}

#define MERGE_TRACKS(list, key_type, field_size)                                                   \
    merged->list = merge_tracks(merged, motions, count, offsetof(odori_motion, list),              \
                                sizeof(key_type), field_size)

#define TAKE_IF_FIRST(keys, key_count)                                                             \
    if (merged->key_count == 0) {                                                                  \
        merged->key_count = motion->key_count;                                                     \
        merged->keys = copy_keys(merged, motion->keys, motion->key_count, sizeof *motion->keys);   \
    }

static void merge(odori_motion *merged, const odori_motion *const *motions, int32_t count) {
    MERGE_TRACKS(bones, odori_bone_key, VMD_NAME_SIZE);
    MERGE_TRACKS(morphs, odori_morph_key, VMD_NAME_SIZE);
    MERGE_TRACKS(iks, odori_switch_key, VMD_IK_NAME_SIZE);
    // MMD tells a model's motion from a camera's by the name, so a model's name is preferred.
    const odori_motion *namer = NULL;
    for (int32_t i = count - 1; i >= 0; i--) {
        const odori_motion *motion = motions[i];
        TAKE_IF_FIRST(camera_keys, camera_key_count)
        TAKE_IF_FIRST(light_keys, light_key_count)
        TAKE_IF_FIRST(shadow_keys, shadow_key_count)
        TAKE_IF_FIRST(visibility_keys, visibility_key_count)
        namer = !namer || motion->bones.count + motion->morphs.count > 0 ? motion : namer;
    }
    Arena *arena = odori_object_arena(merged);
    merged->file_kind = ODORI_FILE_VMD;
    merged->model_name = namer ? copy_text(arena, namer->model_name) : "";
    merged->stored_model_name = namer ? copy_text(arena, namer->stored_model_name) : NULL;
}

odori_motion *odori_motion_merge(const odori_motion *const *motions, int32_t count,
                                 const odori_host *host, odori_error *error) {
    Job job;
    odori_job_begin(&job, host, NULL);
    odori_motion *merged = odori_object_new(&job, sizeof *merged);
    if (merged) {
        merge(merged, motions, count);
    }
    return odori_object_finish(&job, merged, error);
}
