// Records as JSON, so that JavaScript knows no struct's layout. Each result is released with
// free(), and is NULL if memory ran out. A large array is given by its address.
#include "front.h"

#include <jansson.h>

// jansson otherwise asks for /dev/urandom, which Emscripten cannot give in every Node.
EXPORTED void web_seed(uint32_t seed) {
    json_object_seed(seed | 1);
}

static char *finish(json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT);
    json_decref(value);
    if (!text) {
        web_error = (odori_error){ODORI_ERROR_MEMORY, "out of memory"};
    }
    return text;
}

static json_int_t address(const void *pointer) {
    return (json_int_t)(uintptr_t)pointer;
}

typedef json_t *Describer(const void *owner, int32_t index);

static json_t *list(const void *owner, int32_t count, Describer *describe) {
    json_t *items = json_array();
    for (int32_t i = 0; i < count; i++) {
        if (json_array_append_new(items, describe(owner, i)) != 0) {
            json_decref(items);
            return NULL;
        }
    }
    return items;
}

static json_t *describe_bone(const void *model, int32_t index) {
    const odori_bone *bone = &((const odori_model *)model)->bones[index];
    return json_pack("{ss ss si sb}", "name", bone->name, "englishName", bone->english_name,
                     "parent", bone->parent, "isIk", (bone->flags & ODORI_BONE_IK) != 0);
}

static json_t *describe_morph(const void *model, int32_t index) {
    const odori_morph *morph = &((const odori_model *)model)->morphs[index];
    return json_pack("{ss ss}", "name", morph->name, "englishName", morph->english_name);
}

static json_t *describe_material(const void *model, int32_t index) {
    const odori_material *material = &((const odori_model *)model)->materials[index];
    odori_vec4 diffuse = material->colors.diffuse;
    return json_pack("{ss si si si sb s[ffff]}", "name", material->name, "firstIndex",
                     material->first_index, "indexCount", material->index_count, "texture",
                     material->texture, "doubleSided",
                     (material->flags & ODORI_MATERIAL_DOUBLE_SIDED) != 0, "diffuse",
                     (double)diffuse.x, (double)diffuse.y, (double)diffuse.z, (double)diffuse.w);
}

EXPORTED char *web_describe_model(const odori_model *model) {
    return finish(json_pack("{ss ss ss ss si si si si so so so}", "name", model->name,
                            "englishName", model->english_name, "comment", model->comment,
                            "englishComment", model->english_comment, "vertexCount",
                            model->vertex_count, "triangleCount", model->index_count / 3,
                            "bodyCount", model->body_count, "jointCount", model->joint_count,
                            "bones", list(model, model->bone_count, describe_bone), "morphs",
                            list(model, model->morph_count, describe_morph), "materials",
                            list(model, model->material_count, describe_material)));
}

EXPORTED char *web_describe_geometry(const odori_model *model) {
    json_int_t first = address(model->vertices);
    return finish(json_pack("{si sI sI sI sI}", "stride", (int)sizeof(odori_vertex), "positions",
                            first + (json_int_t)offsetof(odori_vertex, position), "normals",
                            first + (json_int_t)offsetof(odori_vertex, normal), "uvs",
                            first + (json_int_t)offsetof(odori_vertex, uv), "indices",
                            address(model->indices)));
}

static json_t *describe_texture(const void *textures, int32_t index) {
    const odori_texture *texture = &((const odori_textures *)textures)->items[index];
    return !texture->file.data
               ? json_null()
               : json_pack("{si si ss sI si}", "width", texture->width, "height", texture->height,
                           "mimeType", texture->mime_type, "data", address(texture->file.data),
                           "size", (int)texture->file.size);
}

EXPORTED char *web_describe_textures(const odori_textures *textures) {
    return finish(list(textures, textures->count, describe_texture));
}

EXPORTED char *web_describe_motion(const odori_motion *motion) {
    return finish(json_pack("{ss sI si si si si si si}", "modelName", motion->model_name,
                            "lastFrame", (json_int_t)motion->last_frame, "boneKeys",
                            motion->bones.key_count, "morphKeys", motion->morphs.key_count,
                            "ikKeys", motion->iks.key_count, "visibilityKeys",
                            motion->visibility_key_count, "cameraKeys", motion->camera_key_count,
                            "lightKeys", motion->light_key_count));
}
