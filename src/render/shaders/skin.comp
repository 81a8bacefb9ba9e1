// Morphs and skins one vertex. The structs are those of compute.c.
layout(local_size_x = 64) in;

const int SDEF = 3, QDEF = 4;

struct Vertex {
    ivec4 bones;
    vec4 weights;
    vec3 position;
    int skinning;
    vec3 normal;
    int first_offset;
    vec3 centre;
    int offset_count;
    vec4 r0, r1;
};

struct Offset {
    vec3 offset;
    int morph;
};

layout(std430, binding = 0) readonly buffer Vertices { Vertex vertices[]; };
layout(std430, binding = 1) readonly buffer Offsets { Offset offsets[]; };
// A rotation and a translation for each bone, then the morphs' weights in fours.
layout(std430, binding = 2) readonly buffer Pose { vec4 pose[]; };
layout(std430, binding = 3) writeonly buffer Posed { float posed[]; };

layout(location = 0) uniform ivec2 counts; // of vertices and of bones

vec3 rotate(vec4 q, vec3 v) {
    vec3 twice = cross(2.0 * q.xyz, v);
    return v + q.w * twice + cross(q.xyz, twice);
}

vec4 multiply(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

vec3 carry(int bone, vec3 point) {
    return rotate(pose[2 * bone], point) + pose[2 * bone + 1].xyz;
}

void blend_linearly(Vertex vertex, out vec3 position, out vec3 normal) {
    position = normal = vec3(0.0);
    for (int i = 0; i < 4 && vertex.weights[i] > 0.0; i++) {
        position += vertex.weights[i] * carry(vertex.bones[i], vertex.position);
        normal += vertex.weights[i] * rotate(pose[2 * vertex.bones[i]], vertex.normal);
    }
}

// MMD blends the two rotations by a normalised lerp, not a slerp.
void blend_spherically(Vertex vertex, out vec3 position, out vec3 normal) {
    vec4 first = pose[2 * vertex.bones.x], second = pose[2 * vertex.bones.y];
    vec2 weights = vertex.weights.xy;
    vec4 turn = normalize(weights.x * first +
                          (dot(first, second) < 0.0 ? -weights.y : weights.y) * second);
    vec3 mean = mix(vertex.r0.xyz, vertex.r1.xyz, weights.y);
    position = rotate(turn, vertex.position - vertex.centre) +
               weights.x * carry(vertex.bones.x, vertex.centre + 0.5 * (vertex.r0.xyz - mean)) +
               weights.y * carry(vertex.bones.y, vertex.centre + 0.5 * (vertex.r1.xyz - mean));
    normal = rotate(turn, vertex.normal);
}

void blend_dual_quaternions(Vertex vertex, out vec3 position, out vec3 normal) {
    vec4 real = vec4(0.0), twice_dual = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec4 turn = pose[2 * vertex.bones[i]];
        turn *= dot(turn, pose[2 * vertex.bones.x]) < 0.0 ? -vertex.weights[i] : vertex.weights[i];
        real += turn;
        twice_dual += multiply(vec4(pose[2 * vertex.bones[i] + 1].xyz, 0.0), turn);
    }
    float scale = inversesqrt(max(dot(real, real), 1e-30));
    real *= scale;
    position = rotate(real, vertex.position) +
               scale * multiply(twice_dual, vec4(-real.xyz, real.w)).xyz;
    normal = rotate(real, vertex.normal);
}

void main() {
    int index = int(gl_GlobalInvocationID.x);
    if (index >= counts.x) {
        return;
    }
    Vertex vertex = vertices[index];
    for (int i = 0; i < vertex.offset_count; i++) {
        Offset offset = offsets[vertex.first_offset + i];
        vertex.position += pose[2 * counts.y + offset.morph / 4][offset.morph % 4] * offset.offset;
    }
    vec3 position, normal;
    if (vertex.skinning == SDEF) {
        blend_spherically(vertex, position, normal);
    } else if (vertex.skinning == QDEF) {
        blend_dual_quaternions(vertex, position, normal);
    } else {
        blend_linearly(vertex, position, normal);
    }
    normal *= inversesqrt(max(dot(normal, normal), 1e-30));
    for (int axis = 0; axis < 3; axis++) {
        posed[6 * index + axis] = position[axis];
        posed[6 * index + 3 + axis] = normal[axis];
    }
}
