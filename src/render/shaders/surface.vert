layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec2 extra_uv;

uniform mat4 to_clip, to_view, to_shadow;
uniform vec4 eye; // a point or, with w at 0, the direction towards an orthographic camera
uniform bool sub_texture;

out vec3 surface_normal, to_eye, shadow_place;
out vec4 uvs; // the texture's, then the sphere map's

void main() {
    vec4 point = vec4(position, 1.0);
    vec2 facing = (mat3(to_view) * normal).xy;
    surface_normal = normal;
    to_eye = eye.xyz - eye.w * position;
    shadow_place = (to_shadow * point).xyz * 0.5 + 0.5;
    uvs = vec4(uv, sub_texture ? extra_uv : vec2(0.5, -0.5) * facing + 0.5);
    gl_Position = to_clip * point;
}
