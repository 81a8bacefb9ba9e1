// Writes the fuzzers' first inputs, into one folder for each under the folder that it is given.
#include "specimens.h"

#include <sys/stat.h>

static void save(const char *root, const char *fuzzer, Buffer bytes) {
    static int count;
    mkdir(root, 0777);
    mkdir(text_of("%s/%s", root, fuzzer), 0777);
    write_whole_file(text_of("%s/%s/%d", root, fuzzer, count++), bytes.data, bytes.size);
}

static Buffer with_noise(Layout *layout, int size) {
    Random random = {1};
    for (int i = 0; i < size; i++) {
        lay(layout, "u8 %u", random_below(&random, 256));
    }
    return layout->bytes;
}

static Buffer dds(const char *code) {
    Layout layout = {0};
    lay(&layout, "s4 'DDS ' u32 124 0x1007 3 5 0 0 0  0 0 0 0 0 0 0 0 0 0 0");
    lay(&layout, "u32 32 %d s4 '%s' u32 32 0xFF0000 0xFF00 0xFF 0xFF000000  0x1000 0 0 0 0  77",
        code[0] ? 0x04 : 0x41, code);
    return with_noise(&layout, 64);
}

static Buffer bmp(int bits, int compression) {
    Layout layout = {0};
    lay(&layout, "s2 'BM' u32 0 0 62  40 4 3 u16 1 %d u32 %d 0 0 0 2 0  0xFF 0xFF00", bits,
        compression);
    lay(&layout, "u8 4 1  0 0  0 4 1 0 1 0  0 0  0 2 1 0  2 1  0 1");
    return with_noise(&layout, compression ? 0 : 32);
}

static Buffer laid(const char *script) {
    Layout layout = {0};
    lay(&layout, "%s", script);
    return with_noise(&layout, 16);
}

int main(int count, char **arguments) {
    const char *root = count == 2 ? arguments[1] : "seeds";
    save(root, "pmx", plain_pmx());
    save(root, "pmx", full_pmx());
    save(root, "pmd", specimen_pmd(0));
    save(root, "pmd", specimen_pmd(PMD_TAILS));
    save(root, "vmd", specimen_vmd(VMD_SECTIONS, false));
    save(root, "vmd", specimen_vmd(4, true));
    save(root, "vpd", encode_as("CP932", specimen_vpd));
    save(root, "vpd", encode_as("UTF-8", specimen_vpd));
    save(root, "vpd", encode_as("UTF-16", specimen_vpd));
    const char *codes[] = {"DXT1", "DXT3", "DXT5", "DX10", ""};
    for (int i = 0; i < COUNT_OF(codes); i++) {
        save(root, "image", dds(codes[i]));
    }
    save(root, "image", bmp(8, 1));
    save(root, "image", bmp(4, 2));
    save(root, "image", bmp(24, 0));
    save(root, "image", laid("u8 0 0 2 0 0 0 0 0 u16 0 0 2 2 u8 32 8")); // TGA
    save(root, "image",
         laid("u8 0x89 s3 'PNG' u8 13 10 26 10 0 0 0 13 s4 'IHDR' u8 0 0 0 2 0 0 0 2"));
    save(root, "image", laid("u8 0xFF 0xD8 0xFF 0xC0 0 11 8 0 2 0 2 1 1 0x11 0")); // JPEG
    save(root, "tables",
         encode_as("UTF-8", "# words\n左\tleft\n足\tleg\tbone\r\n\"髪\"\thair\tbody whole\n"));
    save(root, "tables",
         encode_as("UTF-8", "hips\tセンター\tcenter\nleftUpperLeg\t左足\npelvis\t髪\n"));
    return 0;
}
