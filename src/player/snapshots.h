// States of the physics at even steps, kept in memory that is set aside at the start.
#ifndef ODORI_PLAYER_SNAPSHOTS_H
#define ODORI_PLAYER_SNAPSHOTS_H

#include "physics/world.h"

// Zeroed, it keeps nothing.
typedef struct Snapshots {
    int64_t interval; // steps; snapshot i is of step i * interval
    int32_t count, capacity;
    size_t *starts; // of each in `memory`, and where the last ends
    char *memory;
    size_t room;
} Snapshots;

Snapshots odori_snapshots_create(Arena *arena, const World *world, int64_t interval,
                                 int64_t last_step);

// Keeps the world's state if it is the next one that is due, and there is room.
void odori_snapshots_offer(Snapshots *snapshots, const World *world, int64_t step);

// The step of the last snapshot at or before `step`, or -1.
int64_t odori_snapshots_find(const Snapshots *snapshots, int64_t step);

void odori_snapshots_restore(const Snapshots *snapshots, World *world, int64_t step);

#endif
