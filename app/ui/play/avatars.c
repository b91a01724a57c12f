#include "ui/play/avatars.h"

#include "common/point_math.h"

#include <string.h>

constexpr double MAX_BRUSH_DISTANCE = 256; // in cells

static avatar make_avatar(const roster_member *member) {
    avatar created = {member->id, .colour = figure_get_colour(member->name)};
    memcpy(created.name, member->name, sizeof created.name);
    return created;
}

static void add_brush(avatars *avatars, const brush_pose *brush, scene_colour colour,
                      karst_point eye) {
    if (brush->is_visible && brush->radius > 0 && avatars->brush_count < MAX_AVATAR_BRUSHES &&
        point_get_distance(brush->centre, eye) <= MAX_BRUSH_DISTANCE)
        avatars->brushes[avatars->brush_count++] = (scene_volume){
            brush->shape, brush->centre, {brush->radius, brush->radius, brush->radius}, colour};
}

static void update_avatar(avatars *avatars, avatar *avatar, const roster_member *member,
                          const view_context *context) {
    avatar->is_visible = member->has_pose;
    if (!member->has_pose)
        return;
    avatar->feet = member->pose.feet;
    figure_update(&avatar->animation, context, &member->pose, member->velocity, avatar->colour,
                  &avatars->draw_list);
    add_brush(avatars, &member->pose.brush, avatar->colour, context->eye);
}

static bool is_same_player(const avatar *avatar, const roster_member *member) {
    return avatar->id == member->id && strcmp(avatar->name, member->name) == 0;
}

void avatars_update(avatars *avatars, const roster *roster, karst_world *world, karst_point eye,
                    double seconds, chat_log *log) {
    const size_t member_count = roster->members.count;
    if (!array_reserve(&avatars->spare, member_count + 1))
        return;
    const avatar_array previous = avatars->list;
    avatars->list = avatars->spare;
    avatars->spare = previous;
    avatars->list.count = avatars->draw_list.figures.count = avatars->brush_count = 0;
    size_t next = 0; // in `previous`
    for (size_t index = 0; index < member_count; index++) {
        const roster_member *member = &roster->members.items[index];
        if (member->is_self)
            continue;
        while (next < previous.count && previous.items[next].id <= member->id &&
               !is_same_player(&previous.items[next], member))
            chat_log_add_notice(log, false, "%s left", previous.items[next++].name);
        const bool is_known = next < previous.count && previous.items[next].id == member->id;
        if (!is_known && avatars->has_roster)
            chat_log_add_notice(log, false, "%s joined", member->name);
        avatar *avatar = &avatars->list.items[avatars->list.count++];
        *avatar = is_known ? previous.items[next++] : make_avatar(member);
        update_avatar(avatars, avatar, member, &(view_context){world, eye, .seconds = seconds});
    }
    while (next < previous.count)
        chat_log_add_notice(log, false, "%s left", previous.items[next++].name);
    avatars->has_roster = true;
}

void avatars_free(avatars *avatars) {
    array_free(&avatars->list);
    array_free(&avatars->spare);
    draw_list_free(&avatars->draw_list);
}
