// Tells what a model or a motion has that glTF has no place for.
#include "base/job.h"

#include <odori/convert.h>

#include <stdio.h>
#include <string.h>

typedef struct Phrases {
    char text[300];
} Phrases;

static void add_phrase(Phrases *phrases, bool applies, const char *phrase) {
    size_t used = strlen(phrases->text);
    if (applies) {
        snprintf(phrases->text + used, sizeof phrases->text - used, "%s%s", used > 0 ? ", " : "",
                 phrase);
    }
}

static void report_skinning(Job *job, const odori_model *model) {
    int32_t counts[ODORI_QDEF + 1] = {0};
    for (int32_t i = 0; i < model->vertex_count; i++) {
        counts[model->vertices[i].skinning]++;
    }
    for (int kind = ODORI_SDEF; kind <= ODORI_QDEF; kind++) {
        if (counts[kind] > 0) {
            odori_warn_now(job, ODORI_WARNING_NOT_EXPORTED,
                           "glTF has no %s, so %d vertices become linear weights; sharply bent or "
                           "twisted joints will look thinner",
                           kind == ODORI_SDEF ? "SDEF" : "QDEF", counts[kind]);
        }
    }
}

static void report_shading(Job *job, const odori_model *model) {
    bool toon = false, sphere = false;
    uint32_t flags = 0;
    for (int32_t i = 0; i < model->material_count; i++) {
        const odori_material *material = &model->materials[i];
        toon |= material->toon != ODORI_NONE;
        sphere |= material->sphere != ODORI_NONE && material->sphere_mode != ODORI_SPHERE_OFF;
        flags |= material->flags;
    }
    Phrases lost = {""};
    add_phrase(&lost, toon, "toon shading");
    add_phrase(&lost, sphere, "sphere maps");
    add_phrase(&lost, flags & ODORI_MATERIAL_EDGE, "outlines");
    add_phrase(&lost, flags & ODORI_MATERIAL_VERTEX_COLOR, "vertex colours");
    add_phrase(&lost, flags & (ODORI_MATERIAL_POINTS | ODORI_MATERIAL_LINES),
               "point and line drawing");
    if (lost.text[0]) {
        odori_warn_now(job, ODORI_WARNING_NOT_EXPORTED,
                       "glTF does not draw MMD's %s; their values are in each material's extras",
                       lost.text);
    }
}

static void report_motion(Job *job, const odori_motion *motion) {
    for (int32_t i = 0; i < motion->camera_key_count; i++) {
        if (motion->camera_keys[i].orthographic) {
            odori_warn_now(
                job, ODORI_WARNING_NOT_EXPORTED,
                "the camera is orthographic on frame %u, but a glTF camera cannot switch, so it "
                "stays in perspective; the switches are in the animation's extras",
                motion->camera_keys[i].frame);
            break;
        }
    }
    if (motion->shadow_key_count > 1) {
        odori_warn_now(job, ODORI_WARNING_NOT_EXPORTED,
                       "glTF has no place for the %d self-shadow keys", motion->shadow_key_count);
    }
}

void odori_report_gltf_losses(const odori_model *model, const odori_motion *motion,
                              const odori_host *host) {
    Job job;
    odori_job_begin(&job, host, NULL);
    if (model) {
        report_skinning(&job, model);
        report_shading(&job, model);
    }
    if (motion) {
        report_motion(&job, motion);
    }
    odori_job_end(&job, NULL);
}
