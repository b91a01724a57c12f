// The other players as the game shows them: their figures and brushes.
#pragma once

#include "net/roster.h"
#include "ui/play/chat_log.h"
#include "ui/play/figure.h"

enum { MAX_AVATAR_BRUSHES = 8 };

typedef struct avatar {
    player_id id;
    char name[PLAYER_NAME_SIZE];
    scene_colour colour;
    bool is_visible; // the remaining fields are current
    karst_point feet;
    figure_animation animation;
} avatar;

typedef ARRAY(avatar) avatar_array;

// The zero value is empty.
typedef struct avatars {
    avatar_array list; // in ascending order of id
    draw_list draw_list;
    scene_volume brushes[MAX_AVATAR_BRUSHES];
    size_t brush_count;

    // Private.
    avatar_array spare;
    bool has_roster;
} avatars;

// Follows `roster` for a camera at `eye`, and reports to `log` who has joined or left. If out of
// memory, it keeps the previous state.
void avatars_update(avatars *avatars, const roster *roster, karst_world *world, karst_point eye,
                    double seconds, chat_log *log);

void avatars_free(avatars *avatars);
