// Finds the file that a texture's path means: as written, then as Windows would read it, then by
// its name alone. Wherever a path or a link leads, the file must lie inside the input or the
// texture root, so a model cannot pull the user's other files into an output. A model file that
// lies among those files is kept out of their subfolders.
#include "import/package.h"

#include <string.h>

// Whether a folded path from the model's folder stays there, or enters a folder named for textures.
static bool is_usual_place(const char *path) {
    static const char *const starts[] = {"tex", "toon", "sph", "spa", "テクスチャ", "贴图"};
    size_t length = strcspn(path, "/");
    bool is_usual = path[length] == '\0';
    for (int i = 0; i < COUNT_OF(starts); i++) {
        is_usual |= strncmp(path, starts[i], strlen(starts[i])) == 0;
    }
    return is_usual;
}

static void index_entry(odori_package *package, Shelf *shelf, int32_t index) {
    const char *stored = shelf->tree.entries[index].path;
    for (int code_page = 0; code_page < CODE_PAGE_COUNT; code_page++) {
        const char *spelled = odori_spell(&package->speller, stored, code_page);
        if (spelled && (code_page == 0 || spelled != stored)) {
            const char *path = odori_fold_path(shelf->tree.arena, spelled);
            const char *name = odori_file_name(path);
            odori_name_add(&shelf->by_path, path, strlen(path), index);
            if (shelf != &package->input || package->company == COMPANY_NONE ||
                is_usual_place(path)) {
                odori_name_add(&shelf->by_name, name, strlen(name), index);
            }
        }
    }
}

// Windows' own archiver has written backslashes into zips. A byte that only looks like one, in a
// two-byte character, makes the folder too long, and then no file is preferred.
static size_t folder_length_of(const char *path) {
    size_t length = strlen(path);
    char separator = strchr(path, '/') ? '/' : '\\';
    while (length > 0 && path[length - 1] != separator) {
        length--;
    }
    return length;
}

// Files under the model's own folder go first, and so win over others of the same name.
static void index_shelf(odori_package *package, Shelf *shelf) {
    if (shelf->indexed) {
        return;
    }
    odori_tree_list(&shelf->tree);
    shelf->by_path = shelf->by_name = (NameTable){.arena = shelf->tree.arena};
    size_t folder_length = folder_length_of(package->model_entry);
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t i = 0; i < shelf->tree.count; i++) {
            bool is_near =
                strncmp(shelf->tree.entries[i].path, package->model_entry, folder_length) == 0;
            if (is_near == (pass == 0)) {
                index_entry(package, shelf, i);
            }
        }
    }
    shelf->indexed = !shelf->tree.arena->job->failed;
}

// Takes a file on disk if it is one that may be read. Returns whether it did.
static bool take_file(const odori_package *package, const Tree *tree, const char *path,
                      Location *location) {
    const char *resolved = path ? odori_tree_resolve(tree, path) : NULL;
    if (!resolved) {
        return false;
    }
    const Tree *input = &package->input.tree;
    const Tree *root = &package->texture_root.tree;
    bool is_in_input =
        odori_tree_holds(input, resolved) &&
        (package->company != COMPANY_CERTAIN ||
         is_usual_place(odori_fold_path(input->arena, resolved + strlen(input->folder))));
    if (!is_in_input && !odori_tree_holds(root, resolved)) {
        location->is_outside = true;
        return false;
    }
    *location = (Location){is_in_input ? input : root, .entry = {resolved, 0}};
    return true;
}

static bool take_listed(const odori_package *package, const Shelf *shelf, const NameTable *table,
                        const char *key, Location *location) {
    int32_t index = odori_name_find(table, key, strlen(key));
    if (index == ODORI_NONE) {
        return false;
    }
    if (shelf->tree.zip) {
        *location = (Location){&shelf->tree, .entry = shelf->tree.entries[index]};
        return true;
    }
    return take_file(package, &shelf->tree, shelf->tree.entries[index].path, location);
}

static bool is_absolute(const char *path) {
    return path[0] == '/' || (path[0] && path[1] == ':');
}

// `path` as seen from the folder of `model`, whose own slashes may lean either way.
static const char *beside(Arena *arena, const char *model, const char *path) {
    const char *joined =
        is_absolute(path) ? path : odori_arena_print(arena, "%s/../%s", model, path);
    return odori_fold_path(arena, joined ? joined : "");
}

Location odori_locate_texture(odori_package *package, const char *written) {
    Arena *arena = odori_object_arena(package);
    Shelf *input = &package->input;
    Shelf *root = &package->texture_root;
    Location location = {0};
    char *path = odori_arena_print(arena, "%s", written);
    if (!path) {
        return location;
    }
    for (char *slash = strchr(path, '\\'); slash; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
    const char *model = package->model_entry;
    const char *exact = is_absolute(path)
                            ? path
                            : odori_arena_print(arena, "%.*s%s",
                                                (int)(odori_file_name(model) - model), model, path);
    if (take_file(package, &input->tree, exact, &location) ||
        take_file(package, &root->tree, path, &location)) {
        return location;
    }
    index_shelf(package, input);
    bool leaves_input = is_absolute(path);
    for (int code_page = 0; code_page < CODE_PAGE_COUNT && !leaves_input; code_page++) {
        const char *spelled = odori_spell(&package->speller, model, code_page);
        const char *key = spelled ? beside(arena, spelled, path) : "";
        if (take_listed(package, input, &input->by_path, key, &location)) {
            return location;
        }
        leaves_input = strncmp(key, "../", 3) == 0;
    }
    const char *name = odori_file_name(odori_fold_path(arena, path));
    if (take_listed(package, input, &input->by_name, name, &location)) {
        return location;
    }
    index_shelf(package, root);
    take_listed(package, root, &root->by_name, name, &location);
    location.is_outside |= leaves_input && !location.tree;
    return location;
}
