// For everything of one colour: edges, shadows and overlays.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 4) in vec3 edge; // the vertex's scale, the largest size it takes, and its inset

uniform mat4 to_clip;
uniform vec2 edge_width; // units for each of size, and the material's size; 0 if it is no edge

void main() {
    float reach = edge_width.x * edge.x * min(edge_width.y, edge.y) - edge.z;
    gl_Position = to_clip * vec4(edge_width.x > 0.0 ? position + normal * reach : position, 1.0);
}
