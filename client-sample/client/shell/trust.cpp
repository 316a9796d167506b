#include "client/shell/trust.hpp"

#include <stdexcept>

namespace homing {

const TlsContext& TrustStore::context_for(const ClientOptions& options, bool is_loopback) {
  const Basis basis = basis_of(options, is_loopback);
  if (const auto known = contexts_.find(basis); known != contexts_.end()) {
    return known->second;
  }
  try {
    return contexts_.emplace(basis, make_context(basis)).first->second;
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument(error.what());
  }
}

TrustStore::Basis TrustStore::basis_of(const ClientOptions& options, bool is_loopback) {
  const bool has_ca = !options.ca_file.empty();
  const bool has_fingerprint = !options.fingerprint.empty();
  if (int{has_ca} + int{has_fingerprint} + int{options.insecure} > 1) {
    throw std::invalid_argument("give only one of a CA file, a fingerprint and insecure");
  }
  if (has_ca) {
    return {Rule::ca_file, options.ca_file};
  }
  if (has_fingerprint) {
    return {Rule::fingerprint, options.fingerprint};
  }
  return {options.insecure || is_loopback ? Rule::anyone : Rule::system, ""};
}

TlsContext TrustStore::make_context(const Basis& basis) {
  const auto& [rule, value] = basis;
  switch (rule) {
    case Rule::anyone:
      return TlsContext::trusting_anyone();
    case Rule::system:
      return TlsContext::trusting_system();
    case Rule::ca_file:
      return TlsContext::trusting_ca_file(value);
    case Rule::fingerprint:
      break;
  }
  const auto fingerprint = parse_fingerprint(value);
  if (!fingerprint) {
    throw std::invalid_argument("bad fingerprint \"" + value +
                                "\": it must be 64 hexadecimal digits, with or without colons");
  }
  return TlsContext::trusting_fingerprint(*fingerprint);
}

std::string explain_distrust(const ClientOptions& options, const std::string& cause) {
  const std::string verdict = "the certificate of " + options.server + " is not trusted: " + cause;
  if (!options.fingerprint.empty()) {
    return verdict + "; the server logs its fingerprint when it starts";
  }
  if (!options.ca_file.empty()) {
    return verdict + " (checked against " + options.ca_file + ")";
  }
  return verdict + "; give the fingerprint that the server logs (--fingerprint) or its CA (--ca)";
}

}  // namespace homing
