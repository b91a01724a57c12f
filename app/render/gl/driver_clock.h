// Separates the graphics driver's CPU time from the rest of the main thread's.
#pragma once

// Starts measuring the CPU time of OpenGL calls that draw, transfer data or compile. Most state
// changes are not measured, so the program's own time is slightly overestimated.
void driver_clock_start(void);

// The time between these two counts as driver time. They may nest.
void driver_clock_enter(void);
void driver_clock_leave(void);

double driver_clock_get_seconds(void);
