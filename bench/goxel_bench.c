// Benchmarks .vox to mesh conversion: `karst convert` against `goxel --export`, as processes.
#include "display.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { STL_HEADER_BYTES = 84, STL_FACE_BYTES = 2 * 50, ROUNDS = 5 };

typedef struct workload {
    const display *display;
    const char *extension;
} workload;

static bench_text get_output_path(const char *program, const char *extension) {
    return bench_get_path(bench_format("%s%s", program, extension).text);
}

static double run_karst(void *context) {
    bench_text in = bench_get_path("in.vox"),
               out = get_output_path("karst", ((workload *)context)->extension);
    bench_remove_tree(out.text);
    return process_run((const char *[]){KARST_PROGRAM, "convert", in.text, out.text, nullptr},
                       nullptr)
        .cpu_seconds;
}

// Excludes Xvfb's CPU time.
static double run_goxel(void *context) {
    const workload *workload = context;
    bench_text in = bench_get_path("in.vox"), out = get_output_path("goxel", workload->extension);
    bench_text display = bench_format("DISPLAY=%s", workload->display->name.text);
    bench_text home = bench_format("HOME=%s", bench_get_path("").text);
    bench_remove_tree(out.text);
    return process_run((const char *[]){"env", display.text, home.text, "goxel", in.text,
                                        "--export", out.text, nullptr},
                       nullptr)
        .cpu_seconds;
}

// Writes `clip` with no palette, so both programs use the default one. karst_export would add block
// metadata, from which only Karst would mesh plants and water.
static bool write_vox(const karst_clip *clip) {
    const karst_cell size = karst_clip_size(clip);
    uint8_t (*voxels)[4] = bench_allocate(4 * (size_t)size.x * size.y * size.z);
    uint32_t count = 0;
    for (int y = 0; y < size.y; y++)
        for (int z = 0; z < size.z; z++)
            for (int x = 0; x < size.x; x++) {
                karst_block block = karst_clip_get(clip, (karst_cell){x, y, z}).block;
                if (block != KARST_AIR)
                    memcpy(voxels[count++], (uint8_t[]){x, z, y, 1 + block % 255}, 4);
            }
    const struct {
        char magic[4];
        uint32_t version;
        char main[4];
        uint32_t main_fields[2];
        char size[4];
        uint32_t size_fields[5];
        char xyzi[4];
        uint32_t xyzi_fields[3];
    } header = {"VOX ", 150,
                "MAIN", {0, 40 + 4 * count},
                "SIZE", {12, 0, size.x, size.z, size.y},
                "XYZI", {4 + 4 * count, 0, count}};
    FILE *file = fopen(bench_get_path("in.vox").text, "wb");
    bool written =
        file && fwrite(&header, sizeof header, 1, file) && fwrite(voxels, 4, count, file) == count;
    free(voxels);
    return (file && fclose(file) == 0 && written) || bench_fail("cannot write the model");
}

static bool write_model(int side) {
    const karst_world_desc desc = {
        .mode = KARST_OPEN_IN_MEMORY, .seed = bench_get_seed(), .terrain = "blocks"};
    const karst_box box = {{0, -32, 0}, {side - 1, 95, side - 1}};
    karst_world *world = nullptr;
    karst_clip *clip = nullptr;
    karst_error error;
    bool written = karst_world_open(&world, &desc, &error) && karst_copy(world, box, &clip, &error)
                       ? write_vox(clip)
                       : bench_fail("%s", error.message);
    karst_clip_free(clip);
    karst_world_close(world, nullptr);
    return written;
}

// Goxel writes a quad for each face of a voxel, and an STL has two triangles.
static bool check_face_counts(void) {
    long goxel_face_count = 0;
    FILE *file = fopen(get_output_path("goxel", ".obj").text, "r");
    for (char line[256]; file && fgets(line, sizeof line, file);)
        goxel_face_count += line[0] == 'f';
    if (file)
        fclose(file);
    struct stat solid;
    if (isnan(run_karst(&(workload){.extension = ".stl"})) ||
        stat(get_output_path("karst", ".stl").text, &solid))
        return false;
    long karst_face_count = (solid.st_size - STL_HEADER_BYTES) / STL_FACE_BYTES;
    return karst_face_count == goxel_face_count ||
           bench_fail("Karst found %ld faces, and Goxel %ld", karst_face_count, goxel_face_count);
}

static bool compare_conversions(const display *display, int side) {
    static const char *const extensions[][2] = {{".glb", ".gltf"}, {".obj", ".obj"}};
    if (!write_model(side))
        return false;
    for (int index = 0; index < 2; index++) {
        workload karst_side = {display, extensions[index][0]},
                 goxel_side = {display, extensions[index][1]};
        bench_text name =
            bench_format("Convert %dx128x%d .vox to %s", side, side, karst_side.extension);
        bench_measure((bench_row){.title = name.text,
                                  .karst = {"Karst", run_karst, &karst_side},
                                  .peer = {"Goxel", run_goxel, &goxel_side},
                                  .target = 10,
                                  .rounds = ROUNDS});
    }
    return check_face_counts();
}

bool goxel_bench(void) {
    display display;
    if (!display_open(&display))
        return false;
    bool compared = compare_conversions(&display, 80) &&
                    compare_conversions(&display, 253); // ten times the area
    display_close(&display);
    return compared;
}
