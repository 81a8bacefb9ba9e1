// odori sample: values on chosen frames, as TSV.
#include "console.h"
#include "frames.h"
#include "inputs.h"

#include <math.h>
#include <stdlib.h>

enum { SNAPSHOT_FRAMES = 10 };

typedef struct Sampling {
    Table table;
    const odori_model *model;
    const odori_motion *motion;
    odori_player *player;
    odori_skin *skin;
    float *vertices; // positions, then normals
    char **cells;    // the names
    int32_t row_count;
} Sampling;

// Seven decimals keep a hundredth of a micrometre in metres. printf() would be most of the time
// that a long table takes.
static void print_numbers(const float *values, int count) {
    char line[8 * 48];
    char *end = line;
    for (int i = 0; i < count; i++) {
        double size = fabs((double)values[i]);
        if (!(size < 1e9)) {
            end += sprintf(end, "\t%.7g", (double)values[i]);
            continue;
        }
        char digits[24];
        int length = 0;
        uint64_t scaled = (uint64_t)(size * 1e7 + 0.5);
        *end++ = '\t';
        if (values[i] < 0 && scaled > 0) {
            *end++ = '-';
        }
        for (; scaled > 0 || length < 9; scaled /= 10) {
            digits[length++] = (char)('0' + scaled % 10);
            if (length == 7) {
                digits[length++] = '.';
            }
        }
        int last = 0;
        while (last < 8 && (digits[last] == '0' || digits[last] == '.')) {
            last++;
        }
        while (length > last) {
            *end++ = digits[--length];
        }
    }
    *end++ = '\n';
    fwrite(line, 1, (size_t)(end - line), stdout);
}

static bool print_frame(const Sampling *sampling, double frame, odori_error *error) {
    char label[32];
    snprintf(label, sizeof label, "%.10g", frame);
    if (sampling->table == TABLE_CAMERA) {
        odori_camera c = odori_motion_camera(sampling->motion, frame);
        fputs(label, stdout);
        print_numbers((float[]){c.distance, c.target.x, c.target.y, c.target.z, c.angles.x,
                                c.angles.y, c.angles.z, c.fov},
                      8);
        return true;
    }
    if (!odori_player_seek(sampling->player, frame, error)) {
        return false;
    }
    const odori_transform *world = odori_player_world(sampling->player);
    float *vertices = sampling->vertices;
    if (sampling->skin) {
        odori_skin_pose(sampling->skin, sampling->player);
        odori_skin_run(
            sampling->skin, 0, sampling->row_count,
            &(odori_skin_output){vertices, vertices + 3, 6 * sizeof(float), 6 * sizeof(float)});
    }
    for (int32_t i = 0; i < sampling->row_count; i++) {
        if (sampling->skin) {
            printf("%s\t%d", label, i);
            print_numbers(vertices + 6 * (size_t)i, 6);
            continue;
        }
        printf("%s\t%s", label, sampling->cells[i]);
        if (sampling->table == TABLE_MORPHS) {
            print_numbers(&odori_player_morphs(sampling->player)[i], 1);
            continue;
        }
        odori_vec3 p = world[i].position;
        odori_quat q = world[i].rotation;
        float sign = q.w < 0 ? -1 : 1;
        print_numbers((float[]){p.x, p.y, p.z, sign * q.x, sign * q.y, sign * q.z, sign * q.w}, 7);
    }
    return !ferror(stdout) || set_error(error, ODORI_ERROR_IO, "cannot write the output");
}

static bool prepare_names(Sampling *sampling, const Options *options, Inputs *inputs) {
    const odori_model *model = sampling->model;
    bool of_bones = sampling->table == TABLE_BONES;
    odori_names *ascii =
        options->names == 0 ? create_names(options, inputs, false, &inputs->error) : NULL;
    if (options->names == 0 && !ascii) {
        return false;
    }
    sampling->row_count = of_bones ? model->bone_count : model->morph_count;
    sampling->cells = calloc((size_t)sampling->row_count + 1, sizeof(char *));
    bool complete = sampling->cells != NULL;
    for (int32_t i = 0; complete && i < sampling->row_count; i++) {
        const char *original = of_bones ? model->bones[i].name : model->morphs[i].name;
        sampling->cells[i] =
            tsv_cell(ascii ? (of_bones ? ascii->bones : ascii->morphs)[i] : original);
        complete = sampling->cells[i] != NULL;
    }
    odori_names_free(ascii);
    return complete || set_error(&inputs->error, ODORI_ERROR_MEMORY, "out of memory");
}

static bool goes_back(const char *list) {
    double furthest = 0;
    for (FrameRange range; list && read_frame_range(&list, &range); furthest = range.last) {
        if (range.first < furthest) {
            return true;
        }
    }
    return false;
}

static bool prepare(Sampling *sampling, const Options *options, Inputs *inputs,
                    const Performance *performance) {
    if (sampling->table == TABLE_CAMERA) {
        return sampling->motion->camera_key_count > 0 ||
               set_error(&inputs->error, ODORI_ERROR_MISMATCH, "the motion has no camera keys");
    }
    odori_player_options playing = player_options(options, inputs->host, ODORI_SPACE_MMD);
    playing.no_physics |= sampling->table == TABLE_MORPHS;
    playing.snapshot_frames = goes_back(options->frames) ? SNAPSHOT_FRAMES : 0;
    sampling->player =
        odori_player_create(sampling->model, performance->binding, &playing, &inputs->error);
    if (!sampling->player || sampling->table != TABLE_VERTICES) {
        return sampling->player && prepare_names(sampling, options, inputs);
    }
    sampling->row_count = sampling->model->vertex_count;
    sampling->vertices = calloc((size_t)sampling->row_count + 1, 6 * sizeof(float));
    sampling->skin = odori_skin_create(sampling->model,
                                       &(odori_skin_options){inputs->host, .space = playing.space},
                                       &inputs->error);
    return sampling->skin &&
           (sampling->vertices || set_error(&inputs->error, ODORI_ERROR_MEMORY, "out of memory"));
}

// A range holds every whole frame or, with --fps, every frame of that rate.
static bool print_ranges(const Sampling *sampling, const char *list, double fps,
                         odori_error *error) {
    static const char *const headers[] = {
        "frame\tbone\tx\ty\tz\tqx\tqy\tqz\tqw", "frame\tmorph\tweight",
        "frame\tdistance\tx\ty\tz\trx\try\trz\tfov", "frame\tvertex\tx\ty\tz\tnx\tny\tnz"};
    FrameRange range;
    for (const char *rest = list; read_frame_range(&rest, &range);) {
        if (range.last - range.first > ODORI_MAX_CLIP_FRAMES) {
            return set_error(error, ODORI_ERROR_LIMIT,
                             "frames %.0f to %.0f are past the limit of %d (two hours); choose "
                             "some with --frames",
                             range.first, range.last, ODORI_MAX_CLIP_FRAMES);
        }
        // Such a seek is refused at once with physics, and costs nothing without.
        if (range.last > ODORI_MAX_CLIP_FRAMES && sampling->player &&
            !odori_player_seek(sampling->player, range.last, error)) {
            return false;
        }
    }
    puts(headers[sampling->table]);
    bool printed = true;
    while (printed && read_frame_range(&list, &range)) {
        printed = range.is_range || print_frame(sampling, range.first, error);
        int64_t last = (int64_t)floor(range.last * fps / ODORI_FRAMES_PER_SECOND + 1e-6);
        for (int64_t i = (int64_t)ceil(range.first * fps / ODORI_FRAMES_PER_SECOND - 1e-6);
             range.is_range && printed && i <= last; i++) {
            printed = print_frame(sampling, (double)i * ODORI_FRAMES_PER_SECOND / fps, error);
        }
    }
    return printed;
}

static int sample(const Options *options, Inputs *inputs, const Performance *performance) {
    Sampling sampling = {options->what < 0 ? TABLE_BONES : (Table)options->what, inputs->model,
                         .motion = performance->motion};
    if (sampling.table == TABLE_CAMERA ? !sampling.motion : !sampling.model) {
        return usage_error(options, sampling.table == TABLE_CAMERA
                                        ? "--what camera needs a motion"
                                        : "give a model too, or ask for --what camera");
    }
    char whole[32];
    snprintf(whole, sizeof whole, "0-%u", sampling.motion ? sampling.motion->last_frame : 0);
    bool done =
        prepare(&sampling, options, inputs, performance) &&
        print_ranges(&sampling, options->frames ? options->frames : whole,
                     isnan(options->fps) ? ODORI_FRAMES_PER_SECOND : options->fps, &inputs->error);
    for (int32_t i = 0; sampling.cells && i < sampling.row_count; i++) {
        free(sampling.cells[i]);
    }
    free(sampling.cells);
    free(sampling.vertices);
    odori_skin_free(sampling.skin);
    odori_player_free(sampling.player);
    return done ? EXIT_DONE : EXIT_FAILED;
}

int sample_command(const Options *options) {
    const char *rest = options->frames;
    do {
        FrameRange range;
        if (rest && !read_frame_range(&rest, &range)) {
            return usage_error(
                options, "--frames takes frames and rising ranges such as 0,7.5,10-20, not \"%s\"",
                options->frames);
        }
    } while (rest && *rest);
    return with_performance(options, sample);
}
