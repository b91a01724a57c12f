// One textured cube from one block, with no world. Writes cube.obj, cube.mtl and cube.tga.
#include "obj.h"

#include <stdlib.h>

static FILE *create_file(const char *path) {
    FILE *file = fopen(path, "wb");
    if (file)
        return file;
    perror(path);
    exit(1);
}

static void write_brick_texture(FILE *tga) {
    enum { SIDE = 16 };
    const uint8_t header[18] = {[2] = 2, [12] = SIDE, [14] = SIDE, [16] = 24};
    const uint8_t mortar[] = {190, 205, 215}, brick[] = {50, 75, 170}; // blue, green, red
    fwrite(header, sizeof header, 1, tga);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            fwrite(y % 4 == 0 || (x + y / 4 * 4) % 8 == 0 ? mortar : brick, 3, 1, tga);
}

int main(void) {
    const karst_block block = 1;
    const karst_volume volume = {.size = {1, 1, 1}, .blocks = &block};
    karst_mesher *mesher = NULL;
    karst_arrays *mesh;
    karst_error error;
    bool meshed = karst_mesher_open(&mesher, &(karst_mesher_desc){0}, &error) &&
                  karst_mesher_volume(mesher, &volume, &mesh, &error);
    karst_mesher_close(mesher);
    if (!meshed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    FILE *obj = create_file("cube.obj"), *mtl = create_file("cube.mtl"),
         *tga = create_file("cube.tga");
    fputs("mtllib cube.mtl\nusemtl bricks\n", obj);
    print_obj(obj, mesh);
    fputs("newmtl bricks\nKd 1 1 1\nmap_Kd cube.tga\n", mtl);
    write_brick_texture(tga);
    printf("cube.obj: %zu vertices, %zu triangles\n", mesh->vertex_count, mesh->index_count / 3);
    karst_arrays_free(mesh);
    return (fclose(obj) | fclose(mtl) | fclose(tga)) != 0;
}
