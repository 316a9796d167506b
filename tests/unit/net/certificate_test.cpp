#include "link/certificate.hpp"

#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "end-to-end/support/certificates.hpp"
#include "end-to-end/support/process.hpp"
#include "link/chain_check.hpp"
#include "link/tls_context.hpp"
#include "net/certificate_files.hpp"
#include "net/descriptor.hpp"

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

std::string problem_reading(const std::filesystem::path& file) {
  try {
    read_certificate({file, file}, std::chrono::milliseconds(200));
    return "none";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

TEST(Certificate, APathThatNeverEndsIsAnError) {
  const test::ScratchFolder folder;
  const std::filesystem::path silent = folder.path() / "pipe";
  ASSERT_EQ(mkfifo(silent.c_str(), 0600), 0);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "pipe: it did not end", problem_reading(silent));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "cannot read /dev/zero", problem_reading("/dev/zero"));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "Is a directory", problem_reading(folder.path()));
  EXPECT_THROW(TlsContext::trusting_ca_file("/dev/urandom"), std::runtime_error);
}

TEST(Certificate, MayComeThroughAPipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const Descriptor reading(ends[0]);
  ASSERT_EQ(write(Descriptor(ends[1]).get(), "key", 3), 3);
  EXPECT_EQ(read_certificate({"/dev/null", "/dev/fd/" + std::to_string(reading.get())}).key, "key");
}

class Chain : public testing::Test {
 protected:
  [[nodiscard]] ChainCheck check(const std::string& pem, int day = 0) const {
    return check_chain(pem, now + std::chrono::days(day));
  }

  std::chrono::sys_seconds now =
      std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  Certificate root = test::issue_certificate({.name = "root"});
  Certificate middle =
      test::issue_certificate({.name = "middle", .until_day = 30, .issuer = &root});
  Certificate leaf = test::issue_certificate({.name = "leaf", .issuer = &middle});
  std::string whole = leaf.chain + middle.chain + root.chain;
};

TEST_F(Chain, IsValidOnlyWhileAllItsCertificatesAre) {
  EXPECT_EQ(check(whole).fault, std::nullopt);
  EXPECT_EQ(std::chrono::round<std::chrono::days>(check(whole).expires - now).count(), 30);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "middle\" expired on", check(whole, 31).fault.value());
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "leaf\" is not valid until",
                      check(whole, -2).fault.value());
}

TEST_F(Chain, CutWithinAnyCertificateHasAFault) {
  // OpenSSL does not need the last line's end.
  for (std::size_t size = 1; size < middle.chain.size() - 1; ++size) {
    ASSERT_TRUE(check(leaf.chain + middle.chain.substr(0, size)).fault) << size;
  }
}

TEST_F(Chain, MayHoldCommentsAKeyAndWindowsLineEnds) {
  std::string text;
  for (const char c :
       "\xEF\xBB\xBF" + leaf.chain + "# issuer\n" + middle.chain + root.chain + leaf.key) {
    text += c == '\n' ? "\r\n" : std::string(1, c);
  }
  EXPECT_EQ(check(text).fault, std::nullopt);
  EXPECT_EQ(check(text).missing_issuer, std::nullopt);
  EXPECT_EQ(problem_with({text, text}), "none");
}

TEST_F(Chain, NamesTheIssuerThatItLacksUnlessTheMachineTrustsIt) {
  EXPECT_EQ(check(whole).missing_issuer, std::nullopt);
  EXPECT_EQ(check(root.chain).missing_issuer, std::nullopt);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "/CN=root",
                      check(leaf.chain + middle.chain).missing_issuer.value());

  const test::ScratchFolder folder;
  setenv("SSL_CERT_FILE", folder.write("authorities.pem", root.chain).c_str(), 1);
  EXPECT_EQ(check(leaf.chain + middle.chain).missing_issuer, std::nullopt);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "/CN=middle", check(leaf.chain).missing_issuer.value());
  unsetenv("SSL_CERT_FILE");
}

}  // namespace
}  // namespace homing
