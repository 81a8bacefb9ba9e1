// Saving and restoring a world. Everything else in it is worked out again by each step.
#include "physics/state.h"

typedef struct SavedBody {
    Velocity velocity;
    Transform pose;
    int32_t dynamic;
} SavedBody;

typedef struct Snapshot {
    _Alignas(16) int32_t manifold_count;
    _Alignas(16) SavedBody bodies[]; // and then the manifolds
} Snapshot;

static size_t size_with(const World *world, int32_t manifold_count) {
    return sizeof(Snapshot) + sizeof(SavedBody) * (size_t)world->body_count +
           sizeof(Manifold) * (size_t)manifold_count;
}

// Real rigs average under one touching pair for every two bodies.
size_t odori_world_usual_snapshot_size(const World *world) {
    return size_with(world, world->body_count);
}

size_t odori_world_save(const World *world, void *memory, size_t room) {
    size_t size = size_with(world, world->manifold_count);
    if (size <= room) {
        Snapshot *snapshot = memory;
        snapshot->manifold_count = world->manifold_count;
        for (int32_t i = 0; i < world->body_count; i++) {
            snapshot->bodies[i] =
                (SavedBody){world->velocities[i], odori_world_pose(world, i), is_dynamic(world, i)};
        }
        memcpy(snapshot->bodies + world->body_count, world->manifolds,
               sizeof(Manifold) * (size_t)world->manifold_count);
    }
    return size;
}

void odori_world_restore(World *world, const void *memory) {
    const Snapshot *snapshot = memory;
    for (int32_t i = 0; i < world->body_count; i++) {
        odori_world_place(world, i, snapshot->bodies[i].pose);
        odori_world_set_dynamic(world, i, snapshot->bodies[i].dynamic);
        world->velocities[i] = snapshot->bodies[i].velocity;
    }
    world->manifold_count = snapshot->manifold_count;
    memcpy(world->manifolds, snapshot->bodies + world->body_count,
           sizeof(Manifold) * (size_t)world->manifold_count);
}
