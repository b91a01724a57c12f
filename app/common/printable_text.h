// Makes other people's text safe for terminals, logs and the interface.
#pragma once

// Overwrites with ? each invalid byte, control character, line separator and bidirectional
// override in `text`.
void replace_unprintable_characters(char *text);
