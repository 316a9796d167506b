#include "link/chain_check.hpp"

#include <openssl/err.h>
#include <openssl/x509.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "link/openssl.hpp"

namespace homing {
namespace {

using std::chrono::sys_seconds;

sys_seconds time_of(const ASN1_TIME* time) {
  std::tm parts{};
  ASN1_TIME_to_tm(time, &parts);
  const std::chrono::sys_days day =
      std::chrono::year(parts.tm_year + 1900) / (parts.tm_mon + 1) / parts.tm_mday;
  return day + std::chrono::seconds(parts.tm_hour * 3600 + parts.tm_min * 60 + parts.tm_sec);
}

/// OpenSSL escapes whatever is not printable ASCII.
std::string name_text(const X509_NAME* name) {
  std::array<char, 256> text{};
  X509_NAME_oneline(name, text.data(), text.size());
  return '"' + std::string(text.data()) + '"';
}

std::optional<std::string> date_fault(const X509* certificate, sys_seconds now) {
  const std::string subject = "the certificate " + name_text(X509_get_subject_name(certificate));
  if (const sys_seconds end = time_of(X509_get0_notAfter(certificate)); now > end) {
    return subject + " expired on " + utc_text(end);
  }
  if (const sys_seconds start = time_of(X509_get0_notBefore(certificate)); now < start) {
    return subject + " is not valid until " + utc_text(start);
  }
  return std::nullopt;
}

/// Builds the path as a client that trusts this machine's authorities would.
std::optional<std::string> missing_issuer(const std::vector<OpenSslPtr<X509>>& chain) {
  if (X509_self_signed(chain.front().get(), 0) == 1) {
    return std::nullopt;
  }

  const auto free_list = [](STACK_OF(X509) * list) { sk_X509_free(list); };
  const std::unique_ptr<STACK_OF(X509), decltype(free_list)> sent(sk_X509_new_null());
  for (const OpenSslPtr<X509>& certificate : chain) {
    sk_X509_push(sent.get(), certificate.get());
  }
  const OpenSslPtr<X509_STORE> authorities(X509_STORE_new());
  const OpenSslPtr<X509_STORE_CTX> path(X509_STORE_CTX_new());
  require_openssl(
      authorities && path && X509_STORE_set_default_paths(authorities.get()) == 1 &&
          X509_STORE_CTX_init(path.get(), authorities.get(), chain.front().get(), sent.get()) == 1,
      "cannot check the certificate chain");

  X509_verify_cert(path.get());
  ERR_clear_error();
  if (X509_STORE_CTX_get_error(path.get()) != X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY) {
    return std::nullopt;
  }
  return "the chain stops short of its issuer " +
         name_text(X509_get_issuer_name(X509_STORE_CTX_get_current_cert(path.get()))) +
         ", which is no authority of this machine";
}

}  // namespace

ChainCheck check_chain(const std::string& pem, sys_seconds now) {
  const PemChain chain = read_pem_chain(pem);
  ChainCheck check;
  for (const OpenSslPtr<X509>& certificate : chain.certificates) {
    check.expires = std::min(check.expires, time_of(X509_get0_notAfter(certificate.get())));
    if (!check.fault) {
      check.fault = date_fault(certificate.get(), now);
    }
  }
  if (!chain.is_whole) {
    check.fault = "the chain is cut short or damaged after certificate " +
                  std::to_string(chain.certificates.size());
  } else if (!chain.certificates.empty()) {
    check.missing_issuer = missing_issuer(chain.certificates);
  }
  return check;
}

std::string utc_text(sys_seconds time) {
  const std::time_t seconds = time.time_since_epoch().count();
  std::tm parts{};
  OPENSSL_gmtime(&seconds, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M:%S UTC", &parts)};
}

}  // namespace homing
