// The first key of each track as VPD text: CP932 with Windows line ends, as MMD saves it.
#include "base/arena.h"
#include "base/text.h"
#include "base/vector.h"
#include "base/writer.h"

#include <odori/motion.h>

#include <stdio.h>

// Characters that would end the name early become '?', like those that CP932 lacks.
static void write_name(Writer *out, Arena *scratch, const char *name, const char *forbidden) {
    char *text = odori_arena_print(scratch, "%s", name ? name : "");
    char *encoded = text ? NEW_UNSET(scratch, char, strlen(text)) : NULL;
    if (!encoded) {
        return;
    }
    bool exact = true;
    for (char *at = text; *at; at++) {
        if (strchr(forbidden, *at) || (at[0] == '/' && at[1] == '/')) {
            *at = '?';
            exact = false;
        }
    }
    write_bytes(out, encoded, odori_utf8_to_cp932(text, encoded, strlen(text), &exact));
    if (!exact) {
        odori_warn(out->job, ODORI_WARNING_NOT_EXPORTED,
                   "\"%.100s\" has characters that VPD cannot hold; they are written as '?'", name);
    }
}

// Whole numbers are printed because "%f" would follow the host's locale.
static void write_numbers(Writer *out, const float *values, int count, const char *comment) {
    for (int i = 0; i < count; i++) {
        long long millionths = llround(fabs((double)within_reach(values[i])) * 1e6);
        char text[64];
        snprintf(text, sizeof text, "%s%s%lld.%06lld", i == 0 ? "  " : ",",
                 values[i] < 0 && millionths > 0 ? "-" : "", millionths / 1000000,
                 millionths % 1000000);
        write_string(out, text);
    }
    write_string(out, ";\t\t// ");
    write_string(out, comment);
    write_string(out, "\r\n");
}

static void begin_block(Writer *out, Arena *scratch, const char *kind, int32_t index,
                        const odori_track *track) {
    char text[32];
    snprintf(text, sizeof text, "\r\n%s%d{", kind, index);
    write_string(out, text);
    write_name(out, scratch, track->name, "\r\n");
    write_string(out, "\r\n");
}

bool odori_motion_write_vpd(const odori_motion *motion, odori_sink sink, const odori_host *host,
                            odori_error *error) {
    Job job;
    odori_job_begin(&job, host, NULL);
    Arena scratch = odori_arena(&job);
    Writer out;
    odori_writer_begin(&out, &job, sink);

    write_string(&out, "Vocaloid Pose Data file\r\n\r\n");
    write_name(&out, &scratch, motion->model_name, ";\r\n");
    char text[64];
    snprintf(text, sizeof text, ".osm;\t\t// model\r\n%d;\t\t// bones\r\n", motion->bones.count);
    write_string(&out, text);
    for (int32_t i = 0; i < motion->bones.count; i++) {
        const odori_track *track = &motion->bones.items[i];
        Vec3 t = track->keys.bone->translation;
        Quat q = track->keys.bone->rotation;
        begin_block(&out, &scratch, "Bone", i, track);
        write_numbers(&out, (float[]){t.x, t.y, t.z}, 3, "trans x,y,z");
        write_numbers(&out, (float[]){q.x, q.y, q.z, q.w}, 4, "Quaternion x,y,z,w");
        write_string(&out, "}\r\n");
    }
    for (int32_t i = 0; i < motion->morphs.count; i++) {
        const odori_track *track = &motion->morphs.items[i];
        begin_block(&out, &scratch, "Morph", i, track);
        write_numbers(&out, &track->keys.morph->weight, 1, "weight");
        write_string(&out, "}\r\n");
    }

    odori_writer_flush(&out);
    odori_arena_release(&scratch);
    return odori_job_end(&job, error);
}
