#include "server/access.h"

#include "common/failure.h"
#include "common/printable_text.h"
#include "net/certificate.h"
#include "platform/directory.h"
#include "platform/file.h"

#include <errno.h>
#include <sodium.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

struct access_list {
    sqlite3 *database;
    file_path database_path, certificate_path;
    fingerprint fingerprint;
};

// Admissions are frequent and can be repeated, so only the other changes wait for the disk.
static const char schema[] =
    "PRAGMA busy_timeout = 2000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
    "CREATE TABLE IF NOT EXISTS invites (role INTEGER PRIMARY KEY, token BLOB NOT NULL);"
    "CREATE TABLE IF NOT EXISTS names (name TEXT PRIMARY KEY COLLATE NOCASE, key BLOB NOT NULL,"
    "  role INTEGER NOT NULL);"
    "CREATE INDEX IF NOT EXISTS names_by_key ON names (key);"
    "CREATE TABLE IF NOT EXISTS keys (key BLOB PRIMARY KEY, role INTEGER,"
    "  is_banned INTEGER NOT NULL DEFAULT 0);";

// The values of the parameters :name, :bytes and :number.
typedef struct parameters {
    const char *name;
    karst_bytes bytes;
    int number;
} parameters;

// Executes `sql`, and calls `read_row`, which may be nullptr, for each row.
static bool run_query(access_list *access, const char *sql, parameters values,
                      void (*read_row)(void *context, sqlite3_stmt *row), void *context,
                      karst_error *error) {
    sqlite3_stmt *statement;
    int status = sqlite3_prepare_v2(access->database, sql, -1, &statement, nullptr);
    if (status == SQLITE_OK) {
        sqlite3_bind_text(statement, sqlite3_bind_parameter_index(statement, ":name"), values.name,
                          -1, SQLITE_STATIC);
        sqlite3_bind_blob64(statement, sqlite3_bind_parameter_index(statement, ":bytes"),
                            values.bytes.data, values.bytes.size, SQLITE_STATIC);
        sqlite3_bind_int(statement, sqlite3_bind_parameter_index(statement, ":number"),
                         values.number);
        while ((status = sqlite3_step(statement)) == SQLITE_ROW)
            if (read_row)
                read_row(context, statement);
    }
    sqlite3_finalize(statement);
    return status == SQLITE_DONE ||
           failure(error, KARST_ERROR_FILE, "cannot use the server's list of players: %s",
                   sqlite3_errstr(status));
}

static bool run_statement(access_list *access, const char *sql, parameters values,
                          karst_error *error) {
    return run_query(access, sql, values, nullptr, nullptr, error);
}

static bool sync_database(access_list *access, karst_error *error) {
    return run_statement(access, "PRAGMA wal_checkpoint", (parameters){}, error);
}

bool access_get_default_directory(const char *location, file_path *directory, karst_error *error) {
    uint8_t digest[crypto_generichash_BYTES_MIN];
    char name[2 * sizeof digest + 2];
    crypto_generichash(digest, sizeof digest, (const uint8_t *)location, strlen(location), nullptr,
                       0);
    sodium_bin2hex(name, sizeof name, digest, sizeof digest);
    name[2 * sizeof digest] = '/';
    name[2 * sizeof digest + 1] = '\0';
    return user_directory_get_path(DIRECTORY_SERVERS, name, directory, error);
}

static bool join_path(file_path *path, const char *directory, const char *name,
                      karst_error *error) {
    return snprintf(path->text, sizeof path->text, "%s/%s", directory, name) < (int)PATH_SIZE ||
           failure(error, KARST_ERROR_FILE, "the path of the server's state directory is too long");
}

// SQLite gives its other files the mode of the database, which is empty until the schema is
// written.
static bool open_database(access_list *access, karst_error *error) {
    const char *path = access->database_path.text;
    int status = sqlite3_open(path, &access->database);
    file_set_mode(path, (file_permissions){.mode = 0600});
    if (status == SQLITE_OK)
        status = sqlite3_exec(access->database, schema, nullptr, nullptr, nullptr);
    return status == SQLITE_OK ||
           failure(error, KARST_ERROR_FILE, "cannot open %s: %s", path, sqlite3_errstr(status));
}

bool access_open(access_list **opened, const char *directory, karst_error *error) {
    if (!directory_create(directory, DIRECTORY_ACCESS_OWNER_ONLY))
        return failure(error, KARST_ERROR_FILE, "cannot create the directory %s: %s", directory,
                       strerror(errno));
    access_list *access = calloc(1, sizeof *access);
    if (!access || sodium_init() < 0) {
        free(access);
        return failure(error, KARST_ERROR_MEMORY, "no memory for the server's list of players");
    }
    if (join_path(&access->database_path, directory, "access.sqlite", error) &&
        join_path(&access->certificate_path, directory, "certificate.pem", error) &&
        certificate_load(access->certificate_path.text, &access->fingerprint, error) &&
        open_database(access, error)) {
        *opened = access;
        return true;
    }
    access_close(access);
    return false;
}

void access_close(access_list *access) {
    if (access)
        sqlite3_close(access->database);
    free(access);
}

const char *access_get_certificate_path(const access_list *access) {
    return access->certificate_path.text;
}

const fingerprint *access_get_fingerprint(const access_list *access) {
    return &access->fingerprint;
}

// ---- Invites ----

static bool has_token(sqlite3_stmt *row) {
    return sqlite3_column_bytes(row, 0) == INVITE_TOKEN_SIZE;
}

static void read_token(void *token, sqlite3_stmt *row) {
    if (has_token(row))
        memcpy(token, sqlite3_column_blob(row, 0), INVITE_TOKEN_SIZE);
}

bool access_get_invite(access_list *access, role role, invite_token *token, karst_error *error) {
    randombytes_buf(token->bytes, sizeof token->bytes);
    const parameters values = {.bytes = {token->bytes, sizeof token->bytes}, .number = (int)role};
    return run_statement(access, "INSERT OR IGNORE INTO invites VALUES (:number, :bytes)", values,
                         error) &&
           (sqlite3_changes(access->database) > 0
                ? sync_database(access, error)
                : run_query(access, "SELECT token FROM invites WHERE role = :number", values,
                            read_token, token, error));
}

bool access_revoke_invite(access_list *access, role role, karst_error *error) {
    return run_statement(access, "DELETE FROM invites WHERE role = :number",
                         (parameters){.number = (int)role}, error) &&
           sync_database(access, error);
}

// ---- Admission ----

bool access_check_name(const char *name, karst_error *error) {
    const size_t length = strlen(name);
    if (length == 0 || length > MAX_NAME_LENGTH)
        return failure(error, KARST_ERROR_ARGUMENT, "a name has 1 to %d bytes, not %zu",
                       MAX_NAME_LENGTH, length);
    char printable[MAX_NAME_LENGTH + 1];
    memcpy(printable, name, length + 1);
    replace_unprintable_characters(printable);
    if (strcmp(printable, name) != 0)
        return failure(error, KARST_ERROR_ARGUMENT, "a name must be printable UTF-8");
    return (name[0] != ' ' && name[length - 1] != ' ') ||
           failure(error, KARST_ERROR_ARGUMENT, "a name cannot start or end with a space");
}

// Returns the role in `column` of `row`, or ROLE_COUNT if it has none.
static role read_role(sqlite3_stmt *row, int column) {
    const int value = sqlite3_column_int(row, column);
    return sqlite3_column_type(row, column) != SQLITE_NULL && value >= 0 && value < ROLE_COUNT
               ? (role)value
               : ROLE_COUNT;
}

typedef struct admission {
    const invite_token *token;
    role invite_role, assigned_role; // ROLE_COUNT for none
    bool is_banned, is_name_taken, has_too_many_names;
} admission;

// The comparison takes constant time, which SQLite's would not.
static void match_invite(void *context, sqlite3_stmt *row) {
    admission *admission = context;
    if (has_token(row) &&
        sodium_memcmp(sqlite3_column_blob(row, 0), admission->token, INVITE_TOKEN_SIZE) == 0)
        admission->invite_role = read_role(row, 1);
}

static void read_account(void *context, sqlite3_stmt *row) {
    admission *admission = context;
    admission->assigned_role = read_role(row, 0);
    admission->is_banned = sqlite3_column_int(row, 1);
    admission->is_name_taken = sqlite3_column_int(row, 2);
    admission->has_too_many_names = sqlite3_column_int(row, 3) >= MAX_NAMES_PER_KEY;
}

bool access_admit(access_list *access, const public_key *key, const char *name,
                  const invite_token *token, role *role, karst_error *error) {
    admission admission = {token, .invite_role = ROLE_COUNT};
    parameters values = {name, .bytes = {key->bytes, sizeof key->bytes}};
    if (!run_query(access, "SELECT token, role FROM invites", values, match_invite, &admission,
                   error))
        return false;
    if (admission.invite_role == ROLE_COUNT)
        return failure(error, KARST_ERROR_ARGUMENT, "the invite is invalid or has been revoked");
    if (!access_check_name(name, error) ||
        !run_query(access,
                   "SELECT (SELECT role FROM keys WHERE key = :bytes),"
                   " (SELECT is_banned FROM keys WHERE key = :bytes),"
                   " (SELECT key != :bytes OR name != :name COLLATE BINARY FROM names"
                   "  WHERE name = :name),"
                   " (SELECT count(*) FROM names WHERE key = :bytes AND name != :name)",
                   values, read_account, &admission, error))
        return false;
    const bool is_owner = admission.invite_role == ROLE_ADMIN;
    if (admission.is_banned && !is_owner)
        return failure(error, KARST_ERROR_ARGUMENT, "you are banned from this server");
    if (admission.is_name_taken)
        return failure(error, KARST_ERROR_ARGUMENT, "the name '%s' is taken on this server", name);
    if (admission.has_too_many_names)
        return failure(error, KARST_ERROR_LIMIT, "you already have %d names on this server",
                       MAX_NAMES_PER_KEY);
    *role = is_owner || admission.assigned_role == ROLE_COUNT ? admission.invite_role
                                                              : admission.assigned_role;
    values.number = (int)*role;
    return run_statement(access, "REPLACE INTO names VALUES (:name, :bytes, :number)", values,
                         error);
}

// ---- Accounts ----

static bool update_key(access_list *access, const char *sql, parameters values,
                       karst_error *error) {
    if (!access_check_name(values.name, error) || !run_statement(access, sql, values, error))
        return false;
    if (sqlite3_changes(access->database) == 0)
        return failure(error, KARST_ERROR_ARGUMENT, "no player named '%s' has joined this server",
                       values.name);
    return sync_database(access, error);
}

#define SET_KEY_COLUMN(column)                                                                     \
    "INSERT INTO keys (key, " column ") SELECT key, :number FROM names WHERE name = :name"         \
    " ON CONFLICT DO UPDATE SET " column " = :number"

bool access_set_role(access_list *access, const char *name, role role, karst_error *error) {
    return update_key(access, SET_KEY_COLUMN("role"), (parameters){name, .number = (int)role},
                      error);
}

bool access_set_banned(access_list *access, const char *name, bool is_banned, karst_error *error) {
    return update_key(access, SET_KEY_COLUMN("is_banned"), (parameters){name, .number = is_banned},
                      error);
}

static void read_key(void *key, sqlite3_stmt *row) {
    if (sqlite3_column_bytes(row, 0) == PUBLIC_KEY_SIZE)
        memcpy(key, sqlite3_column_blob(row, 0), PUBLIC_KEY_SIZE);
}

bool access_get_key(access_list *access, const char *name, public_key *key, karst_error *error) {
    *key = (public_key){};
    return run_query(access, "SELECT key FROM names WHERE name = :name", (parameters){.name = name},
                     read_key, key, error);
}

// A name that matches has the same length, since the collation ignores only the case of ASCII.
static void read_name(void *name, sqlite3_stmt *row) {
    const unsigned char *stored = sqlite3_column_text(row, 0);
    if (stored)
        snprintf(name, strlen(name) + 1, "%s", stored);
}

bool access_restore_case(access_list *access, char *name, karst_error *error) {
    return run_query(access, "SELECT name FROM names WHERE name = :name",
                     (parameters){.name = name}, read_name, name, error);
}

typedef struct account_visitor {
    void (*visit)(void *context, const account *account);
    void *context;
} account_visitor;

static void visit_account(void *context, sqlite3_stmt *row) {
    const account_visitor *visitor = context;
    const account account = {(const char *)sqlite3_column_text(row, 0), read_role(row, 1),
                             sqlite3_column_int(row, 2)};
    if (account.name && account.role != ROLE_COUNT)
        visitor->visit(visitor->context, &account);
}

bool access_list_accounts(access_list *access, void (*visit)(void *context, const account *account),
                          void *context, karst_error *error) {
    return run_query(access,
                     "SELECT name, coalesce(keys.role, names.role), is_banned"
                     " FROM names LEFT JOIN keys USING (key) ORDER BY name",
                     (parameters){}, visit_account, &(account_visitor){visit, context}, error);
}
