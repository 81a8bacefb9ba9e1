// Morphs as expressions: their names, and what each one drives.
#include "asset/loose_names.h"
#include "asset/materials.h"
#include "base/text.h"
#include "base/tsv.h"
#include "export/vrm.h"

static const uint8_t built_in[] = {
#include "expressions.tsv.inc"
};

// The gaze presets come last; eye bones do their work, so a map may not name them.
static const char *const presets[] = {"aa",       "ih",        "ou",         "ee",      "oh",
                                      "blink",    "blinkLeft", "blinkRight", "happy",   "angry",
                                      "sad",      "relaxed",   "surprised",  "neutral", "lookUp",
                                      "lookDown", "lookLeft",  "lookRight"};
enum { MAPPED_PRESETS = COUNT_OF(presets) - 4 };

// Groups and material morphs multiply each other's work, so a small file could ask for a huge one.
enum { MAX_BINDS = 1000000 };

static int find_preset(const char *name) {
    int preset = 0;
    while (preset < COUNT_OF(presets) && strcmp(name, presets[preset]) != 0) {
        preset++;
    }
    return preset;
}

static void read_map(Tsv tsv, const NameTable *morphs, int32_t *chosen) {
    while (odori_tsv_next(&tsv)) {
        int preset = find_preset(tsv.cells[0]);
        if (preset >= MAPPED_PRESETS) {
            odori_tsv_fail(&tsv,
                           "\"%.60s\" is not a preset. Start each row with aa, ih, ou, ee, oh, "
                           "blink, blinkLeft, blinkRight, happy, angry, sad, relaxed, surprised or "
                           "neutral",
                           tsv.cells[0]);
            return;
        }
        chosen[preset] = ODORI_NONE; // a later row replaces an earlier one
        for (int i = 1; i < tsv.cell_count && chosen[preset] == ODORI_NONE; i++) {
            chosen[preset] = odori_find_loosely(morphs, tsv.cells[i]);
        }
    }
}

// A custom name may not be a preset's.
static const char *custom_name(Arena *arena, const NameTable *taken, const char *name) {
    if (find_preset(name) == COUNT_OF(presets)) {
        return name;
    }
    do {
        name = odori_arena_print(arena, "%s_morph", name);
    } while (name && odori_name_find(taken, name, strlen(name)) != ODORI_NONE);
    return name;
}

Expression *odori_name_expressions(Arena *arena, const odori_assets *assets, odori_bytes map,
                                   const char *map_name) {
    const odori_model *model = assets->model;
    const char **names = assets->names->morphs;
    NameTable morphs = LOOSE_NAMES(arena, model->morphs, model->morph_count);
    NameTable taken = {.arena = arena};
    int32_t *chosen = odori_arena_no_indices(arena, MAPPED_PRESETS);
    Expression *expressions = NEW(arena, Expression, model->morph_count);
    if (!chosen || !expressions) {
        return NULL;
    }
    read_map(odori_tsv_open(arena, map.data ? map : (odori_bytes){built_in, sizeof built_in},
                            map_name ? map_name : "expression map"),
             &morphs, chosen);
    for (int32_t i = 0; i < model->morph_count; i++) {
        odori_name_add(&taken, names[i], strlen(names[i]), i);
    }
    for (int32_t i = 0; i < model->morph_count; i++) {
        expressions[i] = (Expression){"custom", custom_name(arena, &taken, names[i])};
    }
    for (int preset = MAPPED_PRESETS - 1; preset >= 0; preset--) {
        if (chosen[preset] != ODORI_NONE) {
            expressions[chosen[preset]] = (Expression){"preset", presets[preset]};
        }
    }
    return arena->job->failed ? NULL : expressions;
}

// One of a morph's targets in the document.
typedef struct Target {
    int32_t node, index;
    const struct Target *next;
} Target;

typedef struct Binder {
    const Avatar *avatar;
    Gltf *gltf;
    const Target **targets; // for each morph
    float *weights;         // all 0 between expressions
    odori_material_state *states;
    int64_t bind_count;
} Binder;

static const Target **list_targets(const Gltf *gltf) {
    Arena *arena = gltf->document->arena;
    const odori_meshes *meshes = gltf->content.assets->meshes;
    const Target **lists = NEW(arena, const Target *, gltf->model->morph_count);
    for (int32_t i = meshes->count - 1; lists && i >= 0; i--) {
        Target *targets = NEW(arena, Target, meshes->items[i].shape_count);
        for (int32_t k = 0; targets && k < meshes->items[i].shape_count; k++) {
            const Target **list = &lists[meshes->items[i].shapes[k].morph];
            targets[k] = (Target){gltf->mesh_nodes[i], k, *list};
            *list = &targets[k];
        }
    }
    return lists;
}

static void count_binds(Binder *binder, int32_t count) {
    binder->bind_count += count;
    if (binder->bind_count > MAX_BINDS) {
        odori_fail(binder->gltf->document->job, ODORI_ERROR_LIMIT,
                   "the expressions would drive over %d meshes and materials, which is the limit",
                   MAX_BINDS);
    }
}

static void bind_color(Document *document, json_t *expression, int32_t material, const char *type,
                       odori_vec4 color) {
    PUSH(document, ARRAY(document, expression, "materialColorBinds"),
         json_pack("{sissso}", "material", material, "type", type, "targetValue",
                   JSON_FLOATS(color)));
}

static bool differ(odori_vec4 a, odori_vec4 b) {
    return a.x != b.x || a.y != b.y || a.z != b.z || a.w != b.w;
}

static void bind_materials(Binder *binder, json_t *expression) {
    Document *document = binder->gltf->document;
    const odori_model *model = binder->gltf->model;
    odori_morph_materials(model, binder->weights, binder->states);
    count_binds(binder, model->material_count);
    for (int32_t i = 0; i < model->material_count; i++) {
        const Look *look = &binder->gltf->looks[i];
        const odori_colors *colors = &binder->states[i].colors;
        odori_vec4 color = odori_tinted_color(&binder->states[i]);
        if (look->material != ODORI_NONE && differ(color, look->color)) {
            bind_color(document, expression, look->material, "color", odori_linear_color(color));
            bind_color(document, expression, look->material, "shadeColor",
                       odori_shade_color(color, binder->avatar->shades[i]));
            if (color.w < 0.5f && look->alpha_mode == ODORI_ALPHA_OPAQUE) { // or it would not go
                SET(document, odori_item(document, "materials", look->material), "alphaMode",
                    json_string("MASK"));
            }
        }
        if (look->material != ODORI_NONE &&
            differ(colors->edge_color, model->materials[i].colors.edge_color)) {
            bind_color(document, expression, look->material, "outlineColor",
                       odori_linear_color(colors->edge_color));
        }
    }
}

// Returns whether all that the morph does is in the expression.
static bool bind(Binder *binder, json_t *expression, int32_t index) {
    Document *document = binder->gltf->document;
    const odori_morph *morphs = binder->gltf->model->morphs;
    odori_child_offset itself = {index, 1};
    bool is_group = morphs[index].type == ODORI_MORPH_GROUP;
    const odori_child_offset *parts = is_group ? morphs[index].offsets.children : &itself;
    int32_t count = is_group ? morphs[index].offset_count : 1;
    bool whole = true, tints = false;
    for (int32_t i = 0; i < count; i++) {
        binder->weights[parts[i].morph] =
            within_reach(binder->weights[parts[i].morph] + parts[i].ratio);
        tints |= morphs[parts[i].morph].type == ODORI_MORPH_MATERIAL;
    }
    if (tints) {
        bind_materials(binder, expression);
    }
    for (int32_t i = 0; i < count && !document->job->failed; i++) {
        const odori_morph *part = &morphs[parts[i].morph];
        float weight = binder->weights[parts[i].morph];
        binder->weights[parts[i].morph] = 0;
        whole &= part->offset_count == 0 || weight == 0 || part->type == ODORI_MORPH_MATERIAL ||
                 (part->type == ODORI_MORPH_VERTEX && weight > 0 && weight <= 1);
        for (const Target *target = binder->targets[parts[i].morph]; target && weight > 0;
             target = target->next) {
            PUSH(document, ARRAY(document, expression, "morphTargetBinds"),
                 json_pack("{sisisf}", "node", target->node, "index", target->index, "weight",
                           (double)min_float(weight, 1)));
            count_binds(binder, 1);
        }
    }
    return whole;
}

void odori_add_expressions(Avatar *avatar, Gltf *gltf, json_t *vrm,
                           const odori_vrm_options *options) {
    Document *document = gltf->document;
    const odori_model *model = gltf->model;
    const Expression *expressions = odori_name_expressions(
        avatar->arena, avatar->assets, options->expression_map, options->expression_map_name);
    Binder binder = {avatar, gltf, list_targets(gltf),
                     NEW(avatar->arena, float, model->morph_count),
                     .states = NEW(avatar->arena, odori_material_state, model->material_count)};
    int32_t lost = 0;
    for (int32_t i = 0; expressions && i < model->morph_count && !document->job->failed; i++) {
        json_t *expression = json_object();
        lost += !bind(&binder, expression, i);
        if (json_object_size(expression) > 0) {
            SET(document,
                OBJECT(document, OBJECT(document, vrm, "expressions"), expressions[i].group),
                expressions[i].name, json_incref(expression));
        }
        json_decref(expression);
    }
    odori_note_loss(&avatar->losses, lost, "morphs of bones, UVs or weights outside 0 to 1");
}
