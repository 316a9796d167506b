#include "link/tls_context.hpp"

#ifdef _WIN32
#include <windows.h>  // Before OpenSSL, which undoes its macros of the same names.
//
#include <wincrypt.h>
#endif

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <filesystem>
#include <span>
#include <stdexcept>

#include "link/openssl.hpp"

namespace homing {
namespace {

Fingerprint fingerprint_of(const X509* certificate) {
  Fingerprint fingerprint{};
  X509_digest(certificate, EVP_sha256(), fingerprint.data(), nullptr);
  return fingerprint;
}

int verify_pinned(X509_STORE_CTX* store, void* pinned) {
  if (fingerprint_of(X509_STORE_CTX_get0_cert(store)) == *static_cast<Fingerprint*>(pinned)) {
    return 1;
  }
  X509_STORE_CTX_set_error(store, X509_V_ERR_APPLICATION_VERIFICATION);
  return 0;
}

void use_chain(SSL_CTX* context, const std::string& pem) {
  const std::vector<OpenSslPtr<X509>> chain = read_pem_chain(pem).certificates;
  if (chain.empty()) {
    throw std::runtime_error("the certificate file holds no whole PEM certificate");
  }
  require_openssl(SSL_CTX_use_certificate(context, chain.front().get()) == 1,
                  "cannot use the certificate");
  for (const OpenSslPtr<X509>& issuer : std::span(chain).subspan(1)) {
    require_openssl(SSL_CTX_add1_chain_cert(context, issuer.get()) == 1,
                    "cannot use the certificate chain");
  }
}

void use_key(SSL_CTX* context, const std::string& pem) {
  const OpenSslPtr<EVP_PKEY> key = read_pem_key(pem);
  require_openssl(key != nullptr, "the key file holds no unencrypted PEM private key");
  require_openssl(
      SSL_CTX_use_PrivateKey(context, key.get()) == 1 && SSL_CTX_check_private_key(context) == 1,
      "the key does not belong to the certificate");
}

#ifdef _WIN32

/// OpenSSL's default folders are not for Windows, where any user could make them.
bool trust_system_authorities(SSL_CTX* context) {
  HCERTSTORE roots = CertOpenSystemStoreW(0, L"ROOT");
  if (roots == nullptr) {
    return false;
  }
  for (PCCERT_CONTEXT root = nullptr; (root = CertEnumCertificatesInStore(roots, root));) {
    const unsigned char* bytes = root->pbCertEncoded;
    const OpenSslPtr<X509> parsed(
        d2i_X509(nullptr, &bytes, static_cast<long>(root->cbCertEncoded)));
    if (parsed) {
      X509_STORE_add_cert(SSL_CTX_get_cert_store(context), parsed.get());
    }
  }
  ERR_clear_error();
  return CertCloseStore(roots, 0) != 0;
}

#else

bool trust_system_authorities(SSL_CTX* context) {
  // A copy of OpenSSL that was built on Debian looks in a folder that other systems lack.
  if (std::error_code unknown; !std::filesystem::exists(X509_get_default_cert_dir(), unknown)) {
    SSL_CTX_load_verify_file(context, "/etc/ssl/certs/ca-certificates.crt");
    ERR_clear_error();
  }
  return SSL_CTX_set_default_verify_paths(context) == 1;
}

#endif

}  // namespace

TlsContext::TlsContext(bool is_server)
    : context_(SSL_CTX_new(is_server ? TLS_server_method() : TLS_client_method()), SSL_CTX_free),
      is_server_(is_server) {
  SSL_CTX* context = context_.get();

  // A system's own settings may prefer P-384, which makes a handshake nine times dearer.
  require_openssl(context != nullptr &&
                      SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) == 1 &&
                      SSL_CTX_set1_groups_list(context, "X25519:P-256:P-384") == 1,
                  "cannot set up TLS");

  // Most streams are idle while the game runs over UDP, and then hold no buffers.
  SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ENABLE_PARTIAL_WRITE |
                                SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
  SSL_CTX_set_read_ahead(context, 1);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_verify(context, is_server ? SSL_VERIFY_NONE : SSL_VERIFY_PEER, nullptr);
}

TlsContext TlsContext::for_server(const Certificate& certificate) {
  TlsContext tls(true);
  use_chain(tls.context_.get(), certificate.chain);
  use_key(tls.context_.get(), certificate.key);
  return tls;
}

TlsContext TlsContext::trusting_ca_file(const std::string& path) {
  // OpenSSL would read a device such as /dev/urandom for ever.
  if (std::error_code unknown; std::filesystem::is_character_file(path, unknown)) {
    throw std::runtime_error("cannot read certificates from " + path + ": it is a device");
  }
  TlsContext tls(false);
  require_openssl(SSL_CTX_load_verify_file(tls.context_.get(), path.c_str()) == 1,
                  "cannot read certificates from " + path);

  // Whatever the file holds is trusted, be it a root, an intermediate or the server's own.
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(tls.context_.get()), X509_V_FLAG_PARTIAL_CHAIN);
  return tls;
}

TlsContext TlsContext::trusting_system() {
  TlsContext tls(false);
  require_openssl(trust_system_authorities(tls.context_.get()),
                  "cannot read the system's certificate authorities");
  return tls;
}

TlsContext TlsContext::trusting_fingerprint(const Fingerprint& fingerprint) {
  TlsContext tls(false);
  tls.pinned_ = std::make_shared<Fingerprint>(fingerprint);
  SSL_CTX_set_cert_verify_callback(tls.context_.get(), verify_pinned, tls.pinned_.get());
  return tls;
}

TlsContext TlsContext::trusting_anyone() {
  TlsContext tls(false);
  SSL_CTX_set_verify(tls.context_.get(), SSL_VERIFY_NONE, nullptr);
  return tls;
}

Fingerprint TlsContext::fingerprint() const {
  return fingerprint_of(SSL_CTX_get0_certificate(context_.get()));
}

}  // namespace homing
