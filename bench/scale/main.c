// Converts a usual model and motion, and a pair ten times the size, and compares what they cost.
// Usage: odori-scale PATH_TO_ODORI    Its files go in the current folder.
#include "crowd.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 5, LARGEST_RATIO = 12 };

typedef struct Size {
    int figure_count;
    const char *model, *motion, *output;
    double seconds, megabytes; // the least of the runs
} Size;

static struct rusage wait_for(pid_t child) {
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0) {
        fprintf(stderr, "odori-scale: a step failed\n");
        exit(EXIT_FAILURE);
    }
    return usage;
}

// In a process of its own, since a child's peak memory starts from its parent's.
static void generate(const Size *size) {
    pid_t child = fork();
    if (child == 0) {
        _exit(!write_crowd(size->figure_count, size->model, size->motion));
    }
    wait_for(child);
}

static void measure(const char *odori, Size *size) {
    pid_t child = fork();
    if (child == 0) {
        execl(odori, odori, "convert", size->model, size->motion, "--quiet", "-o", size->output,
              (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    struct rusage usage = wait_for(child);
    double seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                     (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    size->seconds = fmin(size->seconds, seconds);
    size->megabytes = fmin(size->megabytes, (double)usage.ru_maxrss / 1024);
    remove(size->output);
}

int main(int count, char **arguments) {
    if (count != 2) {
        fprintf(stderr, "Usage: odori-scale PATH_TO_ODORI\n");
        return EXIT_FAILURE;
    }
    Size usual = {1, "usual.pmx", "usual.vmd", "usual.glb", INFINITY, INFINITY};
    Size large = {10, "large.pmx", "large.vmd", "large.glb", INFINITY, INFINITY};
    generate(&usual);
    generate(&large);
    for (int run = 0; run < RUNS; run++) {
        measure(arguments[1], &usual);
        measure(arguments[1], &large);
    }
    double time_ratio = large.seconds / usual.seconds;
    double memory_ratio = large.megabytes / usual.megabytes;
    printf("               usual  ten times   ratio (at most %d)\n", LARGEST_RATIO);
    printf("CPU seconds %8.2f %10.2f %7.1f\n", usual.seconds, large.seconds, time_ratio);
    printf("peak MB     %8.0f %10.0f %7.1f\n", usual.megabytes, large.megabytes, memory_ratio);
    return time_ratio <= LARGEST_RATIO && memory_ratio <= LARGEST_RATIO ? EXIT_SUCCESS
                                                                        : EXIT_FAILURE;
}
