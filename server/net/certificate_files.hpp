#pragma once

// A server's certificate on disk. These throw std::runtime_error with the cause.

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "link/certificate.hpp"

namespace homing {

constexpr std::size_t kMaxPemBytes = 1 << 20;

struct CertificateFiles {
  std::filesystem::path chain;
  std::filesystem::path key;

  /// certificate.pem and key.pem.
  static CertificateFiles kept_in(const std::filesystem::path& directory);
};

/// Either file may be a pipe, which must end within `patience`.
Certificate read_certificate(const CertificateFiles& files,
                             std::chrono::milliseconds patience = std::chrono::seconds(10));

/// Reads the files that are kept in `directory`, first making them if they are not there.
Certificate kept_certificate(const std::filesystem::path& directory,
                             const std::vector<std::string>& hosts = {});

}  // namespace homing
