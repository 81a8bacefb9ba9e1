#include "vrm_figure.h"

static void add_limb_bone(odori_model *model, int side, const char *name, const char *parent,
                          odori_vec3 left) {
    const char *prefix = side == 0 ? "左" : "右";
    left.x *= side == 0 ? 1 : -1;
    add_bone(model, text_of("%s%s", prefix, name),
             parent ? find_bone(model, parent) : model->bone_count - 1, left);
}

odori_model *new_figure(void) {
    odori_model *model = new_model();
    int32_t centre = add_bone(model, "センター", ODORI_NONE, (odori_vec3){0, 8, 0});
    add_bone(model, "下半身", centre, (odori_vec3){0, 12, 0});
    add_bone(model, "頭", add_bone(model, "上半身", centre, (odori_vec3){0, 12, 0}),
             (odori_vec3){0, 17, 0});
    for (int side = 0; side < 2; side++) {
        add_limb_bone(model, side, "足", "下半身", (odori_vec3){1, 10, 0});
        add_limb_bone(model, side, "ひざ", NULL, (odori_vec3){1, 6, 0});
        add_limb_bone(model, side, "足首", NULL, (odori_vec3){1, 1, 0});
        add_limb_bone(model, side, "腕", "上半身", (odori_vec3){1, 15, 0});
        add_limb_bone(model, side, "ひじ", NULL, (odori_vec3){5, 12, 0});
        add_limb_bone(model, side, "手捩", NULL, (odori_vec3){7, 10.5f, 0});
        add_limb_bone(model, side, "手首", NULL, (odori_vec3){9, 9, 0});
    }
    for (int i = 0; i < 3; i++) {
        add_vertex(model, (odori_vec3){1, 0.5f, (float)i}, (odori_vec2){0},
                   find_bone(model, "左足首"));
    }
    add_material(model, "skin", (int32_t[]){0, 1, 2}, 3);
    return model;
}

const char *text_at(json_t *root, const char *path) {
    REQUIRE(json_is_string(json_at(root, path)), "there is no text at %s", path);
    return json_string_value(json_at(root, path));
}
