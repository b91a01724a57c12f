// Clocks, in seconds. Their epochs are unspecified, so use only differences.
#pragma once

double get_monotonic_seconds(void);
double get_process_cpu_seconds(void);
double get_thread_cpu_seconds(void);
