// Union-find over indices. Start with roots[i] = i, and join two sets by pointing one root at the
// other.
#ifndef ODORI_BASE_DISJOINT_SETS_H
#define ODORI_BASE_DISJOINT_SETS_H

#include <stdint.h>

static inline int32_t find_root(int32_t *roots, int32_t item) {
    while (roots[item] != item) {
        roots[item] = roots[roots[item]];
        item = roots[item];
    }
    return item;
}

#endif
