#include "link/openssl.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <stdexcept>
#include <system_error>

namespace homing {

void OpenSslFree::operator()(BIO* bio) const {
  BIO_free(bio);
}

void OpenSslFree::operator()(EVP_PKEY* key) const {
  EVP_PKEY_free(key);
}

void OpenSslFree::operator()(SSL* ssl) const {
  SSL_free(ssl);
}

void OpenSslFree::operator()(X509* certificate) const {
  X509_free(certificate);
}

std::string take_openssl_error() {
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) {
    return std::system_category().message(ERR_GET_REASON(code));
  }
  const char* reason = ERR_reason_error_string(code);
  return reason != nullptr ? reason : "unknown TLS error";
}

void require_openssl(bool succeeded, const std::string& what) {
  if (!succeeded) {
    throw std::runtime_error(what + ": " + take_openssl_error());
  }
}

bool is_ip_address(const std::string& host) {
  ASN1_OCTET_STRING* address = a2i_IPADDRESS(host.c_str());
  const bool parsed = address != nullptr;
  ASN1_OCTET_STRING_free(address);
  return parsed;
}

}  // namespace homing
