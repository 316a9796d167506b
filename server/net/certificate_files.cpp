#include "net/certificate_files.hpp"

#include <fcntl.h>
#include <poll.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <stdexcept>

#include "net/descriptor.hpp"
#include "world/time.hpp"

namespace homing {
namespace {

namespace fs = std::filesystem;

std::runtime_error file_error(const std::string& verb, const fs::path& path,
                              const std::string& cause = std::generic_category().message(errno)) {
  return std::runtime_error("cannot " + verb + " " + path.string() + ": " + cause);
}

/// A stream would wait for ever on a pipe that nobody writes to or closes.
std::string read_pem_file(const fs::path& path, std::chrono::milliseconds patience) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file.valid()) {
    throw file_error("read", path);
  }

  const Time deadline = Time::clock::now() + patience;
  std::string text;
  std::array<char, 4096> piece{};
  while (text.size() <= kMaxPemBytes) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Time::clock::now());
    if (left.count() <= 0) {
      throw file_error("read", path, "it did not end in time");
    }
    pollfd readable{.fd = file.get(), .events = POLLIN};
    if (poll(&readable, 1, static_cast<int>(left.count())) <= 0) {
      continue;
    }
    const ssize_t size = read(file.get(), piece.data(), piece.size());
    if (size == 0) {
      return text;
    }
    if (size > 0) {
      text.append(piece.data(), size);
    } else if (errno != EAGAIN) {
      throw file_error("read", path);
    }
  }
  throw file_error("read", path,
                   "a PEM file may be at most " + std::to_string(kMaxPemBytes) + " bytes long");
}

/// The file appears whole or not at all, and never has wider permissions while it holds the text.
void write_pem_file(const fs::path& path, const std::string& text, fs::perms permissions) {
  const fs::path partial = fs::path(path) += ".partial";
  std::ofstream file(partial, std::ios::binary);
  if (!file) {
    throw file_error("write", path);
  }
  fs::permissions(partial, permissions);
  file << text;
  file.close();
  if (!file) {
    throw file_error("write", path);
  }
  fs::rename(partial, path);
}

}  // namespace

CertificateFiles CertificateFiles::kept_in(const fs::path& directory) {
  return {.chain = directory / "certificate.pem", .key = directory / "key.pem"};
}

Certificate read_certificate(const CertificateFiles& files, std::chrono::milliseconds patience) {
  return {.chain = read_pem_file(files.chain, patience), .key = read_pem_file(files.key, patience)};
}

Certificate kept_certificate(const fs::path& directory, const std::vector<std::string>& hosts) {
  const CertificateFiles files = CertificateFiles::kept_in(directory);
  if (fs::exists(files.chain)) {
    return read_certificate(files);
  }

  // The certificate is written last, so a start that was cut short is simply repeated.
  Certificate certificate = self_signed_certificate(hosts);
  constexpr fs::perms kOwner = fs::perms::owner_read | fs::perms::owner_write;
  fs::create_directories(directory);
  write_pem_file(files.key, certificate.key, kOwner);
  write_pem_file(files.chain, certificate.chain,
                 kOwner | fs::perms::group_read | fs::perms::others_read);
  return certificate;
}

}  // namespace homing
