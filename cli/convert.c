// odori convert: chooses the format, checks that the inputs suit it, and writes MMD's own formats.
#include "batch.h"
#include "console.h"
#include "export.h"
#include "frames.h"
#include "output.h"
#include "vrm.h"

#include <math.h>
#include <string.h>

static const char *const extensions[FORMAT_COUNT] = {".glb", ".gltf", ".json", ".pmx",
                                                     ".vmd", ".vpd",  ".vrm",  ".vrma"};

static Format format_of(const char *path) {
    return (Format)find_extension(path, extensions, FORMAT_COUNT);
}

static bool holds_clips(Format format) {
    return is_gltf(format) || format == FORMAT_JSON;
}

// An option that would change nothing is refused, so that nobody trusts a result that ignored it.
static const char *find_misfit(const Options *options, Format format) {
    bool is_clip = holds_clips(format);
    bool is_baked_clip = is_clip && !options->no_bake;
    bool is_vrm = format == FORMAT_VRM;
    bool is_vrma = format == FORMAT_VRMA;
    int space = is_gltf(format) || is_vrm || is_vrma ? ODORI_SPACE_GLTF : ODORI_SPACE_MMD;
    const struct {
        const char *name;
        bool given, fits;
    } rules[] = {
        {"--no-bake", options->no_bake, format == FORMAT_JSON},
        {"--bake", options->bake, format != FORMAT_PMX && !is_vrm && !options->no_bake},
        {"--compat", options->compat >= 0, format == FORMAT_VMD},
        {"--frame", !isnan(options->frame), format == FORMAT_VPD},
        {"--frames", options->frames != NULL, is_baked_clip || is_vrma || format == FORMAT_VPD},
        {"--reduce", !isnan(options->reduce), is_baked_clip},
        {"--loop", options->loop, is_baked_clip},
        {"--separate", options->separate, is_clip},
        {"--fps", !isnan(options->fps) && options->fps != 30, is_clip || is_vrma},
        {"--materials", options->materials >= 0, is_gltf(format)},
        {"--space", options->space >= 0, format == FORMAT_JSON || options->space == space},
        {"--author", options->author != NULL, is_vrm || is_vrma}, // so one line can make both
        {"--allow", options->allow != NULL, is_vrm},
        {"--license-url", options->license_url != NULL, is_vrm},
        {"--expression-map", options->expression_map != NULL, is_vrm || is_vrma},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        if (rules[i].given && !rules[i].fits) {
            return rules[i].name;
        }
    }
    return NULL;
}

static int check_options(const Options *options, Format format) {
    const char *misfit = find_misfit(options, format);
    if (misfit) {
        return usage_error(options, "%s does not go with %s output%s", misfit, extensions[format],
                           options->no_bake && format == FORMAT_JSON ? " and --no-bake" : "");
    }
    const char *rest = options->frames;
    FrameRange range;
    if (rest && (!read_frame_range(&rest, &range) || *rest ||
                 range.is_range == (format == FORMAT_VPD) || (range.is_range && range.last == 0))) {
        return usage_error(options, "--frames takes %s here, not \"%s\"",
                           format == FORMAT_VPD ? "one frame" : "one range, such as 300-900",
                           options->frames);
    }
    return format == FORMAT_VRM ? check_vrm_options(options) : EXIT_DONE;
}

static int check_inputs(const Options *options, const Inputs *inputs, Format format) {
    bool is_model = format == FORMAT_PMX || format == FORMAT_VRM;
    if (is_model && (!inputs->model || inputs->motion_count > 0)) {
        return usage_error(options, "a %s is made from a model alone; it cannot hold a motion%s",
                           extensions[format],
                           format == FORMAT_VRM ? ", which goes in a .vrma" : "");
    }
    if (!is_gltf(format) && !is_model && inputs->motion_count == 0) {
        return usage_error(options, "a %s needs a VMD or VPD to be made from", extensions[format]);
    }
    if (options->bake && (format == FORMAT_VMD || format == FORMAT_VPD) && !inputs->model) {
        return usage_error(options, "--bake needs the model whose IK and physics it is to bake");
    }
    for (int i = 0; i < inputs->motion_count && holds_clips(format) && !inputs->model; i++) {
        const odori_motion *motion = inputs->motions[i];
        if (motion->bones.count + motion->morphs.count > 0 ||
            motion->camera_key_count + motion->light_key_count == 0) {
            return usage_error(options, "%s is not a camera or light motion, so give a model too",
                               inputs->motion_paths[i]);
        }
    }
    return EXIT_DONE;
}

static bool write_pose(const Options *options, const Inputs *inputs, const odori_motion *motion,
                       odori_sink sink, odori_error *error) {
    double frame = frame_range(options).first;
    odori_motion *pose = odori_motion_snapshot(
        motion, inputs->model, isnan(options->frame) ? frame : options->frame, inputs->host, error);
    if (pose && pose->bones.count + pose->morphs.count == 0) {
        set_error(error, ODORI_ERROR_MISMATCH,
                  "the motion has no bone or morph keys to make a pose of");
    }
    bool written = pose && error->status == ODORI_OK &&
                   odori_motion_write_vpd(pose, sink, inputs->host, error);
    odori_motion_free(pose);
    return written;
}

static bool write_motion(const Options *options, const Inputs *inputs,
                         const Performance *performance, Format format, odori_sink sink,
                         odori_error *error) {
    odori_player_options playing = player_options(options, inputs->host, ODORI_SPACE_MMD);
    odori_motion *baked =
        options->bake ? odori_motion_bake(performance->binding, &playing, error) : NULL;
    const odori_motion *motion = options->bake ? baked : performance->motion;
    if (motion && format == FORMAT_VMD && motion->bones.count + motion->morphs.count > 0 &&
        motion->camera_key_count + motion->light_key_count > 0) {
        report_warning("%s will hold both a model's keys and a camera's or light's; MMD loads only "
                       "the model's from such a file",
                       options->output);
    }
    bool written =
        motion &&
        (format == FORMAT_VPD
             ? write_pose(options, inputs, motion, sink, error)
             : odori_motion_write_vmd(
                   motion, sink, &(odori_vmd_options){inputs->host, options->compat >= 0}, error));
    odori_motion_free(baked);
    return written;
}

static bool write_format(const Options *options, Inputs *inputs, const Performance *performance,
                         const odori_assets *assets, Format format, odori_sink sink) {
    odori_error *error = &inputs->error;
    switch (format) {
    case FORMAT_PMX:
        return odori_model_write_pmx(inputs->model, sink,
                                     &(odori_pmx_options){.host = inputs->host}, error);
    case FORMAT_VMD:
    case FORMAT_VPD:
        return write_motion(options, inputs, performance, format, sink, error);
    case FORMAT_VRM:
        return export_vrm(options, inputs, sink, error);
    case FORMAT_VRMA:
        return export_vrma(options, inputs, performance, assets, sink, error);
    default:
        return export_clips(options, inputs, performance, assets, format, sink, error);
    }
}

static int convert_one(const Options *options, Inputs *inputs, const Performance *performance,
                       const odori_assets *assets) {
    Format format = format_of(options->output);
    int status = check_inputs(options, inputs, format);
    Output output;
    if (status != EXIT_DONE || !open_output(&output, options->output)) {
        return status == EXIT_DONE ? EXIT_FAILED : status;
    }
    bool written = write_format(options, inputs, performance, assets, format, output_sink(&output));
    if (output.write_errno != 0) {
        inputs->error.status = ODORI_OK; // closing tells the cause
    }
    return close_output(&output, written) ? EXIT_DONE : EXIT_FAILED;
}

static int convert(const Options *options, Inputs *inputs, const Performance *performance) {
    return convert_one(options, inputs, performance, NULL);
}

static int convert_to_folder(const Options *options) {
    if (options->output || options->separate || !*options->out_dir) {
        return usage_error(options, "--out-dir takes a folder's name, and no -o or --separate");
    }
    // In the order of --format's words.
    const Format formats[] = {FORMAT_GLB, FORMAT_GLTF, FORMAT_JSON,
                              FORMAT_VMD, FORMAT_VPD,  FORMAT_VRMA};
    Format format = options->format < 0 ? FORMAT_GLB : formats[options->format];
    int status = check_options(options, format);
    return status == EXIT_DONE ? convert_each(options, format, extensions[format], convert_one)
                               : status;
}

int convert_command(const Options *options) {
    if (options->out_dir) {
        return convert_to_folder(options);
    }
    if (options->format >= 0) {
        return usage_error(options, "--format goes with --out-dir; with -o, the extension tells");
    }
    if (!options->output) {
        return usage_error(options, "name the file to write with -o, as in -o dance.glb");
    }
    Format format = format_of(options->output);
    if (format == FORMAT_COUNT) {
        return usage_error(options,
                           "cannot tell the format of \"%s\"; end its name in .glb, .gltf, .json, "
                           ".vrm, .vrma, .pmx, .vmd or .vpd",
                           options->output);
    }
    int status = check_options(options, format);
    return status == EXIT_DONE ? with_performance(options, convert) : status;
}
