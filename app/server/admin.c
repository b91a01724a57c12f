// Parses, authorizes and dispatches administrative commands.
#include "common/failure.h"
#include "common/printable_text.h"
#include "server/admin_call.h"
#include "sim/forms.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_WORD_COUNT = 256, TEXT_LINE_SIZE = MAX_ADMIN_LINE_LENGTH + 256 };

typedef struct admin_command {
    const char *name, *parameters;
    int min_count, max_count; // of arguments
    role role;                // the lowest that may execute it
    bool (*execute)(const admin_call *call);
    const char *summary;
} admin_command;

static bool list_commands(const admin_call *call);

static const admin_command commands[] = {
    {"help", "", 0, 0, ROLE_VISITOR, list_commands, "list your commands"},
    {"players", " [all]", 0, 1, ROLE_VISITOR, admin_list_players,
     "list who is online, or for an admin all who have joined"},
    {"status", " [json]", 0, 1, ROLE_VISITOR, admin_show_status, "show health and metrics"},
    {"areas", "", 0, 0, ROLE_VISITOR, admin_list_areas, "list the protected areas"},
    {"who", " X Y Z", 1, 3, ROLE_BUILDER, admin_list_cell_changes, "show who changed a cell"},
    {"kick", " NAME [REASON]", 1, MAX_WORD_COUNT, ROLE_ADMIN, admin_kick_player,
     "disconnect a player"},
    {"ban", " NAME", 1, 1, ROLE_ADMIN, admin_ban_player, "disconnect and refuse a player"},
    {"unban", " NAME", 1, 1, ROLE_ADMIN, admin_unban_player, "admit a banned player again"},
    {"role", " NAME ROLE", 2, 2, ROLE_ADMIN, admin_set_role,
     "make a player a visitor, builder or admin"},
    {"invite", " ROLE", 1, 1, ROLE_ADMIN, admin_show_invite, "show the invite of a role"},
    {"revoke", " ROLE", 1, 1, ROLE_ADMIN, admin_revoke_invite, "replace the invite of a role"},
    {"protect", " AREA X,Y,Z:X,Y,Z [MEMBER...]", 2, MAX_WORD_COUNT, ROLE_ADMIN, admin_protect_area,
     "let only its members edit a box"},
    {"unprotect", " AREA", 1, 1, ROLE_ADMIN, admin_unprotect_area, "remove a protected area"},
    {"rollback", " NAME [2h]", 1, 2, ROLE_ADMIN, admin_roll_back_player,
     "revert a player's edits, or those of the last 2 hours"},
    {},
};

// Returns nullptr after the last.
static const chat_command *get_mod_command(sim *sim, size_t index) {
    const input_hooks *hooks = sim_get_input_hooks(sim);
    return hooks->get_command ? hooks->get_command(hooks->context, index) : nullptr;
}

static bool is_available(const admin *admin, const admin_command *command) {
    return admin->server || command->execute == list_commands;
}

static bool list_commands(const admin_call *call) {
    for (const admin_command *command = commands; command->name; command++)
        if (call->author->role >= command->role && is_available(call->admin, command))
            admin_reply(call, "%s%s: %s", command->name, command->parameters, command->summary);
    const chat_command *command;
    for (size_t index = 0; (command = get_mod_command(call->admin->sim, index)); index++)
        if (call->author->role >= command->role)
            admin_reply(call, "%s%s%s%s%s", command->name, *command->parameters ? " " : "",
                        command->parameters, *command->help ? ": " : "", command->help);
    return true;
}

__attribute__((format(printf, 2, 0))) static void format_line(char line[TEXT_LINE_SIZE],
                                                              const char *format, va_list values) {
    vsnprintf(line, TEXT_LINE_SIZE, format, values);
    replace_unprintable_characters(line);
}

bool admin_reply(const admin_call *call, const char *format, ...) {
    char line[TEXT_LINE_SIZE];
    va_list values;
    va_start(values, format);
    format_line(line, format, values);
    va_end(values);
    byte_buffer_append(call->reply, line, strlen(line));
    byte_buffer_append(call->reply, "\n", 1);
    return true;
}

void admin_log(const admin *admin, const char *format, ...) {
    if (!admin->log)
        return;
    char line[TEXT_LINE_SIZE];
    va_list values;
    va_start(values, format);
    format_line(line, format, values);
    va_end(values);
    admin->log(admin->log_context, line);
}

// Splits `text` in place. `words` is zeroed, and has MAX_WORD_COUNT + 1 elements.
static bool split_words(char *text, char **words, int *count, karst_error *error) {
    for (*count = 0; *(text += strspn(text, " "));) {
        if (*count == MAX_WORD_COUNT)
            return failure(error, KARST_ERROR_LIMIT, "a command has at most %d words",
                           MAX_WORD_COUNT);
        char *end = words[(*count)++] = text;
        bool is_quoted = false;
        for (; *text && (is_quoted || *text != ' '); text++) {
            if (*text == '"') {
                is_quoted = !is_quoted;
                continue;
            }
            text += *text == '\\' && text[1];
            *end++ = *text;
        }
        if (is_quoted)
            return failure(error, KARST_ERROR_ARGUMENT, "a closing quote is missing");
        text += *text == ' ';
        *end = '\0';
    }
    return true;
}

static const admin_command *find_command(const char *name) {
    for (const admin_command *command = commands; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return nullptr;
}

static const chat_command *find_mod_command(sim *sim, const char *name, size_t *index) {
    const chat_command *command;
    for (*index = 0; (command = get_mod_command(sim, *index)); ++*index)
        if (strcmp(command->name, name) == 0)
            break;
    return command;
}

bool admin_has_command(sim *sim, const char *name) {
    return find_command(name) || find_mod_command(sim, name, &(size_t){});
}

// The messages that the mod sends to the author are the reply, which a headless client also gets.
static bool run_mod_command(const admin_call *call, size_t index) {
    sim *sim = call->admin->sim;
    player *player =
        call->author->player ? call->author->player : sim_find_player(sim, LOCAL_PLAYER_NAME);
    if (!player)
        return failure(call->error, KARST_ERROR_ARGUMENT, "a mod's command needs a player");
    auto messages = &player->interface->messages;
    const typeof(*messages) earlier = *messages;
    *messages = (typeof(*messages)){};
    const input_hooks *hooks = sim_get_input_hooks(sim);
    const bool ok = sim_flush_brush_ops(sim, call->error) &&
                    hooks->run_command(hooks->context, index, player, call->arguments, call->error);
    for (size_t line = 0; line < messages->count; line++)
        admin_reply(call, "%s", messages->items[line].text);
    array_free(messages);
    *messages = earlier;
    return ok;
}

bool admin_execute(admin *admin, const client_info *author, karst_bytes line, byte_buffer *reply,
                   karst_error *error) {
    if (line.size > MAX_ADMIN_LINE_LENGTH)
        return failure(error, KARST_ERROR_LIMIT, "a command has at most %d bytes",
                       MAX_ADMIN_LINE_LENGTH);
    char text[MAX_ADMIN_LINE_LENGTH + 1] = "", split_text[sizeof text];
    if (line.size > 0)
        memcpy(text, line.data, line.size);
    replace_unprintable_characters(text);
    snprintf(split_text, sizeof split_text, "%s", text + (*text == '/'));
    char *words[MAX_WORD_COUNT + 1] = {};
    int count;
    if (!split_words(split_text, words, &count, error))
        return false;
    const char *name = count > 0 ? words[0] : "";
    size_t mod_index;
    const admin_command *command = find_command(name);
    const chat_command *mod_command = find_mod_command(admin->sim, name, &mod_index);
    if (!command && !mod_command)
        return failure(error, KARST_ERROR_ARGUMENT, "unknown command '%.40s'; 'help' lists them",
                       name);
    if (command && !is_available(admin, command))
        return failure(error, KARST_ERROR_ARGUMENT, "'%s' needs a server: invite friends first",
                       name);
    const role required_role = command ? command->role : mod_command->role;
    if (author->role < required_role)
        return failure(error, KARST_ERROR_ARGUMENT, "'%s' needs the %s role, and you are a %s",
                       name, role_get_name(required_role), role_get_name(author->role));
    if (command && (count - 1 < command->min_count || count - 1 > command->max_count))
        return failure(error, KARST_ERROR_ARGUMENT, "usage: %s%s", name, command->parameters);
    if (command && strncmp(command->parameters, " NAME", strlen(" NAME")) == 0 &&
        !access_restore_case(admin->access, words[1], error))
        return false;
    const admin_call call = {admin, sim_get_world(admin->sim), author, words + 1, reply, error};
    if (!(command ? command->execute(&call) : run_mod_command(&call, mod_index)))
        return false;
    if (required_role == ROLE_ADMIN)
        admin_log(admin, "admin: \"%s\": %s", author->name, text);
    return !reply->failed || failure(error, KARST_ERROR_MEMORY, "no memory for the reply");
}
