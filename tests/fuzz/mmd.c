// Loads the input as FILE_KIND, and takes it with a sound model or motion through every stage.
#include "exercise.h"
#include "specimens.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const odori_model *sound_model;
    static const odori_motion *sound_motion;
    Exercise exercise = {0};
    odori_error *error = &exercise.error;
    if (!sound_model) {
        Buffer pmx = plain_pmx();
        Buffer vmd = specimen_vmd(VMD_SECTIONS, false);
        sound_model = KEEP(odori_model_load(pmx.data, pmx.size, NULL, error), *error);
        sound_motion = KEEP(odori_motion_load(vmd.data, vmd.size, NULL, error), *error);
    }
    odori_file_kind kind = odori_identify(data, size);
    if (kind != FILE_KIND) {
        return 0;
    }
    if (kind == ODORI_FILE_PMX || kind == ODORI_FILE_PMD) {
        odori_model *model = odori_model_load(data, size, NULL, error);
        if (note_call(&exercise, model)) {
            exercise_model(&exercise, model);
            exercise_both(&exercise, model, sound_motion);
        }
        odori_model_free(model);
    } else {
        odori_motion *motion = odori_motion_load(data, size, NULL, error);
        if (note_call(&exercise, motion)) {
            exercise_motion(&exercise, motion);
            exercise_both(&exercise, sound_model, motion);
        }
        odori_motion_free(motion);
    }
    return 0;
}
