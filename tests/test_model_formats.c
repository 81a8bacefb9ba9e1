// PMX and PMD, against the files that support/specimens.c lays out by hand.
#include "records.h"
#include "specimens.h"

static void assert_bones(const odori_vertex *vertex, int a, int b, int c, int d) {
    const int16_t *bones = vertex->bones;
    assert_true(bones[0] == a && bones[1] == b && bones[2] == c && bones[3] == d);
}

TEST(pmx_header_and_every_weight_type) {
    const odori_model *model = model_from(full_pmx(), NULL);
    assert_true(model->file_kind == ODORI_FILE_PMX && model->version == 2.1f && model->utf8);
    assert_string_equal(model->name, "見本");
    assert_string_equal(model->english_name, "specimen");
    assert_string_equal(model->comment, "一行\r\n二行");
    assert_string_equal(model->english_comment, "terms");
    assert_int_equal(model->vertex_count, 5);
    const odori_vertex *v = model->vertices;
    for (int type = ODORI_BDEF1; type <= ODORI_QDEF; type++) {
        assert_int_equal(v[type].skinning, type);
    }
    assert_floats(v[0].position, 1, 2, 3);
    assert_floats(v[0].normal, 0, 0, -1);
    assert_floats(v[0].uv, 0.25f, 0.75f);
    assert_floats(v[0].edge_scale, 0.5f);
    assert_floats(model->extra_uvs[0], 5, 6, 7, 8);
    assert_bones(&v[0], 1, -1, -1, -1);
    assert_floats(v[0].weights, 1, 0, 0, 0);
    assert_bones(&v[1], 1, 2, -1, -1);
    assert_floats(v[1].weights, 0.25f, 0.75f, 0, 0);
    assert_bones(&v[2], 0, 1, 2, -1);
    assert_floats(v[2].weights, 0.5f, 0.3f, 0.2f, 0);
    assert_floats(v[3].weights, 0.75f, 0.25f, 0, 0);
    assert_floats(model->sdefs[3], 1, 5, 0, 1, 6, 0, 1, 4, 0);
    assert_bones(&v[4], 3, 4, 5, 6);
    assert_floats(v[4].weights, 0.125f, 0.125f, 0.25f, 0.5f);
    assert_int_equal(model->index_count, 6);
    assert_memory_equal(model->indices, ((int32_t[]){0, 1, 2, 2, 3, 4}), 24);
}

TEST(pmx_materials_and_bones) {
    const odori_model *model = model_from(plain_pmx(), NULL);
    assert_string_equal(model->textures[0], "tex\\顔.png");
    const odori_material *skin = &model->materials[0];
    assert_floats(skin->colors, 0.1f, 0.2f, 0.3f, 0.4f, 0.5f, 0.6f, 0.7f, 8, 0.9f, 1, 1.1f, 0,
                  0.25f, 0.5f, 1, 1.5f);
    assert_true(skin->flags == 0x1D && skin->texture == 0 && skin->sphere == 1);
    assert_true(skin->sphere_mode == ODORI_SPHERE_ADD && skin->shared_toon && skin->toon == 9);
    assert_string_equal(skin->memo, "memo");
    const odori_material *dress = &model->materials[1];
    assert_true(dress->texture == ODORI_NONE && !dress->shared_toon && dress->toon == 1);
    assert_true(dress->first_index == 3 && dress->index_count == 3);

    const odori_bone *bones = model->bones;
    assert_floats(bones[0].tail_offset, 0, -1, 0);
    assert_true(bones[0].parent == ODORI_NONE && bones[2].parent == 1 && bones[2].tail_bone == 3);
    assert_floats(bones[2].position, 1, 5, -0.25f);
    const odori_ik *ik = &bones[4].ik;
    assert_true(ik->effector == 3 && ik->loops == 8 && ik->unit_angle == 2 && ik->link_count == 2);
    assert_true(ik->links[0].bone == 2 && ik->links[0].limited && !ik->links[1].limited);
    assert_floats(ik->links[0].min, -3, 0, 0);
    assert_floats(ik->links[0].max, -0.01f, 0, 0);
    assert_string_equal(bones[5].name, "\xF0\xA0\xAE\xB7"); // U+20BB7, two units in UTF-16
    assert_true(bones[5].layer == 2 && bones[5].flags == 0x3F83 && bones[5].external_key == 77);
    assert_true(bones[5].append_source == 1 && bones[5].append_ratio == -0.5f);
    assert_floats(bones[5].fixed_axis, 0, 1, 0);
    assert_floats(bones[5].local_x, 1, 0, 0);
    assert_floats(bones[5].local_z, 0, 0, 1);
}

TEST(pmx_every_morph_type) {
    const odori_model *model = model_from(full_pmx(), NULL);
    const odori_morph *morphs = model->morphs;
    assert_int_equal(model->morph_count, 11);
    for (int type = 0; type < 11; type++) {
        assert_int_equal(morphs[type].type, type);
    }
    assert_true(morphs[0].panel == 2 && morphs[0].offset_count == 3);
    assert_true(morphs[0].offsets.children->morph == 1 &&
                morphs[0].offsets.children->ratio == 0.5f);
    assert_int_equal(morphs[1].offsets.vertices->vertex, 4);
    assert_floats(morphs[1].offsets.vertices->offset, 0.1f, 0.2f, 0.3f);
    assert_int_equal(morphs[2].offsets.bones->bone, 6);
    assert_floats(morphs[2].offsets.bones->translation, 1, 2, 3);
    assert_floats(morphs[2].offsets.bones->rotation, 0, 0.6f, 0, 0.8f);
    for (int type = ODORI_MORPH_UV; type <= ODORI_MORPH_EXTRA_UV4; type++) {
        assert_int_equal(morphs[type].offsets.uvs->vertex, 2);
        assert_floats(morphs[type].offsets.uvs->offset, (float)type, 0.5f, 0.25f, 0.125f);
    }
    const odori_material_offset *tint = morphs[8].offsets.materials;
    assert_true(tint->material == ODORI_NONE && tint->add);
    assert_floats(tint->colors.specular_power, 8 / 32.0f);
    assert_floats(tint->colors.edge_size, 16 / 32.0f);
    assert_true(tint->texture_tint.x == 17 / 32.0f && tint->sphere_tint.x == 21 / 32.0f);
    assert_floats(tint->toon_tint.w, 28 / 32.0f);
    assert_floats(morphs[9].offsets.children->ratio, 0.75f);
    const odori_impulse_offset *impulse = morphs[10].offsets.impulses;
    assert_true(impulse->body == 1 && impulse->local);
    assert_floats(impulse->velocity, 1, 2, 3);
    assert_floats(impulse->torque, 4, 5, 6);
    const odori_display_item *items = model->display_frames[0].items;
    assert_true(!items[0].is_morph && items[0].index == 6 && items[1].is_morph);
}

static void assert_specimen_physics(const odori_model *model) {
    const odori_body *hair = &model->bodies[1];
    assert_string_equal(hair->name, "髪");
    assert_true(hair->group == 15 && hair->mask == 0x8001 && hair->shape == ODORI_SHAPE_BOX);
    assert_floats(hair->size, 0.25f, 0.5f, 0.75f);
    assert_floats(hair->angles, 0.1f, 0.2f, 0.3f);
    assert_true(hair->mass == 2 && hair->linear_damping == 0.6f && hair->angular_damping == 0.7f);
    assert_true(hair->restitution == 0.8f && hair->friction == 0.9f);
    assert_true(hair->mode == ODORI_BODY_MOVES_BONE && model->bodies[2].bone == ODORI_NONE);
    const odori_joint *joint = &model->joints[0];
    assert_true(joint->type == ODORI_JOINT_SPRING_6DOF && joint->body_a == 0 && joint->body_b == 1);
    assert_floats(joint->position, 0, 9, 1);
    assert_floats(joint->angles, 0.1f, 0.2f, 0.3f);
    assert_floats(joint->linear_min, -1, -2, -3);
    assert_floats(joint->linear_max, 1, 2, 3);
    assert_floats(joint->angular_min, -0.4f, -0.5f, -0.6f);
    assert_floats(joint->angular_max, 0.4f, 0.5f, 0.6f);
    assert_floats(joint->linear_spring, 7, 8, 9);
    assert_floats(joint->angular_spring, 10, 11, 12);
}

TEST(pmx_physics_and_soft_bodies) {
    const odori_model *model = model_from(full_pmx(), NULL);
    assert_specimen_physics(model);
    assert_floats(model->bodies[1].position, 0, 8.5f, 1);
    assert_int_equal(model->joints[1].type, ODORI_JOINT_HINGE);
    assert_int_equal(model->soft_body_count, 1);
    const odori_soft_body *soft = model->soft_bodies;
    assert_true(soft->shape == 1 && soft->material == 1 && soft->group == 3 && soft->flags == 5);
    assert_true(soft->mask == 0xF00F && soft->bending_distance == 2 && soft->cluster_count == 6);
    assert_true(soft->mass == 1.5f && soft->margin == 0.05f && soft->aero_model == 4);
    assert_true(soft->config[11] == 12 && soft->cluster[0] == 13 && soft->iterations[3] == 22);
    assert_floats(soft->stiffness, 23, 24, 25);
    assert_true(soft->anchors->body == 2 && soft->anchors->vertex == 3 && soft->anchors->near_mode);
    assert_true(soft->pin_count == 2 && soft->pins[0] == 4 && soft->pins[1] == 2);
}

TEST(pmx_of_every_width_and_encoding_is_one_model_and_is_written_back_byte_for_byte) {
    const odori_model *expected[] = {model_from(plain_pmx(), NULL), model_from(full_pmx(), NULL)};
    for (int combination = 0; combination < 729; combination++) {
        Layout layout = {.utf8 = combination % 2};
        for (int i = 0, rest = combination; i < 6; i++, rest /= 3) {
            ((uint8_t *)&layout.widths)[i] = (uint8_t)(1 << rest % 3);
        }
        bool version_2_1 = combination % 4 < 2;
        Buffer bytes = specimen_pmx(layout, version_2_1);
        const odori_model *model = model_from(bytes, NULL);
        assert_same_model(model, expected[version_2_1]);
        Buffer written = {0};
        assert_true(odori_model_write_pmx(model, sink_into(&written),
                                          &(odori_pmx_options){.utf8 = layout.utf8}, NULL));
        assert_int_equal(written.size, bytes.size);
        assert_memory_equal(written.data, bytes.data, bytes.size);
    }
}

TEST(pmx_may_have_an_odd_signature_a_longer_header_and_trailing_bytes) {
    Buffer plain = plain_pmx();
    Buffer odd = {0};
    append(&odd, plain.data, 17);
    append(&odd, "more", 4);
    append(&odd, plain.data + 17, plain.size - 17);
    append(&odd, "trailing", 8);
    odd.data[3] = 0xA0;
    odd.data[8] = 12;
    assert_same_model(model_from(odd, NULL), model_from(plain, NULL));
}

TEST(pmx_is_written_as_2_1_only_when_it_has_to_be) {
    odori_model *model = model_from(plain_pmx(), NULL);
    assert_floats(reload_model(model, NULL)->version, 2);
    model->vertices[4].skinning = ODORI_QDEF;
    assert_floats(reload_model(model, NULL)->version, 2.1f);
}

static const char *random_text(Random *random) {
    static const char *const pieces[] = {"", "a", "é", "髪", "𠮷", "\\", "\n"};
    return text_of("%s%s%s", pieces[random_below(random, 7)], pieces[random_below(random, 7)],
                   pieces[random_below(random, 7)]);
}

// Gives a list a length on either side of where an index needs another byte, by repeating it.
static void *lengthen(Random *random, void *items, int32_t *count, size_t size) {
    static const int32_t lengths[] = {127, 128, 129, 255, 256, 257};
    int32_t length = lengths[random_below(random, COUNT_OF(lengths))];
    char *longer = lasting((size_t)length, size);
    for (int32_t i = 0; i < length; i++) {
        memcpy(longer + (size_t)i * size, (char *)items + (size_t)(i % *count) * size, size);
    }
    *count = length;
    return longer;
}

#define LENGTHEN(list, count) ((list) = lengthen(random, list, &(count), sizeof *(list)))

static void randomize(Random *random, odori_model *model) {
    LENGTHEN(model->vertices, model->vertex_count);
    LENGTHEN(model->textures, model->texture_count);
    LENGTHEN(model->bones, model->bone_count);
    LENGTHEN(model->morphs, model->morph_count);
    LENGTHEN(model->bodies, model->body_count);
    model->extra_uv_count = (int32_t)random_below(random, 5);
    model->extra_uvs = LASTING(odori_vec4, model->vertex_count * model->extra_uv_count);
    model->sdefs = LASTING(odori_sdef, model->vertex_count);
    for (int32_t i = 0; i < model->vertex_count * model->extra_uv_count; i++) {
        model->extra_uvs[i].w = random_between(random, -1, 1);
    }
    for (int32_t i = 0; i < model->vertex_count; i++) {
        model->vertices[i].position = random_vec3(random, -100, 100);
        model->sdefs[i].r1 = random_vec3(random, -100, 100);
    }
    for (int32_t i = 1; i < model->bone_count; i++) {
        model->bones[i].name = random_text(random);
        model->bones[i].parent = (int32_t)random_below(random, (uint32_t)i + 1) - 1;
        model->bones[i].layer = (int32_t)random_below(random, 2000) - 1000;
    }
    for (int32_t i = 0; i < model->body_count; i++) {
        model->bodies[i].english_name = random_text(random);
        model->bodies[i].bone = (int32_t)random_below(random, (uint32_t)model->bone_count);
        model->bodies[i].mask = random_below(random, 1 << 16);
    }
    model->indices[5] = model->morphs[1].offsets.vertices->vertex = model->vertex_count - 1;
    model->vertices[0].bones[0] = (int16_t)(model->bone_count - 1);
    model->materials[0].texture = model->texture_count - 1;
    model->display_frames[0].items[1].index = model->morph_count - 1;
    model->joints[0].body_b = model->body_count - 1;
    model->index_widths = (odori_index_widths){0};
}

TEST(random_models_survive_writing_in_the_narrowest_indices) {
    Random random = {2};
    for (int round = 0; round < 40; round++) {
        odori_model *model = model_from(round % 2 ? full_pmx() : plain_pmx(), NULL);
        randomize(&random, model);
        const odori_model *again = model_from(pmx_bytes(model), NULL);
        assert_same_model(model, again);
        assert_int_equal(again->index_widths.vertex, model->vertex_count > 256 ? 2 : 1);
        assert_int_equal(again->index_widths.bone, model->bone_count > 128 ? 2 : 1);
    }
}

TEST(pmd_vertices_materials_and_morphs) {
    const odori_model *model = model_from(specimen_pmd(0), NULL);
    assert_int_equal(model->file_kind, ODORI_FILE_PMD);
    assert_string_equal(model->comment, "説明");
    const odori_vertex *v = model->vertices;
    assert_bones(&v[0], 0, 4, -1, -1);
    assert_floats(v[0].weights, 0.25f, 0.75f, 0, 0);
    assert_true(v[0].edge_scale == 1 && v[1].edge_scale == 0 && v[1].skinning == ODORI_BDEF1);
    assert_floats(v[2].weights, 0, 1, 0, 0);

    const odori_material *m = model->materials;
    assert_floats(m[0].colors, 0.1f, 0.2f, 0.3f, 1, 0.4f, 0.5f, 0.6f, 8, 0.7f, 0.8f, 0.9f, 0, 0, 0,
                  1, 1);
    assert_string_equal(model->textures[m[0].texture], "表.bmp"); // its second byte is a backslash
    assert_string_equal(model->textures[m[0].sphere], "a.sph");
    assert_string_equal(model->textures[m[1].sphere], "b.SPA");
    assert_true(m[0].sphere_mode == ODORI_SPHERE_MULTIPLY && m[1].sphere_mode == ODORI_SPHERE_ADD);
    assert_true(m[1].texture == ODORI_NONE && m[2].texture == m[0].texture);
    assert_true(m[0].flags == 0x1E && m[1].flags == 0x03 && m[2].flags == 0x0F);
    assert_true(m[1].shared_toon && m[1].toon == 2 && !m[2].shared_toon && m[2].toon == ODORI_NONE);

    assert_true(model->morph_count == 1 && model->morphs[0].panel == 3);
    assert_int_equal(model->morphs[0].offsets.vertices->vertex, 2);
    assert_floats(model->morphs[0].offsets.vertices->offset, 0.1f, 0.2f, 0.3f);
    assert_int_equal(model->display_frames[1].items[0].index, 0);
    assert_string_equal(model->display_frames[2].name, "足");
    assert_int_equal(model->display_frames[2].items[0].index, 4);
}

TEST(pmd_every_bone_type) {
    const odori_model *model = model_from(specimen_pmd(0), NULL);
    const odori_bone *bones = model->bones;
    const uint32_t flags[] = {0x1B, 0x1F, 0x3F, 0x1B, 0x1B, 0x11B, 0x13, 0x13, 0x41B, 0x113};
    const int32_t layers[] = {0, 0, 1, 0, 0, 2, 0, 2, 0, 0};
    for (int type = 0; type < 10; type++) {
        assert_int_equal(bones[type].flags, flags[type]);
        assert_int_equal(bones[type].layer, layers[type]);
    }
    assert_true(bones[0].tail_bone == 4 && bones[1].tail_bone == ODORI_NONE);
    assert_true(bones[5].append_source == 3 && bones[5].append_ratio == 1);
    assert_true(bones[9].append_source == 8 && bones[9].append_ratio == 0.25f);
    assert_vec3_near(bones[8].fixed_axis, 0.6f, 0.8f, 0, 1e-6);
    const odori_ik *ik = &bones[2].ik;
    assert_true(ik->effector == 6 && ik->loops == 8 && ik->unit_angle == 2 && ik->link_count == 2);
    assert_true(ik->links[0].limited && !ik->links[1].limited);
    assert_vec3_near(ik->links[0].min, -3.1415927f, 0, 0, 1e-6);
    assert_vec3_near(ik->links[0].max, -0.0087266f, 0, 0, 1e-6);
    assert_int_equal(model->bone_count, 11); // one is added for the second chain
    assert_string_equal(bones[10].name, "左足ＩＫ+");
    assert_true(bones[10].parent == 2 && bones[10].ik.loops == 3 && bones[10].ik.unit_angle == 1);
}

TEST(pmd_may_end_before_each_tail_and_becomes_the_same_pmx) {
    for (int tails = 0; tails <= PMD_TAILS; tails++) {
        const odori_model *model = model_from(specimen_pmd(tails), NULL);
        assert_string_equal(model->bones[9].english_name, tails >= 1 ? "twist1" : "");
        assert_string_equal(model->morphs[0].english_name, tails >= 1 ? "a" : "");
        assert_string_equal(model->display_frames[2].english_name, tails >= 1 ? "Legs" : "");
        assert_true(model->materials[0].shared_toon);
        assert_int_equal(model->materials[0].toon, tails >= 2 ? 6 : 1);
        assert_int_equal(model->materials[1].shared_toon, tails < 2);
        assert_int_equal(model->body_count, tails >= 3 ? 3 : 0);
        assert_int_equal(model->joint_count, tails >= 4);
        assert_same_model(model, model_from(pmx_bytes(model), NULL));
    }
    const odori_model *model = model_from(specimen_pmd(PMD_TAILS), NULL);
    assert_string_equal(model->textures[model->materials[1].toon], "影.bmp");
    assert_specimen_physics(model);
    assert_floats(model->bodies[1].position, 0, 17.5f, 2); // from its bone
    assert_floats(model->bodies[2].position, 1, 10.5f, 1); // from bone 0
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pmx_header_and_every_weight_type),
        cmocka_unit_test(pmx_materials_and_bones),
        cmocka_unit_test(pmx_every_morph_type),
        cmocka_unit_test(pmx_physics_and_soft_bodies),
        cmocka_unit_test(
            pmx_of_every_width_and_encoding_is_one_model_and_is_written_back_byte_for_byte),
        cmocka_unit_test(pmx_may_have_an_odd_signature_a_longer_header_and_trailing_bytes),
        cmocka_unit_test(pmx_is_written_as_2_1_only_when_it_has_to_be),
        cmocka_unit_test(random_models_survive_writing_in_the_narrowest_indices),
        cmocka_unit_test(pmd_vertices_materials_and_morphs),
        cmocka_unit_test(pmd_every_bone_type),
        cmocka_unit_test(pmd_may_end_before_each_tail_and_becomes_the_same_pmx),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
