// The odori command: a thin front over the public headers.
#include "console.h"
#include "options.h"
#include "system.h"
#include "view_controls.h"

#include <odori/package.h>

#include <errno.h>
#include <string.h>

static const Command commands[] = {
    {"convert", CONVERT, "INPUT... -o OUT", "Turn a model and motions into another format.",
     "Inputs come in any order: at most one model (PMX, PMD, or a folder or zip that holds one)\n"
     "and any number of VMD and VPD files. Motions merge; for each track the last file wins.\n\n"
     "  .glb .gltf  the model, animated with IK and physics baked, and any camera and light\n"
     "  .vrm        the model as a VRM 1.0 avatar\n"
     "  .vrma       the motion as a VRM animation, for any avatar\n"
     "  .json       the animation's curves\n"
     "  .pmx        the model\n"
     "  .vmd        the merged motion\n"
     "  .vpd        one frame of it\n\n"
     "Examples: odori convert model.pmx dance.vmd -o dance.glb\n"
     "          odori convert model.pmx motions/*.vmd --out-dir dances",
     convert_command},
    {"sample", SAMPLE, "INPUT... [--frames LIST]",
     "Print poses, morphs, the camera or vertices as TSV.",
     "Frames are MMD's, 30 a second, and may be fractional. Physics runs from the start, so the\n"
     "values are those that convert bakes.\n\n"
     "Example: odori sample model.pmx dance.vmd --frames 0,7.5,10-20",
     sample_command},
    {"info", INFO, "FILE", "Show a file's names, terms and counts.",
     "A model's comment is where its author states what you may do with it.", info_command},
    {"check", CHECK, "INPUT...", "Say what is wrong with a model and motions, and what to do.",
     "Lists repairs, missing textures, tracks that the model lacks, and what the target format\n"
     "cannot hold. The exit status is 1 only if the files cannot be used.",
     check_command},
    {"render", RENDER, "INPUT... -o OUT", "Draw a picture or a video, as MMD would.",
     "Needs no display and no graphics card. Without a camera motion, the camera follows the "
     "model.\n\n"
     "  .png        one frame\n"
     "  .mp4 .webm  a video, through ffmpeg\n\n"
     "Example: odori render model.pmx dance.vmd --audio song.wav -o dance.mp4",
     render_command},
    {"view", VIEW, "[INPUT]...", "Play a model and motions in a window.",
     "Drop a model or motions on the window to load them.\n\n" VIEW_CONTROLS, view_command},
    {"bench", BENCH, "MODEL MOTION", "Time loading, posing, physics and skinning.",
     "One thread; each figure is the best of several runs.", bench_command},
};

enum { COMMAND_COUNT = sizeof commands / sizeof commands[0] };

static void print_overview(FILE *stream) {
    fprintf(stream,
            "odori plays MikuMikuDance models and motions as MMD does, and converts them.\n\n"
            "Usage: odori COMMAND [OPTION]... INPUT...\n\n");
    for (int i = 0; i < COMMAND_COUNT; i++) {
        fprintf(stream, "  %-9s%s\n", commands[i].name, commands[i].summary);
    }
    fprintf(
        stream,
        "\nExample: odori convert model.pmx dance.vmd -o dance.glb\n\n"
        "'odori COMMAND --help' lists a command's options; 'odori --version' tells the version.\n"
        "Exit status: 0 done, 1 bad input or failed work, 2 bad usage.\n");
}

static void print_version(void) {
    const char *features = odori_convert_features();
    printf("odori %s (%d SIMD lanes on this CPU)\n", odori_version(), odori_simd_lanes());
    printf("Names and text: %s\n", *features ? features : "built-in tables only");
#ifdef ODORI_WITH_RENDERER
    puts("Renderer: OpenGL ES");
#else
    puts("Renderer: none");
#endif
}

static int dispatch(int argc, const char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    bool wants_help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
                      strcmp(argv[1], "help") == 0;
    for (int i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            return run_command(&commands[i], argc - 1, argv + 1);
        }
        if (wants_help && argc > 2 && strcmp(argv[2], commands[i].name) == 0) {
            return run_command(&commands[i], 2, (const char *[]){argv[2], "--help", NULL});
        }
    }
    if (wants_help) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    if (strcmp(argv[1], "--version") == 0 || strcmp(argv[1], "-V") == 0) {
        print_version();
        return EXIT_DONE;
    }
    return usage_error(NULL, "there is no command \"%s\"", argv[1]);
}

int main(int argc, const char **argv) {
    argv = start_process(&argc, argv);
    if (!argv) {
        report_failure("out of memory");
        return EXIT_FAILED;
    }
    int status = dispatch(argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_DONE) {
        report_failure("cannot write the output: %s", strerror(errno));
        return EXIT_FAILED;
    }
    return status;
}
