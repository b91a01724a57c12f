#include "net/certificate.h"

#include "common/failure.h"
#include "net/secret_file.h"
#include "platform/stream.h"

#include <errno.h>
#include <openssl/pem.h>
#include <string.h>

enum { VALID_DAYS = 100 * 365 };

static bool describe_certificate(X509 *certificate, EVP_PKEY *key) {
    X509_NAME *name = X509_get_subject_name(certificate);
    return X509_set_version(certificate, X509_VERSION_3) &&
           ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) &&
           X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) &&
           X509_time_adj_ex(X509_getm_notAfter(certificate), VALID_DAYS, 0, nullptr) &&
           X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const uint8_t *)"Karst", -1, -1,
                                      0) &&
           X509_set_issuer_name(certificate, name) && X509_set_pubkey(certificate, key);
}

static bool write_self_signed(FILE *file) {
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    const bool written = key && certificate && describe_certificate(certificate, key) &&
                         X509_sign(certificate, key, EVP_sha256()) &&
                         PEM_write_X509(file, certificate) &&
                         PEM_write_PrivateKey(file, key, nullptr, nullptr, 0, nullptr, nullptr);
    X509_free(certificate);
    EVP_PKEY_free(key);
    return written;
}

bool certificate_get_fingerprint(const X509 *certificate, fingerprint *fingerprint) {
    return certificate && X509_digest(certificate, EVP_sha256(), fingerprint->bytes, nullptr);
}

bool certificate_load(const char *path, fingerprint *fingerprint, karst_error *error) {
    if (!secret_file_create(path, write_self_signed, error))
        return false;
    FILE *file = stream_open_read_only(path);
    if (!file)
        return failure(error, KARST_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
    X509 *certificate = PEM_read_X509(file, nullptr, nullptr, nullptr);
    fclose(file);
    const bool loaded = certificate_get_fingerprint(certificate, fingerprint);
    X509_free(certificate);
    return loaded || failure(error, KARST_ERROR_DATA, "%s holds no certificate in PEM form", path);
}
