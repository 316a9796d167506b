#pragma once

#include <string>

#include "link/certificate.hpp"

namespace homing::test {

struct CertificateOrder {
  std::string name = "localhost";
  int from_day = -1;  ///< Counted from now.
  int until_day = 90;
  const Certificate* issuer = nullptr;  ///< Without one it signs itself.
};

/// One certificate, without its issuer's. It is good for 127.0.0.1, and may issue others.
Certificate issue_certificate(const CertificateOrder& order = {});

}  // namespace homing::test
