// Invites, identities and admission.
#include "platform/file.h"
#include "server/access.h"
#include "support/temp_dir.h"
#include "support/test.h"

#include <stdlib.h>

static const public_key first_key = {{1}}, second_key = {{2}};

static access_list *open_access(temp_dir *directory) {
    access_list *access;
    assert_ok(access_open(&access, temp_dir_get_path(directory, "state"), &error));
    return access;
}

static invite_token get_token(access_list *access, role role) {
    invite_token token;
    assert_ok(access_get_invite(access, role, &token, &error));
    return token;
}

static role admit_player(access_list *access, public_key key, const char *name, role invite_role) {
    const invite_token token = get_token(access, invite_role);
    role granted;
    assert_ok(access_admit(access, &key, name, &token, &granted, &error));
    return granted;
}

static void assert_refused(access_list *access, public_key key, const char *name,
                           invite_token token, const char *cause) {
    assert_fails(access_admit(access, &key, name, &token, &(role){}, &error), cause);
}

static void assert_owner_only(temp_dir *directory, const char *name) {
    file_status status;
    assert_true(file_get_status(temp_dir_get_path(directory, name), &status));
    assert_int_equal(status.permissions.mode & 0777, 0600);
}

static void test_invites_persist_until_revoked(void **state) {
    access_list *access = open_access(*state);
    const invite_token token = get_token(access, ROLE_BUILDER);
    const fingerprint certificate = *access_get_fingerprint(access);
    access_close(access);
    access = open_access(*state);
    assert_memory_equal(access_get_fingerprint(access), &certificate, sizeof certificate);
    role granted;
    assert_ok(access_admit(access, &first_key, "one", &token, &granted, &error));
    assert_int_equal(granted, ROLE_BUILDER);
    assert_refused(access, first_key, "one", (invite_token){}, "invalid");
    assert_ok(access_revoke_invite(access, ROLE_BUILDER, &error));
    assert_int_equal(admit_player(access, first_key, "one", ROLE_BUILDER), ROLE_BUILDER);
    assert_refused(access, first_key, "one", token, "revoked");
    assert_owner_only(*state, "state/access.sqlite");
    assert_owner_only(*state, "state/access.sqlite-wal");
    assert_owner_only(*state, "state/certificate.pem");
    access_close(access);
}

static void test_name_belongs_to_its_first_key(void **state) {
    access_list *access = open_access(*state);
    const invite_token token = get_token(access, ROLE_VISITOR);
    admit_player(access, first_key, "Ñame'); --", ROLE_VISITOR);
    assert_refused(access, second_key, "Ñame'); --", token, "taken");
    assert_refused(access, second_key, "ÑAME'); --", token, "taken");
    assert_refused(access, second_key, "", token, "1 to 48 bytes");
    assert_refused(access, second_key, "two ", token, "space");
    // NOLINTNEXTLINE(misc-misleading-bidirectional): the override is the input under test
    const char *const unprintable[] = {"a\nb", "a\x1b[0m", "a\xc2\x9b", "a\xe2\x80\xae", "a\xff"};
    for (size_t index = 0; index < sizeof unprintable / sizeof *unprintable; index++)
        assert_refused(access, second_key, unprintable[index], token, "printable");
    access_close(access);
}

static void count_banned(void *count, const account *account) {
    *(int *)count += account->is_banned;
}

static void test_roles_and_bans_follow_the_key(void **state) {
    access_list *access = open_access(*state);
    admit_player(access, first_key, "one", ROLE_BUILDER);
    assert_fails(access_set_role(access, "nobody", ROLE_ADMIN, &error), "no player named");
    assert_ok(access_set_role(access, "one", ROLE_VISITOR, &error));
    assert_int_equal(admit_player(access, first_key, "alias", ROLE_BUILDER), ROLE_VISITOR);
    assert_int_equal(admit_player(access, second_key, "two", ROLE_BUILDER), ROLE_BUILDER);
    assert_ok(access_set_banned(access, "one", true, &error));
    assert_refused(access, first_key, "other", get_token(access, ROLE_BUILDER), "banned");
    int banned_count = 0;
    assert_ok(access_list_accounts(access, count_banned, &banned_count, &error));
    assert_int_equal(banned_count, 2);
    assert_int_equal(admit_player(access, first_key, "one", ROLE_ADMIN), ROLE_ADMIN);
    assert_ok(access_set_banned(access, "alias", false, &error));
    assert_int_equal(admit_player(access, first_key, "one", ROLE_BUILDER), ROLE_VISITOR);
    access_close(access);
}

static void test_identity_signs_for_one_server(void **state) {
    setenv("XDG_DATA_HOME", ((temp_dir *)*state)->path, true);
    identity first, second;
    assert_ok(identity_load(&first, &error) && identity_load(&second, &error));
    assert_owner_only(*state, "karst/identity.key");
    const fingerprint server = {{1}};
    const challenge issued = {{2}};
    const signature answer = identity_sign(&first, &server, &issued);
    assert_true(identity_verify(&second.public_key, &server, &issued, &answer));
    assert_false(identity_verify(&second.public_key, &(fingerprint){}, &issued, &answer));
    assert_false(identity_verify(&second.public_key, &server, &(challenge){}, &answer));
    first.secret_key[0] ^= 1;
    temp_dir_write(*state, "karst/identity.key", first.secret_key, SECRET_KEY_SIZE);
    assert_fails(identity_load(&first, &error), "damaged");
}

static void test_invite_url_round_trips(void **) {
    const invite original = {{"::1", 7100}, {{255, 254}}, {{3}}};
    url_text url = invite_format(&original);
    char pasted[INVITE_URL_SIZE + 8];
    snprintf(pasted, sizeof pasted, " %s\r\n", url.text);
    invite parsed;
    assert_ok(invite_parse(pasted, &parsed, &error));
    assert_memory_equal(&parsed, &original, sizeof parsed);
    for (size_t length = strlen(url.text); length-- > 0;) {
        url.text[length] = '\0';
        assert_fails(invite_parse(url.text, &parsed, &error), "invite");
    }
    assert_fails(address_parse("localhost:65536", &parsed.address, &error), "HOST:PORT");
}

static void assert_public_address(const char *host, const char *text, const char *expected) {
    network_address listening = {.port = 7100}, chosen;
    snprintf(listening.host, sizeof listening.host, "%s", host);
    assert_ok(address_choose_public(&listening, text, "192.0.2.7", &chosen, &error));
    assert_string_equal(address_format(&chosen).text, expected);
}

static void test_invite_never_names_a_wildcard(void **) {
    assert_public_address("0.0.0.0", nullptr, "192.0.2.7:7100");
    assert_public_address("::", nullptr, "192.0.2.7:7100");
    assert_public_address("::1", nullptr, "[::1]:7100");
    assert_public_address("0.0.0.0", "example.org", "example.org:7100");
    assert_public_address("0.0.0.0", "[2001:db8::1]:443", "[2001:db8::1]:443");
    assert_fails(
        address_choose_public(&(network_address){}, "a b", "", &(network_address){}, &error),
        "HOST:PORT");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_invites_persist_until_revoked),
        temp_dir_test(test_name_belongs_to_its_first_key),
        temp_dir_test(test_roles_and_bans_follow_the_key),
        temp_dir_test(test_identity_signs_for_one_server),
        cmocka_unit_test(test_invite_url_round_trips),
        cmocka_unit_test(test_invite_never_names_a_wildcard),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
