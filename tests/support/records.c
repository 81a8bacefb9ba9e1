#include "records.h"

static const odori_host strict = {.strict = true};

odori_model *model_from(Buffer bytes, const odori_host *host) {
    odori_error error;
    odori_load_options options = {.host = host ? host : &strict};
    return KEEP(odori_model_load(bytes.data, bytes.size, &options, &error), error);
}

odori_motion *motion_from(Buffer bytes, const odori_host *host) {
    odori_error error;
    odori_load_options options = {.host = host ? host : &strict};
    return KEEP(odori_motion_load(bytes.data, bytes.size, &options, &error), error);
}

odori_error try_load(Buffer bytes, const odori_host *host) {
    uint8_t *exact = bytes.size > 0 ? malloc(bytes.size) : NULL;
    size_t size = exact ? bytes.size : 0;
    if (exact) {
        memcpy(exact, bytes.data, size);
    }
    odori_file_kind kind = odori_identify(exact, size);
    odori_load_options options = {.host = host};
    odori_error error;
    if (kind == ODORI_FILE_VMD || kind == ODORI_FILE_VPD) {
        odori_motion_free(odori_motion_load(exact, size, &options, &error));
    } else {
        odori_model_free(odori_model_load(exact, size, &options, &error));
    }
    free(exact);
    return error;
}

void check_floats(const void *actual, size_t size, const float *expected, size_t expected_size,
                  const char *what, const char *file, int line) {
    assert_int_equal(size, expected_size);
    for (size_t i = 0; i < size / sizeof(float); i++) {
        check_near(((const float *)actual)[i], expected[i], 0, what, file, line);
    }
}

static void same_bytes(const void *a, const void *b, size_t size, const char *what) {
    REQUIRE(size == 0 || memcmp(a, b, size) == 0, "the records differ in %s", what);
}

// These compare members of `a` and `b`.
#define SAME_TEXT(member) assert_string_equal(a->member, b->member)
#define SAME_ITEMS(member, count)                                                                  \
    same_bytes(a->member, b->member, (size_t)(count) * sizeof *a->member, #member)
#define SAME_SPAN(first, last)                                                                     \
    same_bytes(&a->first, &b->first, (size_t)((char *)(&a->last + 1) - (char *)&a->first), #first)
#define SAME_NAMES() (SAME_TEXT(name), SAME_TEXT(english_name))
#define SAME_EACH(member, count, compare)                                                          \
    for (int32_t i = 0; i < a->count; i++) {                                                       \
        compare(&a->member[i], &b->member[i]);                                                     \
    }

static void same_material(const odori_material *a, const odori_material *b) {
    SAME_NAMES();
    SAME_TEXT(memo);
    SAME_SPAN(colors, shared_toon);
    SAME_SPAN(toon, index_count);
}

static void same_link(const odori_ik_link *a, const odori_ik_link *b) {
    SAME_SPAN(bone, limited);
    SAME_SPAN(min, max);
}

static void same_bone(const odori_bone *a, const odori_bone *b) {
    SAME_NAMES();
    SAME_SPAN(position, external_key);
    SAME_SPAN(ik.effector, ik.link_count);
    SAME_EACH(ik.links, ik.link_count, same_link)
}

static void same_morph(const odori_morph *a, const odori_morph *b) {
    SAME_NAMES();
    SAME_SPAN(panel, offset_count);
    if (a->type == ODORI_MORPH_GROUP || a->type == ODORI_MORPH_FLIP) {
        SAME_ITEMS(offsets.children, a->offset_count);
    } else if (a->type == ODORI_MORPH_VERTEX) {
        SAME_ITEMS(offsets.vertices, a->offset_count);
    } else if (a->type == ODORI_MORPH_BONE) {
        SAME_ITEMS(offsets.bones, a->offset_count);
    } else if (a->type == ODORI_MORPH_MATERIAL) {
        SAME_ITEMS(offsets.materials, a->offset_count);
    } else if (a->type == ODORI_MORPH_IMPULSE) {
        SAME_ITEMS(offsets.impulses, a->offset_count);
    } else {
        SAME_ITEMS(offsets.uvs, a->offset_count);
    }
}

static void same_display_item(const odori_display_item *a, const odori_display_item *b) {
    assert_true(a->is_morph == b->is_morph && a->index == b->index);
}

static void same_display_frame(const odori_display_frame *a, const odori_display_frame *b) {
    SAME_NAMES();
    assert_true(a->special == b->special && a->item_count == b->item_count);
    SAME_EACH(items, item_count, same_display_item)
}

static void same_body(const odori_body *a, const odori_body *b) {
    SAME_NAMES();
    SAME_SPAN(bone, mode);
}

static void same_joint(const odori_joint *a, const odori_joint *b) {
    SAME_NAMES();
    SAME_SPAN(type, angular_spring);
}

static void same_soft_body(const odori_soft_body *a, const odori_soft_body *b) {
    SAME_NAMES();
    SAME_SPAN(shape, pin_count);
    SAME_ITEMS(anchors, a->anchor_count);
    SAME_ITEMS(pins, a->pin_count);
}

void assert_same_model(const odori_model *a, const odori_model *b) {
    SAME_NAMES();
    SAME_TEXT(comment);
    SAME_TEXT(english_comment);
    SAME_SPAN(vertex_count, soft_body_count);
    SAME_ITEMS(vertices, a->vertex_count);
    SAME_ITEMS(extra_uvs, a->vertex_count * a->extra_uv_count);
    SAME_ITEMS(indices, a->index_count);
    for (int32_t i = 0; i < a->vertex_count; i++) {
        if (a->vertices[i].skinning == ODORI_SDEF) {
            SAME_SPAN(sdefs[i], sdefs[i]);
        }
    }
    for (int32_t i = 0; i < a->texture_count; i++) {
        SAME_TEXT(textures[i]);
    }
    SAME_EACH(materials, material_count, same_material)
    SAME_EACH(bones, bone_count, same_bone)
    SAME_EACH(morphs, morph_count, same_morph)
    SAME_EACH(display_frames, display_frame_count, same_display_frame)
    SAME_EACH(bodies, body_count, same_body)
    SAME_EACH(joints, joint_count, same_joint)
    SAME_EACH(soft_bodies, soft_body_count, same_soft_body)
}

// IK tracks have no order of their own in a file, so each is looked for.
static void same_tracks(const odori_tracks *first, const odori_tracks *second, size_t key_size) {
    assert_true(first->count == second->count && first->key_count == second->key_count);
    for (int32_t i = 0; i < first->count; i++) {
        const odori_track *a = &first->items[i];
        const odori_track *b = &second->items[i];
        for (int32_t k = 0; k < second->count && a->stored_name && b->stored_name &&
                            strcmp(a->stored_name, b->stored_name) != 0;
             k++) {
            b = &second->items[k];
        }
        SAME_TEXT(name);
        assert_int_equal(a->key_count, b->key_count);
        same_bytes(a->keys.any, b->keys.any, (size_t)a->key_count * key_size, a->name);
    }
}

void assert_same_motion(const odori_motion *a, const odori_motion *b) {
    SAME_TEXT(model_name);
    assert_int_equal(a->last_frame, b->last_frame);
    same_tracks(&a->bones, &b->bones, sizeof(odori_bone_key));
    same_tracks(&a->morphs, &b->morphs, sizeof(odori_morph_key));
    same_tracks(&a->iks, &b->iks, sizeof(odori_switch_key));
    SAME_SPAN(camera_key_count, visibility_key_count);
    SAME_ITEMS(camera_keys, a->camera_key_count);
    SAME_ITEMS(light_keys, a->light_key_count);
    SAME_ITEMS(shadow_keys, a->shadow_key_count);
    SAME_ITEMS(visibility_keys, a->visibility_key_count);
}
