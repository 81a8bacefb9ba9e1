// Skins LANES vertices at a time. Compiled once for each SIMD width.
#include "base/wide_vector.h"
#include "skin/skin.h"

typedef struct Vertices {
    Wide3 position, normal;
} Vertices;

INLINE Wide3 load3(const Lanes3 *block, int32_t lane) {
    return (Wide3){wide_load(block->lanes[0] + lane), wide_load(block->lanes[1] + lane),
                   wide_load(block->lanes[2] + lane)};
}

INLINE Wide4 splat_quat(Quat q) {
    return with_w(splat3(q.x, q.y, q.z), splat(q.w));
}

typedef struct Matrix {
    Wide3 axes[3], translation;
} Matrix;

INLINE Matrix weigh_share(const odori_skin *skin, int32_t share, int32_t lane) {
    const SkinBone *bone = &skin->bones[skin->share_bones[share]];
    Wide weight = wide_load(skin->share_weights[share] + lane);
    return (Matrix){{scale3(splat_vec3(bone->axes[0]), weight),
                     scale3(splat_vec3(bone->axes[1]), weight),
                     scale3(splat_vec3(bone->axes[2]), weight)},
                    scale3(splat_vec3(bone->translation), weight)};
}

INLINE Vertices blend_linearly(const odori_skin *skin, int32_t block, int32_t lane, Vertices rest) {
    Matrix sum = weigh_share(skin, skin->first_shares[block], lane);
    for (int32_t i = skin->first_shares[block] + 1; i < skin->first_shares[block + 1]; i++) {
        Matrix share = weigh_share(skin, i, lane);
        UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            sum.axes[axis] = add3(sum.axes[axis], share.axes[axis]);
        }
        sum.translation = add3(sum.translation, share.translation);
    }
    return (Vertices){add3(from_axes(sum.axes, rest.position), sum.translation),
                      from_axes(sum.axes, rest.normal)};
}

typedef struct Influence {
    Wide4 rotation;
    Wide3 translation;
    Wide weight;
} Influence;

INLINE Influence gather_influence(const odori_skin *skin, const QdefBlock *qdef, int slot,
                                  int32_t lane) {
    const int32_t *bones = qdef->bones[slot] + lane;
    Wide4 last_four = GATHER(skin->bones, axes[2].z, bones);
    return (Influence){GATHER(skin->bones, rotation, bones),
                       {last_four.y, last_four.z, last_four.w},
                       wide_load(qdef->weights[slot] + lane)};
}

// SDEF is Q (p - C) + w0 S0 C0 + w1 S1 C1. As w0 C0 + w1 C1 = C, the last two terms are the linear
// blend of C, which the caller adds, and (Q0 - Q1) w0 (C0 - C). MMD's Q is a normalised lerp.
INLINE Vertices turn_about_centre(const odori_skin *skin, const Twists *twists, int32_t lane,
                                  Vertices rest) {
    const SdefBlock *sdef = twists->sdef;
    Wide weight = wide_load(sdef->second_weight + lane);
    Wide4 turn = {0};
    Wide3 shift = {0};
    for (int32_t i = 0; i < twists->pair_count; i++) {
        const SkinBone *first = &skin->bones[sdef->pairs[i][0]];
        const SkinBone *second = &skin->bones[sdef->pairs[i][1]];
        Wide4 blended = add_scaled4(
            scale4(splat_quat(first->rotation), 1.0f - weight), splat_quat(second->rotation),
            weight * copysignf(1, quat_dot(first->rotation, second->rotation)));
        Wide3 apart[3];
        UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            apart[axis] = sub3(splat_vec3(first->axes[axis]), splat_vec3(second->axes[axis]));
        }
        Mask uses_pair = mask_load(sdef->pair_of + lane) == i + 1;
        turn = pick4(uses_pair, blended, turn);
        shift = pick3(uses_pair, from_axes(apart, load3(&sdef->lever, lane)), shift);
    }
    WideAxes axes = axes_of_scaled(turn);
    return (Vertices){
        add3(from_axes(axes.axis, sub3(rest.position, load3(&sdef->centre, lane))), shift),
        from_axes(axes.axis, rest.normal)};
}

static Vertices blend_dual_quaternions(const odori_skin *skin, const QdefBlock *qdef, int32_t lane,
                                       const SkinBlock *source) {
    Vertices rest = {load3(&source->positions, lane), load3(&source->normals, lane)};
    Wide4 real = {0};
    Wide4 twice_dual = {0};
    Wide4 first = gather_influence(skin, qdef, 0, lane).rotation;
    for (int slot = 0; slot < 4; slot++) {
        Influence bone = gather_influence(skin, qdef, slot, lane);
        Wide weight = negate_if(dot4(bone.rotation, first) < 0, bone.weight);
        real = add_scaled4(real, bone.rotation, weight);
        twice_dual = add_scaled4(
            twice_dual, multiply4(with_w(bone.translation, splat(0)), bone.rotation), weight);
    }
    Wide scale = inverse_length(dot4(real, real));
    real = scale4(real, scale);
    Wide3 translation = scale3(xyz(multiply4(twice_dual, conjugate4(real))), scale);
    return (Vertices){add3(rotate3(real, rest.position), translation), rotate3(real, rest.normal)};
}

INLINE Vertices pick_vertices(Mask condition, Vertices yes, Vertices no) {
    return (Vertices){pick3(condition, yes.position, no.position),
                      pick3(condition, yes.normal, no.normal)};
}

INLINE Vertices skin_lanes(const odori_skin *skin, int32_t first) {
    int32_t block = first / SKIN_BLOCK;
    int32_t lane = first % SKIN_BLOCK;
    const SkinBlock *source = &skin->blocks[block];
    Vertices rest = {load3(&source->positions, lane), load3(&source->normals, lane)};
    const Twists *twists = &skin->twists[block];
    Vertices posed;
    if (twists->sdef) {
        Mask is_sdef = mask_load(twists->sdef->pair_of + lane) != 0;
        Vertices turned = turn_about_centre(skin, twists, lane, rest);
        Wide3 point = pick3(is_sdef, load3(&twists->sdef->centre, lane), rest.position);
        posed = blend_linearly(skin, block, lane, (Vertices){point, rest.normal});
        posed = pick_vertices(
            is_sdef, (Vertices){add3(posed.position, turned.position), turned.normal}, posed);
    } else {
        posed = blend_linearly(skin, block, lane, rest);
    }
    if (twists->qdef) {
        Mask is_qdef = wide_load(twists->qdef->weights[0] + lane) > 0;
        posed =
            pick_vertices(is_qdef, blend_dual_quaternions(skin, twists->qdef, lane, source), posed);
    }
    return posed;
}

// Writes lanes `from` up to `to`; `vertex` is lane 0's.
INLINE void store3(float *base, size_t stride, int32_t vertex, int from, int to, Wide3 value,
                   Vec3 factors) {
    char *first = (char *)base + stride * (size_t)vertex;
    bool is_direct = to - from == LANES && stride == sizeof(Vec3);
    float packed[3 * LANES];
    store_interleaved(is_direct ? (float *)(void *)first : packed, value.x * factors.x,
                      value.y * factors.y, value.z * factors.z);
    if (is_direct) {
        return;
    }
    if (to - from == LANES) {
        UNROLLED
        for (int lane = 0; lane < LANES; lane++) {
            memcpy(first + stride * (size_t)lane, &packed[3 * lane], sizeof(Vec3));
        }
        return;
    }
    for (int lane = from; lane < to; lane++) {
        memcpy(first + stride * (size_t)lane, &packed[3 * lane], sizeof(Vec3));
    }
}

void WIDE(odori_skin_vertices)(const odori_skin *skin, int32_t first, int32_t end,
                               const odori_skin_output *given) {
    const odori_skin_output output = *given;
    Vec3 point_factors = space_point(&skin->space, (Vec3){1, 1, 1});
    Vec3 direction_factors = space_direction(&skin->space, (Vec3){1, 1, 1});
    for (int32_t vertex = first / LANES * LANES; vertex < end; vertex += LANES) {
        Vertices posed = skin_lanes(skin, vertex);
        int from = max_int(first - vertex, 0);
        int to = min_int(end - vertex, LANES);
        if (output.positions) {
            store3(output.positions, output.position_stride, vertex, from, to, posed.position,
                   point_factors);
        }
        if (output.normals) {
            store3(output.normals, output.normal_stride, vertex, from, to, normalize3(posed.normal),
                   direction_factors);
        }
    }
}
