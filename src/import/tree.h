// The files under a folder or in a zip, read the same way.
#ifndef ODORI_IMPORT_TREE_H
#define ODORI_IMPORT_TREE_H

#include "base/arena.h"

typedef struct Entry {
    const char *path; // from the tree's top, in whatever code page it was stored in
    uint64_t zip_index;
} Entry;

// It takes its memory, and its job, from `arena`.
typedef struct Tree {
    Arena *arena;
    const char *folder; // with links resolved; NULL for a zip
    struct zip *zip;
    Entry *entries; // shallow ones first in a folder
    int32_t count, capacity;
    bool listed, past_limits;
} Tree;

// These fail the job if the input cannot be opened.
Tree odori_tree_of_folder(Arena *arena, const char *path);
Tree odori_tree_of_zip(Arena *arena, const char *path);
void odori_tree_close(Tree *tree);

// Fills `entries`, up to the limits. Hidden files and links to folders are passed over.
void odori_tree_list(Tree *tree);

// Where a path really leads, if that is a plain file; else NULL. A relative one starts at the top.
const char *odori_tree_resolve(const Tree *tree, const char *path);

// Whether a resolved path is under the tree's folder.
bool odori_tree_holds(const Tree *tree, const char *resolved);

// In bytes, once unpacked; 0 if it cannot be opened.
uint64_t odori_tree_size(const Tree *tree, const Entry *entry);

// Reads up to `size` bytes from an entry's start, and returns how many. Never fails.
size_t odori_tree_peek(const Tree *tree, const Entry *entry, uint8_t *bytes, size_t size);

// `data` is NULL if the job of `into` has failed.
odori_bytes odori_tree_read(const Tree *tree, const Entry *entry, Arena *into);

#endif
