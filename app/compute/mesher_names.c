// Apart from compute.c, so that parsing options does not link OpenGL.
#include "compute/compute.h"

const char *const MESHER_NAMES[MESHER_COUNT] = {
    [MESHER_AUTO] = "auto", [MESHER_CPU] = "cpu", [MESHER_GPU] = "gpu"};
