// Several floats handled as one, by GCC's and Clang's vector extensions.
//
// Hot loops are written once over these types. The build compiles them for each width, with
// ODORI_LANES set to 4, 8 or 16; other files get 4. Every operation is plain IEEE arithmetic
// within one lane, so a result never depends on the width or the platform.
#ifndef ODORI_BASE_LANES_H
#define ODORI_BASE_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifndef ODORI_LANES
#define ODORI_LANES 4
#endif

#if ODORI_LANES > 4
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

enum { LANES = ODORI_LANES, MAX_LANES = 16 };

// Gives a function that is compiled for each width a name of its own.
#define WIDE(name) WIDE_PASTE(name, ODORI_LANES)
#define WIDE_PASTE(name, lanes) WIDE_PASTE_EXPANDED(name, lanes)
#define WIDE_PASTE_EXPANDED(name, lanes) name##_x##lanes

// Declares such a function in every width, and picks one of them.
#ifdef __x86_64__
#define DECLARE_WIDE(type, name) type name##_x4, name##_x8, name##_x16
#define PICK_WIDE(name, lanes) ((lanes) == 16 ? name##_x16 : (lanes) == 8 ? name##_x8 : name##_x4)
#else
#define DECLARE_WIDE(type, name) type name##_x4
#define PICK_WIDE(name, lanes) name##_x4
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

typedef float Wide __attribute__((vector_size(4 * LANES)));
typedef int32_t Mask __attribute__((vector_size(4 * LANES))); // also serves as wide integers
typedef float Quad __attribute__((vector_size(16)));
typedef uint32_t FourWords __attribute__((vector_size(16)));

// For the few operations that the extensions lack or that compilers do not recognise.
#if ODORI_LANES == 16
#define X86(operation) _mm512_##operation##_ps
#elif ODORI_LANES == 8
#define X86(operation) _mm256_##operation##_ps
#elif defined(__SSE2__)
#define X86(operation) _mm_##operation##_ps
#endif

INLINE Wide splat(float value) {
    return value - (Wide){0}; // subtracting keeps the sign of zero
}

INLINE Wide wide_load(const float *values) {
    Wide result;
    memcpy(&result, values, sizeof result);
    return result;
}

INLINE Mask mask_load(const int32_t *values) {
    Mask result;
    memcpy(&result, values, sizeof result);
    return result;
}

INLINE void wide_store(float *values, Wide wide) {
    memcpy(values, &wide, sizeof wide);
}

INLINE void mask_store(int32_t *values, Mask mask) {
    memcpy(values, &mask, sizeof mask);
}

INLINE Mask mask_pick(Mask condition, Mask yes, Mask no) {
    return (condition & yes) | (~condition & no);
}

INLINE Wide pick(Mask condition, Wide yes, Wide no) {
    return (Wide)mask_pick(condition, (Mask)yes, (Mask)no);
}

INLINE Wide keep_if(Mask condition, Wide value) {
    return (Wide)(condition & (Mask)value);
}

INLINE Wide negate_if(Mask condition, Wide value) {
    return (Wide)((Mask)value ^ (condition & INT32_MIN));
}

INLINE Wide wide_abs(Wide value) {
    return (Wide)((Mask)value & INT32_MAX);
}

// Both give `b` if either is NaN.
INLINE Wide wide_min(Wide a, Wide b) {
#ifdef X86
    return X86(min)(a, b);
#elif defined(__wasm_simd128__)
    return (Wide)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
#else
    return pick(a < b, a, b);
#endif
}

INLINE Wide wide_max(Wide a, Wide b) {
#ifdef X86
    return X86(max)(a, b);
#elif defined(__wasm_simd128__)
    return (Wide)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
#else
    return pick(a > b, a, b);
#endif
}

// NaN becomes `low`.
INLINE Wide wide_clamp(Wide value, Wide low, Wide high) {
    return wide_min(wide_max(value, low), high);
}

INLINE Wide wide_sqrt(Wide value) {
#ifdef X86
    return X86(sqrt)(value);
#elif defined(__aarch64__)
    return vsqrtq_f32(value);
#elif defined(__wasm_simd128__)
    return (Wide)wasm_f32x4_sqrt((v128_t)value);
#else
    return (Wide){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
#endif
}

// Bit i is set where lane i is true.
INLINE uint32_t mask_bits(Mask mask) {
#if ODORI_LANES == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(X86)
    return (uint32_t)X86(movemask)((Wide)mask);
#elif defined(__aarch64__)
    return (uint32_t)vaddvq_s32(mask & (Mask){1, 2, 4, 8});
#elif defined(__wasm_simd128__)
    return (uint32_t)wasm_i32x4_bitmask((v128_t)mask);
#else
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

// Returns the position of the lowest set bit, and clears it.
INLINE int take_lowest_bit(uint32_t *bits) {
    int position = __builtin_ctz(*bits);
    *bits &= *bits - 1;
    return position;
}

typedef struct Wide4 {
    Wide x, y, z, w;
} Wide4;

#ifdef __wasm_simd128__
// Clang would fill the lanes that nothing reads with byte 0, and V8 has no quick way to do that.
#define SHUFFLE(a, b, ...) ((Wide)wasm_i32x4_shuffle((v128_t)(a), (v128_t)(b), __VA_ARGS__))
#else
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#endif

// Repeats a shuffle of two quads for each quad of two wide values. 4 to 7 name the second quad.
#define QUAD_PICK(i, base) ((i) < 4 ? (base) + (i) : (base) + (i)-4 + ODORI_LANES)
#define QUAD_PICKS(a, b, c, d, base)                                                               \
    QUAD_PICK(a, base), QUAD_PICK(b, base), QUAD_PICK(c, base), QUAD_PICK(d, base)
#if ODORI_LANES == 16
#define WIDE_PICKS(...)                                                                            \
    QUAD_PICKS(__VA_ARGS__, 0), QUAD_PICKS(__VA_ARGS__, 4), QUAD_PICKS(__VA_ARGS__, 8),            \
        QUAD_PICKS(__VA_ARGS__, 12)
#elif ODORI_LANES == 8
#define WIDE_PICKS(...) QUAD_PICKS(__VA_ARGS__, 0), QUAD_PICKS(__VA_ARGS__, 4)
#else
#define WIDE_PICKS(...) QUAD_PICKS(__VA_ARGS__, 0)
#endif
#define SHUFFLE_QUADS(a, b, ...) SHUFFLE(a, b, WIDE_PICKS(__VA_ARGS__))

INLINE Wide4 transpose_quads(Wide a, Wide b, Wide c, Wide d) {
    Wide ab_low = SHUFFLE_QUADS(a, b, 0, 4, 1, 5);
    Wide cd_low = SHUFFLE_QUADS(c, d, 0, 4, 1, 5);
    Wide ab_high = SHUFFLE_QUADS(a, b, 2, 6, 3, 7);
    Wide cd_high = SHUFFLE_QUADS(c, d, 2, 6, 3, 7);
    return (Wide4){
        SHUFFLE_QUADS(ab_low, cd_low, 0, 1, 4, 5), SHUFFLE_QUADS(ab_low, cd_low, 2, 3, 6, 7),
        SHUFFLE_QUADS(ab_high, cd_high, 0, 1, 4, 5), SHUFFLE_QUADS(ab_high, cd_high, 2, 3, 6, 7)};
}

INLINE float least_lane(Wide value) {
    value = wide_min(value, SHUFFLE_QUADS(value, value, 2, 3, 0, 1));
    value = wide_min(value, SHUFFLE_QUADS(value, value, 1, 0, 3, 2));
    float least = value[0];
    for (int lane = 4; lane < LANES; lane += 4) {
        least = value[lane] < least ? value[lane] : least;
    }
    return least;
}

INLINE Quad quad_load(const void *floats) {
    Quad quad;
    memcpy(&quad, floats, sizeof quad);
    return quad;
}

INLINE void quad_store(void *floats, Quad quad) {
    memcpy(floats, &quad, sizeof quad);
}

// Where each lane's record lies: `stride` bytes times the lane's index, or times the lane's own
// number if there are no indices.
typedef struct LaneRecords {
    size_t stride;
    const int32_t *indices;
} LaneRecords;

INLINE size_t lane_offset(LaneRecords records, int lane) {
    return records.stride * (size_t)(uint32_t)(records.indices ? records.indices[lane] : lane);
}

// The quads of lanes `lane`, `lane + 4` and so on, side by side.
INLINE Wide load_quads(const char *base, LaneRecords records, int lane) {
    Quad first = quad_load(base + lane_offset(records, lane));
#if ODORI_LANES == 16
    __m512 wide = _mm512_castps128_ps512(first);
    wide = _mm512_insertf32x4(wide, quad_load(base + lane_offset(records, lane + 4)), 1);
    wide = _mm512_insertf32x4(wide, quad_load(base + lane_offset(records, lane + 8)), 2);
    return _mm512_insertf32x4(wide, quad_load(base + lane_offset(records, lane + 12)), 3);
#elif ODORI_LANES == 8
    return _mm256_set_m128(quad_load(base + lane_offset(records, lane + 4)), first);
#else
    return first;
#endif
}

INLINE void store_quads(char *base, LaneRecords records, int lane, Wide wide) {
    quad_store(base + lane_offset(records, lane), __builtin_shufflevector(wide, wide, 0, 1, 2, 3));
#if ODORI_LANES == 16
    quad_store(base + lane_offset(records, lane + 4), _mm512_extractf32x4_ps(wide, 1));
    quad_store(base + lane_offset(records, lane + 8), _mm512_extractf32x4_ps(wide, 2));
    quad_store(base + lane_offset(records, lane + 12), _mm512_extractf32x4_ps(wide, 3));
#elif ODORI_LANES == 8
    quad_store(base + lane_offset(records, lane + 4), _mm256_extractf128_ps(wide, 1));
#endif
}

// Reads four floats from each lane's record. `first` points at them in record 0.
INLINE Wide4 gather4(const void *first, LaneRecords records) {
    return transpose_quads(load_quads(first, records, 0), load_quads(first, records, 1),
                           load_quads(first, records, 2), load_quads(first, records, 3));
}

INLINE void scatter4(void *first, LaneRecords records, Wide4 value) {
    Wide4 quads = transpose_quads(value.x, value.y, value.z, value.w);
    store_quads(first, records, 0, quads.x);
    store_quads(first, records, 1, quads.y);
    store_quads(first, records, 2, quads.z);
    store_quads(first, records, 3, quads.w);
}

// Four floats from `member` on, of array[indices[lane]], or of array[lane] if `indices` is NULL.
#define GATHER(array, member, indices)                                                             \
    gather4(&(array)->member, (LaneRecords){sizeof *(array), indices})
#define SCATTER(array, member, indices, value)                                                     \
    scatter4(&(array)->member, (LaneRecords){sizeof *(array), indices}, value)

// Float `i` of x0 y0 z0 x1 y1 z1 ... is first picked from x or y, and then kept or replaced by z.
#define PICK_XY(i) ((i) / 3 + ((i) % 3 == 1) * 16)
#define PICK_Z(i) ((i) % 3 == 2 ? (i) / 3 + 16 : (i) % 16)
#define PICK_4(PICK, i) PICK(i), PICK((i) + 1), PICK((i) + 2), PICK((i) + 3)
#define PICK_16(PICK, i)                                                                           \
    PICK_4(PICK, i), PICK_4(PICK, (i) + 4), PICK_4(PICK, (i) + 8), PICK_4(PICK, (i) + 12)
#define INTERLEAVED(x, y, z, i) SHUFFLE(SHUFFLE(x, y, PICK_16(PICK_XY, i)), z, PICK_16(PICK_Z, i))

// Writes three floats for each lane, tightly packed. Only AVX-512 shuffles quickly across quads.
INLINE void store_interleaved(float *floats, Wide x, Wide y, Wide z) {
#if ODORI_LANES == 16
    wide_store(floats, INTERLEAVED(x, y, z, 0));
    wide_store(floats + 16, INTERLEAVED(x, y, z, 16));
    wide_store(floats + 32, INTERLEAVED(x, y, z, 32));
#else
    Wide xy = SHUFFLE_QUADS(x, y, 0, 2, 4, 6); // x0 x2 y0 y2
    Wide yz = SHUFFLE_QUADS(y, z, 1, 3, 5, 7); // y1 y3 z1 z3
    Wide zx = SHUFFLE_QUADS(z, x, 0, 2, 5, 7); // z0 z2 x1 x3
    LaneRecords triples = {.stride = 3 * sizeof(float)};
    store_quads((char *)floats, triples, 0, SHUFFLE_QUADS(xy, zx, 0, 2, 4, 6));
    store_quads((char *)(floats + 4), triples, 0, SHUFFLE_QUADS(yz, xy, 0, 2, 5, 7));
    store_quads((char *)(floats + 8), triples, 0, SHUFFLE_QUADS(zx, yz, 1, 3, 5, 7));
#endif
}

INLINE int32_t round_up_to(int32_t count, int32_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

#endif
