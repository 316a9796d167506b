#include "link/certificate.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "end-to-end/support/process.hpp"
#include "link/tls_context.hpp"

namespace homing {
namespace {

std::string problem_with(const Certificate& certificate) {
  try {
    TlsContext::for_server(certificate);
    return "none";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

TEST(Fingerprint, ReadsInEitherCaseWithOrWithoutColons) {
  Fingerprint fingerprint{0xAB, 0x01};
  fingerprint.back() = 0xF0;
  std::string text = to_text(fingerprint);
  EXPECT_TRUE(text.starts_with("AB:01:00") && text.ends_with("00:F0")) << text;
  EXPECT_EQ(parse_fingerprint(text), fingerprint);

  std::erase(text, ':');
  std::ranges::transform(text, text.begin(), [](char c) { return std::tolower(c); });
  EXPECT_EQ(parse_fingerprint(text), fingerprint);
  EXPECT_EQ(parse_fingerprint(text.substr(2)), std::nullopt);
  EXPECT_EQ(parse_fingerprint("0g" + text.substr(2)), std::nullopt);
}

TEST(Certificate, IsKeptWithAPrivateKey) {
  const test::ScratchFolder folder;
  const std::filesystem::path state = folder.path() / "new" / "state";
  const Certificate first = kept_certificate(state);
  EXPECT_EQ(kept_certificate(state).chain, first.chain);
  EXPECT_EQ(std::filesystem::status(state / "key.pem").permissions(),
            std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
}

TEST(Certificate, SaysWhatIsWrongWithIt) {
  const Certificate one = self_signed_certificate();
  const Certificate other = self_signed_certificate();
  EXPECT_EQ(problem_with(one), "none");
  EXPECT_TRUE(problem_with({one.chain, other.key}).starts_with("the key does not belong"));
  EXPECT_TRUE(problem_with({one.key, one.key}).starts_with("the certificate file holds no"));
  EXPECT_TRUE(problem_with({one.chain, one.chain}).starts_with("the key file holds no"));
}

}  // namespace
}  // namespace homing
