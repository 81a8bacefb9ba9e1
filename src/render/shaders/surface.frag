// MMD's surface colour. Compiled with SELF_SHADOW and SPHERE each at 0 or 1.
in vec3 surface_normal, to_eye, shadow_place;
in vec4 uvs;

uniform vec3 to_light;
uniform vec4 color;     // lit, before the textures
uniform vec4 specular;  // lit, and its power
uniform vec4 tints[4];  // the texture's multiplier and addend, then the sphere map's
uniform vec3 toon_color;
uniform bool sphere_adds;
uniform float shadow_depth; // MMD units from 0 to 1 in the map
uniform sampler2D base_map, sphere_map, toon_map;
uniform highp sampler2D shadow_map;

out vec4 result;

const float SHADOW_GAIN = 3.0; // for each unit behind the caster
const float SHARPENING = -0.5; // mipmap levels

vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-20));
}

vec3 tinted(vec3 texel, vec4 multiplier, vec4 addend, float neutral) {
    return mix(vec3(neutral), texel * multiplier.rgb + addend.rgb, multiplier.a + addend.a);
}

// Blends the four nearest texels' verdicts, which hides the map's steps in a close-up.
float visibility() {
    ivec2 size = textureSize(shadow_map, 0);
    vec2 place = clamp(shadow_place.xy * vec2(size) - 0.5, vec2(0.0), vec2(size - 2));
    ivec2 corner = ivec2(place);
    vec4 casters = vec4(texelFetch(shadow_map, corner, 0).r,
                        texelFetch(shadow_map, corner + ivec2(0, 1), 0).r,
                        texelFetch(shadow_map, corner + ivec2(1, 0), 0).r,
                        texelFetch(shadow_map, corner + ivec2(1, 1), 0).r);
    vec4 dark = clamp(SHADOW_GAIN * shadow_depth * (shadow_place.z - casters) - 0.3, 0.0, 1.0);
    vec2 rows = mix(dark.xy, dark.zw, fract(place.x));
    return 1.0 - mix(rows.x, rows.y, fract(place.y));
}

void main() {
    vec3 normal = unit(surface_normal);
    float lighting = dot(normal, to_light);
    float glint = max(dot(normal, unit(unit(to_eye) + to_light)), 0.0);
    vec3 highlight = specular.rgb * pow(glint, specular.a);

    vec4 texel = texture(base_map, uvs.xy, SHARPENING);
#if SELF_SHADOW
    texel.rgb = tinted(texel.rgb, tints[0], tints[1], 1.0);
#else
    texel *= textureLod(toon_map, vec2(0.0, 0.5 - 0.5 * lighting), 0.0);
#endif
    result = color * texel;

#if SPHERE
    vec4 sphere = texture(sphere_map, uvs.zw);
#if SELF_SHADOW
    sphere.rgb = tinted(sphere.rgb, tints[2], tints[3], sphere_adds ? 0.0 : 1.0);
#endif
    result = vec4(sphere_adds ? result.rgb + sphere.rgb : result.rgb * sphere.rgb,
                  result.a * sphere.a);
#endif

#if SELF_SHADOW
    bool in_map = clamp(shadow_place.xy, 0.0, 1.0) == shadow_place.xy;
    float lit = in_map ? min(clamp(3.0 * lighting, 0.0, 1.0), visibility()) : 1.0;
    result.rgb = mix(result.rgb * toon_color, result.rgb + highlight, lit);
#else
    result.rgb += highlight;
#endif

    if (result.a < 0.999 / 255.0) {
        discard;
    }
    result = clamp(result, 0.0, 1.0);
}
