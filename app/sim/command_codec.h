// The portable encoding of a command: its type in one byte, its author in two, then its payload's
// fields. Integers are little-endian, reals are IEEE 754 binary64, a bool is one byte, and a string
// is a 16-bit length followed by its bytes. Each command has exactly one encoding.
#pragma once

#include "sim/command.h"

enum { COMMAND_MAX_ENCODED_SIZE = 5 + COMMAND_PATH_SIZE + sizeof(import_options) };

// Fails if the type is unknown, a number is outside its field's range or a string is unterminated.
[[nodiscard]] bool command_validate(const command *command, karst_error *error);

// Returns the number of bytes written. `command` must pass command_validate.
size_t command_encode(const command *command, uint8_t bytes[COMMAND_MAX_ENCODED_SIZE]);

// Decodes and validates the first command in the `size` untrusted `bytes`, and sets `consumed` to
// its encoded size. Fails with KARST_ERROR_DATA if it is truncated or invalid.
[[nodiscard]] bool command_decode(const uint8_t *bytes, size_t size, command *decoded,
                                  size_t *consumed, karst_error *error);
