// MESHER_AUTO's choice of path. The renderer name, the clock and kernel bugs are injected, so the
// results do not depend on the device.
#include "compute/compute.h"
#include "driver_leaks.h"
#include "render/gl/window.h"
#include "support/world.h"

#include <epoxy/gl.h>

static constexpr double CPU_STEP_SECONDS = 1;

static struct injection {
    const char *renderer_name;
    const char *correct_glsl, *faulty_glsl; // of equal length; the second replaces the first
    int replacement_count;
    double gpu_step_seconds, now;
    int dispatch_count, dispatch_count_at_last_read;
} injected;

static struct {
    PFNGLGETSTRINGPROC get_string;
    PFNGLSHADERSOURCEPROC set_shader_source;
    PFNGLDISPATCHCOMPUTEPROC dispatch_compute;
} driver;

static gl_window window;

static const GLubyte *get_fake_string(GLenum name) {
    return name == GL_RENDERER ? (const GLubyte *)injected.renderer_name : driver.get_string(name);
}

static void set_faulty_source(GLuint shader, GLsizei count, const GLchar *const *strings,
                              const GLint *lengths) {
    driver.set_shader_source(shader, count, strings, lengths);
    static char source[1 << 16];
    glGetShaderSource(shader, sizeof source, nullptr, source);
    char *match = injected.correct_glsl ? strstr(source, injected.correct_glsl) : nullptr;
    if (!match)
        return;
    memcpy(match, injected.faulty_glsl, strlen(injected.faulty_glsl));
    driver.set_shader_source(shader, 1, &(const GLchar *){source}, nullptr);
    injected.replacement_count++;
}

static void count_dispatch(GLuint x, GLuint y, GLuint z) {
    injected.dispatch_count++;
    driver.dispatch_compute(x, y, z);
}

// An interval counts as a GPU step if it contains a dispatch.
static double read_fake_clock(void) {
    const bool dispatched = injected.dispatch_count != injected.dispatch_count_at_last_read;
    injected.dispatch_count_at_last_read = injected.dispatch_count;
    return injected.now += dispatched ? injected.gpu_step_seconds : CPU_STEP_SECONDS;
}

static int set_up_context(void **) {
    assert_ok(gl_window_open(&window, &(gl_window_desc){"", 1, 1, .offscreen = true}, &error));
    *(void **)&driver.get_string = SDL_GL_GetProcAddress("glGetString");
    *(void **)&driver.set_shader_source = SDL_GL_GetProcAddress("glShaderSource");
    *(void **)&driver.dispatch_compute = SDL_GL_GetProcAddress("glDispatchCompute");
    epoxy_glGetString = get_fake_string;
    epoxy_glShaderSource = set_faulty_source;
    epoxy_glDispatchCompute = count_dispatch;
    return 0;
}

static int tear_down_context(void **) {
    gl_window_close(&window);
    return 0;
}

static int reset_injection(void **) {
    injected = (struct injection){"A graphics card", .gpu_step_seconds = CPU_STEP_SECONDS / 2};
    return 0;
}

// Also checks that the user's world is untouched, and that the selected path sculpts it.
static bool is_gpu_selected(int workers) {
    karst_world *world;
    const karst_world_desc world_desc = {
        .mode = KARST_OPEN_IN_MEMORY, .terrain = "void", .workers = workers};
    assert_ok(karst_world_open(&world, &world_desc, &error));
    renderer *renderer;
    assert_ok(renderer_open(&renderer, world, &error));
    compute *compute;
    const compute_desc desc = {MESHER_AUTO, world, renderer, .interactive = true, read_fake_clock};
    assert_ok(compute_open(&compute, &desc, &error));
    assert_int_equal(karst_world_describe(world).chunks_loaded, 0);
    assert_false(undo_edit(world));

    const bool selected = compute;
    const int dispatch_count = injected.dispatch_count;
    sculpt_brush(world, (karst_brush){.radius = 16, .material = 1});
    assert_int_equal(injected.dispatch_count > dispatch_count, selected);
    assert_ok(compute_close(compute, &error));
    assert_int_equal(glGetError(), GL_NO_ERROR);
    renderer_close(renderer);
    close_world(world);
    return selected;
}

static void assert_fault_selects_cpu(const char *correct_glsl, const char *faulty_glsl) {
    assert_int_equal(strlen(correct_glsl), strlen(faulty_glsl));
    injected.correct_glsl = correct_glsl;
    injected.faulty_glsl = faulty_glsl;
    injected.replacement_count = injected.dispatch_count = 0;
    assert_false(is_gpu_selected(KARST_NO_WORKERS));
    assert_true(injected.replacement_count > 0);
    assert_true(injected.dispatch_count > 0); // the faulty kernel compiled
}

static void test_auto_selects_gpu_if_equal_and_faster(void **) {
    assert_true(is_gpu_selected(KARST_NO_WORKERS));
    assert_true(is_gpu_selected(2));
}

static void test_auto_selects_cpu_without_speedup(void **) {
    injected.gpu_step_seconds = CPU_STEP_SECONDS;
    assert_false(is_gpu_selected(KARST_NO_WORKERS));
    assert_true(injected.dispatch_count > 0);
}

static void test_auto_selects_cpu_if_brush_kernel_is_wrong(void **) {
    // A wrong material changes neither the vertex counts nor the resident fields' surface.
    assert_fault_selects_cpu("uint(word) & 0xFFFF0000u", "uint(word) & 0xFFFD0000u");
}

static void test_auto_selects_cpu_if_resident_fields_are_wrong(void **) {
    assert_fault_selects_cpu("if (source < 0 ||", "if (source < 1 ||");
}

static void test_auto_selects_cpu_if_mesh_kernel_is_wrong(void **) {
    assert_fault_selects_cpu("material_of(inner), light)", "material_of(inner), 0x001)");
    assert_fault_selects_cpu("indices, first + corner,", "indices, first+2-corner,");
}

static void test_auto_skips_self_test_on_software_renderer(void **) {
    injected.renderer_name = "llvmpipe";
    assert_false(is_gpu_selected(KARST_NO_WORKERS));
    assert_int_equal(injected.dispatch_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(test_auto_selects_gpu_if_equal_and_faster, reset_injection),
        cmocka_unit_test_setup(test_auto_selects_cpu_without_speedup, reset_injection),
        cmocka_unit_test_setup(test_auto_selects_cpu_if_brush_kernel_is_wrong, reset_injection),
        cmocka_unit_test_setup(test_auto_selects_cpu_if_resident_fields_are_wrong, reset_injection),
        cmocka_unit_test_setup(test_auto_selects_cpu_if_mesh_kernel_is_wrong, reset_injection),
        cmocka_unit_test_setup(test_auto_skips_self_test_on_software_renderer, reset_injection),
    };
    return cmocka_run_group_tests(tests, set_up_context, tear_down_context);
}
