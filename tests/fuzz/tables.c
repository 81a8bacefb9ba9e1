// The input as a user's glossary and as a user's humanoid map.
#include "exercise.h"
#include "specimens.h"

#include <odori/convert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const odori_model *model;
    Exercise exercise = {0};
    odori_error *error = &exercise.error;
    if (!model) {
        Buffer pmx = plain_pmx();
        model = KEEP(odori_model_load(pmx.data, pmx.size, NULL, error), *error);
    }
    odori_humanoid *humanoid =
        odori_humanoid_create(model, &(odori_humanoid_options){.map = {data, size}}, error);
    note_call(&exercise, humanoid);
    odori_humanoid_free(humanoid);
    odori_names *names =
        odori_names_create(model, &(odori_names_options){.glossary = {data, size}}, error);
    note_call(&exercise, names);
    for (int32_t i = 0; names && i < model->bone_count; i++) {
        size_t length = strlen(names->bones[i]);
        if (length == 0 || length > ODORI_MAX_NAME_LENGTH) {
            abort();
        }
    }
    odori_names_free(names);
    return 0;
}
