// The readers that nbt_model_read chooses among. Each starts at the first tag of the root compound.
#pragma once

#include "formats/model.h"
#include "formats/nbt.h"

[[nodiscard]] bool schem_read(model *model, input *file);
[[nodiscard]] bool litematic_read(model *model, input *file);
[[nodiscard]] bool mcedit_read(model *model, input *file);
[[nodiscard]] bool structure_read(model *model, input *file);

// Consumes the value of `tag` into `size` and returns true, if it is Width, Height or Length.
// `given_axes` is a mask that starts at 0.
bool nbt_read_dimension(input *file, const nbt_tag *tag, int3 *size, unsigned *given_axes);

// Fails `file` unless it has given all three dimensions.
[[nodiscard]] bool nbt_check_dimensions(input *file, unsigned given_axes);
