// Building JSON with jansson, where running out of memory fails the job.
#ifndef ODORI_EXPORT_JSON_H
#define ODORI_EXPORT_JSON_H

#include "base/writer.h"

#include <jansson.h>

// Nine digits tell any two floats apart.
#define JSON_STYLE (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(9))

// These take over `value`, which may be NULL after a failure, as may the container. They return
// `value`, or NULL.
json_t *odori_json_set(Job *job, json_t *object, const char *key, json_t *value);
json_t *odori_json_push(Job *job, json_t *array, json_t *value);

// The member with this key; if there is none yet, an empty one that `make` gives.
json_t *odori_json_member(Job *job, json_t *object, const char *key, json_t *(*make)(void));

json_t *odori_json_floats(const void *floats, int32_t count);

// A float, or any struct of floats.
#define JSON_FLOATS(value) odori_json_floats(&(value), (int32_t)(sizeof(value) / (sizeof(float))))

// Writes a value and releases it.
void odori_json_write(Writer *out, json_t *value);

// Fails the job if one is not finite.
void odori_json_write_floats(Writer *out, const float *values, int32_t count);

#endif
