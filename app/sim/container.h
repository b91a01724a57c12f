// The inventories of a block or an entity, as the string field "inventory" of its metadata.
#pragma once

#include "sim/inventory_text.h"

// Returns the text of the inventories in `metadata`, which may be empty.
karst_bytes container_get_text(karst_bytes metadata);

// Appends the slots of `list` to `inventory`.
[[nodiscard]] bool container_read_list(karst_world *world, karst_bytes metadata, const char *list,
                                       inventory *inventory, karst_error *error);

// Adds the items of every list to `contents`, which has no slot limit.
[[nodiscard]] bool container_collect(karst_world *world, karst_bytes metadata, inventory *contents,
                                     karst_error *error);

// Sets `changed` to `metadata` with `list` replaced, in `storage`, which has
// KARST_MAX_METADATA_BYTES. It is empty if nothing else remains.
[[nodiscard]] bool container_write_list(const karst_world *world, karst_bytes metadata,
                                        const char *list, const inventory *inventory, void *storage,
                                        karst_bytes *changed, karst_error *error);

// As container_write_list, but takes every item in `metadata` out of `stock`, and leaves out those
// that `stock` lacks.
[[nodiscard]] bool container_fund(karst_world *world, karst_bytes metadata, inventory *stock,
                                  void *storage, karst_bytes *changed, karst_error *error);

// Sets the metadata of `cell` with no undo step, if `validator` accepts it. It may be zeroed.
[[nodiscard]] bool container_set_metadata(karst_world *world, karst_cell cell, karst_bytes metadata,
                                          karst_validator validator, karst_error *error);
