/* Makes a program export functions of libssl and libcrypto, as an engine with its own OpenSSL does.
 * Those would not understand the structs of another version. */

#include <stdlib.h>

/* NOLINTBEGIN(readability-identifier-naming) */

void SSL_CTX_new(void) {
  abort();
}

void EVP_CIPHER_CTX_new(void) {
  abort();
}

/* NOLINTEND(readability-identifier-naming) */
