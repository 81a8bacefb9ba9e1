#include "clip/thin.h"

// Radians. Engines that blend quaternions component by component stay close over such a span.
#define LONGEST_TURN 0.5f

// A call to memcpy() would take longer than all else that is done with a key.
INLINE void copy_key(float *to, const float *from, int32_t width) {
    UNROLLED
    for (int32_t i = 0; i < 4; i++) {
        if (i < width) {
            to[i] = from[i];
        }
    }
}

// How far key `to` is from key `from`. A slerp is a straight line in these terms.
static Quad difference(const odori_channel *channel, int32_t from, int32_t to) {
    const float *a = channel->values + from * channel->width;
    const float *b = channel->values + to * channel->width;
    Quad result = {0};
    if (is_rotation(channel)) {
        Quat turn = quat_mul(quat_inverse(quat_at(a)), quat_at(b));
        float sine = vec3_length(quat_vector(turn));
        float scale = sine > 1e-6f ? 2 * arc_tan2(sine, turn.w) / sine : 2;
        return (Quad){turn.x, turn.y, turn.z, 0} * scale;
    }
    for (int32_t i = 0; i < channel->width; i++) {
        result[i] = b[i] - a[i];
    }
    return result;
}

// Each key that is passed over narrows the slopes that a line from the last kept key may have.
// The line ends when the next key's own slope is not among them.
int32_t odori_choose_keys(const odori_channel *channel, const double *frames, float tolerance,
                          const uint8_t *halvings, int32_t *kept) {
    int32_t count = 0;
    kept[count++] = 0;
    Wide least = splat(-INFINITY);
    Wide most = splat(INFINITY);
    for (int32_t i = 1; i < channel->key_count; i++) {
        int32_t anchor = kept[count - 1];
        Wide apart = difference(channel, anchor, i);
        if (channel->interpolation == ODORI_INTERPOLATE_STEP) {
            kept[count] = i;
            count += apart[0] != 0 && i + 1 < channel->key_count;
            continue;
        }
        Wide slope = apart / (float)(frames[i] - frames[anchor]);
        bool too_far = is_rotation(channel) && mask_bits(wide_abs(apart) > LONGEST_TURN);
        if (i > anchor + 1 && (too_far || mask_bits((slope < least) | (slope > most)))) {
            anchor = kept[count++] = i - 1;
            apart = difference(channel, anchor, i);
            least = splat(-INFINITY);
            most = splat(INFINITY);
        }
        float slack = halvings ? tolerance / (float)(1 << halvings[i]) : tolerance;
        float span = (float)(frames[i] - frames[anchor]);
        least = wide_max(least, (apart - slack) / span);
        most = wide_min(most, (apart + slack) / span);
    }
    if (channel->key_count > 1) {
        kept[count++] = channel->key_count - 1;
    }
    return count;
}

void odori_keep_keys(Arena *arena, odori_channel *channel, const int32_t *kept, int32_t count) {
    float *times = count < channel->key_count ? NEW_UNSET(arena, float, count) : NULL;
    if (!times) {
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        times[i] = channel->times[kept[i]];
        copy_key(channel->values + i * channel->width, channel->values + kept[i] * channel->width,
                 channel->width);
    }
    channel->times = times;
    channel->key_count = count;
}

static float cubic(float u, float first, float second, float end) {
    float v = 1 - u;
    return 3 * v * u * (v * first + u * second) + u * u * u * end;
}

static float along_bezier(float t, float span, float change, odori_tangents from,
                          odori_tangents to) {
    float u = 0.5f;
    for (int halving = 2; halving < 25; halving++) {
        float step = ldexpf(1, -halving);
        u += cubic(u, from.out_weight, 1 - to.in_weight, 1) < t ? step : -step;
    }
    return cubic(u, from.out_slope * from.out_weight * span,
                 change - to.in_slope * to.in_weight * span, change);
}

void odori_between_keys(const odori_channel *channel, int32_t from, int32_t to, float seconds,
                        float *values) {
    int32_t width = channel->width;
    const float *a = channel->values + from * width;
    const float *b = channel->values + to * width;
    copy_key(values, a, width);
    if (from == to || seconds <= channel->times[from] ||
        channel->interpolation == ODORI_INTERPOLATE_STEP) {
        return;
    }
    float span = channel->times[to] - channel->times[from];
    float t = (seconds - channel->times[from]) / span;
    if (is_rotation(channel)) {
        Quat turn = odori_quat_power(quat_mul(quat_inverse(quat_at(a)), quat_at(b)), t);
        Quat rotation = quat_mul(quat_at(a), turn);
        memcpy(values, &rotation, sizeof rotation);
        return;
    }
    for (int32_t i = 0; i < width; i++) {
        values[i] += channel->tangents
                         ? along_bezier(t, span, b[i] - a[i], channel->tangents[from * width + i],
                                        channel->tangents[to * width + i])
                         : (b[i] - a[i]) * t;
    }
}

void odori_channel_sample(const odori_channel *channel, float seconds, float *values) {
    int32_t low = 0;
    for (int32_t high = channel->key_count; high - low > 1;) {
        int32_t middle = low + (high - low) / 2;
        bool reached = channel->times[middle] <= seconds;
        low = reached ? middle : low;
        high = reached ? high : middle;
    }
    odori_between_keys(channel, low, min_int(low + 1, channel->key_count - 1), seconds, values);
}
