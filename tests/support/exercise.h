// Takes a loaded model and motion through every later stage, briefly: bind, pose, simulate, skin,
// bake and export. The fuzzers and the allocation sweep share it.
#ifndef ODORI_TESTS_EXERCISE_H
#define ODORI_TESTS_EXERCISE_H

#include <odori/motion.h>

typedef struct Exercise {
    const odori_host *host;
    odori_error error; // of the last call
    uint32_t statuses; // a bit for each odori_status that a call has given
} Exercise;

// Adds the last call's status to `statuses`, and returns `result`. Like the stages below, it
// aborts if the library breaks a promise: a failure with no message, or a number not finite.
bool note_call(Exercise *exercise, bool result);

// A stage that fails is noted, and those that do not need it still run.
void exercise_model(Exercise *exercise, const odori_model *model);
void exercise_motion(Exercise *exercise, const odori_motion *motion);
void exercise_both(Exercise *exercise, const odori_model *model, const odori_motion *motion);

#endif
