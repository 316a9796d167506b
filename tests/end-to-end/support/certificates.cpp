#include "end-to-end/support/certificates.hpp"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "link/openssl.hpp"

namespace homing::test {
namespace {

void add_x509_extension(X509* certificate, int id, const char* value) {
  X509_EXTENSION* extension = X509V3_EXT_conf_nid(nullptr, nullptr, id, value);
  X509_add_ext(certificate, extension, -1);
  X509_EXTENSION_free(extension);
}

template <typename Write>
std::string pem_from(Write write) {
  const OpenSslPtr<BIO> memory(BIO_new(BIO_s_mem()));
  require_openssl(write(memory.get()) == 1, "cannot write PEM");
  char* data = nullptr;
  const long size = BIO_get_mem_data(memory.get(), &data);
  return {data, static_cast<std::size_t>(size)};
}

}  // namespace

Certificate issue_certificate(const CertificateOrder& order) {
  const OpenSslPtr<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const OpenSslPtr<X509> owned(X509_new());
  X509* made = owned.get();
  X509_set_version(made, X509_VERSION_3);
  X509_set_pubkey(made, key.get());
  X509_time_adj_ex(X509_getm_notBefore(made), order.from_day, 0, nullptr);
  X509_time_adj_ex(X509_getm_notAfter(made), order.until_day, 0, nullptr);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(order.name.c_str()), -1, -1, 0);
  add_x509_extension(made, NID_subject_alt_name, "IP:127.0.0.1");
  add_x509_extension(made, NID_basic_constraints, "CA:TRUE");

  if (order.issuer == nullptr) {
    X509_set_issuer_name(made, X509_get_subject_name(made));
    X509_sign(made, key.get(), EVP_sha256());
  } else {
    const PemChain issuer = read_pem_chain(order.issuer->chain);
    X509_set_issuer_name(made, X509_get_subject_name(issuer.certificates.at(0).get()));
    X509_sign(made, read_pem_key(order.issuer->key).get(), EVP_sha256());
  }
  return {.chain = pem_from([&](BIO* to) { return PEM_write_bio_X509(to, made); }),
          .key = pem_from([&](BIO* to) {
            return PEM_write_bio_PrivateKey(to, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
          })};
}

}  // namespace homing::test
