// The records that a client and a server exchange. docs/protocol.md describes their order.
#pragma once

#include "net/chunk_map.h"
#include "net/identity.h"
#include "net/pose.h"
#include "net/role.h"
#include "sim/event.h"
#include "sim/game_rules.h"

// Increment it whenever a record or the encoding of a command changes.
enum { PROTOCOL_VERSION = 1 };

enum {
    SERVER_TICKS_PER_SECOND = 20,
    CHAT_TEXT_SIZE = 512,
    REQUEST_NAME_SIZE = 32,
    DEFINITION_HASH_SIZE = 32,
    MAX_ARGUMENT_SIZE = 60 << 10, // of a request
    MAX_PATCH_SIZE = 64 << 20,
    MAX_SERVER_RECORD_SIZE = 256 << 20,
};

// A client that gets this reason tries to reconnect, since the server may be restarting.
#define SERVER_CLOSED_REASON "the server has closed"

// A chunk's version counts its changes during one epoch: one run of a server.
constexpr uint32_t VERSION_UNEDITED = 0;
constexpr uint32_t VERSION_UNKNOWN = UINT32_MAX;

// A pose is sent every 2^level ticks while it changes, and always at the highest level.
enum { POSE_LEVEL_BITS = 3, MAX_POSE_LEVEL = 5 };

// The values are part of the encoding. Each comment names the payload.
typedef enum record_type : uint8_t {
    // From the client.
    RECORD_LOGIN,          // `login`
    RECORD_GET_DEFINITION, // none
    RECORD_KNOWN_CHUNK,    // `chunk.position` and `chunk.version`, after reconnecting
    RECORD_VIEW,           // `view`; the first one starts the streaming of chunks
    RECORD_RECEIPT,        // `consumed_size`
    RECORD_RESEND,         // `chunk.position`, whose version or hash did not match
    RECORD_SUBSCRIBE,      // `box`, whose stale sectors the client needs
    RECORD_BRUSH,          // `brush`, whose centre is relative to the player's feet
    // These are numbered: each has the next sequence number of its session.
    RECORD_COMMAND,      // `bytes`, from command_encode
    RECORD_PATCH,        // `patch`
    RECORD_DEFINE_BLOCK, // `bytes`, from karst_block_type_encode
    RECORD_TAKE_PROP,    // `block_name`, after COMMAND_DEFINE_PROP
    RECORD_SAY,          // `chat.text`
    RECORD_SAVE,         // none
    RECORD_REQUEST,      // `request`

    // From the server.
    RECORD_CHALLENGE,   // `challenge`
    RECORD_WELCOME,     // `welcome`
    RECORD_DEFINITION,  // `bytes`
    RECORD_BLOCK_TYPE,  // `bytes`, of a type that the definition lacks
    RECORD_PERMISSIONS, // `permissions`
    RECORD_STATE,       // `bytes`: the player's record without the pose, zero-terminated
    RECORD_ACK,         // `ack`; follows the chunks that the acknowledged records changed
    RECORD_RESULT,      // `result`, of a rejected record or of a request
    RECORD_CHUNK,       // `chunk`
    RECORD_RESET,       // `chunk.position`: a known chunk is unedited
    RECORD_SECTOR,      // `sector`
    RECORD_SUMMARY,     // `bytes`, from karst_summary_encode
    RECORD_SYNCED,      // `synced`
    RECORD_JOINED,      // `member`; also sent when a role changes
    RECORD_LEFT,        // `member.id`
    RECORD_CHAT,        // `chat`
    RECORD_CLOCK,       // `clock`
    RECORD_EVENT,       // `event`
    RECORD_INTERFACE,   // `interface`
    RECORD_EFFECT,      // `effect`
    RECORD_ENTITIES,    // `poses`, whose entries are those of net/entity_entry.h
    RECORD_POSES,       // `poses`; the only unordered record
    RECORD_TYPE_COUNT,
} record_type;

typedef struct definition_hash {
    uint8_t bytes[DEFINITION_HASH_SIZE];
} definition_hash;

typedef struct permissions {
    role role;
    uint32_t max_edit_chunks; // that one edit changes
    uint32_t max_reach;       // in cells, from a player to each cell that a command changes
    game_rules rules;
} permissions;

// The part of the world whose edits a client receives without requesting them.
typedef struct view {
    uint32_t distance; // in cells around the player, up to KARST_MAX_VIEW; most are summaries
    bool has_box;      // the edits in `box` are sent exactly, as the nearby ones are
    karst_box box;
} view;

// The part of a player that moves change.
typedef struct motion {
    karst_point feet, velocity;
    bool grounded, climbing, swimming, flying;
} motion;

typedef struct chat_message {
    char sender[PLAYER_NAME_SIZE]; // empty for a notice from the server
    char text[CHAT_TEXT_SIZE];
} chat_message;

typedef struct login {
    uint32_t version; // if it differs, the other fields are not decoded
    char name[PLAYER_NAME_SIZE];
    public_key key;
    signature signature;
    invite_token token;
    bool is_headless; // a script or a command: it has no figure, and gets its replies at once
    uint64_t session; // random, and the same when reconnecting
    uint64_t acked_sequence;
    uint64_t baseline; // karst_definition_get_baseline
} login;

typedef struct record {
    record_type type;
    union {
        login login;
        struct {
            uint32_t version;
            challenge value;
        } challenge;
        struct {
            player_id id;
            uint64_t epoch;
            definition_hash definition;
            bool is_resumed;   // the server knows the session, and has executed it up to `sequence`
            uint64_t sequence; // otherwise this is the login's `acked_sequence`
            double yaw, pitch; // as the player left them
        } welcome;
        karst_bytes bytes;
        char block_name[BLOCK_NAME_SIZE];
        permissions permissions;
        struct {
            uint32_t serial;
            view value;
        } view;
        struct {
            uint32_t serial;  // of the view
            bool is_complete; // otherwise only the nearby chunks and the box have been sent
        } synced;
        karst_box box;
        struct {
            chunk_position position;
            bool is_current; // otherwise it is stale: the client may lack its edits
        } sector;
        uint64_t consumed_size; // of the server's stream
        brush_pose brush;
        struct {
            bool is_charged; // to the inventory; the server may charge it in any case
            char step_name[KARST_MAX_STEP_NAME + 1];
            karst_bytes bytes;
        } patch;
        struct {
            char name[REQUEST_NAME_SIZE];
            karst_bytes argument;
        } request;
        struct {
            uint64_t sequence;
            motion motion;
        } ack;
        struct {
            uint64_t sequence;
            karst_error error; // KARST_OK for a request that succeeded
            karst_bytes reply;
        } result;
        struct {
            chunk_position position;
            bool is_snapshot; // `patch` lists every cell; otherwise it applies to `base_version`
            uint32_t base_version, version;
            bool has_hash;
            uint64_t hash; // karst_hash_chunk at `version`
            karst_bytes patch;
        } chunk;
        struct {
            player_id id;
            role role;
            char name[PLAYER_NAME_SIZE];
        } member;
        struct {
            uint16_t slot;
            int32_t serial;
            karst_bytes bytes;
        } interface; // see sim/player_interface.h
        sim_effect effect;
        chat_message chat;
        struct {
            double hour;
            bool is_stopped;
            bool is_throttled; // the client should send its moves only in every other tick
        } clock;
        struct {
            sim_event_type type; // up to SIM_EVENT_BLOCK_USED
            karst_cell cell;
            char block_name[BLOCK_NAME_SIZE];
        } event;
        struct {
            uint32_t tick;
            karst_cell origin;
            karst_bytes entries; // each is `id << POSE_LEVEL_BITS | level`, then a pose
        } poses;
    };
} record;

static inline bool record_is_from_client(record_type type) { return type < RECORD_CHALLENGE; }

static inline bool record_is_numbered(record_type type) {
    return type >= RECORD_COMMAND && type <= RECORD_REQUEST;
}

// Appends the type of `record`, the length of its payload, and the payload. It leaves the value of
// `record` unchanged.
void record_encode(byte_buffer *output, record *record);

// Decodes the first record of the untrusted `input`, and sets `consumed` to its size, or to 0 if
// it is incomplete. Fails if it is malformed or its payload exceeds `max_size`. The karst_bytes of
// `record` point into `input`.
[[nodiscard]] bool record_decode(karst_bytes input, size_t max_size, record *record,
                                 size_t *consumed, karst_error *error);

// Fails with a message for the user unless the two versions are equal.
[[nodiscard]] bool protocol_check_version(uint32_t server_version, uint32_t client_version,
                                          karst_error *error);

definition_hash definition_compute_hash(karst_bytes definition);
bool definition_has_hash(karst_bytes definition, const definition_hash *hash);
