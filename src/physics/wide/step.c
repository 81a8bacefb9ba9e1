// One step, in the order of Bullet 2.75.
#include "physics/islands.h"
#include "physics/manifold.h"
#include "physics/schedule.h"
#include "physics/wide/stages.h"

// MMD's own addition: a body that has been torn far from its joint is put back, at rest.
static void pull_leashes(World *world) {
    for (int32_t i = 0; i < world->joint_count; i++) {
        const Leash *leash = &world->leashes[i];
        Vec3 anchor = world->bodies[leash->a].position;
        Vec3 apart = vec3_sub(world->bodies[leash->b].position, anchor);
        float squared = vec3_dot(apart, apart);
        if (squared >= leash->snapping_squared && is_dynamic(world, leash->b)) {
            world->bodies[leash->b].position =
                vec3_add_scaled(anchor, apart, leash->length / sqrtf(squared));
            world->velocities[leash->b] = (Velocity){0};
        }
    }
}

void WIDE(odori_step)(World *world) {
    WIDE(odori_begin_bodies)(world);

    WIDE(odori_find_pairs)(world);
    WIDE(odori_test_pairs)(world);
    odori_update_manifolds(world);

    const int32_t *new_order = odori_order_joints(world);
    if (new_order) {
        odori_schedule_joints(world, new_order);
    }
    odori_schedule_contacts(world);

    WIDE(odori_prepare_joints)(world);
    WIDE(odori_prepare_contacts)(world);
    for (int iteration = 0; iteration < SOLVER_ITERATIONS; iteration++) {
        WIDE(odori_solve_joints)(world);
        WIDE(odori_solve_contacts)(world);
    }
    WIDE(odori_keep_contact_impulses)(world);

    WIDE(odori_move_bodies)(world);
    pull_leashes(world);
}
