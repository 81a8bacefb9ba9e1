// Input past these limits is refused with ODORI_ERROR_LIMIT, before any work is spent on it.
// Each is many times what real files need.
#ifndef ODORI_LIMITS_H
#define ODORI_LIMITS_H

#define ODORI_MAX_FILE_BYTES (1 << 30) // any one file, also after unpacking

#define ODORI_MAX_VERTICES 8000000
#define ODORI_MAX_TRIANGLES 16000000
#define ODORI_MAX_ITEMS 32767 // each of textures, materials, bones, morphs and display frames
#define ODORI_MAX_BODIES 16384
#define ODORI_MAX_JOINTS 65536
#define ODORI_MAX_BONE_DEPTH 4096 // parents above one bone

#define ODORI_MAX_IK_LOOPS 10000   // of one chain
#define ODORI_MAX_IK_STEPS 1000000 // loops times bones passed, summed over the chains

#define ODORI_MAX_TRACKS 100000 // differently named bones, morphs or IK switches in one motion

// Two hours. Later keys load and can be sampled without physics, but not baked or simulated to.
#define ODORI_MAX_CLIP_FRAMES 216000
#define ODORI_MAX_CLIP_BYTES (1 << 30) // baked keys
#define ODORI_MAX_RATE 1000            // keys or physics steps a second
#define ODORI_MAX_WARM_UP_SECONDS 600

#define ODORI_MAX_IMAGE_PIXELS (1 << 27)    // 16384 by 8192
#define ODORI_MAX_TEXTURE_PIXELS 2000000000 // of one model, in all
#define ODORI_MAX_TEXTURE_BYTES 2000000000  // of their files, in all
#define ODORI_MAX_PACKAGE_FILES 100000      // in a folder or zip
#define ODORI_MAX_FOLDER_DEPTH 32

#endif
