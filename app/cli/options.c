#include "cli/options.h"

#include "common/timestamp.h"
#include "server/access.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Each read_ function parses a number followed by `separator`, and advances `text` past both.

static bool read_separator(const char **text, const char *number_end, char separator) {
    const char *next = number_end + strspn(number_end, " ");
    bool found = number_end != *text && *next == separator;
    *text = next + 1;
    return found;
}

static bool read_int(const char **text, int low, int high, char separator, int *value) {
    char *end;
    long long number = strtoll(*text, &end, 10);
    *value = (int)number;
    return read_separator(text, end, separator) && number >= low && number <= high;
}

static bool read_coordinate(const char **text, char separator, double *value) {
    char *end;
    *value = strtod(*text, &end);
    return read_separator(text, end, separator) && fabs(*value) <= KARST_MAX_XZ;
}

static bool read_cell(const char **text, char separator, karst_cell *cell) {
    return read_int(text, -KARST_MAX_XZ, KARST_MAX_XZ, ',', &cell->x) &&
           read_int(text, KARST_MIN_Y, KARST_MAX_Y, ',', &cell->y) &&
           read_int(text, -KARST_MAX_XZ, KARST_MAX_XZ, separator, &cell->z);
}

static bool parse_point(const char *text, karst_point *point) {
    return read_coordinate(&text, ',', &point->x) && read_coordinate(&text, ',', &point->y) &&
           read_coordinate(&text, '\0', &point->z);
}

static bool parse_seed(const char *text, cli_options *options) {
    char *end;
    errno = 0;
    options->seed = strtoll(text, &end, 10);
    return errno == 0 && read_separator(&text, end, '\0');
}

static bool parse_terrain(const char *text, cli_options *options) {
    options->terrain = text;
    return *text;
}

static bool parse_pack(const char *text, cli_options *options) {
    options->pack = text;
    return *text;
}

static bool parse_game(const char *text, cli_options *options) {
    options->game = strcmp(text, "none") == 0 ? nullptr : text;
    return !options->game || strcmp(text, "sandbox") == 0 || strcmp(text, "survival") == 0;
}

static bool parse_mod(const char *text, cli_options *options) {
    if (!*text || options->mod_count == MAX_MOD_OPTIONS)
        return false;
    options->mod_paths[options->mod_count++] = text;
    return true;
}

static bool parse_removed_mod(const char *text, cli_options *options) {
    options->removed_mod = text;
    return *text;
}

static bool parse_from(const char *text, cli_options *options) {
    return parse_point(text, &options->from);
}

static bool parse_to(const char *text, cli_options *options) {
    return parse_point(text, &options->to);
}

static bool parse_size(const char *text, cli_options *options) {
    return read_int(&text, 1, MAX_IMAGE_SIDE, strchr(text, 'X') ? 'X' : 'x', &options->width) &&
           read_int(&text, 1, MAX_IMAGE_SIDE, '\0', &options->height);
}

static bool parse_view(const char *text, cli_options *options) {
    return read_int(&text, KARST_MIN_VIEW, KARST_MAX_VIEW, '\0', &options->view);
}

static bool parse_detail(const char *text, cli_options *options) {
    return read_int(&text, KARST_MIN_VIEW, KARST_MAX_DETAIL, '\0', &options->detail);
}

static bool parse_time(const char *text, cli_options *options) {
    int hour, minute;
    if (!read_int(&text, 0, 23, ':', &hour) || !read_int(&text, 0, 59, '\0', &minute))
        return false;
    options->hours = hour + minute / 60.0;
    return true;
}

static bool parse_seconds(const char *text, cli_options *options) {
    return read_coordinate(&text, '\0', &options->seconds) && options->seconds > 0 &&
           options->seconds <= 3600;
}

static bool parse_sky(const char *text, cli_options *options) {
    text += *text == '#';
    unsigned long colour = strtoul(text, nullptr, 16);
    options->sky = (karst_colour){(uint8_t)(colour >> 16), (uint8_t)(colour >> 8), (uint8_t)colour};
    return strlen(text) == 6 && strspn(text, "0123456789abcdefABCDEF") == 6;
}

static bool parse_shadows(const char *text, cli_options *options) {
    options->shadows = strcmp(text, "on") == 0;
    return options->shadows || strcmp(text, "off") == 0;
}

static bool parse_box(const char *text, cli_options *options) {
    return read_cell(&text, ':', &options->box.low) && read_cell(&text, '\0', &options->box.high);
}

static bool parse_layer(const char *text, cli_options *options) {
    options->layers = strcmp(text, "blocks") == 0 ? KARST_LAYERS_BLOCKS : KARST_LAYERS_GROUND;
    return options->layers == KARST_LAYERS_BLOCKS || strcmp(text, "ground") == 0;
}

static bool parse_at(const char *text, cli_options *options) {
    karst_point at;
    if (!parse_point(text, &at) || at.y < KARST_MIN_Y || at.y >= KARST_MAX_Y + 1)
        return false;
    options->at = (karst_cell){(int)floor(at.x), (int)floor(at.y), (int)floor(at.z)};
    return true;
}

static bool parse_height(const char *text, cli_options *options) {
    return read_coordinate(&text, '\0', &options->map_height) && options->map_height > 0 &&
           options->map_height <= KARST_MAX_Y - KARST_MIN_Y + 1;
}

static bool parse_model_size(const char *text, cli_options *options) {
    return read_int(&text, 1, 65536, '\0', &options->model_size);
}

static bool parse_turn(const char *text, cli_options *options) {
    return read_int(&text, -3, 3, '\0', &options->quarter_turns);
}

static bool parse_fill(const char *text, cli_options *options) {
    options->fill = strcmp(text, "shell") == 0 ? KARST_FILL_SHELL : KARST_FILL_AUTO;
    return options->fill == KARST_FILL_SHELL || strcmp(text, "auto") == 0;
}

static bool parse_colour_map(const char *text, cli_options *options) {
    options->colour_map = text;
    return *text;
}

static bool parse_millimetres(const char *text, cli_options *options) {
    return read_coordinate(&text, '\0', &options->millimetres) && options->millimetres > 0;
}

static bool parse_max_error(const char *text, cli_options *options) {
    return read_coordinate(&text, '\0', &options->max_error) && options->max_error >= 0;
}

static bool parse_threads(const char *text, cli_options *options) {
    bool valid = read_int(&text, 0, KARST_MAX_WORKERS, '\0', &options->workers);
    if (options->workers == 0)
        options->workers = KARST_NO_WORKERS;
    return valid;
}

static bool parse_mesher(const char *text, cli_options *options) {
    for (options->mesher = 0; options->mesher < MESHER_COUNT; options->mesher++)
        if (strcmp(text, MESHER_NAMES[options->mesher]) == 0)
            return true;
    return false;
}

static bool parse_name(const char *text, cli_options *options) {
    options->name = text;
    return access_check_name(text, nullptr);
}

static bool parse_player(const char *text, cli_options *options) {
    options->player = text;
    return access_check_name(text, nullptr);
}

static bool parse_since(const char *text, cli_options *options) {
    options->since = text;
    return parse_duration(text, &(double){});
}

static bool parse_listen(const char *text, cli_options *options) {
    return address_parse(text, &options->listen, nullptr);
}

static bool parse_public(const char *text, cli_options *options) {
    options->public_address = text;
    return *text;
}

static bool parse_state(const char *text, cli_options *options) {
    options->state_directory = text;
    return *text;
}

static bool parse_audit(const char *text, cli_options *options) {
    options->audit_seconds = -1;
    return strcmp(text, "off") == 0 || parse_duration(text, &options->audit_seconds);
}

static bool parse_max_players(const char *text, cli_options *options) {
    return read_int(&text, 1, 4096, '\0', &options->max_players);
}

static bool parse_max_edit(const char *text, cli_options *options) {
    return read_int(&text, 1, 1'000'000, '\0', &options->max_edit_chunks);
}

static_assert(MAX_NAME_LENGTH == 48 && KARST_MIN_VIEW == 16 && KARST_MAX_VIEW == 16384 &&
                  KARST_MAX_DETAIL == 1024 && KARST_MAX_WORKERS == 256 && MAX_MOD_OPTIONS == 64,
              "the help strings below state these limits");

#define EXPECTED_NAME "1 to 48 bytes of printable UTF-8, with no space at either end"
#define EXPECTED_DURATION "a duration such as 90s, 30m, 2h or 7d"
#define EXPECTED_POINT "a point X,Y,Z within 1000000000 of the origin, such as 0,12.5,-40"

const option_spec OPTION_SPECS[OPTION_COUNT] = {
    [OPTION_SEED] = {"seed", "N", "a new world's seed (default: a random one)",
                     "a whole number that fits in 64 bits with its sign", parse_seed},
    [OPTION_TERRAIN] = {"terrain", "NAME",
                        "mixed (default), blocks, smooth, caves, flat, void or FILE.lua",
                        "a terrain's name or a recipe file", parse_terrain},
    [OPTION_PACK] = {"pack", "DIR", "add a pack of blocks and materials, which the world keeps",
                     "a directory", parse_pack},
    [OPTION_GAME] = {"game", "NAME", "a new world's game: sandbox (default), survival or none",
                     "sandbox, survival or none", parse_game},
    [OPTION_MOD] = {"mod", "DIR", "run the mod in DIR, or the one of that name; repeatable",
                    "a directory or a mod's name, at most 64 times", parse_mod},
    [OPTION_REMOVE_MOD] = {"remove-mod", "NAME", "take a mod off the world's list; its data stays",
                           "a mod's name", parse_removed_mod},
    [OPTION_FROM] = {"from", "X,Y,Z", "where the camera is", EXPECTED_POINT, parse_from},
    [OPTION_TO] = {"to", "X,Y,Z", "what it looks at", EXPECTED_POINT, parse_to},
    [OPTION_SIZE] = {"size", "WxH", "width and height in pixels",
                     "WIDTHxHEIGHT, each from 1 to 16384, such as 1280x720", parse_size},
    [OPTION_VIEW] = {"view", "CELLS", "how far to see, from 16 to 16384 (default: 4096)",
                     "a whole number from 16 to 16384", parse_view},
    [OPTION_DETAIL] = {"detail", "CELLS",
                       "how far to see in full detail, up to 1024 (default: 128)",
                       "a whole number from 16 to 1024", parse_detail},
    [OPTION_TIME] = {"time", "HH:MM", "the time of day (default: 12:00)",
                     "a time from 00:00 to 23:59", parse_time},
    [OPTION_SKY] = {"sky", "RRGGBB", "a flat backdrop, with no fog, clouds or sun",
                    "six hexadecimal digits, such as 87ceeb", parse_sky},
    [OPTION_SHADOWS] = {"shadows", "on|off", "whether the sun casts shadows", "on or off",
                        parse_shadows},
    [OPTION_BOX] = {"box", "X,Y,Z:X,Y,Z", "two corner cells, both included",
                    "two cells X,Y,Z:X,Y,Z in whole numbers, with x and z within 1000000000 and y "
                    "from -2048 to 2047",
                    parse_box},
    [OPTION_LAYER] = {"layer", "blocks|ground",
                      "the one layer to write, or what a file is to become", "blocks or ground",
                      parse_layer},
    [OPTION_AT] = {"at", "X,Y,Z", "where the low corner goes (default: 0,0,0)",
                   "a point X,Y,Z with x and z within 1000000000 and y from -2048 to 2047",
                   parse_at},
    [OPTION_HEIGHT] = {"height", "N", "how many cells high a height map's white is",
                       "a number above 0 and up to 4096", parse_height},
    [OPTION_MODEL_SIZE] = {"size", "N", "scale the file's longest side to N cells",
                           "a whole number from 1 to 65536", .parse = parse_model_size},
    [OPTION_TURN] = {"turn", "N", "rotate by N quarter turns, clockwise from above",
                     "a whole number from -3 to 3", .parse = parse_turn},
    [OPTION_FILL] = {"fill", "auto|shell", "whether a closed mesh is solid (default) or hollow",
                     "auto or shell", .parse = parse_fill},
    [OPTION_COLOUR_MAP] = {"colour-map", "FILE", "a PNG that chooses a height map's materials",
                           "a file", .parse = parse_colour_map},
    [OPTION_MILLIMETRES] = {"millimetres", "N", "the length of a cell in an STL file (default: 1)",
                            "a number above 0", .parse = parse_millimetres},
    [OPTION_MAX_ERROR] = {"max-error", "CELLS",
                          "simplify a mesh, moving its surface at most this far",
                          "a number from 0 up", .parse = parse_max_error},
    [OPTION_HEIGHT_MAP] = {.name = "height-map", .help = "write a .png as 16-bit heights"},
    [OPTION_SECONDS] = {"seconds", "N", "how long to fly (default: 10)",
                        "a number above 0, up to 3600", parse_seconds},
    [OPTION_NAME] = {"name", "NAME", "your name on the server of an invite URL", EXPECTED_NAME,
                     parse_name},
    [OPTION_PLAYER] = {"player", "NAME", "whose edits to revert", EXPECTED_NAME, parse_player},
    [OPTION_SINCE] = {"since", "DURATION", "only the edits of this last period, such as 2h",
                      EXPECTED_DURATION, parse_since},
    [OPTION_LISTEN] = {"listen", "HOST:PORT", "where to listen (default: 127.0.0.1:7100)",
                       "HOST:PORT with a port from 0 to 65535, such as 0.0.0.0:7100", parse_listen},
    [OPTION_PUBLIC] = {"public", "HOST", "the host, or HOST:PORT, to write in invites",
                       "HOST or HOST:PORT", parse_public},
    [OPTION_STATE] = {"state", "DIR", "where to keep the certificate, invites, roles and bans",
                      "a directory", parse_state},
    [OPTION_AUDIT] = {"audit", "DURATION", "how long to keep the audit log, or off (default: 7d)",
                      "off or " EXPECTED_DURATION, parse_audit},
    [OPTION_MAX_PLAYERS] = {"max-players", "N", "how many may be connected (default: 1024)",
                            "a whole number from 1 to 4096", parse_max_players},
    [OPTION_MAX_EDIT] = {"max-edit", "CHUNKS",
                         "the size of a builder's largest edit (default: 8192)",
                         "a whole number from 1 to 1000000", parse_max_edit},
    [OPTION_REPAIR] = {.name = "repair", .help = "rescue what is left; the original is kept"},
    [OPTION_JSON] = {.name = "json", .help = "print JSON"},
    [OPTION_THREADS] = {"threads", "N", "worker threads; 0 is none (default: cores less one)",
                        "a whole number from 0 to 256", parse_threads},
    [OPTION_MESHER] = {"mesher", "cpu|gpu|auto",
                       "what sculpts and meshes the ground (default: auto)", "cpu, gpu or auto",
                       parse_mesher},
    [OPTION_HELP] = {.name = "help", .help = "show help, for one command or for all"},
    [OPTION_VERSION] = {.name = "version", .help = "show the version"},
};
