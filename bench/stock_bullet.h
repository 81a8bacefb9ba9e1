// Stock Bullet 3.24 behind a C interface: the benchmark's baseline, and the tests' oracle for
// collisions.
#ifndef ODORI_BENCH_STOCK_BULLET_H
#define ODORI_BENCH_STOCK_BULLET_H

#include <odori/model.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct BulletWorld BulletWorld;

// The model's bodies and joints with MMD's settings, and nothing of Bullet's overridden.
BulletWorld *bullet_create(const odori_model *model);
void bullet_destroy(BulletWorld *world);

// One step of 1/60 s. `poses` has one for each body; those that follow bones go there.
void bullet_step(BulletWorld *world, const odori_transform *poses);

typedef struct BulletShape {
    odori_shape shape;
    odori_vec3 size;
    odori_transform pose;
} BulletShape;

typedef struct BulletPoint {
    odori_vec3 on_b, normal; // the normal points from b to a
    float gap;
} BulletPoint;

// Returns the number of points, at most 4. A NULL `b` is the ground.
int bullet_collide(const BulletShape *a, const BulletShape *b, BulletPoint *points);

#ifdef __cplusplus
}
#endif

#endif
