// An open world with its simulation, its local client and their presentation.
#pragma once

#include "client/camera.h"
#include "client/client.h"
#include "client/effects.h"
#include "client/entity_view.h"
#include "compute/compute.h"
#include "mods/mods.h"
#include "render/renderer.h"
#include "script/script.h"
#include "ui/play/blueprint_job.h"
#include "ui/play/chat_log.h"
#include "ui/play/exporter.h"
#include "ui/play/map_tiles.h"
#include "ui/play/sounds.h"
#include "ui/toolkit/toast.h"

#include <epoxy/gl.h>

typedef struct multiplayer multiplayer; // see multiplayer.h

typedef struct session {
    file_path location;       // of the world; empty for a guest
    multiplayer *multiplayer; // nullptr while playing alone. A guest's owns `world` and `sim`
    karst_world *world;
    sim *sim;
    mods *mods;      // nullptr for a guest, and in a world without mods
    toast mod_toast; // their latest report, until it is shown
    client *client;
    karst_viewer *viewer;
    int view, detail; // the distances that `viewer` was opened with
    renderer *renderer;
    mesher_choice mesher;
    compute *compute; // nullptr with the CPU mesher
    effects effects;
    entity_view entity_view;
    draw_list draw_list; // of the last frame
    sounds sounds;
    exporter exporter;
    blueprint_job blueprint_job;
    map_tiles map_tiles;
    chat_log solo_chat;     // while there is no `multiplayer`
    script *script;         // the console's Lua state, created on first use
    scene last_scene;       // the settings, camera and figures of the last frame, with no overlays
    double seconds;         // elapsed play time
    bool loading;           // the loading indicator is displayed
    bool has_drawn_terrain; // also set if the view has no terrain
    bool shaders_warmed_up; // the shaders for editing have been compiled
    ARRAY(GLuint) tile_textures; // by tile; 0 until first use
} session;

bool session_open(session **session, const karst_world_desc *desc, const mod_options *mod_options,
                  mesher_choice mesher, karst_error *error);

// `guest` has been ready. The session takes ownership of it, even if opening fails.
bool session_open_as_guest(session **session, multiplayer *guest, mesher_choice mesher,
                           karst_error *error);

bool session_is_guest(const session *session);

// Disconnects every guest. It has no effect unless `session` is hosting.
void session_stop_hosting(session *session);

// Saves, and frees `session` even if saving fails. `session` may be nullptr.
bool session_close(session *session, karst_error *error);

// Falls back to MESHER_CPU on failure.
bool session_set_mesher(session *session, mesher_choice mesher, karst_error *error);
const char *session_get_mesher_name(const session *session); // after any fallback

// Updates the world and uploads finished meshes, without blocking on chunk loading.
bool session_update(session *session, int view, int detail, karst_error *error);

// Returns the fraction of the view's chunks that have an up-to-date mesh.
double session_get_load_progress(const session *session);

// Returns `tile` as a texture, which `session` owns, or 0 if memory runs out.
GLuint session_get_tile_texture(session *session, uint16_t tile);
