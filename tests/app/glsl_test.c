// Mesa accepts some GLSL that other drivers reject, so glslangValidator checks every shader.
#include "compute/device.h"
#include "driver_leaks.h"
#include "render/gl/program.h"
#include "render/gl/window.h"
#include "support/temp_dir.h"
#include "support/test.h"

#include <stdio.h>

static struct {
    temp_dir *directory;
    PFNGLSHADERSOURCEPROC real_shader_source;
    int count;
} capture;

// glslangValidator infers a shader's stage from its file extension.
static void save_shader_source(GLuint shader, GLsizei count, const GLchar *const *strings,
                               const GLint *lengths) {
    GLint stage;
    glGetShaderiv(shader, GL_SHADER_TYPE, &stage);
    char name[32];
    snprintf(name, sizeof name, "%d.%s", capture.count++,
             stage == GL_COMPUTE_SHADER  ? "comp"
             : stage == GL_VERTEX_SHADER ? "vert"
                                         : "frag");
    FILE *file = fopen(temp_dir_get_path(capture.directory, name), "w");
    assert_non_null(file);
    for (GLsizei string_index = 0; string_index < count; string_index++)
        for (GLint index = 0; index < lengths[string_index]; index++)
            assert_in_range(fputc(strings[string_index][index], file), '\n', '~');
    assert_int_equal(fclose(file), 0);
    capture.real_shader_source(shader, count, strings, lengths);
}

static void build_render_shaders(void) {
    static const unsigned variants[] = {0, WITH_SHADOWS | WITH_HIDING | WITH_FADING,
                                        WITH_DEPTH_ONLY, WITH_DISTANCE | WITH_NO_DETAIL};
    static shader_set shaders;
    for (shader_kind kind = 0; kind < SHADER_KIND_COUNT; kind++) {
        bool solid = kind <= SHADER_MIXED_GROUND || kind == SHADER_LOD;
        for (size_t index = 0; index < (solid ? 4U : 2U); index++)
            if (!shader_use(&shaders, kind, variants[index]))
                fail_msg("%s", shaders.error.message);
    }
    shader_set_free(&shaders);
    assert_ok(program_build("ui", "ui", nullptr, &error));
}

static void test_glslang_accepts_every_shader(void **state) {
    gl_window window;
    assert_ok(gl_window_open(&window, &(gl_window_desc){"", 1, 1, .offscreen = true}, &error));
    capture.directory = *state;
    *(void **)&capture.real_shader_source = SDL_GL_GetProcAddress("glShaderSource");
    epoxy_glShaderSource = save_shader_source;
    device device;
    assert_ok(device_open(&device, &error));
    device_close(&device);
    assert_int_equal(capture.count, KERNEL_COUNT);
    build_render_shaders();
    gl_window_close(&window);

    assert_int_equal(setenv("SHADERS", capture.directory->path, true), 0);
    assert_int_equal(system("glslangValidator --quiet \"$SHADERS\"/*"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {temp_dir_test(test_glslang_accepts_every_shader)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
