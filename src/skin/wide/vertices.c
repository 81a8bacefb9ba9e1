// Skins LANES vertices at a time. Compiled once for each SIMD width.
#include "base/wide_vector.h"
#include "skin/skin.h"

typedef struct Vertices {
    Wide3 position, normal;
} Vertices;

INLINE Wide3 load3(const Lanes3 *block, uint32_t lane) {
    return (Wide3){wide_load(block->lanes[0] + lane), wide_load(block->lanes[1] + lane),
                   wide_load(block->lanes[2] + lane)};
}

INLINE Vertices load_vertices(const SkinBlock *block, uint32_t lane) {
    return (Vertices){load3(&block->positions, lane), load3(&block->normals, lane)};
}

INLINE Wide4 splat_quat(Quat q) {
    return with_w(splat3(q.x, q.y, q.z), splat(q.w));
}

typedef struct Matrix {
    Wide3 axes[3], translation;
} Matrix;

INLINE Matrix weigh_share(const odori_skin *skin, int32_t share) {
    const SkinBone *bone = &skin->bones[skin->share_bones[share]];
    Wide weight = wide_load(skin->share_weights + (size_t)share * LANES);
    return (Matrix){{scale3(splat_vec3(bone->axes[0]), weight),
                     scale3(splat_vec3(bone->axes[1]), weight),
                     scale3(splat_vec3(bone->axes[2]), weight)},
                    scale3(splat_vec3(bone->translation), weight)};
}

INLINE Matrix blend_linearly(const odori_skin *skin, uint32_t run) {
    Matrix sum = weigh_share(skin, skin->first_shares[run]);
    for (int32_t i = skin->first_shares[run] + 1; i < skin->first_shares[run + 1]; i++) {
        Matrix share = weigh_share(skin, i);
        UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            sum.axes[axis] = add3(sum.axes[axis], share.axes[axis]);
        }
        sum.translation = add3(sum.translation, share.translation);
    }
    return sum;
}

INLINE Vertices move_by(Matrix matrix, Vertices rest) {
    return (Vertices){add3(from_axes(matrix.axes, rest.position), matrix.translation),
                      from_axes(matrix.axes, rest.normal)};
}

typedef struct Influence {
    Wide4 rotation;
    Wide3 translation;
    Wide weight;
} Influence;

INLINE Influence gather_influence(const odori_skin *skin, const QdefBlock *qdef, int slot,
                                  uint32_t lane) {
    const int32_t *bones = qdef->bones[slot] + lane;
    Wide4 last_four = GATHER(skin->bones, axes[2].z, bones);
    return (Influence){GATHER(skin->bones, rotation, bones),
                       {last_four.y, last_four.z, last_four.w},
                       wide_load(qdef->weights[slot] + lane)};
}

// For one pair of bones: MMD's normalised lerp, yet to be normalised, and what the lever adds.
typedef struct Bend {
    Wide4 turn;
    Wide3 shift;
} Bend;

INLINE Bend bend_of(const SdefPair *pair, const SdefBlock *sdef, uint32_t lane) {
    Wide3 apart[3] = {splat_vec3(pair->axes_apart[0]), splat_vec3(pair->axes_apart[1]),
                      splat_vec3(pair->axes_apart[2])};
    return (Bend){add_scaled4(splat_quat(pair->first), splat_quat(pair->to_second),
                              wide_load(sdef->second_weight + lane)),
                  from_axes(apart, load3(&sdef->lever, lane))};
}

// SDEF is Q (p - C) + w0 S0 C0 + w1 S1 C1. As w0 C0 + w1 C1 = C, the last two terms are the linear
// blend of C, which the caller adds, and (Q0 - Q1) w0 (C0 - C).
INLINE Vertices turn_about_centre(const odori_skin *skin, const Twists *twists, uint32_t lane,
                                  Vertices rest) {
    const SdefBlock *sdef = twists->sdef;
    Bend bend = bend_of(&skin->pairs[sdef->pairs[0]], sdef, lane);
    for (int32_t i = 1; i < twists->pair_count; i++) {
        Mask uses_pair = mask_load(sdef->pair_of + lane) == sdef->pairs[i];
        Bend other = bend_of(&skin->pairs[sdef->pairs[i]], sdef, lane);
        bend = (Bend){pick4(uses_pair, other.turn, bend.turn),
                      pick3(uses_pair, other.shift, bend.shift)};
    }
    WideAxes axes = axes_of_scaled(bend.turn);
    return (Vertices){
        add3(from_axes(axes.axis, sub3(rest.position, load3(&sdef->centre, lane))), bend.shift),
        from_axes(axes.axis, rest.normal)};
}

static Vertices blend_dual_quaternions(const odori_skin *skin, const QdefBlock *qdef, uint32_t lane,
                                       const SkinBlock *source) {
    Vertices rest = load_vertices(source, lane);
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

INLINE Vertices skin_lanes(const odori_skin *skin, uint32_t first, bool has_twists) {
    uint32_t lane = first % SKIN_BLOCK;
    const SkinBlock *source = &skin->blocks[first / SKIN_BLOCK];
    const Twists *twists = &skin->twists[first / SKIN_BLOCK];
    Vertices posed;
    if (has_twists && twists->sdef) {
        Vertices turned = turn_about_centre(skin, twists, lane, load_vertices(source, lane));
        Matrix matrix = blend_linearly(skin, first / LANES);
        Mask is_sdef = mask_load(twists->sdef->pair_of + lane) != 0;
        Vertices rest = load_vertices(source, lane);
        rest.position = pick3(is_sdef, load3(&twists->sdef->centre, lane), rest.position);
        posed = move_by(matrix, rest);
        posed = pick_vertices(
            is_sdef, (Vertices){add3(posed.position, turned.position), turned.normal}, posed);
    } else {
        Matrix matrix = blend_linearly(skin, first / LANES);
        posed = move_by(matrix, load_vertices(source, lane));
    }
    if (has_twists && twists->qdef) {
        Mask is_qdef = wide_load(twists->qdef->weights[0] + lane) > 0;
        posed =
            pick_vertices(is_qdef, blend_dual_quaternions(skin, twists->qdef, lane, source), posed);
    }
    return posed;
}

enum { TILE = 256 }; // vertices, whose results stay in the nearest cache

INLINE void store_vertices(Vertices posed, float *positions, float *normals) {
    Wide3 normal = normalize3(posed.normal);
    store_interleaved(positions, posed.position.x, posed.position.y, posed.position.z);
    store_interleaved(normals, normal.x, normal.y, normal.z);
}

INLINE bool has_twists(const odori_skin *skin, uint32_t vertex) {
    const Twists *twists = &skin->twists[vertex / SKIN_BLOCK];
    return twists->sdef || twists->qdef;
}

// Writes packed results for whole runs, from `first` until `end` or a block of the other kind.
// Returns where it stopped.
INLINE uint32_t skin_stretch(const odori_skin *skin, uint32_t first, uint32_t end, float *positions,
                             float *normals, bool twisted) {
    const odori_skin copy = *skin; // which no store can change
    for (; first < end && has_twists(&copy, first) == twisted; first += LANES) {
        store_vertices(skin_lanes(&copy, first, twisted), positions, normals);
        positions += 3 * LANES;
        normals += 3 * LANES;
    }
    return first;
}

// Each kind has a loop of its own, so that the plain one keeps its sums in registers.
static void skin_runs(const odori_skin *skin, uint32_t first, uint32_t end, float *positions,
                      float *normals) {
    for (uint32_t at = first; at < end;) {
        size_t done = 3 * (size_t)(at - first);
        at = has_twists(skin, at)
                 ? skin_stretch(skin, at, end, positions + done, normals + done, true)
                 : skin_stretch(skin, at, end, positions + done, normals + done, false);
    }
}

static void copy_out(float *base, size_t stride, uint32_t first, uint32_t count,
                     const float *packed) {
    char *out = (char *)base + stride * first;
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        memcpy(out + stride * i, packed + 3 * i, sizeof(Vec3));
    }
}

// For what cannot be written in place: parts of runs, strides, and results that are not wanted.
static void skin_in_tiles(const odori_skin *skin, uint32_t first, uint32_t end,
                          const odori_skin_output *output) {
    _Alignas(Wide) float positions[3 * TILE];
    _Alignas(Wide) float normals[3 * TILE];
    while (first < end) {
        uint32_t skip = first % LANES;
        uint32_t count = end - first < TILE - skip ? end - first : TILE - skip;
        skin_runs(skin, first - skip, first + count, positions, normals);
        if (output->positions) {
            copy_out(output->positions, output->position_stride, first, count,
                     positions + 3 * skip);
        }
        if (output->normals) {
            copy_out(output->normals, output->normal_stride, first, count, normals + 3 * skip);
        }
        first += count;
    }
}

void WIDE(odori_skin_vertices)(const odori_skin *skin, int32_t first, int32_t end,
                               const odori_skin_output *output) {
    uint32_t whole_first = (uint32_t)round_up_to(first, LANES);
    uint32_t whole_end = (uint32_t)end / LANES * LANES;
    if (whole_first < whole_end && output->positions && output->normals &&
        output->position_stride == sizeof(Vec3) && output->normal_stride == sizeof(Vec3)) {
        skin_in_tiles(skin, (uint32_t)first, whole_first, output);
        skin_runs(skin, whole_first, whole_end, output->positions + 3 * (size_t)whole_first,
                  output->normals + 3 * (size_t)whole_first);
        first = (int32_t)whole_end;
    }
    skin_in_tiles(skin, (uint32_t)first, (uint32_t)end, output);
}
