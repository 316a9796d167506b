#pragma once

// What the files of this folder share about OpenSSL. Nothing outside it includes this.

#include <openssl/types.h>

#include <memory>
#include <string>
#include <vector>

namespace homing {

struct OpenSslFree {
  void operator()(BIO* bio) const;
  void operator()(EVP_PKEY* key) const;
  void operator()(SSL* ssl) const;
  void operator()(X509* certificate) const;
  void operator()(X509_STORE* store) const;
  void operator()(X509_STORE_CTX* context) const;
};

template <class T>
using OpenSslPtr = std::unique_ptr<T, OpenSslFree>;

/// The first reason in this thread's error queue, which it empties.
std::string take_openssl_error();

/// Throws std::runtime_error with `what` and OpenSSL's reason unless `succeeded`.
void require_openssl(bool succeeded, const std::string& what);

struct PemChain {
  std::vector<OpenSslPtr<X509>> certificates;
  bool is_whole = false;  ///< False if reading stopped at one that is cut off or damaged.
};

PemChain read_pem_chain(const std::string& pem);

/// Null unless the text holds an unencrypted private key.
OpenSslPtr<EVP_PKEY> read_pem_key(const std::string& pem);

bool is_ip_address(const std::string& host);

}  // namespace homing
