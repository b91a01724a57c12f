// The meshing half of the gpu benchmark.
#pragma once

#include "bench.h"

// Needs a current context. `cpu_label` names the CPU column.
bool gpu_time_marching(const char *cpu_label);
