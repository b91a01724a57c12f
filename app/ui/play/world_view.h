// Draws the world, with the active tool's overlays and the block animations.
#pragma once

#include "ui/play/session.h"

// `options` supplies the size, the field of view and the quality settings.
bool world_view_draw(session *session, scene options, bool with_overlays, karst_error *error);
