// Finds the pairs of bodies that may collide and whose bounds overlap.
//
// Neighbours in a model's list are nearly always parts of one strand or panel, so each run of
// LANES bodies gets bounds of its own, and only runs that overlap are compared body by body.
#include "physics/wide/stages.h"

// One entry of a Bounds, in every lane.
typedef struct Probe {
    Wide min[3], max[3];
    Mask groups, masks, dynamic;
} Probe;

INLINE Probe probe_of(const Bounds *bounds, int32_t index) {
    Probe probe = {.groups = bounds->groups[index] + (Mask){0},
                   .masks = bounds->masks[index] + (Mask){0},
                   .dynamic = bounds->dynamic[index] + (Mask){0}};
    UNROLLED
    for (int i = 0; i < 3; i++) {
        probe.min[i] = splat(bounds->min[i][index]);
        probe.max[i] = splat(bounds->max[i][index]);
    }
    return probe;
}

// A bit for each of the entries from `first` on that the probe may collide with.
INLINE uint32_t overlaps(const Probe *probe, const Bounds *bounds, int32_t first) {
    Wide separation = splat(0);
    UNROLLED
    for (int i = 0; i < 3; i++) {
        separation =
            wide_max(separation, wide_max(probe->min[i] - wide_load(bounds->max[i] + first),
                                          wide_load(bounds->min[i] + first) - probe->max[i]));
    }
    Mask needs_dynamic = probe->dynamic | mask_load(bounds->dynamic + first);
    Mask sees = probe->masks & mask_load(bounds->groups + first) & needs_dynamic;
    Mask is_seen = probe->groups & mask_load(bounds->masks + first);
    return mask_bits((separation == 0) & (sees != 0) & (is_seen != 0));
}

// The lanes from `first` on whose index is at least `least`.
INLINE uint32_t lanes_from(int32_t first, int32_t least) {
    return UINT32_MAX << min_int(max_int(least - first, 0), LANES);
}

static void bound_block(const Bounds *bodies, const Bounds *blocks, int32_t block) {
    int32_t first = block * LANES;
    UNROLLED
    for (int i = 0; i < 3; i++) {
        blocks->min[i][block] = least_lane(wide_load(bodies->min[i] + first));
        blocks->max[i][block] = -least_lane(-wide_load(bodies->max[i] + first));
    }
    int32_t groups = 0, masks = 0, dynamic = 0;
    for (int32_t body = first; body < first + LANES; body++) {
        groups |= bodies->groups[body];
        masks |= bodies->masks[body];
        dynamic |= bodies->dynamic[body];
    }
    blocks->groups[block] = groups;
    blocks->masks[block] = masks;
    blocks->dynamic[block] = dynamic;
}

// Lists the first bodies of the blocks, from this one on, that this one overlaps.
static int32_t list_near_blocks(World *world, int32_t block, int32_t block_count) {
    Probe probe = probe_of(&world->block_bounds, block);
    int32_t count = 0;
    for (int32_t first = block / LANES * LANES; first < block_count; first += LANES) {
        uint32_t hits = overlaps(&probe, &world->block_bounds, first) & lanes_from(first, block);
        while (hits) {
            world->near_blocks[count++] = (first + take_lowest_bit(&hits)) * LANES;
        }
    }
    return count;
}

void WIDE(odori_find_pairs)(World *world) {
    const Bounds bounds = world->bounds;
    int32_t block_count = world->body_count / LANES + 1;
    for (int32_t block = 0; block < block_count; block++) {
        bound_block(&bounds, &world->block_bounds, block);
    }
    Pair *pairs = world->pairs;
    int32_t count = 0;
    int32_t capacity = world->pair_capacity;
    for (int32_t block = 0; block < block_count; block++) {
        int32_t near_count = list_near_blocks(world, block, block_count);
        int32_t end = min_int((block + 1) * LANES, world->body_count);
        for (int32_t a = block * LANES; a < end && near_count > 0; a++) {
            Probe probe = probe_of(&bounds, a);
            for (int32_t i = 0; i < near_count; i++) {
                int32_t first = world->near_blocks[i];
                uint32_t hits = overlaps(&probe, &bounds, first) & lanes_from(first, a + 1);
                while (hits && count < capacity) {
                    pairs[count++] = (Pair){a, first + take_lowest_bit(&hits)};
                }
            }
        }
    }
    world->pair_count = count;
}
