// The part of odori convert that makes clips and assets, side by side, and writes them.
#ifndef ODORI_CLI_EXPORT_H
#define ODORI_CLI_EXPORT_H

#include "frames.h"
#include "inputs.h"

typedef enum Format {
    FORMAT_GLB,
    FORMAT_GLTF,
    FORMAT_JSON,
    FORMAT_PMX,
    FORMAT_VMD,
    FORMAT_VPD,
    FORMAT_VRM,
    FORMAT_VRMA,
    FORMAT_COUNT
} Format;

static inline bool is_gltf(Format format) {
    return format == FORMAT_GLB || format == FORMAT_GLTF;
}

// `merged` is used unless the options ask for separate animations. Without `assets`, the model is
// imported here.
bool export_clips(const Options *options, const Inputs *inputs, const Performance *merged,
                  const odori_assets *assets, Format format, odori_sink sink, odori_error *error);

odori_assets *create_assets(const Options *options, const Inputs *inputs, bool base_textures_only,
                            odori_error *error);

// Warns through the host, naming the bones that are missing, if any are.
void report_missing_humanoid(const odori_humanoid *humanoid, const odori_host *host);

// Warns of what a glTF cannot hold of the model.
void report_model_losses(const Inputs *inputs, const odori_assets *assets);

// What --frames gives, once it has been checked; zeroed if it was not given.
FrameRange frame_range(const Options *options);

#endif
