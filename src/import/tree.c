#include "import/tree.h"

#include "base/file.h"
#include "import/disk.h"

#include <odori/limits.h>

#include <zip.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Tree odori_tree_of_folder(Arena *arena, const char *path) {
    char resolved[PATH_CAPACITY];
    if (!odori_disk_resolve(path, resolved)) {
        odori_fail(arena->job, ODORI_ERROR_IO, "cannot open the folder %.300s: %s", path,
                   strerror(errno));
        return (Tree){.arena = arena};
    }
    return (Tree){arena, .folder = odori_arena_print(arena, "%s", resolved)};
}

Tree odori_tree_of_zip(Arena *arena, const char *path) {
    int code = 0;
    Tree tree = {arena, .zip = zip_open(path, ZIP_RDONLY, &code)};
    if (!tree.zip) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        odori_fail(arena->job, ODORI_ERROR_FORMAT,
                   "the zip is damaged or cut short (%s); download it again",
                   zip_error_strerror(&error));
        zip_error_fini(&error);
    }
    return tree;
}

void odori_tree_close(Tree *tree) {
    if (tree->zip) {
        zip_discard(tree->zip);
    }
    tree->zip = NULL;
}

static void add_entry(Tree *list, const char *path, uint64_t zip_index) {
    list->past_limits |= list->count == ODORI_MAX_PACKAGE_FILES;
    Entry *entries = list->count == ODORI_MAX_PACKAGE_FILES
                         ? NULL
                         : odori_arena_grow(list->arena, list->entries, list->count,
                                            &list->capacity, sizeof(Entry));
    if (entries) {
        list->entries = entries;
        entries[list->count++] = (Entry){path, zip_index};
    }
}

// macOS adds a "._" twin for each file, which starts like none of them.
static bool is_hidden(const char *path) {
    const char *slash = strrchr(path, '/');
    return (slash ? slash[1] : path[0]) == '.';
}

static void list_zip(Tree *tree) {
    zip_int64_t count = zip_get_num_entries(tree->zip, 0);
    for (zip_int64_t i = 0; i < count && !tree->past_limits; i++) {
        const char *path = zip_get_name(tree->zip, (zip_uint64_t)i, ZIP_FL_ENC_RAW);
        if (path && path[0] && path[strlen(path) - 1] != '/' && !is_hidden(path)) {
            add_entry(tree, path, (uint64_t)i);
        }
    }
}

static int compare_entries(const void *left, const void *right) {
    return strcmp(((const Entry *)left)->path, ((const Entry *)right)->path);
}

static void sort_from(Tree *list, int32_t first) {
    if (list->count > first) {
        qsort(list->entries + first, (size_t)(list->count - first), sizeof(Entry), compare_entries);
    }
}

typedef struct Listing {
    Tree *files, *folders;
    const char *prefix;
    uint64_t depth;
} Listing;

static bool add_listed(void *context, const char *name, bool is_folder) {
    const Listing *listing = context;
    if (!is_hidden(name)) {
        add_entry(is_folder ? listing->folders : listing->files,
                  odori_arena_print(listing->files->arena, "%s%s%s", listing->prefix, name,
                                    is_folder ? "/" : ""),
                  listing->depth + 1);
    }
    return !listing->files->past_limits && !listing->folders->past_limits;
}

// `prefix` is empty or ends in a slash. Subfolders join `folders`, whose `zip_index` is their
// depth.
static void list_one_folder(Tree *tree, Tree *folders, const char *prefix, uint64_t depth) {
    const char *path = odori_arena_print(tree->arena, "%s/%s", tree->folder, prefix);
    int32_t first_file = tree->count;
    int32_t first_folder = folders->count;
    if (path) {
        odori_disk_list(path, add_listed, &(Listing){tree, folders, prefix, depth});
    }
    sort_from(tree, first_file);
    sort_from(folders, first_folder);
}

void odori_tree_list(Tree *tree) {
    if (tree->listed) {
        return;
    }
    if (tree->zip) {
        list_zip(tree);
    }
    Tree folders = {.arena = tree->arena};
    if (tree->folder) {
        add_entry(&folders, "", 0);
    }
    for (int32_t i = 0; i < folders.count && !tree->past_limits; i++) {
        tree->past_limits =
            folders.past_limits || folders.entries[i].zip_index > ODORI_MAX_FOLDER_DEPTH;
        list_one_folder(tree, &folders, folders.entries[i].path, folders.entries[i].zip_index);
    }
    tree->listed = !tree->arena->job->failed;
    tree->count = tree->listed ? tree->count : 0;
}

// A pipe or a device would never end, so only plain files count. Windows would send the user's
// credentials to any server that a model names, so those outside the tree are not looked at.
static bool resolve(const Tree *tree, const char *path, char resolved[PATH_CAPACITY]) {
    char joined[PATH_CAPACITY];
    int length = odori_disk_is_absolute(path)
                     ? snprintf(joined, sizeof joined, "%s", path)
                     : snprintf(joined, sizeof joined, "%s/%s", tree->folder, path);
    return length < PATH_CAPACITY &&
           (!odori_disk_is_remote(path) || odori_tree_holds(tree, path)) &&
           odori_disk_resolve(joined, resolved) && odori_disk_kind(resolved) == DISK_FILE;
}

const char *odori_tree_resolve(const Tree *tree, const char *path) {
    char resolved[PATH_CAPACITY];
    return tree->folder && resolve(tree, path, resolved)
               ? odori_arena_print(tree->arena, "%s", resolved)
               : NULL;
}

bool odori_tree_holds(const Tree *tree, const char *resolved) {
    size_t length = tree->folder ? strlen(tree->folder) : 0;
    return length > 0 && strncmp(resolved, tree->folder, length) == 0 &&
           (resolved[length] == '/' || length == 1);
}

static FILE *open_entry(const Tree *tree, const Entry *entry) {
    char resolved[PATH_CAPACITY];
    return resolve(tree, entry->path, resolved) && odori_tree_holds(tree, resolved)
               ? odori_open_file(resolved)
               : NULL;
}

uint64_t odori_tree_size(const Tree *tree, const Entry *entry) {
    if (tree->zip) {
        zip_stat_t status;
        return zip_stat_index(tree->zip, entry->zip_index, 0, &status) == 0 ? status.size : 0;
    }
    FILE *file = open_entry(tree, entry);
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    if (file) {
        fclose(file);
    }
    return size > 0 ? (uint64_t)size : 0;
}

size_t odori_tree_peek(const Tree *tree, const Entry *entry, uint8_t *bytes, size_t size) {
    if (tree->zip) {
        zip_file_t *file = zip_fopen_index(tree->zip, entry->zip_index, 0);
        zip_int64_t count = file ? zip_fread(file, bytes, size) : 0;
        if (file) {
            zip_fclose(file);
        }
        return count > 0 ? (size_t)count : 0;
    }
    FILE *file = open_entry(tree, entry);
    size_t count = file ? fread(bytes, 1, size, file) : 0;
    if (file) {
        fclose(file);
    }
    return count;
}

// Asking for one byte more than the stated size makes libzip check the CRC, and shows up an entry
// that lies about its size without ever unpacking the rest.
static odori_bytes read_zip_entry(zip_t *zip, uint64_t index, Arena *into) {
    zip_stat_t status;
    zip_file_t *file =
        zip_stat_index(zip, index, 0, &status) == 0 ? zip_fopen_index(zip, index, 0) : NULL;
    if (!file) {
        odori_fail(into->job, ODORI_ERROR_FORMAT,
                   "cannot unpack it (%s); unpack the zip yourself and give odori the folder",
                   zip_strerror(zip));
        return (odori_bytes){0};
    }
    uint8_t *data = odori_check_file_size(into->job, status.size)
                        ? NEW_UNSET(into, uint8_t, status.size)
                        : NULL;
    uint8_t past_end;
    if (data && (zip_fread(file, data, status.size) != (zip_int64_t)status.size ||
                 zip_fread(file, &past_end, 1) != 0)) {
        odori_fail(into->job, ODORI_ERROR_FORMAT,
                   "it is damaged inside the zip; download that again");
    }
    zip_fclose(file);
    return into->job->failed ? (odori_bytes){0} : (odori_bytes){data, (size_t)status.size};
}

odori_bytes odori_tree_read(const Tree *tree, const Entry *entry, Arena *into) {
    if (tree->zip) {
        return read_zip_entry(tree->zip, entry->zip_index, into);
    }
    const char *path = odori_disk_is_absolute(entry->path)
                           ? entry->path
                           : odori_arena_print(into, "%s/%s", tree->folder, entry->path);
    return path ? odori_read_file(into, path) : (odori_bytes){0};
}
