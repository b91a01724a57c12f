// Suspends the calling thread.
#pragma once

// A signal may end the wait early.
void sleep_seconds(double seconds);
