#include "specimens.h"

static void lay_pmx_surface(Layout *l, bool version_2_1) {
    lay(l, "u32 5");
    lay(l, "f 1 2 3  0 0 -1  0.25 0.75  5 6 7 8  u8 0 B 1 f 0.5");
    lay(l, "f 0 4 0  0 0 -1  0 1  0 0 0 0  u8 1 B 1 2 f 0.25  1");
    lay(l, "f 2 4 0  0 0 -1  1 1  0 0 0 0  u8 2 B 0 1 2 -1 f 0.5 0.3 0.2 0  1");
    lay(l, "f 1 5 0  0 0 -1  1 0  0 0 0 0  u8 3 B 1 2 f 0.75  1 5 0  1 6 0  1 4 0  1");
    lay(l, "f 1 9 1  0 1 0  0 0  0 0 0 0  u8 %d B 3 4 5 6 f 0.125 0.125 0.25 0.5  1",
        version_2_1 ? 4 : 2);
    lay(l, "u32 6 V 0 1 2  2 3 4");
    lay(l, "u32 2 text 'tex\\顔.png' 'shine.spa'");
    lay(l, "u32 2");
    lay(l, "text '肌' 'skin' f 0.1 0.2 0.3 0.4  0.5 0.6 0.7  8  0.9 1 1.1  u8 0x1D");
    lay(l, "f 0 0.25 0.5 1  1.5  T 0 1 u8 2  1 9 text 'memo' u32 3");
    lay(l, "text '服' '' f 1 1 1 1  0 0 0  5  0.5 0.5 0.5  u8 0");
    lay(l, "f 0 0 0 1  1  T -1 -1 u8 0  0 T 1 text '' u32 3");
}

static void lay_pmx_bones(Layout *l) {
    lay(l, "u32 7");
    lay(l, "text 'センター' 'center' f 0 8 0 B -1 u32 0 u16 0x001E f 0 -1 0");
    lay(l, "text '左足' '' f 1 10 0 B 0 u32 0 u16 0x001B B 2");
    lay(l, "text '左ひざ' '' f 1 5 -0.25 B 1 u32 0 u16 0x001B B 3");
    lay(l, "text '左足首' '' f 1 1 0 B 2 u32 0 u16 0x001B B -1");
    lay(l, "text '左足ＩＫ' '' f 1 1 0 B -1 u32 1 u16 0x003F B -1");
    lay(l, "B 3 u32 8 f 2 u32 2  B 2 u8 1 f -3 0 0  -0.01 0 0  B 1 u8 0");
    lay(l, "text '𠮷' '' f 1 10 0 B 0 u32 2 u16 0x3F83 B -1");
    lay(l, "B 1 f -0.5  0 1 0  1 0 0  0 0 1 u32 77");
    lay(l, "text '髪' '' f 0 9 1 B 0 u32 0 u16 0x001B B -1");
}

static void lay_pmx_morphs(Layout *l, bool version_2_1) {
    lay(l, "u32 %d", version_2_1 ? 11 : 9);
    lay(l, "text '笑い' 'smile' u8 2 0 u32 3 P 1 f 0.5 P 2 f 1 P 8 f 1");
    lay(l, "text 'あ' '' u8 3 1 u32 2 V 4 f 0.1 0.2 0.3 V 0 f 0 1 0");
    lay(l, "text 'bone' '' u8 4 2 u32 1 B 6 f 1 2 3  0 0.6 0 0.8");
    for (int type = 3; type <= 7; type++) {
        lay(l, "text 'uv%d' '' u8 4 %d u32 1 V 2 f %d 0.5 0.25 0.125", type - 3, type, type);
    }
    lay(l, "text 'material' '' u8 4 8 u32 1 M -1 u8 1");
    for (int i = 1; i <= 28; i++) {
        lay(l, "f %g", i / 32.0);
    }
    if (version_2_1) {
        lay(l, "text 'flip' '' u8 4 9 u32 1 P 1 f 0.75");
        lay(l, "text 'impulse' '' u8 4 10 u32 1 R 1 u8 1 f 1 2 3  4 5 6");
    }
}

// From the collision group on, PMX and PMD lay out a body alike; so too a joint's vectors.
static const char *const body_fields[] = {
    "u8 0 u16 0xFFFF u8 0 f 1 0 0  0 8 0  0 0 0  1 0.5 0.5 0 0.5 u8 0",
    "u8 15 u16 0x8001 u8 1 f 0.25 0.5 0.75  0 8.5 1  0.1 0.2 0.3  2 0.6 0.7 0.8 0.9 u8 1",
    "u8 2 u16 0xFFFF u8 2 f 0.5 1 0  0 0.5 1  0 0 0  1 0.5 0.5 0 0.5 u8 2"};
static const char joint_fields[] = "f 0 9 1  0.1 0.2 0.3  -1 -2 -3  1 2 3  -0.4 -0.5 -0.6  "
                                   "0.4 0.5 0.6  7 8 9  10 11 12";

static void lay_pmx_physics(Layout *l, bool version_2_1) {
    lay(l, "u32 3 text '胴' 'trunk' B 0 %s", body_fields[0]);
    lay(l, "text '髪' '' B 6 %s text '先' '' B -1 %s", body_fields[1], body_fields[2]);
    lay(l, "u32 2 text '根' 'root' u8 0 R 0 1 %s", joint_fields);
    lay(l, "text '先' '' u8 %d R 1 2 %s", version_2_1 ? 5 : 0, joint_fields);
    if (version_2_1) {
        lay(l, "u32 1 text '布' 'cloth' u8 1 M 1 u8 3 u16 0xF00F u8 5 u32 2 6 f 1.5 0.05 u32 4");
        lay(l, "f 1 2 3 4 5 6 7 8 9 10 11 12  13 14 15 16 17 18 u32 19 20 21 22 f 23 24 25");
        lay(l, "u32 1 R 2 V 3 u8 1 u32 2 V 4 2");
    }
}

Buffer specimen_pmx(Layout layout, bool version_2_1) {
    Layout *l = &layout;
    odori_index_widths w = layout.widths;
    lay(l, "s4 'PMX ' f %g u8 8 %d 1  %d %d %d %d %d %d", version_2_1 ? 2.1 : 2, layout.utf8,
        w.vertex, w.texture, w.material, w.bone, w.morph, w.body);
    lay(l, "text '見本' 'specimen' '一行\r\n二行' 'terms'");
    lay_pmx_surface(l, version_2_1);
    lay_pmx_bones(l);
    lay_pmx_morphs(l, version_2_1);
    lay(l, "u32 1 text 'Root' 'root' u8 1 u32 2 u8 0 B 6 u8 1 P 8");
    lay_pmx_physics(l, version_2_1);
    return layout.bytes;
}

Buffer plain_pmx(void) {
    return specimen_pmx((Layout){.widths = {2, 1, 1, 1, 1, 1}}, false);
}

Buffer full_pmx(void) {
    return specimen_pmx((Layout){.widths = {4, 2, 2, 4, 2, 2}, .utf8 = true}, true);
}

// Bone N has type N.
static void lay_pmd_bones(Layout *l) {
    lay(l, "u16 10");
    lay(l, "s20 '左足' u16 1 4 u8 0 u16 0 f 1 10 0");
    lay(l, "s20 'センター' u16 -1 0 u8 1 u16 0 f 0 8 0");
    lay(l, "s20 '左足ＩＫ' u16 -1 0 u8 2 u16 0 f 1 1 0");
    lay(l, "s20 '髪' u16 1 0 u8 3 u16 0 f 0 9 1");
    lay(l, "s20 '左ひざ' u16 0 6 u8 4 u16 2 f 1 5 -0.25");
    lay(l, "s20 '左目' u16 1 0 u8 5 u16 3 f 1 12 0");
    lay(l, "s20 '左足首' u16 4 0 u8 6 u16 2 f 1 1 0");
    lay(l, "s20 '先' u16 5 -1 u8 7 u16 0 f 4 16 0");
    lay(l, "s20 '捩' u16 1 7 u8 8 u16 0 f 1 12 0");
    lay(l, "s20 '捩1' u16 1 8 u8 9 u16 25 f 2 13 0");
    lay(l, "u16 2  2 6 u8 2 u16 8 f 0.5 u16 4 0  2 6 u8 1 u16 3 f 0.25 u16 0");
}

static void lay_pmd_tails(Layout *l, int tails) {
    if (tails >= 1) {
        lay(l, "u8 1 s20 'specimen' s256 'terms' s20 'leg' 'center' 'legIK' 'hair' 'knee' 'eye'");
        lay(l, "s20 'ankle' 'tip' 'twist' 'twist1'  'a' s50 'Legs'");
    }
    if (tails >= 2) {
        lay(l, "s100 'toon01.bmp' 'TOON07.BMP' '影.bmp' '' '' '' '' '' '' ''");
    }
    if (tails >= 3) {
        lay(l, "u32 3 s20 '胴' u16 1 %s", body_fields[0]);
        lay(l, "s20 '髪' u16 3 %s s20 '先' u16 -1 %s", body_fields[1], body_fields[2]);
    }
    if (tails >= 4) {
        lay(l, "u32 1 s20 '根' u32 0 1 %s", joint_fields);
    }
}

Buffer specimen_pmd(int tails) {
    Layout layout = {0};
    Layout *l = &layout;
    lay(l, "s3 'Pmd' f 1 s20 '見本' s256 '説明'");
    lay(l, "u32 3 f 1 2 3  0 0 -1  0.25 0.75 u16 0 4 u8 25 0");
    lay(l, "f 0 4 0  0 0 -1  0 1 u16 3 3 u8 60 1  f 2 4 0  0 0 -1  1 1 u16 4 6 u8 0 0");
    lay(l, "u32 6 u16 0 1 2  2 1 0");
    lay(l, "u32 4 f 0.1 0.2 0.3 1  8  0.4 0.5 0.6  0.7 0.8 0.9 u8 1 1 u32 3 s20 '表.bmp*a.sph'");
    lay(l, "f 1 1 1 0.98  5  0 0 0  0 0 0 u8 2 0 u32 3 s20 'b.SPA'");
    lay(l, "f 1 1 1 0.5  5  0 0 0  0 0 0 u8 0xFF 0 u32 0 s20 '表.bmp'");
    lay(l, "f 1 1 1 1  5  0 0 0  0 0 0 u8 0 0 u32 0 s20 ''");
    lay_pmd_bones(l);
    lay(l, "u16 2 s20 'base' u32 2 u8 0 u32 2 f 2 4 0 u32 0 f 1 2 3");
    lay(l, "s20 'あ' u32 1 u8 3 u32 0 f 0.1 0.2 0.3");
    lay(l, "u8 1 u16 1  u8 1 s50 '足\n' u32 1 u16 4 u8 1");
    lay_pmd_tails(l, tails);
    return layout.bytes;
}

void lay_bone_key(Layout *layout, const char *name, uint32_t frame, float x) {
    lay(layout, "s15 '%s' u32 %u f %.9g 0 0  0 0 0 1", name, frame, (double)x);
    lay(layout, "u8 20 20  0  0 20 20 20  20 107 107 107 107 107 107 107 107"
                "   20 20 20 20 20 20 20 107 107 107 107 107 107 107 107   0"
                "   20 20 20 20 20 20 107 107 107 107 107 107 107 107  0   0"
                "   20 20 20 20 20 107 107 107 107 107 107 107 107  0  0   0");
}

static void lay_vmd_scene(Layout *l, int sections, bool old_header) {
    if (sections >= 3) {
        lay(l, "u32 2");
        for (int frame = 0; frame <= 2; frame += 2) {
            lay(l, "u32 %d f -45  %d 10 3  0.1 0.2 0.3 u8 1 2 3 4", frame, frame);
            if (!old_header) {
                lay(l, "u8 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 u32 30 u8 1");
            }
        }
    }
    if (sections >= 4) {
        lay(l, "u32 1 4 f 0.6 0.5 0.4  -0.5 -1 0.5");
    }
    if (sections >= 5) {
        lay(l, "u32 1 5 u8 2 f 0.01125");
    }
    if (sections >= 6) {
        lay(l, "u32 2  0 u8 1 u32 1 s20 '左足ＩＫ' u8 1  u32 6 u8 0 u32 1 s20 '左足ＩＫ' u8 0");
    }
}

Buffer specimen_vmd(int sections, bool old_header) {
    Layout layout = {0};
    Layout *l = &layout;
    lay(l, old_header ? "s30 'Vocaloid Motion Data file' s10 '見本'"
                      : "s30 'Vocaloid Motion Data 0002' s20 '見本'");
    lay(l, "u32 4");
    lay_bone_key(l, "センター", 0, 0);
    lay_bone_key(l, "センター", 2, 1.5f);
    lay_bone_key(l, "左足ＩＫ", 1, 2);
    lay(l, "s15 '髪' u32 3 f 1 2 3  0.6 0 0 0.8");
    lay(l, "u8 1 2 0x63 0x0F 5 6 7 8 9 10 11 12 13 14 15 16"
           "   2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 0"
           "   3 4 5 6 7 8 9 10 11 12 13 14 15 16 0 0"
           "   4 5 6 7 8 9 10 11 12 13 14 15 16 0 0 0");
    if (sections >= 2) {
        lay(l, "u32 3 s15 'あ' u32 0 f 0 s15 'あ' u32 3 f 0.75 s15 '笑い' u32 1 f 1");
    }
    lay_vmd_scene(l, sections, old_header);
    return layout.bytes;
}

const char specimen_vpd[] = "Vocaloid Pose Data file\r\n\r\n"
                            "見本.osm;\t\t// 親ファイル名\r\n"
                            "2;\t\t\t\t// 総ポーズボーン数\r\n\r\n"
                            "Bone0{センター\r\n"
                            "  1.500000,-2.250000,-0.000000;\t\t\t\t// trans x,y,z\r\n"
                            "  0.000000,0.600000,0.000000,0.800000;\t\t// Quaternion x,y,z,w\r\n"
                            "}\r\n\r\n"
                            "Bone1{左足ＩＫ\r\n"
                            "  0.000000,3.000000,1.25e-1;\r\n"
                            "  0.000000,0.000000,0.000000,1.000000;\r\n"
                            "}\r\n\r\n"
                            "Morph0{あ\r\n"
                            "  0.750000;\r\n"
                            "}\r\n";
