// A minimal game with its own renderer: viewer [WORLD]
// WASD and the mouse walk, Space jumps, F flies, the buttons dig and build, and Esc quits.
#include <karst.h>

#include <SDL.h>
#include <epoxy/gl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 960, HEIGHT = 540, VIEW = 512, TILE_SIDE = 64 };

static const char *const vertex_shader =
    "#version 330 core\n"
    "layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;"
    "layout(location = 2) in vec2 uv;       layout(location = 3) in float tile;"
    "layout(location = 4) in vec3 tint;     layout(location = 5) in vec4 light;"
    "layout(location = 6) in float occlusion;"
    "uniform vec4 offset; uniform vec3 camera;" // origin and cell size; yaw, pitch and aspect
    "out vec3 texel, shade; out float fog;"
    "mat2 rotate(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }"
    "void main() {"
    "    vec3 at = offset.xyz + position * offset.w;"
    "    float sun = light.x / 240 * (0.72 + 0.28 * dot(normal, vec3(0.48, 0.8, 0.36)));"
    "    shade = tint / 255 * max(light.yzw / 240, max(sun, 0.06)) * (1 - 0.18 * occlusion);"
    "    texel = vec3(uv, tile);"
    "    fog = smoothstep(40, 500, length(at));"
    "    at.xz *= rotate(camera.x);"
    "    at.yz *= rotate(camera.y);"
    "    gl_Position = vec4(at.xy * vec2(camera.z, 1) * 1.43, -at.z - 0.2, -at.z);"
    "}";

static const char *const fragment_shader =
    "#version 330 core\n"
    "uniform sampler2DArray tiles; in vec3 texel, shade; in float fog; out vec4 pixel;"
    "void main() {"
    "    pixel = mix(texture(tiles, texel), vec4(1), step(60000, texel.z));" // KARST_NO_TILE
    "    if (pixel.a < 0.3) discard;"
    "    pixel.rgb = mix(pixel.rgb * shade, vec3(0.62, 0.78, 0.95), fog);"
    "}";

// The GPU buffers of one viewer slot.
typedef struct gpu_mesh {
    GLuint vertex_array, buffers[8];
    karst_cell origin;
    int cell_size;
    GLsizei opaque_index_count, translucent_index_count;
} gpu_mesh;

static karst_world *world;
static karst_error error;
static karst_body body = {.loaded_only = true};
static double yaw, pitch = -0.15;
static bool flying;

static void exit_unless(bool succeeded, const char *message) {
    if (succeeded)
        return;
    fprintf(stderr, "viewer: %s\n", message ? message : SDL_GetError());
    karst_world_close(world, NULL);
    exit(1);
}

static karst_point get_eye_position(void) {
    return (karst_point){body.feet.x, body.feet.y + 1.62, body.feet.z};
}

static karst_point get_view_direction(void) {
    return (karst_point){sin(yaw) * cos(pitch), sin(pitch), -cos(yaw) * cos(pitch)};
}

static GLuint create_gl_resources(void) {
    GLuint program = glCreateProgram();
    for (int stage = 0; stage < 2; stage++) {
        GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, stage ? &fragment_shader : &vertex_shader, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);

    const GLenum array = GL_TEXTURE_2D_ARRAY;
    const GLsizei count = (GLsizei)karst_tile_count(world);
    glTexImage3D(array, 0, GL_RGBA8, TILE_SIDE, TILE_SIDE, count, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 NULL);
    for (int index = 0; index < count; index++) {
        const karst_tile tile = karst_tile_at(world, (size_t)index);
        uint32_t pixels[TILE_SIDE][TILE_SIDE];
        for (int y = 0; y < TILE_SIDE; y++)
            for (int x = 0; x < TILE_SIDE; x++) {
                int from = y * tile.size / TILE_SIDE * tile.size + x * tile.size / TILE_SIDE;
                SDL_memcpy(&pixels[y][x], &tile.pixels[4 * from], 4);
            }
        glTexSubImage3D(array, 0, 0, 0, index, TILE_SIDE, TILE_SIDE, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                        pixels);
    }
    glGenerateMipmap(array);
    glTexParameteri(array, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glClearColor(0.62F, 0.78F, 0.95F, 1);
    exit_unless(glGetError() == GL_NO_ERROR,
                "OpenGL failed to create the shaders or the tile texture");
    return program;
}

static void upload_mesh(gpu_mesh *gpu_mesh, const karst_mesh_event *event) {
    karst_arrays *mesh;
    exit_unless(karst_mesh_unpack(world, &event->mesh, &mesh, &error), error.message);
    if (!gpu_mesh->vertex_array) {
        glGenVertexArrays(1, &gpu_mesh->vertex_array);
        glGenBuffers(8, gpu_mesh->buffers);
    }
    glBindVertexArray(gpu_mesh->vertex_array);
    const struct {
        const void *values;
        GLenum type;
        int count, size;
    } attributes[7] = {{mesh->positions, GL_FLOAT, 3, 12},
                       {mesh->normals, GL_FLOAT, 3, 12},
                       {mesh->uvs, GL_FLOAT, 2, 8},
                       {mesh->tiles, GL_UNSIGNED_SHORT, 1, 2},
                       {mesh->tints, GL_UNSIGNED_BYTE, 3, 3},
                       {mesh->lights, GL_UNSIGNED_BYTE, 4, 4},
                       {mesh->occlusions, GL_UNSIGNED_BYTE, 1, 1}};
    for (GLuint attribute = 0; attribute < 7; attribute++) {
        glBindBuffer(GL_ARRAY_BUFFER, gpu_mesh->buffers[attribute]);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)mesh->vertex_count * attributes[attribute].size,
                     attributes[attribute].values, GL_STATIC_DRAW);
        glVertexAttribPointer(attribute, attributes[attribute].count, attributes[attribute].type,
                              GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(attribute);
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gpu_mesh->buffers[7]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, 4 * (GLsizeiptr)mesh->index_count, mesh->indices,
                 GL_STATIC_DRAW);

    gpu_mesh->origin = event->origin;
    gpu_mesh->cell_size = event->cell_size;
    gpu_mesh->opaque_index_count = gpu_mesh->translucent_index_count = 0;
    for (const karst_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++)
        *(part->opacity == KARST_TRANSLUCENT ? &gpu_mesh->translucent_index_count
                                             : &gpu_mesh->opaque_index_count) +=
            (GLsizei)part->indices.count;
    karst_arrays_free(mesh);
}

static void draw_frame(GLuint program, karst_viewer *viewer, const gpu_mesh *gpu_meshes) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUniform3f(glGetUniformLocation(program, "camera"), (float)yaw, (float)pitch,
                (float)HEIGHT / WIDTH);
    const GLint offset = glGetUniformLocation(program, "offset");
    size_t count;
    const karst_shown *draw_list = karst_viewer_shown(viewer, &count);
    for (int translucent = 0; translucent < 2; translucent++) {
        (translucent ? glEnable : glDisable)(GL_BLEND);
        for (size_t index = 0; index < count; index++) {
            const gpu_mesh *mesh = &gpu_meshes[draw_list[index].slot];
            // Camera-relative offsets, computed in doubles, avoid jitter far from the origin.
            glUniform4f(offset, (float)(mesh->origin.x - get_eye_position().x),
                        (float)(mesh->origin.y - get_eye_position().y),
                        (float)(mesh->origin.z - get_eye_position().z), (float)mesh->cell_size);
            glBindVertexArray(mesh->vertex_array);
            const GLsizei first_index = translucent ? mesh->opaque_index_count : 0;
            // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
            const void *first = (void *)(sizeof(GLuint) * first_index);
            glDrawElements(GL_TRIANGLES,
                           translucent ? mesh->translucent_index_count : mesh->opaque_index_count,
                           GL_UNSIGNED_INT, first);
        }
    }
}

static void handle_click(bool places_block) {
    karst_hit hit;
    karst_block brick;
    bool ok = karst_raycast(
        world, &(karst_ray){.from = get_eye_position(), .direction = get_view_direction()}, &hit,
        &error);
    if (ok && hit.kind != KARST_HIT_NOTHING && places_block)
        ok = karst_block_find(world, "brick", &brick, &error) &&
             karst_set(world, hit.place, brick, &error);
    else if (ok && hit.kind == KARST_HIT_BLOCK)
        ok = karst_set(world, hit.cell, KARST_AIR, &error);
    else if (ok && hit.kind == KARST_HIT_GROUND)
        ok = karst_sculpt(
            world, &(karst_brush){.mode = KARST_BRUSH_REMOVE, .at = hit.at, .radius = 2}, &error);
    exit_unless(ok, error.message);
}

// Handles input and advances by `seconds`. Returns false when the player quits.
static bool update_player(double seconds) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT ||
            (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
            return false;
        flying ^= event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_f;
        if (event.type == SDL_MOUSEBUTTONDOWN)
            handle_click(event.button.button == SDL_BUTTON_RIGHT);
        if (event.type == SDL_MOUSEMOTION) {
            yaw += event.motion.xrel * 0.003;
            pitch = SDL_clamp(pitch - event.motion.yrel * 0.003, -1.55, 1.55);
        }
    }
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    const int forward = keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_S],
              right = keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A];
    const karst_controls controls = {.direction = {forward * sin(yaw) + right * cos(yaw),
                                                   forward * sin(pitch),
                                                   right * sin(yaw) - forward * cos(yaw)},
                                     .jump = keys[SDL_SCANCODE_SPACE],
                                     .fly = flying};
    exit_unless(karst_body_walk(world, &body, &controls, seconds, &error) &&
                    karst_flow_nearby(world, seconds, &error),
                error.message);
    return true;
}

int main(int count, char **arguments) {
    const karst_world_desc desc = {.path = count > 1 ? arguments[1] : "viewer.karst", .seed = 7};
    karst_viewer *viewer = NULL;
    exit_unless(
        karst_world_open(&world, &desc, &error) && karst_world_spawn(world, &body.feet, &error) &&
            karst_viewer_open(&viewer, world,
                              &(karst_viewer_desc){.at = get_eye_position(), .view = VIEW}, &error),
        error.message);
    gpu_mesh *gpu_meshes = calloc(karst_viewer_slot_count(viewer), sizeof *gpu_meshes);
    exit_unless(gpu_meshes, "out of memory");

    exit_unless(SDL_Init(SDL_INIT_VIDEO) == 0, NULL);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window *window = SDL_CreateWindow("Karst viewer", SDL_WINDOWPOS_CENTERED,
                                          SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    exit_unless(window && SDL_GL_CreateContext(window), NULL);
    SDL_SetRelativeMouseMode(SDL_TRUE);
    const GLuint program = create_gl_resources();

    for (Uint64 before = SDL_GetTicks64(), now = before;
         update_player((double)(now - before) / 1000); before = now, now = SDL_GetTicks64()) {
        karst_viewer_move(viewer, get_eye_position(), get_view_direction());
        exit_unless(karst_world_update(world, &error), error.message);
        for (karst_mesh_event event; karst_viewer_next_mesh(viewer, &event);)
            upload_mesh(&gpu_meshes[event.slot], &event);
        draw_frame(program, viewer, gpu_meshes);
        SDL_GL_SwapWindow(window);
    }
    free(gpu_meshes);
    SDL_Quit();
    exit_unless(karst_world_save(world, &error), error.message);
    return !karst_world_close(world, NULL);
}
