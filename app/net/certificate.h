// A server's TLS certificate. Clients trust it by the fingerprint in their invite.
#pragma once

#include "net/invite.h"

#include <openssl/types.h>

// Sets `fingerprint` from the PEM file `path`, which holds a certificate and its key. If the file
// is missing, creates it with a self-signed certificate.
[[nodiscard]] bool certificate_load(const char *path, fingerprint *fingerprint, karst_error *error);

// `certificate` may be nullptr, and then this fails.
[[nodiscard]] bool certificate_get_fingerprint(const X509 *certificate, fingerprint *fingerprint);
