#include "export/json.h"

static json_t *check(Job *job, int status, json_t *value) {
    if (status != 0) {
        odori_fail(job, ODORI_ERROR_MEMORY, "out of memory while building JSON");
        return NULL;
    }
    return value;
}

json_t *odori_json_set(Job *job, json_t *object, const char *key, json_t *value) {
    return check(job, json_object_set_new(object, key, value), value);
}

json_t *odori_json_push(Job *job, json_t *array, json_t *value) {
    return check(job, json_array_append_new(array, value), value);
}

json_t *odori_json_member(Job *job, json_t *object, const char *key, json_t *(*make)(void)) {
    json_t *member = json_object_get(object, key);
    return member ? member : odori_json_set(job, object, key, make());
}

json_t *odori_json_floats(const void *floats, int32_t count) {
    json_t *array = json_array();
    for (int32_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, (const float *)floats + i, sizeof value);
        if (json_array_append_new(array, json_real((double)value)) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

static int write_piece(const char *text, size_t size, void *writer) {
    write_bytes(writer, text, size);
    return 0;
}

void odori_json_write(Writer *out, json_t *value) {
    check(out->job, json_dump_callback(value, write_piece, out, JSON_STYLE), value);
    json_decref(value);
}
