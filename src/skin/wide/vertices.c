// Skins LANES vertices at a time. Compiled once for each SIMD width.
#include "base/wide_vector.h"
#include "skin/skin.h"

typedef struct Vertices {
    Wide3 position, normal;
} Vertices;

INLINE Wide3 load3(const float lanes[3][SKIN_BLOCK], int32_t lane) {
    return (Wide3){wide_load(lanes[0] + lane), wide_load(lanes[1] + lane),
                   wide_load(lanes[2] + lane)};
}

INLINE Wide3 splat_vec3(Vec3 v) {
    return splat3(v.x, v.y, v.z);
}

INLINE Vertices blend_linearly(const odori_skin *skin, int32_t block, int32_t lane, Vertices rest) {
    Wide3 axes[3] = {0};
    Wide3 translation = {0};
    for (int32_t i = skin->first_shares[block]; i < skin->first_shares[block + 1]; i++) {
        const SkinBone *bone = &skin->bones[skin->share_bones[i]];
        Wide weight = wide_load(skin->share_weights[i] + lane);
        UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            axes[axis] = add_scaled3(axes[axis], splat_vec3(bone->axes[axis]), weight);
        }
        translation = add_scaled3(translation, splat_vec3(bone->translation), weight);
    }
    return (Vertices){add3(from_axes(axes, rest.position), translation),
                      from_axes(axes, rest.normal)};
}

typedef struct Influence {
    Wide4 rotation;
    Wide3 translation;
    Wide weight;
} Influence;

INLINE Influence gather_influence(const odori_skin *skin, const TwistBlock *twist, int slot,
                                  int32_t lane) {
    const int32_t *bones = twist->bones[slot] + lane;
    Wide4 last_four = GATHER(skin->bones, axes[2].z, bones);
    return (Influence){GATHER(skin->bones, rotation, bones),
                       {last_four.y, last_four.z, last_four.w},
                       wide_load(twist->weights[slot] + lane)};
}

// MMD blends the two rotations by a normalised lerp, not a slerp.
static Vertices blend_spherically(const odori_skin *skin, const TwistBlock *twist, int32_t lane,
                                  Vertices rest) {
    Influence ends[2] = {gather_influence(skin, twist, 0, lane),
                         gather_influence(skin, twist, 1, lane)};
    Wide second = negate_if(dot4(ends[0].rotation, ends[1].rotation) < 0, ends[1].weight);
    Wide4 turn =
        normalize4(add_scaled4(scale4(ends[0].rotation, ends[0].weight), ends[1].rotation, second));
    Wide3 position = rotate3(turn, sub3(rest.position, load3(twist->centre, lane)));
    UNROLLED
    for (int i = 0; i < 2; i++) {
        Wide3 pivot =
            add3(rotate3(ends[i].rotation, load3(twist->pivots[i], lane)), ends[i].translation);
        position = add_scaled3(position, pivot, ends[i].weight);
    }
    return (Vertices){position, rotate3(turn, rest.normal)};
}

static Vertices blend_dual_quaternions(const odori_skin *skin, const TwistBlock *twist,
                                       int32_t lane, Vertices rest) {
    Wide4 real = {0};
    Wide4 twice_dual = {0};
    Wide4 first = gather_influence(skin, twist, 0, lane).rotation;
    for (int slot = 0; slot < 4; slot++) {
        Influence bone = gather_influence(skin, twist, slot, lane);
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
    Vertices rest = {load3(source->positions, lane), load3(source->normals, lane)};
    Vertices posed = blend_linearly(skin, block, lane, rest);
    const TwistBlock *twist = skin->twists[block];
    if (twist) {
        Mask skinning = mask_load(twist->skinning + lane);
        if (mask_bits(skinning == ODORI_SDEF)) {
            posed = pick_vertices(skinning == ODORI_SDEF,
                                  blend_spherically(skin, twist, lane, rest), posed);
        }
        if (mask_bits(skinning == ODORI_QDEF)) {
            posed = pick_vertices(skinning == ODORI_QDEF,
                                  blend_dual_quaternions(skin, twist, lane, rest), posed);
        }
    }
    return posed;
}

// Writes lanes `from` up to `to`; `vertex` is lane 0's.
INLINE void store3(float *base, size_t stride, int32_t vertex, int from, int to, Wide3 value,
                   Vec3 factors) {
    Quad quads[LANES];
    Wide4 scaled = {value.x * factors.x, value.y * factors.y, value.z * factors.z, value.z};
    scatter4(quads, (LaneRecords){sizeof(Quad), NULL}, scaled);
    char *first = (char *)base + stride * (size_t)vertex;
    for (int lane = from; lane < to; lane++) {
        memcpy(first + stride * (size_t)lane, &quads[lane], sizeof(Vec3));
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
