#include "physics/islands.h"

#include "base/disjoint_sets.h"

// A cluster is a set of dynamic bodies held together by joints. Clusters never change, so a step
// only has to find which of them overlap.
struct Islands {
    bool known;
    int32_t cluster_count; // numbered from 1; cluster 0 stands for every kinematic body
    int32_t *cluster_of;   // for each body
    int32_t *roots;        // a union-find forest, over bodies at first and then over clusters
    int32_t *last_roots;
    int32_t *keys, *order; // for each joint
};

Islands *odori_islands_create(Arena *arena, int32_t body_count, int32_t joint_count) {
    Islands islands = {.cluster_of = NEW(arena, int32_t, body_count)};
    islands.roots = NEW(arena, int32_t, body_count);
    islands.last_roots = NEW(arena, int32_t, body_count);
    islands.keys = NEW(arena, int32_t, joint_count);
    islands.order = NEW(arena, int32_t, joint_count);
    return COPY(arena, Islands, &islands, 1);
}

void odori_islands_forget(Islands *islands) {
    islands->known = false;
}

// Clusters are numbered in the order of the roots that Bullet gives them, since that is the order
// of their keys.
static void find_clusters(const World *world, Islands *islands) {
    int32_t *roots = islands->roots;
    for (int32_t i = 0; i < world->body_count; i++) {
        roots[i] = i;
    }
    for (int32_t i = 0; i < world->joint_count; i++) {
        const Leash *ends = &world->leashes[i];
        if (is_dynamic(world, ends->a) && is_dynamic(world, ends->b)) {
            int32_t root_b = find_root(roots, ends->b);
            roots[find_root(roots, ends->a)] = root_b;
        }
    }
    islands->cluster_count = 0;
    for (int32_t i = 0; i < world->body_count; i++) {
        islands->cluster_of[i] =
            is_dynamic(world, i) && roots[i] == i ? ++islands->cluster_count : 0;
    }
    for (int32_t i = 0; i < world->body_count; i++) {
        islands->cluster_of[i] = islands->cluster_of[find_root(roots, i)];
    }
}

// An island takes the number of its last cluster, so it keeps its key while the same clusters
// touch, whichever of their bodies do.
static void join_clusters(const World *world, Islands *islands) {
    int32_t *roots = islands->roots;
    for (int32_t i = 0; i <= islands->cluster_count; i++) {
        roots[i] = i;
    }
    for (int32_t i = 0; i < world->pair_count; i++) {
        int32_t a = islands->cluster_of[world->pairs[i].a];
        int32_t b = islands->cluster_of[world->pairs[i].b];
        if ((roots[a] != roots[b]) & (a != 0) & (b != 0)) {
            a = find_root(roots, a);
            b = find_root(roots, b);
            roots[min_int(a, b)] = max_int(a, b);
        }
    }
    for (int32_t i = islands->cluster_count; i > 0; i--) {
        roots[i] = roots[roots[i]];
    }
}

static void swap(int32_t *items, int32_t i, int32_t j) {
    int32_t item = items[i];
    items[i] = items[j];
    items[j] = item;
}

// Hoare's quicksort with the middle key as pivot. The two sides are independent, so taking the
// smaller first bounds the stack without changing the result.
static void sort_joints(int32_t *keys, int32_t *order, int32_t count) {
    struct Range {
        int32_t low, high;
    } pending[32] = {{0, count - 1}};
    for (int depth = 1; depth > 0;) {
        struct Range range = pending[--depth];
        while (range.low < range.high) {
            int32_t pivot = keys[(range.low + range.high) / 2];
            int32_t i = range.low;
            int32_t j = range.high;
            while (i <= j) {
                while (keys[i] < pivot) {
                    i++;
                }
                while (pivot < keys[j]) {
                    j--;
                }
                if (i <= j) {
                    swap(keys, i, j);
                    swap(order, i++, j--);
                }
            }
            struct Range left = {range.low, j};
            struct Range right = {i, range.high};
            bool left_is_smaller = j - range.low < range.high - i;
            pending[depth++] = left_is_smaller ? right : left;
            range = left_is_smaller ? left : right;
        }
    }
}

const int32_t *odori_order_joints(World *world) {
    Islands *islands = world->islands;
    if (!islands->known) {
        find_clusters(world, islands);
    }
    join_clusters(world, islands);
    size_t size = (size_t)(islands->cluster_count + 1) * sizeof(int32_t);
    if (islands->known && memcmp(islands->roots, islands->last_roots, size) == 0) {
        return NULL;
    }
    islands->known = true;
    memcpy(islands->last_roots, islands->roots, size);
    for (int32_t i = 0; i < world->joint_count; i++) {
        const Leash *ends = &world->leashes[i];
        int32_t body = is_dynamic(world, ends->a) ? ends->a : ends->b;
        islands->keys[i] = islands->roots[islands->cluster_of[body]];
        islands->order[i] = i;
    }
    sort_joints(islands->keys, islands->order, world->joint_count);
    return islands->order;
}
