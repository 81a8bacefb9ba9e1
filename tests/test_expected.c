// Right answers from outside: MMD 9.32, an independent solver, and Bullet 2.75. Each is replayed
// through the command, as its table says.
#include "builder.h"

enum { MOST_COLUMNS = 16 };

typedef struct Row {
    const char *cells[MOST_COLUMNS];
} Row;

// Without its header.
typedef struct Rows {
    Row *items;
    int count;
} Rows;

static Rows split_table(char *text) {
    size_t line_count = 0;
    for (const char *at = text; *at; at++) {
        line_count += *at == '\n';
    }
    Rows rows = {LASTING(Row, line_count), 0};
    strsep(&text, "\n");
    for (char *line; (line = strsep(&text, "\n")) && *line; rows.count++) {
        for (int column = 0; line && column < MOST_COLUMNS; column++) {
            rows.items[rows.count].cells[column] = strsep(&line, "\t");
        }
    }
    REQUIRE(rows.count > 0, "the table is empty");
    return rows;
}

static Rows read_table(const char *path) {
    return split_table((char *)read_whole_file(path).data);
}

static double number(const Row *row, int column) {
    return strtod(row->cells[column], NULL);
}

static odori_vec3 point(const Row *row, int column) {
    return (odori_vec3){(float)number(row, column), (float)number(row, column + 1),
                        (float)number(row, column + 2)};
}

static odori_quat rotation(const Row *row, int column) {
    odori_vec3 v = point(row, column);
    return (odori_quat){v.x, v.y, v.z, (float)number(row, column + 3)};
}

// Samples the frames in the expected table's first column.
static Rows sample_like(Rows expected, const char *first, const char *second, const char *third) {
    Buffer frames = {0};
    for (int i = 0; i < expected.count; i++) {
        const char *frame = expected.items[i].cells[0];
        if (i == 0 || strcmp(frame, expected.items[i - 1].cells[0]) != 0) {
            append(&frames, ",", i > 0);
            append(&frames, frame, strlen(frame));
        }
    }
    Run run = ODORI("sample", first, second, third, "--frames", (char *)frames.data);
    REQUIRE(run.status == 0, "%s", run.err);
    return split_table(run.out);
}

// The tables go frame by frame, so the search starts from the last frame's first row.
static const Row *find_row(Rows rows, int *from, const char *frame, const char *bone) {
    while (*from < rows.count && strcmp(rows.items[*from].cells[0], frame) != 0) {
        ++*from;
    }
    for (int i = *from; i < rows.count && strcmp(rows.items[i].cells[0], frame) == 0; i++) {
        if (strcmp(rows.items[i].cells[1], bone) == 0) {
            return &rows.items[i];
        }
    }
    fail_at(__FILE__, __LINE__, "no row for %s on frame %s", bone, frame);
}

TEST(the_camera_is_where_mmd_puts_it) {
    Rows expected = read_table(shared_path("expected/mmd/camera.tsv"));
    Rows got = sample_like(expected, shared_path("expected/mmd/camera.vmd"), "--what", "camera");
    assert_int_equal(got.count, expected.count);
    for (int i = 0; i < expected.count; i++) {
        for (int column = 0; column < 8; column++) {
            assert_near(number(&got.items[i], column), number(&expected.items[i], column),
                        number(&expected.items[i], 8));
        }
    }
}

TEST(legs_are_where_mmd_puts_them) {
    Rows expected = read_table(shared_path("expected/mmd/bones.tsv"));
    for (const Row *row = expected.items; row < expected.items + expected.count; row++) {
        const char *stem = shared_path(text_of("expected/mmd/%s", row->cells[0]));
        Run run = ODORI("sample", text_of("%s.pmx", stem), text_of("%s.vmd", stem), "--no-physics",
                        "--frames", row->cells[1]);
        const Row *got = find_row(split_table(run.out), &(int){0}, row->cells[1], row->cells[2]);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(number(got, 2 + axis), number(row, 3 + axis), number(row, 6));
        }
    }
}

TEST(real_dances_match_an_independent_solver) {
    static const char *const cases[][3] = {
        {"gene+magic_of_xyz", "free/gene/Gene_light.pmx", "free/magic_of_xyz/magic_of_xyz.vmd"},
        {"appearance_miku+galaxias", "noncommercial/appearance_miku/Appearance Miku.pmx",
         "free/galaxias_motion/galaxias_miku_v2.vmd"},
        {"appearance_miku_tk+wavefile_v2", "noncommercial/appearance_miku_tk",
         "noncommercial/wavefile/wavefile_v2.vmd"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Rows expected = read_table(shared_path(text_of("expected/poses/%s.tsv", cases[i][0])));
        Rows got = sample_like(expected, shared_path(text_of("corpus/%s", cases[i][1])),
                               shared_path(text_of("corpus/%s", cases[i][2])), "--no-physics");
        double worst = 0;
        int from = 0;
        for (const Row *row = expected.items; row < expected.items + expected.count; row++) {
            double distance = distance_between(
                point(find_row(got, &from, row->cells[0], row->cells[1]), 2), point(row, 2));
            REQUIRE(distance <= 0.02, "%s: %s is %g off on frame %s", cases[i][0], row->cells[1],
                    distance, row->cells[0]);
            worst = fmax(worst, distance);
        }
        print_message("%s: at most %.2g\n", cases[i][0], worst);
    }
}

TEST(small_scenes_match_bullet_275) {
    Rows limits = read_table(test_data_path("scenes/tolerances.tsv"));
    assert_int_equal(limits.count, 13);
    for (const Row *limit = limits.items; limit < limits.items + limits.count; limit++) {
        const char *stem = test_data_path(text_of("scenes/%s", limit->cells[0]));
        Rows expected = read_table(text_of("%s.tsv", stem));
        Rows got =
            sample_like(expected, text_of("%s.pmx", stem), text_of("%s.vmd", stem), "--cold-start");
        double distance = 0, degrees = 0;
        int from = 0, compared = 0;
        for (const Row *row = expected.items; row < expected.items + expected.count; row++) {
            if (number(row, 0) <= number(limit, 2) &&
                (limit->cells[1][0] == '*' || strstr(limit->cells[1], row->cells[1]))) {
                const Row *ours = find_row(got, &from, row->cells[0], row->cells[1]);
                distance = fmax(distance, distance_between(point(ours, 2), point(row, 2)));
                degrees = fmax(degrees, degrees_between(rotation(ours, 5), rotation(row, 5)));
                compared++;
            }
        }
        print_message("%s (%s): at most %.2g and %.2g degrees\n", limit->cells[0], limit->cells[1],
                      distance, degrees);
        assert_true(compared > number(limit, 2));
        assert_near(distance, 0, number(limit, 3));
        assert_near(degrees, 0, number(limit, 4));
    }
}

// They are chaotic, so the measure is the RMS distance on each frame, averaged.
static void check_large_rig(const char *name, double limit) {
    const char *stem = shared_path(text_of("expected/physics/large/%s", name));
    Rows expected = read_table(text_of("%s.tsv", stem));
    Rows got = sample_like(expected, text_of("%s.pmx", stem),
                           shared_path("expected/physics/large/sway.vmd"), "--cold-start");
    double sum_of_rms = 0, squares = 0;
    int from = 0, frames = 0, bones = 0;
    for (int i = 0; i < expected.count; i++) {
        const Row *row = &expected.items[i];
        squares +=
            pow(distance_between(point(find_row(got, &from, row->cells[0], row->cells[1]), 2),
                                 point(row, 2)),
                2);
        bones++;
        if (i + 1 == expected.count || strcmp(row[1].cells[0], row->cells[0]) != 0) {
            sum_of_rms += sqrt(squares / bones);
            frames++;
            squares = bones = 0;
        }
    }
    print_message("%s: %.3f\n", name, sum_of_rms / frames);
    assert_near(sum_of_rms / frames, 0, limit);
}

TEST(large_rigs_match_bullet_275) {
    check_large_rig("appearance_tk", 0.10);
    check_large_rig("heavy", 0.18);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_camera_is_where_mmd_puts_it),
                                       cmocka_unit_test(legs_are_where_mmd_puts_them),
                                       cmocka_unit_test(real_dances_match_an_independent_solver),
                                       cmocka_unit_test(small_scenes_match_bullet_275),
                                       cmocka_unit_test(large_rigs_match_bullet_275)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
