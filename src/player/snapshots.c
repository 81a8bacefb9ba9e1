#include "player/snapshots.h"

#define MOST_BYTES ((size_t)256 << 20) // a longer motion gets its snapshots further apart

Snapshots odori_snapshots_create(Arena *arena, const World *world, int64_t interval,
                                 int64_t last_step) {
    size_t size = odori_world_usual_snapshot_size(world);
    int64_t most = (int64_t)(MOST_BYTES / size);
    interval = last_step / interval < most ? interval : last_step / most + 1;
    Snapshots snapshots = {interval, .capacity = (int32_t)(last_step / interval) + 1};
    snapshots.room = size * (size_t)snapshots.capacity;
    snapshots.starts = NEW(arena, size_t, snapshots.capacity + 1);
    snapshots.memory = NEW_UNSET(arena, char, snapshots.room);
    return snapshots;
}

void odori_snapshots_offer(Snapshots *snapshots, const World *world, int64_t step) {
    if (snapshots->count < snapshots->capacity && step == snapshots->count * snapshots->interval) {
        size_t start = snapshots->starts[snapshots->count];
        size_t end =
            start + odori_world_save(world, snapshots->memory + start, snapshots->room - start);
        if (end <= snapshots->room) {
            snapshots->starts[++snapshots->count] = end;
        }
    }
}

int64_t odori_snapshots_find(const Snapshots *snapshots, int64_t step) {
    if (snapshots->count == 0) {
        return -1;
    }
    int64_t index = step / snapshots->interval;
    return (index < snapshots->count ? index : snapshots->count - 1) * snapshots->interval;
}

void odori_snapshots_restore(const Snapshots *snapshots, World *world, int64_t step) {
    odori_world_restore(world, snapshots->memory + snapshots->starts[step / snapshots->interval]);
}
