#include "render/gl/driver_clock.h"

#include "platform/clock.h"

#include <SDL.h>
#include <epoxy/gl.h>
#include <math.h>
#include <stdbool.h>

enum { READING_TRIALS = 32 };

static struct {
    bool started;
    int depth; // of nested driver_clock_enter calls
    double seconds;
    double reading; // minimum cost of reading the clock, also counted as driver time
} driver;

void driver_clock_enter(void) {
    if (driver.started && driver.depth++ == 0)
        driver.seconds -= get_thread_cpu_seconds();
}

void driver_clock_leave(void) {
    if (!driver.started || --driver.depth > 0)
        return;
    get_thread_cpu_seconds(); // the first read after a driver call is slowed by cache misses
    driver.seconds += get_thread_cpu_seconds() + driver.reading;
}

// Each entry has a function name, its parameter list and its argument list.
#define COSTLY_CALLS(X)                                                                            \
    X(glClear, (GLbitfield a), (a))                                                                \
    X(glCompileShader, (GLuint a), (a))                                                            \
    X(glLinkProgram, (GLuint a), (a))                                                              \
    X(glMemoryBarrier, (GLbitfield a), (a))                                                        \
    X(glDispatchCompute, (GLuint a, GLuint b, GLuint c), (a, b, c))                                \
    X(glDrawArrays, (GLenum a, GLint b, GLsizei c), (a, b, c))                                     \
    X(glDrawElementsInstancedBaseVertex,                                                           \
      (GLenum a, GLsizei b, GLenum c, const void *d, GLsizei e, GLint f), (a, b, c, d, e, f))      \
    X(glBufferData, (GLenum a, GLsizeiptr b, const void *c, GLenum d), (a, b, c, d))               \
    X(glBufferSubData, (GLenum a, GLintptr b, GLsizeiptr c, const void *d), (a, b, c, d))          \
    X(glCopyBufferSubData, (GLenum a, GLenum b, GLintptr c, GLintptr d, GLsizeiptr e),             \
      (a, b, c, d, e))                                                                             \
    X(glReadPixels, (GLint a, GLint b, GLsizei c, GLsizei d, GLenum e, GLenum f, void *g),         \
      (a, b, c, d, e, f, g))                                                                       \
    X(glBlitFramebuffer,                                                                           \
      (GLint a, GLint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLint h, GLbitfield i,       \
       GLenum j),                                                                                  \
      (a, b, c, d, e, f, g, h, i, j))

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_TIMED(name, parameters, arguments)                                                  \
    static void(*real_##name) parameters;                                                          \
    static void timed_##name parameters {                                                          \
        driver_clock_enter();                                                                      \
        real_##name arguments;                                                                     \
        driver_clock_leave();                                                                      \
    }
// NOLINTEND(bugprone-macro-parentheses)
COSTLY_CALLS(DEFINE_TIMED)

// Interposes through libepoxy's writable function pointers.
void driver_clock_start(void) {
#define INTERPOSE(name, parameters, arguments)                                                     \
    *(void **)&real_##name = SDL_GL_GetProcAddress(#name);                                         \
    epoxy_##name = timed_##name;
    COSTLY_CALLS(INTERPOSE)
    driver.reading = 1;
    for (int trial = 0; trial < READING_TRIALS; trial++) {
        double before = get_thread_cpu_seconds();
        driver.reading = fmin(driver.reading, get_thread_cpu_seconds() - before);
    }
    driver.started = true;
}

double driver_clock_get_seconds(void) { return driver.seconds; }
