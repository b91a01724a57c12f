#include "net/protocol.h"

#include "common/failure.h"

#include <inttypes.h>
#include <math.h>
#include <sodium.h>

constexpr double MAX_COORDINATE = 2.0 * KARST_MAX_XZ;
constexpr double MAX_SPEED = 1e6;
enum { MAX_LENGTH_BITS = 35 };

static void code_cell(wire *wire, karst_cell *cell) {
    WIRE_SIGNED(wire, cell->x, INT32_MIN, INT32_MAX);
    WIRE_SIGNED(wire, cell->y, INT32_MIN, INT32_MAX);
    WIRE_SIGNED(wire, cell->z, INT32_MIN, INT32_MAX);
}

static void code_box(wire *wire, karst_box *box) {
    code_cell(wire, &box->low);
    code_cell(wire, &box->high);
}

static void code_chunk_position(wire *wire, chunk_position *position) {
    enum { MAX_XZ = KARST_MAX_XZ >> CHUNK_SIZE_BITS };
    WIRE_SIGNED(wire, position->x, -MAX_XZ, MAX_XZ);
    WIRE_SIGNED(wire, position->y, KARST_MIN_Y >> CHUNK_SIZE_BITS, KARST_MAX_Y >> CHUNK_SIZE_BITS);
    WIRE_SIGNED(wire, position->z, -MAX_XZ, MAX_XZ);
}

static void code_sector_position(wire *wire, chunk_position *position) {
    enum { MAX_XZ = KARST_MAX_XZ >> SECTOR_SHIFT };
    WIRE_SIGNED(wire, position->x, -MAX_XZ, MAX_XZ);
    WIRE_SIGNED(wire, position->z, -MAX_XZ, MAX_XZ);
}

static void code_point(wire *wire, karst_point *point, double limit) {
    point->x = wire_code_real(wire, point->x, -limit, limit);
    point->y = wire_code_real(wire, point->y, -limit, limit);
    point->z = wire_code_real(wire, point->z, -limit, limit);
}

static void code_particles(wire *wire, particle_burst *burst) {
    WIRE_UNSIGNED(wire, burst->count, MAX_BURST_PARTICLES);
    code_point(wire, &burst->velocity, MAX_PARTICLE_SPEED);
    burst->spread = wire_code_real(wire, burst->spread, 0, MAX_PARTICLE_SPEED);
    burst->radius = wire_code_real(wire, burst->radius, 0, MAX_PARTICLE_RADIUS);
    burst->gravity = wire_code_real(wire, burst->gravity, -MAX_PARTICLE_SPEED, MAX_PARTICLE_SPEED);
    burst->lifetime = wire_code_real(wire, burst->lifetime, 0, MAX_PARTICLE_SECONDS);
    burst->size = wire_code_real(wire, burst->size, 0, MAX_PARTICLE_SIZE);
    wire_code_array(wire, &burst->colour, sizeof burst->colour);
    WIRE_FLAG(wire, burst->glows);
}

static void code_effect(wire *wire, sim_effect *effect) {
    WIRE_UNSIGNED(wire, effect->type, SIM_EFFECT_BLOCK_PARTICLES);
    wire_code_text(wire, effect->name, sizeof effect->name);
    code_point(wire, &effect->at, MAX_COORDINATE);
    if (sim_effect_is_sound(effect)) {
        effect->volume = wire_code_real(wire, effect->volume, 0, 1);
        effect->pitch = wire_code_real(wire, effect->pitch, MIN_SOUND_PITCH, MAX_SOUND_PITCH);
    } else {
        code_particles(wire, &effect->particles);
    }
}

// Returns whether the rest of the record has this version's layout, and otherwise skips it.
static bool code_version(wire *wire, uint32_t *version) {
    WIRE_UNSIGNED(wire, *version, UINT32_MAX);
    if (*version != PROTOCOL_VERSION)
        wire_code_remainder(wire, &(karst_bytes){});
    return *version == PROTOCOL_VERSION;
}

static void code_login(wire *wire, login *login) {
    if (!code_version(wire, &login->version))
        return;
    wire_code_text(wire, login->name, sizeof login->name);
    wire_code_array(wire, &login->key, sizeof login->key);
    wire_code_array(wire, &login->signature, sizeof login->signature);
    wire_code_array(wire, &login->token, sizeof login->token);
    WIRE_FLAG(wire, login->is_headless);
    WIRE_FIXED(wire, login->session);
    WIRE_UNSIGNED(wire, login->acked_sequence, INT64_MAX);
    WIRE_FIXED(wire, login->baseline);
}

static void code_view(wire *wire, view *view) {
    WIRE_UNSIGNED(wire, view->distance, KARST_MAX_VIEW);
    if (WIRE_FLAG(wire, view->has_box))
        code_box(wire, &view->box);
}

static void code_rules(wire *wire, game_rules *rules) {
    WIRE_FLAG(wire, rules->health);
    WIRE_FLAG(wire, rules->mining);
    WIRE_FLAG(wire, rules->creative);
    WIRE_FLAG(wire, rules->flight);
    WIRE_FLAG(wire, rules->tools);
    WIRE_FLAG(wire, rules->starter_items);
}

static void code_motion(wire *wire, motion *motion) {
    code_point(wire, &motion->feet, MAX_COORDINATE);
    code_point(wire, &motion->velocity, MAX_SPEED);
    WIRE_FLAG(wire, motion->grounded);
    WIRE_FLAG(wire, motion->climbing);
    WIRE_FLAG(wire, motion->swimming);
    WIRE_FLAG(wire, motion->flying);
}

static void code_chunk(wire *wire, record *record) {
    code_chunk_position(wire, &record->chunk.position);
    WIRE_UNSIGNED(wire, record->chunk.version, VERSION_UNKNOWN - 1);
    if (!WIRE_FLAG(wire, record->chunk.is_snapshot))
        WIRE_UNSIGNED(wire, record->chunk.base_version, VERSION_UNKNOWN - 1);
    if (WIRE_FLAG(wire, record->chunk.has_hash))
        WIRE_FIXED(wire, record->chunk.hash);
    wire_code_remainder(wire, &record->chunk.patch);
}

static void code_client_payload(wire *wire, record *record) {
    switch (record->type) {
    case RECORD_LOGIN:
        code_login(wire, &record->login);
        break;
    case RECORD_KNOWN_CHUNK:
        code_chunk_position(wire, &record->chunk.position);
        WIRE_UNSIGNED(wire, record->chunk.version, VERSION_UNKNOWN);
        break;
    case RECORD_VIEW:
        WIRE_UNSIGNED(wire, record->view.serial, UINT32_MAX);
        code_view(wire, &record->view.value);
        break;
    case RECORD_RECEIPT:
        WIRE_UNSIGNED(wire, record->consumed_size, UINT64_MAX);
        break;
    case RECORD_RESEND:
        code_chunk_position(wire, &record->chunk.position);
        break;
    case RECORD_SUBSCRIBE:
        code_box(wire, &record->box);
        break;
    case RECORD_BRUSH:
        WIRE_FLAG(wire, record->brush.is_visible);
        wire_code_brush(wire, &record->brush, (karst_point){});
        break;
    case RECORD_TAKE_PROP:
        wire_code_text(wire, record->block_name, sizeof record->block_name);
        break;
    case RECORD_COMMAND:
    case RECORD_DEFINE_BLOCK:
        wire_code_remainder(wire, &record->bytes);
        break;
    case RECORD_PATCH:
        WIRE_FLAG(wire, record->patch.is_charged);
        wire_code_text(wire, record->patch.step_name, sizeof record->patch.step_name);
        wire_code_remainder(wire, &record->patch.bytes);
        break;
    case RECORD_SAY:
        wire_code_text(wire, record->chat.text, sizeof record->chat.text);
        break;
    case RECORD_REQUEST:
        wire_code_text(wire, record->request.name, sizeof record->request.name);
        wire_code_remainder(wire, &record->request.argument);
        break;
    default:
        break;
    }
}

static void code_server_payload(wire *wire, record *record) {
    switch (record->type) {
    case RECORD_CHALLENGE:
        if (code_version(wire, &record->challenge.version))
            wire_code_array(wire, &record->challenge.value, sizeof record->challenge.value);
        break;
    case RECORD_WELCOME:
        WIRE_UNSIGNED(wire, record->welcome.id, UINT16_MAX);
        WIRE_FIXED(wire, record->welcome.epoch);
        wire_code_array(wire, &record->welcome.definition, sizeof record->welcome.definition);
        WIRE_FLAG(wire, record->welcome.is_resumed);
        WIRE_UNSIGNED(wire, record->welcome.sequence, INT64_MAX);
        record->welcome.yaw = wire_code_real(wire, record->welcome.yaw, -M_PI, M_PI);
        record->welcome.pitch = wire_code_real(wire, record->welcome.pitch, -M_PI_2, M_PI_2);
        break;
    case RECORD_DEFINITION:
    case RECORD_BLOCK_TYPE:
    case RECORD_STATE:
    case RECORD_SUMMARY:
        wire_code_remainder(wire, &record->bytes);
        break;
    case RECORD_PERMISSIONS:
        WIRE_UNSIGNED(wire, record->permissions.role, ROLE_COUNT - 1);
        WIRE_UNSIGNED(wire, record->permissions.max_edit_chunks, UINT32_MAX);
        WIRE_UNSIGNED(wire, record->permissions.max_reach, UINT32_MAX);
        code_rules(wire, &record->permissions.rules);
        break;
    case RECORD_ACK:
        WIRE_UNSIGNED(wire, record->ack.sequence, UINT64_MAX);
        code_motion(wire, &record->ack.motion);
        break;
    case RECORD_RESULT:
        WIRE_UNSIGNED(wire, record->result.sequence, UINT64_MAX);
        WIRE_UNSIGNED(wire, record->result.error.status, KARST_ERROR_CANCELLED);
        wire_code_text(wire, record->result.error.message, sizeof record->result.error.message);
        wire_code_remainder(wire, &record->result.reply);
        break;
    case RECORD_CHUNK:
        code_chunk(wire, record);
        break;
    case RECORD_RESET:
        code_chunk_position(wire, &record->chunk.position);
        break;
    case RECORD_SECTOR:
        code_sector_position(wire, &record->sector.position);
        WIRE_FLAG(wire, record->sector.is_current);
        break;
    case RECORD_SYNCED:
        WIRE_UNSIGNED(wire, record->synced.serial, UINT32_MAX);
        WIRE_FLAG(wire, record->synced.is_complete);
        break;
    case RECORD_JOINED:
        WIRE_UNSIGNED(wire, record->member.id, UINT16_MAX);
        WIRE_UNSIGNED(wire, record->member.role, ROLE_COUNT - 1);
        wire_code_text(wire, record->member.name, sizeof record->member.name);
        break;
    case RECORD_LEFT:
        WIRE_UNSIGNED(wire, record->member.id, UINT16_MAX);
        break;
    case RECORD_CHAT:
        wire_code_text(wire, record->chat.sender, sizeof record->chat.sender);
        wire_code_text(wire, record->chat.text, sizeof record->chat.text);
        break;
    case RECORD_CLOCK:
        record->clock.hour = wire_code_real(wire, record->clock.hour, 0, 24);
        WIRE_FLAG(wire, record->clock.is_stopped);
        WIRE_FLAG(wire, record->clock.is_throttled);
        break;
    case RECORD_EVENT:
        WIRE_UNSIGNED(wire, record->event.type, SIM_EVENT_BLOCK_USED);
        code_cell(wire, &record->event.cell);
        wire_code_text(wire, record->event.block_name, sizeof record->event.block_name);
        break;
    case RECORD_INTERFACE:
        WIRE_UNSIGNED(wire, record->interface.slot, UINT16_MAX);
        WIRE_SIGNED(wire, record->interface.serial, 0, INT32_MAX);
        wire_code_remainder(wire, &record->interface.bytes);
        break;
    case RECORD_EFFECT:
        code_effect(wire, &record->effect);
        break;
    case RECORD_ENTITIES:
    case RECORD_POSES:
        WIRE_UNSIGNED(wire, record->poses.tick, UINT32_MAX);
        code_cell(wire, &record->poses.origin);
        wire_code_remainder(wire, &record->poses.entries);
        break;
    default:
        break;
    }
}

static void code_payload(wire *wire, record *record) {
    (record_is_from_client(record->type) ? code_client_payload : code_server_payload)(wire, record);
}

void record_encode(byte_buffer *output, record *record) {
    byte_buffer_append(output, &record->type, 1);
    const size_t start = output->size;
    code_payload(&(wire){.output = output}, record);
    wire_insert_length(output, start);
}

bool record_decode(karst_bytes input, size_t max_size, record *record, size_t *consumed,
                   karst_error *error) {
    *consumed = 0;
    byte_reader reader = bytes_make_reader(input.data, input.size);
    const uint64_t type = bytes_read_little_endian(&reader, 1);
    const uint64_t size = bytes_read_varint(&reader, MAX_LENGTH_BITS);
    if (type >= RECORD_TYPE_COUNT)
        return failure(error, KARST_ERROR_DATA, "unknown record type %d", (int)type);
    if (reader.failed)
        return input.size <= MAX_LENGTH_BITS / 7 ||
               failure(error, KARST_ERROR_DATA, "record type %d has a malformed length", (int)type);
    if (size > max_size)
        return failure(error, KARST_ERROR_LIMIT,
                       "a record of %" PRIu64 " bytes exceeds the limit of %zu", size, max_size);
    wire wire = {.reader = bytes_make_reader(bytes_read(&reader, size), size)};
    if (reader.failed)
        return true;
    memset(record, 0, sizeof *record);
    record->type = (record_type)type;
    code_payload(&wire, record);
    *consumed = reader.offset;
    return bytes_expect(&wire.reader, bytes_get_remaining(&wire.reader) == 0) ||
           failure(error, KARST_ERROR_DATA, "record type %d is malformed", (int)type);
}

bool protocol_check_version(uint32_t server_version, uint32_t client_version, karst_error *error) {
    return server_version == client_version ||
           failure(error, KARST_ERROR_DATA,
                   "the server uses protocol version %" PRIu32 " and this client version %" PRIu32
                   ": update the %s",
                   server_version, client_version,
                   server_version < client_version ? "server" : "client");
}

definition_hash definition_compute_hash(karst_bytes definition) {
    definition_hash hash;
    crypto_hash_sha256(hash.bytes, definition.data, definition.size);
    return hash;
}

bool definition_has_hash(karst_bytes definition, const definition_hash *hash) {
    const definition_hash actual = definition_compute_hash(definition);
    return memcmp(&actual, hash, sizeof actual) == 0;
}
