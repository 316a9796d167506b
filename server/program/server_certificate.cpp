#include "program/server_certificate.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "net/certificate_files.hpp"
#include "settings/load.hpp"

namespace homing {
namespace {

std::string own_host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  const std::string text = name.data();
  const auto suits_dns = [](unsigned char c) { return std::isalnum(c) || c == '-' || c == '.'; };
  return std::ranges::all_of(text, suits_dns) ? text : "";
}

/// For scripts that share the folder. A folder that has been made read-only is left as it is.
void keep_fingerprint(const std::filesystem::path& directory, const std::string& fingerprint) {
  const std::filesystem::path file = directory / "fingerprint";
  std::string kept;
  std::ifstream(file) >> kept;
  if (kept != fingerprint && !(std::ofstream(file) << fingerprint << '\n')) {
    spdlog::warn("cannot write {}", file.string());
  }
}

ChainCheck check_now(const std::string& chain) {
  return check_chain(chain,
                     std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
}

/// The settings to name in a message.
const char* keys_of(const TlsSettings& settings) {
  return settings.certificate.empty() ? "tls.state_directory" : "tls.certificate and tls.key";
}

CertificateFiles files_of(const TlsSettings& settings) {
  return settings.certificate.empty() ? CertificateFiles::kept_in(settings.state_directory)
                                      : CertificateFiles{settings.certificate, settings.key};
}

Certificate first_certificate(const TlsSettings& settings) {
  if (!settings.certificate.empty()) {
    return read_certificate(files_of(settings));
  }
  const std::vector<std::string> hosts{own_host_name()};
  return settings.state_directory.empty() ? self_signed_certificate(hosts)
                                          : kept_certificate(settings.state_directory, hosts);
}

}  // namespace

ServerCertificate::ServerCertificate(TlsSettings settings) : settings_(std::move(settings)) {
  try {
    const Certificate certificate = first_certificate(settings_);
    take_up(certificate, check_now(certificate.chain));
  } catch (const std::runtime_error& error) {
    throw SettingsError(keys_of(settings_) + std::string(": ") + error.what());
  }
}

bool ServerCertificate::reload() {
  if (settings_.certificate.empty() && settings_.state_directory.empty()) {
    spdlog::info("the self-signed certificate stays: it has no files to read again");
    return false;
  }
  try {
    const Certificate certificate = read_certificate(files_of(settings_));
    const ChainCheck check = check_now(certificate.chain);
    if (check.fault && !check_now(chain_).fault) {
      throw std::runtime_error(*check.fault);
    }
    take_up(certificate, check);
    return true;
  } catch (const std::runtime_error& error) {
    throw SettingsError(
        fmt::format("{}: {}. The certificate in use stays", keys_of(settings_), error.what()));
  }
}

CertificateStatus ServerCertificate::status() const {
  return {.fingerprint = to_text(tls_->fingerprint()), .expires = expires_};
}

void ServerCertificate::take_up(const Certificate& certificate, const ChainCheck& check) {
  tls_ = TlsContext::for_server(certificate);
  chain_ = certificate.chain;
  expires_ = check.expires;

  const std::string file = files_of(settings_).chain.string();
  if (check.fault) {
    spdlog::warn("{}: {}. Clients that verify it will refuse it", file, *check.fault);
  }
  if (check.missing_issuer) {
    spdlog::warn("{}: {}. Unless clients are given that issuer, use the full chain", file,
                 *check.missing_issuer);
  }
  if (settings_.certificate.empty() && !settings_.state_directory.empty()) {
    keep_fingerprint(settings_.state_directory, status().fingerprint);
  }
}

}  // namespace homing
