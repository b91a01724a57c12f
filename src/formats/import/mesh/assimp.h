// Runs Assimp, which is loaded on first use, with no access to files but through reference_read.
#pragma once

#include "formats/import/import_job.h"
#include "platform/library.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

// clang-format off
#define ASSIMP_FUNCTIONS(X)                                                                        \
    X(aiImportFileEx) X(aiReleaseImport) X(aiGetErrorString) X(aiGetMaterialColor)                 \
    X(aiGetMaterialString) X(aiGetMaterialTexture) X(aiGetMaterialTextureCount)                    \
    X(aiMultiplyMatrix4) X(aiTransformVecByMatrix4) X(aiMatrix4Determinant)
// clang-format on

typedef struct assimp {
    ASSIMP_FUNCTIONS(LIBRARY_DECLARE_FUNCTION)
} assimp;

// Fills `library`, and parses `job->file`. Returns nullptr on failure; otherwise the caller calls
// aiReleaseImport.
[[nodiscard]] const struct aiScene *assimp_parse(assimp *library, const import_job *job);

// Returns a callback by which reading a reference can be cancelled. It does not advance.
karst_progress get_reference_progress(const import_job *job);

// Handles the failure `cause` of a file that only colours the mesh. Returns false if the import
// must fail with it, and otherwise adds a note to the clip.
[[nodiscard]] bool skip_reference(const import_job *job, const karst_error *cause);
