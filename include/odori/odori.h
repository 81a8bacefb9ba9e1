// The whole core library. odori/convert.h has what needs more than libc.
#ifndef ODORI_ODORI_H
#define ODORI_ODORI_H

#include <odori/clip.h>
#include <odori/humanoid.h>
#include <odori/limits.h>
#include <odori/material.h>
#include <odori/mesh.h>
#include <odori/skin.h>

#endif
