#include "render/wires.h"

#include "base/vector.h"

enum { ARC_STEPS = 12, GRID_CELLS = 10, ROOM = 2048 };

typedef struct Lines {
    Vec3 ends[ROOM];
    GLint count;
} Lines;

static void add_line(Lines *lines, Vec3 from, Vec3 to) {
    lines->ends[lines->count++] = from;
    lines->ends[lines->count++] = to;
}

// Half a circle, from `start` through `middle`.
static void add_arc(Lines *lines, Vec3 start, Vec3 middle) {
    Vec3 last = start;
    for (int i = 1; i <= ARC_STEPS; i++) {
        SinCos turn = sin_cos(PI * (float)i / ARC_STEPS);
        Vec3 next = vec3_add_scaled(vec3_scale(start, turn.cos), middle, turn.sin);
        add_line(lines, last, next);
        last = next;
    }
}

// Cell by cell, since some drivers drop a whole line that passes the eye.
static void add_grid_side(Lines *lines, Vec3 out, Vec3 along, int first_line) {
    for (int line = first_line; line <= GRID_CELLS; line++) {
        for (int cell = -GRID_CELLS; cell < GRID_CELLS; cell++) {
            Vec3 from = vec3_add_scaled(vec3_scale(out, (float)line), along, (float)cell);
            add_line(lines, from, vec3_add(from, along));
        }
    }
}

// Shapes have four like sides. `out` points at this one, and `along` at the next.
static void add_side(Lines *lines, Wire wire, int side) {
    static const Vec3 compass[] = {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}};
    const Vec3 up = {0, 1, 0};
    Vec3 out = compass[side];
    Vec3 along = compass[(side + 1) % 4];
    Vec3 corner = vec3_add(out, along);
    Vec3 other_corner = vec3_sub(out, along);
    if (wire == WIRE_DOME) {
        add_arc(lines, side < 2 ? out : compass[0], side < 2 ? up : compass[2 * side - 3]);
    } else if (wire == WIRE_TUBE) {
        add_line(lines, vec3_sub(out, up), vec3_add(out, up));
    } else if (wire == WIRE_CUBE) {
        add_line(lines, vec3_sub(corner, up), vec3_add(corner, up));
        add_line(lines, vec3_sub(corner, up), vec3_sub(other_corner, up));
        add_line(lines, vec3_add(corner, up), vec3_add(other_corner, up));
    } else if (wire == WIRE_SPIKE) {
        add_line(lines, out, along);
        add_line(lines, out, up);
    } else {
        add_grid_side(lines, vec3_scale(out, 1.0f / GRID_CELLS),
                      vec3_scale(along, 1.0f / GRID_CELLS), side / 2);
    }
}

Wires odori_wires_create(void) {
    Wires wires = {0};
    Lines lines = {0};
    for (int wire = 0; wire < WIRE_COUNT; wire++) {
        for (int side = 0; side < 4; side++) {
            add_side(&lines, (Wire)wire, side);
        }
        wires.starts[wire + 1] = lines.count;
    }
    glGenVertexArrays(1, &wires.vertex_array);
    glBindVertexArray(wires.vertex_array);
    wires.buffer = odori_gl_buffer(GL_ARRAY_BUFFER, lines.ends, sizeof lines.ends);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glBindVertexArray(0);
    return wires;
}
