// Splitting a model into meshes and blend shapes.
#include "exported.h"

static const odori_vec2 TOP_LEFT = {0, 0}, MIDDLE = {0.5f, 0.25f};

static const odori_meshes *meshes_of(const odori_model *model, odori_space space) {
    odori_error error;
    return KEEP(odori_meshes_create(model, &(odori_space_options){.space = space}, &error), error);
}

static odori_model *panels(int count) {
    odori_model *model = new_model();
    add_bone(model, "root", ODORI_NONE, NO_MOVE);
    for (int i = 0; i < count; i++) {
        add_panel(model, "panel", TOP_LEFT, MIDDLE);
    }
    return model;
}

#define ADD_SHAPE(model, name, ...)                                                                \
    add_morph(model, name, ODORI_MORPH_VERTEX, (odori_vertex_offset[]){__VA_ARGS__},               \
              COUNT_OF(((odori_vertex_offset[]){__VA_ARGS__})), sizeof(odori_vertex_offset))

TEST(only_vertex_morphs_unite_materials) {
    odori_model *model = panels(5);
    add_material(model, "shares vertices", (int32_t[]){5, 6, 7}, 3);
    add_material(model, "empty", NULL, 0);
    ADD_SHAPE(model, "far", {16, {1, 0, 0}}, {8, {0, 0, 0}});
    ADD_SHAPE(model, "near", {9, {1, 0, 0}}, {0, {1, 0, 0}});
    odori_uv_offset shifts[] = {{4, {1, 0, 0, 0}}, {12, {1, 0, 0, 0}}};
    add_morph(model, "uv", ODORI_MORPH_UV, shifts, 2, sizeof *shifts);
    const odori_meshes *meshes = meshes_of(model, ODORI_SPACE_MMD);
    assert_int_equal(meshes->count, 4);
    assert_int_equal(meshes->items[0].submesh_count, 3);
    assert_int_equal(meshes->items[0].shape_count, 2);
    assert_int_equal(meshes->items[0].main_material, 0);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(meshes->items[0].submeshes[i].material, 2 * i);
        assert_int_equal(meshes->items[1 + i].main_material, 1 + 2 * i);
        assert_int_equal(meshes->items[1 + i].shape_count, 0);
    }
    assert_int_equal(meshes->items[3].vertex_count, 3);
}

TEST(meshes_are_in_the_hosts_space_and_repeated_offsets_add_up) {
    odori_model *model = panels(1);
    model->vertices[2].normal = (odori_vec3){3, 0, -4};
    ADD_SHAPE(model, "twice", {2, {1, 0, 0}}, {1, {0, 0, 0}}, {2, {1, 2, 3}});
    const odori_mesh *unity = meshes_of(model, ODORI_SPACE_UNITY)->items;
    const odori_mesh *gltf = meshes_of(model, ODORI_SPACE_GLTF)->items;
    assert_memory_equal(unity->indices, ((uint32_t[]){0, 1, 2}), 3 * sizeof(uint32_t));
    assert_memory_equal(gltf->indices, ((uint32_t[]){0, 2, 1}), 3 * sizeof(uint32_t));
    assert_vec3_near(unity->positions[1], -0.08f, 0.08f, 0, 1e-7);
    assert_vec3_near(gltf->normals[2], 0.6f, 0, 0.8f, 1e-6);
    assert_near(unity->uvs[2].y, 0.75, 0);
    assert_near(gltf->uvs[2].y, 0.25, 0);
    assert_int_equal(gltf->shapes[0].count, 2);
    assert_int_equal(gltf->shapes[0].vertices[1], 2);
    assert_vec3_near(gltf->shapes[0].offsets[1], 0.16f, 0.16f, -0.24f, 1e-7);
}

TEST(an_unused_influence_has_bone_zero_and_no_weight) {
    odori_model *model = panels(1);
    add_bone(model, "second", 0, NO_MOVE);
    add_bone(model, "third", 0, NO_MOVE);
    model->vertices[0] = (odori_vertex){
        .bones = {0, 1, 2, ODORI_NONE}, .weights = {0.2f, 0.3f, 0.5f, 0}, .skinning = ODORI_BDEF4};
    const odori_mesh *mesh = meshes_of(reload_model(model, NULL), ODORI_SPACE_GLTF)->items;
    const float *weights = mesh->influences[0].weights;
    assert_memory_equal(mesh->influences[0].bones, ((uint16_t[]){2, 1, 0, 0}), 8);
    assert_near(weights[0], 0.5, 1e-7);
    assert_near(weights[3], 0, 0);
    assert_near(weights[0] + weights[1] + weights[2], 1, 2e-7);
}

TEST(group_morphs_add_to_their_childrens_own_weights) {
    odori_model *model = panels(1);
    int32_t smile = ADD_SHAPE(model, "smile", {0, {1, 0, 0}});
    add_morph(model, "joy", ODORI_MORPH_GROUP, &(odori_child_offset){smile, 0.5f}, 1, 8);
    add_morph(model, "glee", ODORI_MORPH_GROUP, &(odori_child_offset){smile, 0.25f}, 1, 8);
    odori_motion *motion = new_motion();
    add_morph_key(motion, "smile", 0, 0.125f);
    add_morph_key(motion, "joy", 0, 1);
    add_morph_key(motion, "glee", 0, 0);
    add_morph_key(motion, "glee", 10, 1);
    const odori_clip *clip =
        baked_clip(reload_model(model, NULL), reload_motion(motion, NULL), (odori_clip_options){0});
    assert_int_equal(clip->channel_count, 1);
    assert_int_equal(clip->channels[0].key_count, 2);
    assert_near(channel_at(clip, ODORI_CHANNEL_WEIGHT, smile, 0).x, 0.625, 1e-6);
    assert_near(channel_at(clip, ODORI_CHANNEL_WEIGHT, smile, 10).x, 0.875, 1e-6);
    assert_int_equal(meshes_of(model, ODORI_SPACE_MMD)->items[0].shape_count, 1);
}

static float sum_in_model(const odori_morph *morph, int32_t vertex) {
    float sum = 0;
    for (int32_t i = 0; i < morph->offset_count; i++) {
        const odori_vertex_offset *offset = &morph->offsets.vertices[i];
        sum += offset->vertex == vertex ? offset->offset.x : 0;
    }
    return sum;
}

static float sum_in_mesh(const odori_mesh *mesh, int32_t morph, uint32_t vertex) {
    float sum = 0;
    for (int32_t i = 0; i < mesh->shape_count; i++) {
        const odori_blend_shape *shape = &mesh->shapes[i];
        for (int32_t k = 0; shape->morph == morph && k < shape->count; k++) {
            assert_true(k == 0 || shape->vertices[k - 1] < shape->vertices[k]);
            sum += shape->vertices[k] == vertex ? shape->offsets[k].x : 0;
        }
    }
    return sum;
}

// Returns how many corners it has.
static int32_t check_submesh(const odori_model *model, const odori_mesh *mesh,
                             const odori_submesh *submesh) {
    for (int32_t i = 0; i < submesh->index_count; i++) {
        uint32_t vertex = mesh->indices[submesh->first_index + i];
        int32_t source = model->indices[model->materials[submesh->material].first_index + i];
        assert_in_range(vertex, submesh->first_vertex,
                        submesh->first_vertex + submesh->vertex_count - 1);
        assert_int_equal(mesh->source_vertices[vertex], source);
        assert_near(mesh->positions[vertex].x, source, 0);
        for (int32_t morph = 0; morph < model->morph_count; morph++) {
            assert_near(sum_in_mesh(mesh, morph, vertex),
                        sum_in_model(&model->morphs[morph], source), 0);
        }
    }
    return submesh->index_count;
}

TEST(every_corner_morphs_as_in_the_model) {
    enum { VERTICES = 60 };
    for (uint64_t seed = 1; seed <= 30; seed++) {
        Random random = {seed};
        odori_model *model = panels(0);
        for (int i = 0; i < VERTICES; i++) {
            add_vertex(model, (odori_vec3){(float)i, 0, 0}, TOP_LEFT, 0);
        }
        for (int m = 0; m < 8; m++) {
            int32_t indices[9];
            odori_vertex_offset offsets[3];
            for (int i = 0; i < COUNT_OF(indices); i++) {
                indices[i] = (int32_t)random_below(&random, VERTICES);
                offsets[i % 3] = (odori_vertex_offset){(int32_t)random_below(&random, VERTICES),
                                                       {(float)i, 0, 0}};
            }
            add_material(model, "part", indices, 3 * (int32_t)random_below(&random, 4));
            add_morph(model, "shape", ODORI_MORPH_VERTEX, offsets, m % 4, sizeof *offsets);
        }
        const odori_meshes *meshes = meshes_of(model, ODORI_SPACE_MMD);
        int32_t corners = 0;
        for (int32_t i = 0; i < meshes->count; i++) {
            for (int32_t k = 0; k < meshes->items[i].submesh_count; k++) {
                corners += check_submesh(model, &meshes->items[i], &meshes->items[i].submeshes[k]);
            }
        }
        assert_int_equal(corners, model->index_count);
    }
}

TEST(face_morphs_cost_memory_only_on_the_face) {
    enum { MATERIALS = 38, EACH = 1080, MORPHS = 171 };
    odori_model *model = panels(0);
    model->vertex_count = model->index_count = MATERIALS * EACH;
    model->vertices = LASTING(odori_vertex, model->vertex_count);
    model->sdefs = NULL;
    model->indices = LASTING(int32_t, model->index_count);
    for (int32_t i = 0; i < model->vertex_count; i++) {
        model->vertices[i].weights[0] = 1;
        model->indices[i] = i;
    }
    for (int32_t m = 0; m < MATERIALS; m++) {
        odori_material *material = add_material(model, "part", NULL, 0);
        material->first_index = m * EACH;
        material->index_count = EACH;
    }
    for (int32_t i = 0; i < MORPHS; i++) {
        ADD_SHAPE(model, "face", {i, {1, 0, 0}}, {EACH + i, {1, 0, 0}});
    }
    const char *path = text_of("%s/large.pmx", scratch_folder());
    Buffer file = pmx_bytes(model);
    write_whole_file(path, file.data, file.size);
    Buffer glb = {0};
    assert_true(odori_write_gltf(&(odori_export){.assets = assets_of_file(path)}, sink_into(&glb),
                                 NULL, NULL));
    json_t *json = glb_json(glb);
    assert_int_equal(json_array_size(json_at(json, "meshes")), MATERIALS - 1);
    for (int m = 0; m < MATERIALS; m++) {
        json_t *primitive =
            json_at(json, text_of("meshes/%d/primitives/%d", m < 2 ? 0 : m - 1, m == 1));
        int positions = (int)json_integer_value(json_at(primitive, "attributes/POSITION"));
        assert_int_equal(
            json_integer_value(json_at(json, text_of("accessors/%d/count", positions))), EACH);
        assert_int_equal(json_array_size(json_at(primitive, "targets")), m < 2 ? MORPHS : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_vertex_morphs_unite_materials),
        cmocka_unit_test(meshes_are_in_the_hosts_space_and_repeated_offsets_add_up),
        cmocka_unit_test(an_unused_influence_has_bone_zero_and_no_weight),
        cmocka_unit_test(group_morphs_add_to_their_childrens_own_weights),
        cmocka_unit_test(every_corner_morphs_as_in_the_model),
        cmocka_unit_test(face_morphs_cost_memory_only_on_the_face),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
