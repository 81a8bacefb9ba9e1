// Opens an input and chooses the model in it.
#include "import/package.h"

#include "base/text.h"
#include "import/disk.h"

#include <odori/limits.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 12 };

typedef struct Survey {
    int32_t *models; // entries
    int32_t model_count;
    const Entry *motion, *archive, *unreadable_model; // any one of each
} Survey;

static bool has_extension(const char *path, const char *extension) {
    size_t length = strlen(path);
    size_t size = strlen(extension);
    return length >= size && odori_same_ignoring_case(path + length - size, extension, size);
}

static Survey survey(const Tree *tree) {
    Survey found = {.models = NEW(tree->arena, int32_t, tree->count)};
    for (int32_t i = 0; found.models && i < tree->count; i++) {
        const Entry *entry = &tree->entries[i];
        uint8_t start[32];
        odori_file_kind kind =
            odori_identify(start, odori_tree_peek(tree, entry, start, sizeof start));
        if (kind == ODORI_FILE_PMX || kind == ODORI_FILE_PMD) {
            found.models[found.model_count++] = i;
        } else if (kind == ODORI_FILE_VMD || kind == ODORI_FILE_VPD) {
            found.motion = entry;
        } else if (kind == ODORI_FILE_ZIP) {
            found.archive = entry;
        } else if (tree->zip &&
                   (has_extension(entry->path, ".pmx") || has_extension(entry->path, ".pmd"))) {
            found.unreadable_model = entry;
        }
    }
    return found;
}

// 3 for its whole path, 2 for its file name with or without the extension, 1 for a part, else 0.
static int rate_match(odori_package *package, const Entry *entry, const char *wanted) {
    int best = 0;
    for (int code_page = 0; code_page < CODE_PAGE_COUNT; code_page++) {
        const char *spelled = odori_spell(&package->speller, entry->path, code_page);
        const char *path = spelled ? odori_fold_path(package->speller.arena, spelled) : "";
        const char *name = odori_file_name(path);
        const char *rest = strncmp(name, wanted, strlen(wanted)) == 0 ? name + strlen(wanted) : "?";
        int rating = strcmp(path, wanted) == 0                       ? 3
                     : rest[0] == '\0' || rest == strrchr(name, '.') ? 2
                                                                     : strstr(path, wanted) != NULL;
        best = rating > best ? rating : best;
    }
    return best;
}

// Returns a place in `found->models`, or ODORI_NONE unless exactly one model fits best.
static int32_t choose_by_name(odori_package *package, const Survey *found, const char *name) {
    const char *wanted = odori_fold_path(package->speller.arena, name);
    int32_t chosen = ODORI_NONE;
    int best = 0;
    for (int32_t i = 0; i < found->model_count && wanted[0]; i++) {
        int rating = rate_match(package, &package->input.tree.entries[found->models[i]], wanted);
        chosen = rating > best ? i : rating == best ? ODORI_NONE : chosen;
        best = rating > best ? rating : best;
    }
    char *end = NULL;
    long number = strtol(name, &end, 10);
    return best < 2 && *end == '\0' && number >= 1 && number <= found->model_count
               ? (int32_t)number - 1
               : chosen;
}

static void ask_for_choice(odori_package *package, const Survey *found, const char *name) {
    Arena *arena = package->speller.arena;
    char list[600] = "";
    size_t used = 0;
    int32_t listed = 0;
    for (; listed < found->model_count && listed < MOST_LISTED; listed++) {
        const char *path = odori_spell_for_display(
            &package->speller, package->input.tree.entries[found->models[listed]].path);
        size_t length =
            (size_t)snprintf(list + used, sizeof list - used, " %d) %.250s;", listed + 1, path);
        if (used + length >= sizeof list) {
            break;
        }
        used += length;
    }
    list[used] = '\0';
    const char *problem =
        name ? odori_arena_print(arena, "no one model inside is called \"%.60s\"", name)
             : odori_arena_print(arena, "there are %d models inside", found->model_count);
    odori_fail(arena->job, ODORI_ERROR_MISMATCH,
               "%s:%s%s choose one with --model NAME or --model NUMBER", problem ? problem : "",
               list, listed < found->model_count ? " and more;" : "");
}

static int32_t choose_by_hook(odori_package *package, const Survey *found,
                              const odori_package_options *options) {
    Arena *arena = package->speller.arena;
    const char **paths = NEW(arena, const char *, found->model_count);
    for (int32_t i = 0; paths && i < found->model_count; i++) {
        paths[i] = odori_spell_for_display(&package->speller,
                                           package->input.tree.entries[found->models[i]].path);
    }
    int32_t chosen =
        paths ? options->choose(arena->job->host.user, paths, found->model_count) : ODORI_NONE;
    return chosen >= 0 && chosen < found->model_count ? chosen : ODORI_NONE;
}

static void report_no_model(odori_package *package, const Survey *found) {
    Job *job = package->speller.arena->job;
    const Entry *other = found->archive ? found->archive : found->motion;
    if (!other) {
        odori_fail(job, ODORI_ERROR_FORMAT, "there is no PMX or PMD model inside");
        return;
    }
    odori_fail(
        job, ODORI_ERROR_FORMAT,
        "there is no PMX or PMD model inside; to use the %s \"%.200s\", %s",
        found->archive ? "zip" : "motion", odori_spell_for_display(&package->speller, other->path),
        package->input.tree.zip ? "unpack it and give odori that file" : "give odori that file");
}

static const Entry *choose_model(odori_package *package, const odori_package_options *options) {
    const char *name = options->model;
    Tree *tree = &package->input.tree;
    Job *job = tree->arena->job;
    odori_tree_list(tree);
    if (tree->past_limits) {
        odori_fail(job, ODORI_ERROR_LIMIT,
                   "it holds over %d files, or folders over %d deep, which are the limits; give "
                   "odori the model's own file or folder",
                   ODORI_MAX_PACKAGE_FILES, ODORI_MAX_FOLDER_DEPTH);
    }
    Survey found = survey(tree);
    if (job->failed || !found.models) {
        return NULL;
    }
    if (found.model_count == 0) {
        if (!found.unreadable_model) { // reading that one says what is wrong, such as a password
            report_no_model(package, &found);
        }
        return found.unreadable_model;
    }
    int32_t chosen = name                     ? choose_by_name(package, &found, name)
                     : found.model_count == 1 ? 0
                     : options->choose        ? choose_by_hook(package, &found, options)
                                              : ODORI_NONE;
    if (chosen == ODORI_NONE) {
        ask_for_choice(package, &found, name);
        return NULL;
    }
    return &tree->entries[found.models[chosen]];
}

static void load_chosen(Job *job, odori_package *package, const char *path,
                        const odori_package_options *options) {
    Arena *arena = odori_object_arena(package);
    const Entry *entry = choose_model(package, options);
    if (!entry) {
        return;
    }
    package->model_entry = entry->path;
    job->source = package->display_path =
        odori_arena_print(arena, "%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/",
                          odori_spell_for_display(&package->speller, entry->path));
    Arena scratch = odori_arena(job);
    odori_bytes bytes = odori_tree_read(&package->input.tree, entry, &scratch);
    odori_error error;
    if (bytes.data) {
        odori_load_options loading = {&job->host, .name = package->display_path};
        package->model = odori_model_load(bytes.data, bytes.size, &loading, &error);
    }
    if (bytes.data && !package->model) {
        odori_fail_with(job, &error);
    }
    odori_arena_release(&scratch);
}

static Company company_in(const Tree *tree) {
    char home[PATH_CAPACITY];
    if (odori_disk_home(home)) {
        size_t length = strlen(home);
        if (strcmp(tree->folder, home) == 0 || odori_tree_holds(tree, home)) {
            return COMPANY_CERTAIN;
        }
        if (strncmp(tree->folder, home, length) == 0 &&
            strrchr(tree->folder, '/') == tree->folder + length) {
            return COMPANY_LIKELY;
        }
    }
    char temporary[PATH_CAPACITY];
    return odori_disk_temporary(temporary) && strcmp(tree->folder, temporary) == 0 ? COMPANY_LIKELY
                                                                                   : COMPANY_NONE;
}

static void load_loose_file(Job *job, odori_package *package, const char *path) {
    Arena *arena = odori_object_arena(package);
    odori_error error;
    package->model = odori_model_load_file(path, &(odori_load_options){.host = &job->host}, &error);
    if (!package->model) {
        odori_fail_with(job, &error);
    }
    const char *name = odori_disk_file_name(path);
    package->display_path = odori_arena_print(arena, "%s", path);
    package->model_entry = odori_arena_print(arena, "%s", name);
    const char *folder = odori_arena_print(arena, "%.*s.", (int)(name - path), path);
    if (folder) {
        package->input.tree = odori_tree_of_folder(arena, folder);
    }
    if (package->input.tree.folder) {
        package->company = company_in(&package->input.tree);
    }
}

static void open_input(Job *job, odori_package *package, const char *path,
                       const odori_package_options *options) {
    Arena *arena = package->speller.arena = odori_object_arena(package);
    package->texture_root.tree = options->texture_root
                                     ? odori_tree_of_folder(arena, options->texture_root)
                                     : (Tree){.arena = arena};
    if (odori_disk_kind(path) == DISK_FOLDER) {
        package->input.tree = odori_tree_of_folder(arena, path);
        load_chosen(job, package, path, options);
    } else if (odori_identify_file(path) == ODORI_FILE_ZIP) {
        package->input.tree = odori_tree_of_zip(arena, path);
        load_chosen(job, package, path, options);
    } else {
        load_loose_file(job, package, path);
    }
    if (package->display_path) {
        odori_utf8_clean((char *)package->display_path);
    }
}

odori_package *odori_package_open(const char *path, const odori_package_options *given,
                                  odori_error *error) {
    odori_package_options options = OPTIONS_OR_DEFAULT(odori_package_options, given);
    Job job;
    odori_job_begin(&job, options.host, path);
    odori_package *package = odori_object_new(&job, sizeof *package);
    if (package) {
        open_input(&job, package, path, &options);
    }
    if (!odori_job_end(&job, error)) {
        odori_package_free(package);
        return NULL;
    }
    return package;
}

void odori_package_free(odori_package *package) {
    if (package) {
        odori_model_free(package->model);
        odori_tree_close(&package->input.tree);
        odori_speller_close(&package->speller);
    }
    odori_object_free(package);
}

const odori_model *odori_package_model(const odori_package *package) {
    return package->model;
}

const char *odori_package_model_path(const odori_package *package) {
    return package->display_path;
}
