// A stand-in for the model that a motion was made for: MMD's standard and semi-standard bones,
// with the proportions that most dances assume.
#include "base/arena.h"
#include "base/vector.h"

#include <odori/humanoid.h>

typedef struct BonePlan {
    const char *name, *parent; // without the side
    Vec3 position;
    float append_ratio;
    const char *append_source;
} BonePlan;

// A point `reach` units along the left arm, which hangs 36.9 degrees below level, and `back` behind
// the body's middle.
#define ARM(reach, back) .position = {1.2f + 0.8f * (reach), 15.6f - 0.6f * (reach), back}

static const BonePlan middle_plans[] = {
    {"全ての親", "", .position = {0, 0, 0}},
    {"センター", "全ての親", .position = {0, 8, 0}},
    {"グルーブ", "センター", .position = {0, 8.2f, 0}},
    {"腰", "グルーブ", .position = {0, 12, 0.2f}},
    {"下半身", "腰", .position = {0, 13, -0.2f}},
    {"上半身", "腰", .position = {0, 13, -0.2f}},
    {"上半身2", "上半身", .position = {0, 14, -0.2f}},
    {"首", "上半身2", .position = {0, 16.3f, 0}},
    {"頭", "首", .position = {0, 17.1f, 0}},
    {"両目", "頭", .position = {0, 20, -0.6f}},
};

// The knee is a little forward, so that IK knows which way it bends.
static const BonePlan side_plans[] = {
    {"目", "頭", {0.4f, 17.8f, -0.5f}, 1, "両目"},
    {"肩P", "上半身2", .position = {0.25f, 15.9f, 0.1f}},
    {"肩", "肩P", .position = {0.25f, 15.9f, 0.1f}},
    {"肩C", "肩", ARM(0, 0.1f), -1, "肩P"},
    {"腕", "肩C", ARM(0, 0.1f)},
    {"腕捩", "腕", ARM(1.5f, 0.1f)},
    {"ひじ", "腕捩", ARM(2.8f, 0.1f)},
    {"手捩", "ひじ", ARM(4.1f, 0.1f)},
    {"手首", "手捩", ARM(5.3f, 0.1f)},
    {"親指０", "手首", .position = {5.55f, 12.2f, -0.1f}},
    {"親指１", "親指０", .position = {5.7f, 11.95f, -0.35f}},
    {"親指２", "親指１", .position = {5.85f, 11.7f, -0.55f}},
    {"人指１", "手首", ARM(6.25f, -0.2f)},
    {"人指２", "人指１", ARM(6.65f, -0.2f)},
    {"人指３", "人指２", ARM(6.9f, -0.2f)},
    {"中指１", "手首", ARM(6.3f, 0.1f)},
    {"中指２", "中指１", ARM(6.75f, 0.1f)},
    {"中指３", "中指２", ARM(7, 0.1f)},
    {"薬指１", "手首", ARM(6.25f, 0.3f)},
    {"薬指２", "薬指１", ARM(6.65f, 0.3f)},
    {"薬指３", "薬指２", ARM(6.9f, 0.3f)},
    {"小指１", "手首", ARM(6.2f, 0.5f)},
    {"小指２", "小指１", ARM(6.5f, 0.5f)},
    {"小指３", "小指２", ARM(6.7f, 0.5f)},
    {"腰キャンセル", "下半身", {0.9f, 10.8f, -0.1f}, -1, "腰"},
    {"足", "腰キャンセル", .position = {0.9f, 10.8f, -0.1f}},
    {"ひざ", "足", .position = {0.9f, 6.3f, -0.15f}},
    {"足首", "ひざ", .position = {0.9f, 1.3f, 0.3f}},
    {"つま先", "足首", .position = {0.9f, 0, -1.8f}},
    {"足先EX", "足首", .position = {0.9f, 0.4f, -1}},
    {"足IK親", "全ての親", .position = {0.9f, 0, 0.3f}},
    {"足ＩＫ", "足IK親", .position = {0.9f, 1.3f, 0.3f}},
    {"つま先ＩＫ", "足ＩＫ", .position = {0.9f, 0, -1.8f}},
};

typedef struct Builder {
    Arena *arena;
    odori_model *model;
    const char **plan_names; // of each bone so far
} Builder;

// The latest of that name, and so the one on the side being built.
static int32_t find(const Builder *builder, const char *name) {
    int32_t bone = builder->model->bone_count - 1;
    while (bone >= 0 && strcmp(builder->plan_names[bone], name) != 0) {
        bone--;
    }
    return bone;
}

static void add_bone(Builder *builder, const BonePlan *plan, const char *side, float outward) {
    bool side_comes_last = strcmp(plan->name, "腰キャンセル") == 0;
    odori_bone bone = {
        .name = odori_arena_print(builder->arena, "%s%s", side_comes_last ? plan->name : side,
                                  side_comes_last ? side : plan->name),
        .english_name = "",
        .position = {outward * plan->position.x, plan->position.y, plan->position.z},
        .parent = find(builder, plan->parent),
        .flags = ODORI_BONE_ROTATABLE | (plan->append_source ? ODORI_BONE_APPEND_ROTATION : 0),
        .tail_bone = ODORI_NONE,
        .append_source = plan->append_source ? find(builder, plan->append_source) : ODORI_NONE,
        .append_ratio = plan->append_ratio,
        .ik.effector = ODORI_NONE};
    if (strstr(plan->name, "捩")) {
        bone.flags |= ODORI_BONE_FIXED_AXIS;
        bone.fixed_axis = (Vec3){outward * 0.8f, -0.6f, 0};
    }
    builder->plan_names[builder->model->bone_count] = plan->name;
    builder->model->bones[builder->model->bone_count++] = bone;
}

static void add_leg_ik(Builder *builder) {
    const float half_degree = 0.008727f;
    odori_ik_link links[] = {{find(builder, "ひざ"), true, {-PI, 0, 0}, {-half_degree, 0, 0}},
                             {.bone = find(builder, "足")},
                             {.bone = find(builder, "足首")}};
    odori_bone *leg = &builder->model->bones[find(builder, "足ＩＫ")];
    odori_bone *toe = &builder->model->bones[find(builder, "つま先ＩＫ")];
    leg->ik = (odori_ik){links[2].bone, 40, 2, 2, COPY(builder->arena, odori_ik_link, links, 2)};
    toe->ik = (odori_ik){find(builder, "つま先"), 3, 4, 1,
                         COPY(builder->arena, odori_ik_link, links + 2, 1)};
    leg->flags |= ODORI_BONE_IK | ODORI_BONE_MOVABLE;
    toe->flags |= ODORI_BONE_IK | ODORI_BONE_MOVABLE;
}

// MMD saves a resting key for every morph of the model that it had open.
static void add_morphs(odori_model *model, const odori_tracks *tracks) {
    for (int32_t i = 0; i < tracks->count; i++) {
        const odori_track *track = &tracks->items[i];
        bool used = false;
        for (int32_t k = 0; k < track->key_count; k++) {
            used |= track->keys.morph[k].weight != 0;
        }
        model->morphs[model->morph_count] =
            (odori_morph){.name = track->name, .english_name = "", .type = ODORI_MORPH_VERTEX};
        model->morph_count += used;
    }
}

static void build(odori_model *model, const odori_motion *motion) {
    enum { BONE_COUNT = COUNT_OF(middle_plans) + 2 * COUNT_OF(side_plans) };
    const char *plan_names[BONE_COUNT];
    Builder builder = {odori_object_arena(model), model, plan_names};
    *model = (odori_model){ODORI_FILE_PMX,
                           2,
                           .name = "standard skeleton",
                           "standard skeleton",
                           "",
                           "",
                           .bones = NEW(builder.arena, odori_bone, BONE_COUNT),
                           .morphs = NEW(builder.arena, odori_morph, motion->morphs.count)};
    if (!model->bones || !model->morphs) {
        return;
    }
    for (int i = 0; i < COUNT_OF(middle_plans); i++) {
        add_bone(&builder, &middle_plans[i], "", 1);
    }
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < COUNT_OF(side_plans); i++) {
            add_bone(&builder, &side_plans[i], side == 0 ? "左" : "右", side == 0 ? 1 : -1);
        }
        add_leg_ik(&builder);
    }
    add_morphs(model, &motion->morphs);
}

odori_model *odori_standard_model(const odori_motion *motion, const odori_host *host,
                                  odori_error *error) {
    Job job;
    odori_job_begin(&job, host, NULL);
    odori_model *model = odori_object_new(&job, sizeof *model);
    if (!motion) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "the standard model needs a motion");
    } else if (model) {
        build(model, motion);
    }
    return odori_object_finish(&job, model, error);
}
