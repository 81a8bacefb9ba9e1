#include "physics/schedule.h"

Schedule odori_schedule_create(Arena *arena, int32_t block_capacity, int32_t lanes) {
    Schedule schedule = {.items = NEW_UNSET(arena, int32_t, block_capacity * lanes)};
    schedule.a = NEW_UNSET(arena, int32_t, block_capacity * lanes);
    schedule.b = NEW_UNSET(arena, int32_t, block_capacity * lanes);
    schedule.fill = NEW_UNSET(arena, int32_t, block_capacity);
    schedule.next_open = NEW_UNSET(arena, int32_t, block_capacity);
    return schedule;
}

static void begin(World *world, Schedule *schedule) {
    schedule->block_count = 0;
    memset(world->first_free_block, 0, (size_t)(world->body_count + 1) * sizeof(int32_t));
}

INLINE void place(World *world, Schedule *schedule, int32_t item, int32_t a, int32_t b) {
    int32_t *first_free = world->first_free_block;
    int32_t earliest = max_int(first_free[a], first_free[b]);
    int32_t block = earliest;
    while (block < schedule->block_count && schedule->fill[block] == world->lanes) {
        block = schedule->next_open[block];
    }
    if (block == schedule->block_count) {
        schedule->fill[block] = 0;
        schedule->next_open[block] = ++schedule->block_count;
    }
    if (block != earliest) { // spares the next item the walk over full blocks
        schedule->next_open[earliest] = block;
    }
    int32_t slot = block * world->lanes + schedule->fill[block]++;
    schedule->items[slot] = item;
    schedule->a[slot] = a;
    schedule->b[slot] = b;
    first_free[a] = (block + 1) & world->bounds.dynamic[a];
    first_free[b] = (block + 1) & world->bounds.dynamic[b];
}

static void fill_with_blanks(const World *world, Schedule *schedule, int32_t blank_item) {
    int32_t lanes = world->lanes;
    int32_t ground = world->body_count;
    for (int32_t block = 0; block < schedule->block_count; block++) {
        for (int32_t slot = block * lanes + schedule->fill[block]; slot < (block + 1) * lanes;
             slot++) {
            schedule->items[slot] = blank_item;
            schedule->a[slot] = schedule->b[slot] = ground;
        }
    }
}

void odori_schedule_joints(World *world, const int32_t *order) {
    begin(world, &world->joint_schedule);
    for (int32_t i = 0; i < world->joint_count; i++) {
        const Leash *ends = &world->leashes[order[i]];
        if (is_dynamic(world, ends->a) || is_dynamic(world, ends->b)) {
            place(world, &world->joint_schedule, order[i], ends->a, ends->b);
        }
    }
    fill_with_blanks(world, &world->joint_schedule, world->joint_count);
}

// Bullet solves contacts in the order in which it happened to find their pairs, so any order is
// as faithful. Giving each the lowest colour that neither of its bodies has yet, and going colour
// by colour, needs the fewest blocks.
void odori_schedule_contacts(World *world) {
    uint64_t *taken = world->colors_taken;
    memset(taken, 0, (size_t)(world->body_count + 1) * sizeof *taken);
    int32_t starts[MAX_BODY_CONTACTS + 2] = {0};
    for (int32_t i = 1; i < world->contact_count; i++) {
        Pair pair = world->contacts[i].pair;
        uint64_t unused = ~(taken[pair.a] | taken[pair.b]);
        uint64_t lowest = unused & -unused;
        taken[pair.a] |= is_dynamic(world, pair.a) ? lowest : 0;
        taken[pair.b] |= is_dynamic(world, pair.b) ? lowest : 0;
        int color = unused ? __builtin_ctzll(unused) : MAX_BODY_CONTACTS;
        world->contact_colors[i] = (uint8_t)color;
        starts[color + 1]++;
    }
    for (int color = 0; color < MAX_BODY_CONTACTS; color++) {
        starts[color + 1] += starts[color];
    }
    int32_t colored_count = starts[MAX_BODY_CONTACTS];
    for (int32_t i = 1; i < world->contact_count; i++) {
        world->contact_order[starts[world->contact_colors[i]]++] = i;
    }
    begin(world, &world->contact_schedule);
    for (int32_t i = 0; i < colored_count; i++) {
        int32_t contact = world->contact_order[i];
        Pair pair = world->contacts[contact].pair;
        place(world, &world->contact_schedule, contact, pair.a, pair.b);
    }
    fill_with_blanks(world, &world->contact_schedule, 0);
}
