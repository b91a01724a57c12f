// Exports generated terrain with and without `max_error`, and measures how far the surface moves.
#include "support/parsed_mesh.h"
#include "support/world.h"

static const karst_box BOX = {{-14, 2, -18}, {11, 21, 7}}; // a slope in four chunks

static surface export_surface(karst_world *world, temp_dir *directory, const char *name,
                              karst_layers layers, double max_error) {
    const karst_export_desc desc = {.path = temp_dir_get_path(directory, name),
                                    .box = BOX,
                                    .layers = layers,
                                    .max_error = max_error};
    assert_ok(karst_export(world, &desc, &error));
    if (strstr(name, ".stl"))
        return surface_read_stl(desc.path);
    parsed_mesh *mesh = parsed_mesh_read(directory, name);
    const surface triangles = mesh->surface;
    mesh->surface = (surface){0};
    parsed_mesh_free(mesh);
    return triangles;
}

static double measure_triangle_distance(const triangle *triangle, karst_point point) {
    const karst_point normal = triangle_get_normal(triangle);
    double distance = INFINITY;
    bool is_over_face = true;
    for (int side = 0; side < 3; side++) {
        const karst_point start = triangle->corners[side], offset = point_subtract(point, start);
        const karst_point edge = point_subtract(triangle->corners[(side + 1) % 3], start);
        const double along = fmin(fmax(point_dot(offset, edge) / point_dot(edge, edge), 0), 1);
        distance = fmin(distance, point_length(point_subtract(offset, point_scale(edge, along))));
        is_over_face &= point_dot(point_cross(edge, offset), normal) >= 0;
    }
    const double height = point_dot(point_subtract(point, triangle->corners[0]), normal);
    return is_over_face ? fabs(height) / point_length(normal) : distance;
}

// Asserts that a vertex and a random point of each triangle of `from` are near `to`.
static void assert_within_distance(const surface *from, const surface *to, double max_distance) {
    random_stream random = {3};
    size_t nearby = 0; // consecutive triangles are close together, so the search resumes here
    for (size_t sample = 0; sample < 2 * from->count; sample++) {
        const karst_point *corners = from->triangles[sample / 2].corners;
        karst_point point = corners[sample % 3];
        for (int corner = 0; sample % 2 && corner < 3; corner++)
            point = point_add(point, point_scale(point_subtract(corners[corner], point),
                                                 random_next_int(&random, 0, 60) / 100.0));
        size_t step = 0, index = nearby;
        while (measure_triangle_distance(&to->triangles[index], point) > max_distance) {
            if (++step == to->count)
                fail_msg("%g,%g,%g moved by more than %g", point.x, point.y, point.z, max_distance);
            index = (step % 2 ? nearby + step / 2 + 1 : nearby + to->count - step / 2) % to->count;
        }
        nearby = index;
    }
}

static void check_simplification(temp_dir *directory, const char *name, karst_layers layers) {
    karst_world *world = open_test_world(directory, "mixed", KARST_NO_WORKERS);
    fill_box(world, (karst_box){{-4, 4, -4}, {3, 15, 0}}, "brick");
    fill_box(world, (karst_box){{-4, 16, -4}, {3, 16, -3}}, "stone_stairs[facing=east]");
    fill_box(world, (karst_box){{4, 4, 1}, {4, 18, 1}}, "stone"); // touches along an edge
    surface exact = export_surface(world, directory, name, layers, 0);
    assert_closed(&exact, false);
    size_t previous_count = exact.count;
    static const double errors[] = {0.05, 0.5};
    for (size_t index = 0; index < COUNT_OF(errors); index++) {
        surface simple = export_surface(world, directory, name, layers, errors[index]);
        assert_closed(&simple, false);
        assert_true(simple.count < 0.9 * (double)previous_count);
        previous_count = simple.count;
        assert_within_distance(&exact, &simple, errors[index] + 1e-4);
        assert_within_distance(&simple, &exact, errors[index] + 1e-4);
        assert_true(fabs(surface_get_volume(&simple) - surface_get_volume(&exact)) <
                    errors[index] * surface_get_area(&exact));
        surface_free(&simple);
    }
    surface_free(&exact);
    close_world(world);
}

static void test_stl_stays_closed_within_max_error(void **state) {
    check_simplification(*state, "out.stl", KARST_LAYERS_ALL);
}

static void test_glb_stays_closed_within_max_error(void **state) {
    check_simplification(*state, "out.glb", KARST_LAYERS_GROUND);
}

static void test_obj_stays_closed_within_max_error(void **state) {
    check_simplification(*state, "out.obj", KARST_LAYERS_GROUND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_stl_stays_closed_within_max_error),
        temp_dir_test(test_glb_stays_closed_within_max_error),
        temp_dir_test(test_obj_stays_closed_within_max_error),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
