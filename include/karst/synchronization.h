// Calls that keep a replica synchronized over a long session.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_SYNCHRONIZATION_H
#define KARST_SYNCHRONIZATION_H

#ifdef __cplusplus
extern "C" {
#endif

// Hashes the values that karst_patch_encode would list for the chunk that contains `cell`. Unlike
// karst_checksum it ignores light, and so depends on no other chunk.
bool karst_hash_chunk(karst_world *world, karst_cell cell, uint64_t *hash, karst_error *error);

// Like karst_definition_encode, but omits the built-in content, which is most of it. Only a
// library with the same baseline can read it.
bool karst_definition_encode_compact(karst_world *world, karst_bytes *definition,
                                     karst_error *error);
uint64_t karst_definition_get_baseline(void);

// Like karst_flow_nearby, but loads the chunks that it needs: for a server, which has no viewer.
bool karst_flow_bounded(karst_world *world, double seconds, karst_error *error);

// Block types are indexed in order of definition, so karst_block_define appends one.
size_t karst_block_type_count(const karst_world *world);
bool karst_block_type_encode(karst_world *world, size_t index, karst_bytes *type,
                             karst_error *error);

// Defines the untrusted `type`, which was encoded by a world with the same definition. As
// karst_block_define does, it fails if the name already has a different definition.
bool karst_block_type_add(karst_world *world, karst_bytes type, karst_error *error);

#ifdef __cplusplus
}
#endif
#endif
