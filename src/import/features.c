#include <odori/package.h>

const char *odori_convert_features(void) {
    return ODORI_FEATURES;
}
