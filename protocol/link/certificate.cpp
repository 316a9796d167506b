#include "link/certificate.hpp"

#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <charconv>
#include <iterator>

#include "link/openssl.hpp"

namespace homing {
namespace {

// Clients pin a self-signed certificate, so expiry would only ever break them.
constexpr int kValidDays = 20 * 365;

std::string alternative_names(const std::vector<std::string>& hosts) {
  std::string names = "DNS:localhost,IP:127.0.0.1,IP:::1";
  for (const std::string& host : hosts) {
    if (!host.empty()) {
      names += (is_ip_address(host) ? ",IP:" : ",DNS:") + host;
    }
  }
  return names;
}

bool add_extension(X509* certificate, int id, const std::string& value) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, certificate, certificate, nullptr, nullptr, 0);
  X509_EXTENSION* extension = X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str());
  const bool added = extension != nullptr && X509_add_ext(certificate, extension, -1) == 1;
  X509_EXTENSION_free(extension);
  return added;
}

bool describe_and_sign(X509* certificate, EVP_PKEY* key, const std::vector<std::string>& hosts) {
  std::uint64_t serial = 0;
  X509_NAME* name = X509_get_subject_name(certificate);
  const auto* common_name = reinterpret_cast<const unsigned char*>("homing");

  return RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1 &&
         X509_set_version(certificate, X509_VERSION_3) == 1 &&
         ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial) == 1 &&
         X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) != nullptr &&
         X509_time_adj_ex(X509_getm_notAfter(certificate), kValidDays, 0, nullptr) != nullptr &&
         X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, common_name, -1, -1, 0) == 1 &&
         X509_set_issuer_name(certificate, name) == 1 && X509_set_pubkey(certificate, key) == 1 &&
         add_extension(certificate, NID_subject_alt_name, alternative_names(hosts)) &&
         add_extension(certificate, NID_ext_key_usage, "serverAuth") &&
         X509_sign(certificate, key, EVP_sha256()) > 0;
}

std::string contents_of(BIO* memory) {
  char* data = nullptr;
  const long size = BIO_get_mem_data(memory, &data);
  return {data, static_cast<std::size_t>(size)};
}

}  // namespace

std::string to_text(const Fingerprint& fingerprint) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string text;
  for (const std::uint8_t byte : fingerprint) {
    text += {kDigits[byte / 16], kDigits[byte % 16], ':'};
  }
  text.pop_back();
  return text;
}

std::optional<Fingerprint> parse_fingerprint(std::string_view text) {
  std::string digits;
  std::ranges::remove_copy(text, std::back_inserter(digits), ':');

  Fingerprint fingerprint{};
  if (digits.size() != 2 * fingerprint.size()) {
    return std::nullopt;
  }
  const char* pair = digits.data();
  for (std::uint8_t& byte : fingerprint) {
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) {
      return std::nullopt;
    }
    pair += 2;
  }
  return fingerprint;
}

Certificate self_signed_certificate(const std::vector<std::string>& hosts) {
  const OpenSslPtr<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const OpenSslPtr<X509> certificate(X509_new());
  const OpenSslPtr<BIO> chain_pem(BIO_new(BIO_s_mem()));
  const OpenSslPtr<BIO> key_pem(BIO_new(BIO_s_mem()));

  require_openssl(key && certificate && chain_pem && key_pem &&
                      describe_and_sign(certificate.get(), key.get(), hosts) &&
                      PEM_write_bio_X509(chain_pem.get(), certificate.get()) == 1 &&
                      PEM_write_bio_PrivateKey(key_pem.get(), key.get(), nullptr, nullptr, 0,
                                               nullptr, nullptr) == 1,
                  "cannot make a certificate");
  return {.chain = contents_of(chain_pem.get()), .key = contents_of(key_pem.get())};
}

}  // namespace homing
