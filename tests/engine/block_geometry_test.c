// Properties of every state of every block: its mesh, rays and collision agree.
#include "mesh/unpack.h"
#include "pack/pack.h"
#include "physics/physics.h"
#include "support/fake_cell_source.h"
#include "support/surface.h"
#include "support/test_grid.h"

#include <stdlib.h>

enum { SAMPLES_PER_SIDE = 6, VOXEL_SIDE = 3 };

static const int3 CELL = {8, 8, 8};
static constexpr double START_DISTANCE = 2; // of rays and bodies from the cell

static content all_content;
static test_grid *grid;

// A two-colour step: red below, and blue on the north row above it.
static void define_voxel_block(void) {
    static const karst_colour colours[] = {{200, 0, 0}, {0, 0, 200}};
    uint8_t voxels[VOXEL_SIDE * VOXEL_SIDE * VOXEL_SIDE] = {0};
    memset(voxels, 1, VOXEL_SIDE * VOXEL_SIDE);
    memset(voxels + VOXEL_SIDE * VOXEL_SIDE, 2, VOXEL_SIDE);
    const karst_shape_desc shape = {.base = {.voxel_size = {VOXEL_SIDE, VOXEL_SIDE, VOXEL_SIDE},
                                             .voxels = voxels,
                                             .voxel_count = COUNT_OF(voxels),
                                             .colours = colours,
                                             .colour_count = COUNT_OF(colours)}};
    assert_ok(pack_add_host_block(
        &all_content, &(karst_block_definition){.name = "test_step", .shape = &shape}, &error));
}

static int create_grid(void **state) {
    grid = grid_create((karst_box){0});
    block_table_destroy(grid->blocks);
    assert_ok(pack_add_built_in(&all_content, &error) &&
              pack_add_directory(&all_content, KARST_ROOT "/tests/support/shapes_pack",
                                 (karst_progress){}, &error));
    define_voxel_block();
    assert_ok(block_table_create(&grid->blocks, &all_content, &error));
    random_stream random = {1};
    FOR_BOX (cell, box_expand((karst_box){CELL, CELL}, 2))
        grid->light.cells[cell.y + 1][cell.z + 1][cell.x + 1] = (packed_light)random_next(&random);
    grid->light.uniform = false;
    grid->light.uniform_slices = 0;
    return meshers_setup(state);
}

static int destroy_grid(void **state) {
    grid_destroy(grid);
    pack_free(&all_content);
    return meshers_teardown(state);
}

// Calls `check` with each distinct model alone in CELL, and returns how often it returned true.
static int check_every_state(void **meshers, bool (*check)(void **, const block_variant *)) {
    const block_model **visited = calloc(BLOCK_ID_END, sizeof(const block_model *));
    int visited_count = 0, checked_count = 0;
    for (int index = 0; index < all_content.block_count; index++) {
        const block_def *def = all_content.blocks[index];
        block_state state = {0};
        do {
            karst_block block;
            assert_ok(block_table_intern_state(grid->blocks, def, state, &block, &error));
            const block_variant *variant = block_table_get_variant(grid->blocks, block);
            int previous = 0;
            while (previous < visited_count && visited[previous] != variant->model)
                previous++;
            if (previous < visited_count || block == grid->blocks->water)
                continue;
            visited[visited_count++] = variant->model;
            grid_set(grid, CELL, CHANNEL_BLOCK, block);
            checked_count += check(meshers, variant);
        } while (state_advance(def_get_shape(def), &state));
    }
    free((void *)visited);
    return checked_count;
}

// Returns true if the faces, selection and collision of `desc` all come from whole boxes.
static bool is_case_plain(const karst_case_desc *desc) {
    bool is_plain = !desc->quad_count && !desc->selection_count && !desc->collision_count &&
                    !desc->voxel_count && !desc->invisible && !desc->foliage;
    for (size_t index = 0; index < desc->box_count; index++)
        is_plain &= !desc->boxes[index].hidden;
    return is_plain;
}

static bool is_made_of_boxes(const block_variant *variant) {
    const karst_shape_desc *shape = def_get_shape(variant->def);
    bool is_plain = is_case_plain(&shape->base);
    for (size_t index = 0; index < shape->case_count; index++)
        is_plain &= is_case_plain(&shape->cases[index]);
    return is_plain;
}

static surface build_surface(void **meshers) {
    const karst_mesh mesh = grid_build_mesh(grid, meshers, (int3){0});
    surface faces = {0};
    surface_add_quads(&faces, &mesh, (int3){0});
    surface_add_models(&faces, &mesh, (int3){0});
    return faces;
}

// The distances at which each meets the block, or INFINITY.
typedef struct probe_result {
    double mesh, ray, body;
} probe_result;

// Approaches side `face` of CELL at a point that is on no model's plane.
static probe_result probe_block(const surface *faces, karst_face face, int sample) {
    enum { FRACTIONS = 2 * MODEL_UNIT };
    double at[3];
    at[face / 2] = face % 2 ? 1 + START_DISTANCE : -START_DISTANCE;
    at[(face / 2 + 1) % 3] = (sample % SAMPLES_PER_SIDE * 192 + 33.0) / FRACTIONS;
    at[(face / 2 + 2) % 3] = (floor((double)sample / SAMPLES_PER_SIDE) * 194 + 21) / FRACTIONS;
    const karst_point from = point_add(cell_to_point(CELL), (karst_point){at[0], at[1], at[2]});
    const karst_point direction = cell_to_point(get_face_normal(face ^ 1));
    probe_result result = {INFINITY, INFINITY, INFINITY};

    const triangle *hit_triangle = surface_raycast(faces, from, direction);
    if (hit_triangle) {
        const karst_point normal = triangle_get_normal(hit_triangle);
        result.mesh = point_dot(point_subtract(hit_triangle->corners[0], from), normal) /
                      point_dot(direction, normal);
    }
    const cell_source source = grid_get_source(grid);
    const double length = 2 * START_DISTANCE + 1;
    karst_hit hit;
    assert_ok(physics_raycast(&source, &(karst_ray){from, direction, length}, &hit, &error));
    if (hit.kind != KARST_HIT_NOTHING)
        result.ray = hit.distance;
    karst_body body = {.feet = from, .width = 1e-4, .height = 1e-4};
    assert_ok(physics_move(&source, &body, point_scale(direction, length), &error));
    if (point_dot(point_subtract(body.feet, from), direction) < length - 1e-3)
        result.body = point_dot(point_subtract(body.feet, from), direction);
    return result;
}

static bool is_same_distance(double a, double b) { return a == b || fabs(a - b) < 1e-3; }

static bool check_probes(void **meshers, const block_variant *variant) {
    surface faces = build_surface(meshers);
    const block_model *model = variant->model;
    const bool is_exact = is_made_of_boxes(variant);
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        for (int sample = 0; sample < SAMPLES_PER_SIDE * SAMPLES_PER_SIDE; sample++) {
            const probe_result result = probe_block(&faces, face, sample);
            const bool is_closed = model->closed_faces >> face & 1;
            if ((is_closed && result.mesh > START_DISTANCE + 1e-3) ||
                (!model_is_solid(model) && result.body != INFINITY) ||
                (is_exact && !is_same_distance(result.mesh, result.ray)) ||
                (is_exact && model_is_solid(model) && !is_same_distance(result.body, result.ray)))
                fail_msg("%s, face %d, sample %d: mesh at %g, ray at %g, body at %g", variant->text,
                         face, sample, result.mesh, result.ray, result.body);
        }
    surface_free(&faces);
    return is_exact;
}

static void test_mesh_rays_and_collision_meet_the_same_surface(void **state) {
    assert_true(check_every_state(state, check_probes) > 20);
}

// Authored selection and collision boxes only approximate the mesh, but must overlap it.
static bool check_bounds(void **, const block_variant *variant) {
    if (variant->model->flags & MODEL_INVISIBLE)
        return false;
    for (int index = 0; index < variant->model->form_count; index++) {
        const model_form *form = &variant->model->forms[index];
        model_box drawn = MODEL_EMPTY_BOX, solid = MODEL_EMPTY_BOX;
        for (int face = 0; face < form->group_starts[MODEL_GROUP_SKIRT]; face++)
            drawn = model_box_union(drawn, model_get_quad_bounds(&form->faces[face].quad));
        for (int box = 0; box < form->collision.count; box++)
            solid = model_box_union(solid, form->collision.boxes[box]);
        const model_box selected = model_box_intersect(drawn, form->bounds);
        const model_box collided = model_box_intersect(drawn, solid);
        for (int axis = 0; axis < 3; axis++)
            if (selected.low[axis] > selected.high[axis] ||
                (model_is_solid(variant->model) && collided.low[axis] > collided.high[axis]))
                fail_msg("%s: form %d has boxes that miss its mesh", variant->text, index);
    }
    return true;
}

static void test_selection_and_collision_overlap_the_mesh(void **state) {
    assert_true(check_every_state(state, check_bounds) > 20);
}

static bool check_watertight(void **meshers, const block_variant *variant) {
    if (!is_made_of_boxes(variant) || variant->model->flags & MODEL_SNAPS_TO_GROUND)
        return false;
    surface faces = build_surface(meshers);
    assert_closed(&faces, true);
    surface_free(&faces);
    return true;
}

static void configure_meshers(void **state, void (*set_option)(mesher *, bool), bool value) {
    for (int index = 0; index < 2; index++)
        set_option(((mesher **)*state)[index], value);
}

static void test_exported_boxes_form_a_closed_surface(void **state) {
    configure_meshers(state, mesher_set_shaded, false);
    assert_true(check_every_state(state, check_watertight) > 20);
    configure_meshers(state, mesher_set_shaded, true);
}

static void assert_faces_equal(const unpacked_face *a, const unpacked_face *b) {
    assert_int_equal(a->tile, b->tile);
    assert_memory_equal(&a->tint, &b->tint, sizeof a->tint);
    for (int corner = 0; corner < 4; corner++)
        assert_memory_equal(&a->corners[corner], &b->corners[corner],
                            offsetof(unpacked_corner, occlusion) + 1);
}

static bool check_instances(void **meshers, const block_variant *variant) {
    const neighbourhood around = grid_get_neighbourhood(grid, (int3){0});
    mesher **pair = *meshers;
    mesher_set_instanced(pair[0], true);
    const karst_mesh instanced = mesher_run(pair[0], &around, &grid->light, grid->blocks);
    const karst_mesh plain = mesher_run(pair[1], &around, &grid->light, grid->blocks);
    mesher_set_instanced(pair[0], false);
    uint32_t vertex = instanced.model_vertex_count;
    for (uint32_t index = 0; index < instanced.model_instance_count; index++) {
        const karst_model_instance *instance = &instanced.model_instances[index];
        for (uint32_t face = 0; face < instance->faces.count; face++, vertex += 4) {
            assert_true(vertex < plain.model_vertex_count);
            const unpacked_face expected = unpack_model(&plain, vertex, &variant->info);
            const unpacked_face actual =
                unpack_instance(instance, face, variant->model, &variant->info);
            assert_faces_equal(&actual, &expected);
        }
    }
    assert_int_equal(vertex, plain.model_vertex_count);
    return instanced.model_instance_count > 0;
}

static void test_instances_unpack_to_the_same_faces_as_vertices(void **state) {
    const int3 beside = {CELL.x + 1, CELL.y, CELL.z}; // hides faces, and occludes corners
    grid_set_block(grid, beside, "stone");
    assert_true(check_every_state(state, check_instances) > 0);
    grid_set_block(grid, beside, "air");
}

static void test_voxels_merge_into_coloured_faces(void **state) {
    grid_set_block(grid, CELL, "test_step");
    const karst_mesh mesh = grid_build_mesh(grid, state, (int3){0});
    int red_count = 0, blue_count = 0;
    for (uint32_t face = 0; face < mesh.model_vertex_count / 4; face++) {
        red_count += mesh.model_styles[face].tint.red == 200;
        blue_count += mesh.model_styles[face].tint.blue == 200;
    }
    assert_int_equal(red_count, 6);
    assert_int_equal(blue_count, 5);
    assert_int_equal(mesh.model_vertex_count, 4 * (6 + 5));
    surface faces = build_surface(state);
    assert_near(surface_get_volume(&faces), 12.0 / 27, 0.01);
    surface_free(&faces);
}

static void test_collision_box_extends_above_its_cell(void **) {
    grid_set_block(grid, CELL, "test_gate");
    const cell_source source = grid_get_source(grid);
    karst_body body = {.feet = {CELL.x + 0.5, CELL.y + 1.25, CELL.z + 3}};
    assert_ok(physics_move(&source, &body, (karst_point){0, 0, -5}, &error));
    assert_near(body.feet.z, CELL.z + 9.0 / 16 + 0.3, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_mesh_rays_and_collision_meet_the_same_surface),
        cmocka_unit_test(test_selection_and_collision_overlap_the_mesh),
        cmocka_unit_test(test_exported_boxes_form_a_closed_surface),
        cmocka_unit_test(test_instances_unpack_to_the_same_faces_as_vertices),
        cmocka_unit_test(test_voxels_merge_into_coloured_faces),
        cmocka_unit_test(test_collision_box_extends_above_its_cell),
    };
    return cmocka_run_group_tests(tests, create_grid, destroy_grid);
}
