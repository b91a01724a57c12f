#include "render/gl/program.h"

#include "common/failure.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

const unsigned char *shader_file(const char *name, size_t *size);

enum { MAX_STRINGS = 64, MAX_FILE_NAME = 64, MAX_LOG = 400 };

// glShaderSource concatenates the strings, so an #include copies nothing.
typedef struct source {
    const char *strings[MAX_STRINGS];
    GLint lengths[MAX_STRINGS];
    int count;
    file_finder *find;
} source;

static void add_string(source *source, const char *text, size_t length) {
    assert(source->count < MAX_STRINGS);
    source->strings[source->count] = text;
    source->lengths[source->count++] = (GLint)length;
}

// NOLINTNEXTLINE(misc-no-recursion): included files include others
static void add_file(source *source, const char *name) {
    static const char directive[] = "#include \"";
    size_t size;
    const char *text = (const char *)source->find(name, &size);
    assert(text);
    for (const char *line; (line = strstr(text, directive));) {
        add_string(source, text, (size_t)(line - text));
        const char *start = line + strlen(directive);
        size_t length = strcspn(start, "\"");
        char included[MAX_FILE_NAME];
        snprintf(included, sizeof included, "%.*s", (int)length, start);
        add_file(source, included);
        text = start + length + 1;
    }
    add_string(source, text, strlen(text));
}

static bool attach_shader(GLuint program, GLenum stage, file_finder *find, const char *name,
                          const char *defines, karst_error *error) {
    bool computes = stage == GL_COMPUTE_SHADER;
    const char *version = computes ? "#version 430 core\n" : "#version 330 core\n";
    char file[MAX_FILE_NAME];
    snprintf(file, sizeof file, "%s.%s", name,
             computes                    ? "comp"
             : stage == GL_VERTEX_SHADER ? "vert"
                                         : "frag");
    source source = {.find = find};
    add_string(&source, version, strlen(version));
    if (defines)
        add_string(&source, defines, strlen(defines));
    add_file(&source, file);

    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, source.count, source.strings, source.lengths);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    char log[MAX_LOG] = "";
    glGetShaderInfoLog(shader, sizeof log, nullptr, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || failure(error, KARST_ERROR_DATA, "OpenGL cannot compile %s: %s", file, log);
}

static bool link_stages(GLuint program, const char *name, karst_error *error) {
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    char log[MAX_LOG] = "";
    glGetProgramInfoLog(program, sizeof log, nullptr, log);
    // The driver retains a shader's compilation data while it is attached.
    GLuint shaders[2];
    GLsizei count;
    glGetAttachedShaders(program, 2, &count, shaders);
    while (count > 0)
        glDetachShader(program, shaders[--count]);
    return linked || failure(error, KARST_ERROR_DATA, "OpenGL cannot link %s: %s", name, log);
}

GLuint program_build(const char *vertex_name, const char *fragment_name, const char *defines,
                     karst_error *error) {
    GLuint program = glCreateProgram();
    if (attach_shader(program, GL_VERTEX_SHADER, shader_file, vertex_name, defines, error) &&
        attach_shader(program, GL_FRAGMENT_SHADER, shader_file, fragment_name, defines, error) &&
        link_stages(program, vertex_name, error))
        return program;
    glDeleteProgram(program);
    return 0;
}

GLuint program_build_kernel(file_finder *find, const char *name, const char *defines,
                            karst_error *error) {
    GLuint program = glCreateProgram();
    if (attach_shader(program, GL_COMPUTE_SHADER, find, name, defines, error) &&
        link_stages(program, name, error))
        return program;
    glDeleteProgram(program);
    return 0;
}
