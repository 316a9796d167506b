#include "link/openssl.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <stdexcept>
#include <system_error>

namespace homing {
namespace {

/// Without this, OpenSSL would wait at the terminal for an encrypted key's password.
int no_password(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) {
  return -1;
}

OpenSslPtr<BIO> reader_of(const std::string& text) {
  return OpenSslPtr<BIO>(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

}  // namespace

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

void OpenSslFree::operator()(X509_STORE* store) const {
  X509_STORE_free(store);
}

void OpenSslFree::operator()(X509_STORE_CTX* context) const {
  X509_STORE_CTX_free(context);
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

PemChain read_pem_chain(const std::string& pem) {
  const OpenSslPtr<BIO> reader = reader_of(pem);
  PemChain chain;
  while (X509* certificate = PEM_read_bio_X509(reader.get(), nullptr, no_password, nullptr)) {
    chain.certificates.emplace_back(certificate);
  }

  // The end of the text is an error too. OpenSSL takes half a "-----BEGIN" line for a comment.
  const std::string_view last_line = std::string_view(pem).substr(pem.rfind('\n') + 1);
  chain.is_whole = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE &&
                   (!last_line.starts_with('-') || last_line.starts_with("-----END"));
  ERR_clear_error();
  return chain;
}

OpenSslPtr<EVP_PKEY> read_pem_key(const std::string& pem) {
  return OpenSslPtr<EVP_PKEY>(
      PEM_read_bio_PrivateKey(reader_of(pem).get(), nullptr, no_password, nullptr));
}

bool is_ip_address(const std::string& host) {
  ASN1_OCTET_STRING* address = a2i_IPADDRESS(host.c_str());
  const bool parsed = address != nullptr;
  ASN1_OCTET_STRING_free(address);
  return parsed;
}

}  // namespace homing
