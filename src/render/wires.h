// The line shapes that overlays are made of.
#ifndef ODORI_RENDER_WIRES_H
#define ODORI_RENDER_WIRES_H

#include "render/gl.h"

// Each reaches 1 from the origin.
typedef enum Wire {
    WIRE_DOME,  // the upper half of a sphere
    WIRE_TUBE,  // four lines along Y
    WIRE_CUBE,  // its twelve edges
    WIRE_SPIKE, // from the origin to +Y
    WIRE_GRID,  // on the floor
    WIRE_COUNT
} Wire;

typedef struct Wires {
    GLuint vertex_array, buffer;
    GLint starts[WIRE_COUNT + 1]; // in vertices
} Wires;

Wires odori_wires_create(void);

#endif
