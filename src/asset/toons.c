// MMD's ten shared toon ramps, which every model may use and none ships.
#include <odori/material.h>

#include <string.h>

// A colour that holds from its row down, until the next band of the same toon.
typedef struct Band {
    int8_t toon, row;
    uint8_t rgb[3];
} Band;

// Rows above the first band are white, and so are all of the last four toons.
static const Band bands[] = {
    {0, 16, {205, 205, 205}}, {1, 16, {245, 225, 225}}, {2, 16, {154, 154, 154}},
    {3, 16, {248, 239, 235}}, {4, 19, {255, 254, 254}}, {4, 20, {255, 250, 248}},
    {4, 21, {255, 246, 242}}, {4, 22, {255, 240, 234}}, {4, 23, {255, 236, 229}},
    {4, 24, {255, 233, 224}}, {4, 25, {255, 231, 222}}, {4, 31, {254, 232, 223}},
    {5, 0, {255, 237, 97}},   {5, 8, {255, 238, 106}},  {5, 9, {255, 246, 175}},
    {5, 10, {255, 254, 242}}, {5, 11, {255, 242, 138}}, {5, 12, {255, 237, 97}},
    {5, 22, {254, 235, 94}},  {5, 23, {238, 218, 69}},  {5, 24, {209, 187, 24}},
    {5, 25, {197, 174, 6}},   {5, 26, {195, 172, 3}},
};

void odori_shared_toon(int32_t index, uint8_t *rgba) {
    enum { PIXELS = ODORI_SHARED_TOON_SIZE * ODORI_SHARED_TOON_SIZE };
    memset(rgba, 255, 4 * PIXELS);
    for (const Band *band = bands; band < bands + sizeof bands / sizeof *bands; band++) {
        for (int pixel = band->row * ODORI_SHARED_TOON_SIZE; band->toon == index && pixel < PIXELS;
             pixel++) {
            memcpy(rgba + 4 * pixel, band->rgb, sizeof band->rgb);
        }
    }
}
