// Every prefix of a file, every allocation failing in turn, and real files.
#include "exercise.h"
#include "records.h"
#include "specimens.h"

#include <odori/names.h>

// Returns how many proper prefixes load without a warning.
static int sweep_prefixes(Buffer bytes) {
    int clean = 0;
    for (size_t size = 0; size < bytes.size; size++) {
        Buffer prefix = {bytes.data, size, 0};
        Allocations allocations;
        watch_allocations(&allocations, 0);
        odori_error error = try_load(prefix, &allocations.host);
        assert_int_equal(allocations.live, 0);
        if (error.status == ODORI_OK) {
            clean += try_load(prefix, &(odori_host){.strict = true}).status == ODORI_OK;
        } else {
            assert_int_equal(error.status, ODORI_ERROR_FORMAT);
            REQUIRE(strstr(error.message, "offset ") || strstr(error.message, "line "),
                    "\"%s\" names no place", error.message);
        }
    }
    return clean;
}

TEST(a_prefix_loads_cleanly_only_where_the_format_may_end) {
    assert_int_equal(sweep_prefixes(plain_pmx()), 0);
    assert_int_equal(sweep_prefixes(full_pmx()), 0);
    assert_int_equal(sweep_prefixes(specimen_pmd(PMD_TAILS)), PMD_TAILS);
    assert_int_equal(sweep_prefixes(specimen_vmd(VMD_SECTIONS, false)), VMD_SECTIONS - 1);
    assert_int_equal(sweep_prefixes(specimen_vmd(4, true)), 3);
    // A pose may end after its header or any block.
    const char *pose =
        "Vocaloid Pose Data file\n見本.osm;1;Bone0{頭\n1,2,3;0,0,0,1;}Morph0{あ\n1;}";
    assert_int_equal(sweep_prefixes(encode_as("CP932", pose)), 2);
    assert_int_equal(sweep_prefixes(encode_as("UTF-8", pose)), 2);
    assert_true(sweep_prefixes(encode_as("UTF-16", pose)) >= 2);
}

typedef struct Inputs {
    Buffer bytes;
    const odori_model *model;
    const odori_motion *motion;
} Inputs;

static void sweep_allocations(void (*run)(Exercise *, Inputs), Inputs inputs) {
    for (int64_t failing = 1;; failing++) {
        Allocations allocations;
        watch_allocations(&allocations, failing);
        Exercise exercise = {.host = &allocations.host};
        run(&exercise, inputs);
        uint32_t errors = exercise.statuses & ~(1U << ODORI_OK);
        REQUIRE(allocations.live == 0, "failing allocation %d leaks", (int)failing);
        if (allocations.count < failing) {
            assert_true(errors == 0 && failing > 1);
            return;
        }
        REQUIRE(errors == 1U << ODORI_ERROR_MEMORY, "failing allocation %d gives statuses %#x",
                (int)failing, errors);
    }
}

static void load(Exercise *exercise, Inputs inputs) {
    exercise->error = try_load(inputs.bytes, exercise->host);
    note_call(exercise, exercise->error.status == ODORI_OK);
}

static void write_back(Exercise *exercise, Inputs inputs) {
    exercise_model(exercise, inputs.model);
    exercise_motion(exercise, inputs.motion);
}

static void play_and_export(Exercise *exercise, Inputs inputs) {
    exercise_both(exercise, inputs.model, inputs.motion);
}

static void make_ascii_names(Exercise *exercise, Inputs inputs) {
    odori_names_options options = {exercise->host,
                                   .glossary = {inputs.bytes.data, inputs.bytes.size}};
    odori_names *names = odori_names_create(inputs.model, &options, &exercise->error);
    note_call(exercise, names);
    odori_names_free(names);
}

TEST(every_allocation_may_fail) {
    const Buffer files[] = {plain_pmx(),
                            full_pmx(),
                            specimen_pmd(PMD_TAILS),
                            specimen_vmd(VMD_SECTIONS, false),
                            encode_as("CP932", specimen_vpd),
                            encode_as("UTF-8", specimen_vpd),
                            encode_as("UTF-16", specimen_vpd)};
    for (int i = 0; i < COUNT_OF(files); i++) {
        sweep_allocations(load, (Inputs){.bytes = files[i]});
    }
    Inputs inputs = {encode_as("UTF-8", "左\tleft\n足\tleg\tbone\n"), model_from(files[0], NULL),
                     motion_from(files[3], NULL)};
    sweep_allocations(write_back, inputs);
    sweep_allocations(play_and_export, inputs);
    sweep_allocations(make_ascii_names, inputs);
}

static bool write_until_full(void *user, const void *data, size_t size) {
    (void)data;
    return (*(int64_t *)user -= (int64_t)size) >= 0;
}

TEST(a_sink_that_refuses_bytes_is_an_error) {
    int64_t room = 10;
    odori_sink sink = {write_until_full, &room};
    const odori_motion *motion = motion_from(specimen_vmd(VMD_SECTIONS, false), NULL);
    odori_error errors[3];
    assert_false(odori_model_write_pmx(model_from(plain_pmx(), NULL), sink, NULL, &errors[0]));
    assert_false(odori_motion_write_vmd(motion, sink, NULL, &errors[1]));
    assert_false(odori_motion_write_vpd(motion, sink, NULL, &errors[2]));
    for (int i = 0; i < COUNT_OF(errors); i++) {
        assert_int_equal(errors[i].status, ODORI_ERROR_IO);
    }
}

TEST(every_real_model_opens_and_survives_writing) {
    for (const char **path = corpus_files(".pm[xd]"); *path; path++) {
        if (strstr(*path, "joint_orient_test")) {
            odori_error error = try_load(read_whole_file(*path), NULL);
            assert_int_equal(error.status, ODORI_ERROR_FORMAT);
            assert_contains(error.message, "vertices, record 13, offset 684");
        } else {
            const odori_model *model = load_model(*path);
            assert_same_model(model, model_from(pmx_bytes(model), NULL));
        }
    }
}

TEST(every_real_motion_opens_and_survives_writing) {
    for (const char **path = corpus_files(".vmd"); *path; path++) {
        const odori_motion *motion = load_motion(*path);
        assert_same_motion(motion, motion_from(vmd_bytes(motion), NULL));
    }
}

// Gene's PMX lets the knees bend from -165 to 10 degrees. PMD has no place for limits.
static void take_knee_limits(const odori_model *pmx, const odori_model *pmd, const char *ik_bone) {
    odori_ik_link *knee = pmx->bones[find_bone(pmx, ik_bone)].ik.links;
    knee->min = pmd->bones[find_bone(pmd, ik_bone)].ik.links->min;
    knee->max = pmd->bones[find_bone(pmd, ik_bone)].ik.links->max;
}

static void assert_posed_alike(const odori_model *pmd, const odori_model *pmx,
                               const char *const *names, int count) {
    const odori_motion *dance =
        load_motion(shared_path("corpus/free/magic_of_xyz/magic_of_xyz.vmd"));
    odori_player *of_pmd = new_player(pmd, dance, (odori_player_options){.no_physics = true});
    odori_player *of_pmx = new_player(pmx, dance, (odori_player_options){.no_physics = true});
    for (uint32_t frame = 0; frame <= dance->last_frame; frame += 5) {
        for (int i = 0; i < count; i++) {
            odori_transform a = bone_at(of_pmd, frame, find_bone(pmd, names[i]));
            odori_transform b = bone_at(of_pmx, frame, find_bone(pmx, names[i]));
            assert_near(distance_between(a.position, b.position), 0, 1e-4);
            assert_near(degrees_between(a.rotation, b.rotation), 0, 1e-2);
        }
    }
}

TEST(a_pmd_poses_its_body_like_the_same_models_pmx) {
    const char *body[] = {"センター", "上半身", "下半身", "首",   "頭",     "左肩",  "左腕",
                          "左ひじ",   "左手首", "右肩",   "右腕", "右ひじ", "右手首"};
    const char *legs[] = {"左足", "左ひざ", "左足首", "右足", "右ひざ", "右足首"};
    const odori_model *pmd = load_model(shared_path("corpus/free/gene/Gene_light.pmd"));
    const odori_model *pmx = load_model(shared_path("corpus/free/gene/Gene_light.pmx"));
    assert_posed_alike(pmd, pmx, body, COUNT_OF(body));
    take_knee_limits(pmx, pmd, "左足ＩＫ");
    take_knee_limits(pmx, pmd, "右足ＩＫ");
    assert_posed_alike(pmd, pmx, legs, COUNT_OF(legs));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prefix_loads_cleanly_only_where_the_format_may_end),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(a_sink_that_refuses_bytes_is_an_error),
        cmocka_unit_test(every_real_model_opens_and_survives_writing),
        cmocka_unit_test(every_real_motion_opens_and_survives_writing),
        cmocka_unit_test(a_pmd_poses_its_body_like_the_same_models_pmx),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
