#include "lobby/token.hpp"

#include <gtest/gtest.h>
#include <openssl/hmac.h>

#include <algorithm>
#include <array>

namespace homing {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kTokenSecret = "a secret of thirty-two characters";
constexpr WallTime kIssued{2'000'000'000s};

std::string base64url(std::string_view bytes) {
  std::string text(bytes.size() * 2 + 4, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()),
                              static_cast<int>(bytes.size())));
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

/// Made from the definition, with none of the code under test.
std::string raw_token(std::string_view payload, std::string_view header = R"({"alg":"HS256"})",
                      const EVP_MD* digest = EVP_sha256()) {
  const std::string content = base64url(header) + "." + base64url(payload);
  std::array<unsigned char, EVP_MAX_MD_SIZE> mac{};
  unsigned size = 0;
  HMAC(digest, kTokenSecret.data(), static_cast<int>(kTokenSecret.size()),
       reinterpret_cast<const unsigned char*>(content.data()), content.size(), mac.data(), &size);
  return content + "." + base64url({reinterpret_cast<const char*>(mac.data()), size});
}

std::string verdict_on(const std::string& token, WallTime now = kIssued) {
  const auto read = read_token(token, kTokenSecret, now);
  return std::holds_alternative<Claims>(read) ? "good" : std::get<BadToken>(read).why;
}

bool refused_for(const std::string& token, const char* words) {
  return verdict_on(token).find(words) != std::string::npos;
}

TEST(Token, KeepsItsClaims) {
  const std::string token = make_token({"ada", "final", "red", true}, kIssued + 1s, kTokenSecret);
  const auto claims = std::get<Claims>(read_token(token, kTokenSecret, kIssued));
  EXPECT_EQ(claims.name, "ada");
  EXPECT_EQ(claims.room, "final");
  EXPECT_EQ(claims.team, "red");
  EXPECT_TRUE(claims.spectate);
}

TEST(Token, GivesTheRulesEveryClaim) {
  const Claims made{.name = "id-1",
                    .mode = "duel",
                    .shown_name = "Ada",
                    .all = {{"level", claim_from_text("12")},
                            {"Level", claim_from_text("gold")},
                            {"perks", claim_from_text(R"({"fast":[true]})")}}};
  const auto claims = std::get<Claims>(
      read_token(make_token(made, kIssued + 1s, kTokenSecret), kTokenSecret, kIssued));

  EXPECT_EQ(claims.mode, "duel");
  EXPECT_EQ(claims.shown_name, "Ada");
  EXPECT_EQ(claims.all.at("sub"), Value("id-1"));
  EXPECT_EQ(claims.all.at("level"), Value(std::int64_t{12}));
  EXPECT_EQ(claims.all.at("Level"), Value("gold"));
  EXPECT_EQ(claims.all.at("perks")["fast"], Value(ValueList{true}));
}

TEST(Token, IsGoodWithClaimsThatTheServerCannotUse) {
  const std::string deep = std::string(2000, '[') + std::string(2000, ']');
  const std::string token =
      raw_token(R"({"sub":"a","exp":3e9,"mode":3,"name":{"given":"A"},"deep":)" + deep + "}");
  const auto claims = std::get<Claims>(read_token(token, kTokenSecret, kIssued));

  EXPECT_EQ(claims.mode + claims.shown_name, "");
  EXPECT_EQ(claims.all.at("name")["given"], Value("A"));
  EXPECT_FALSE(claims.all.contains("deep"));
}

TEST(Token, IsWhatTheStandardSays) {
  EXPECT_EQ(make_token({.name = "ada"}, kIssued, kTokenSecret),
            raw_token(R"({"exp":2000000000,"sub":"ada"})", R"({"alg":"HS256","typ":"JWT"})"));
}

TEST(Token, FromPyJwtIsAccepted) {
  const auto claims = std::get<Claims>(
      read_token("eyJhbGciOiJIUzI1NiIsImtpZCI6IjEiLCJ0eXAiOiJKV1QifQ."
                 "eyJzdWIiOiJcdTMwNTVcdTMwNGZcdTMwODkiLCJleHAiOjIwMDAwMDA2MDAsImlhdCI6MjAwMDAwMDAwM"
                 "Cwicm9vbSI6ImZpbmFsIiwidGVhbSI6InJlZCIsInNwZWN0YXRlIjp0cnVlLCJpc3MiOiJtYXRjaG1ha2"
                 "VyIn0.deRSPAQhmRyAAGUNZ530CSArnnW8mh-SfAHq4NpkAA0",
                 kTokenSecret, kIssued));
  EXPECT_EQ(claims.name, "さくら");
  EXPECT_EQ(claims.room, "final");
  EXPECT_TRUE(claims.spectate);
}

TEST(Token, MayBeWrittenAsOtherLibrariesDo) {
  EXPECT_EQ(verdict_on(raw_token(R"({ "sub": "a", "exp": 2000000000.5, "room": null })")), "good");
  EXPECT_EQ(verdict_on(raw_token(R"({"sub":"a","exp":3e9,"aud":["x"],"nbf":2000000005})",
                                 R"({"typ":"at+jwt","alg":"HS256"})")),
            "good");
  for (std::string name = "?"; name.size() < 5; name += ">") {
    const std::string token = raw_token(R"({"exp":3e9,"sub":")" + name + "\"}");
    EXPECT_EQ(std::get<Claims>(read_token(token, kTokenSecret, kIssued)).name, name);
  }
}

TEST(Token, ExpiresAtItsTime) {
  const std::string token = make_token({.name = "ada"}, kIssued + 60s, kTokenSecret);
  EXPECT_EQ(verdict_on(token, kIssued + 59s), "good");
  EXPECT_EQ(verdict_on(token, kIssued + 60s), "the token has expired");
  EXPECT_TRUE(refused_for(raw_token(R"({"sub":"a","exp":-1})"), "expired"));
  EXPECT_TRUE(refused_for(raw_token(R"({"sub":"a","exp":3e9,"nbf":2.1e9})"), "not valid yet"));
}

TEST(Token, NeedsItsClaimsInTheirTypes) {
  EXPECT_TRUE(refused_for(raw_token(R"({"sub":"a"})"), "exp"));
  EXPECT_TRUE(refused_for(raw_token(R"({"sub":"a","exp":"3000000000"})"), "exp"));
  EXPECT_TRUE(refused_for(raw_token(R"({"exp":3e9})"), "sub"));
  EXPECT_TRUE(refused_for(raw_token(R"({"sub":"a","exp":3e9,"room":7})"), "room"));
  EXPECT_TRUE(refused_for(raw_token(R"({"sub":"a","exp":3e9,"spectate":"no"})"), "spectate"));
  for (const char* payload : {"", "[]", "7", "{"}) {
    EXPECT_NE(verdict_on(raw_token(payload)), "good") << payload;
  }
}

TEST(Token, MustBeHs256) {
  const std::string payload = R"({"sub":"a","exp":3e9})";
  const std::string unsigned_token =
      base64url(R"({"alg":"none"})") + "." + base64url(payload) + ".";
  EXPECT_TRUE(refused_for(unsigned_token, "HS256"));
  EXPECT_TRUE(refused_for(raw_token(payload, R"({"alg":"HS512"})", EVP_sha512()), "HS256"));
  for (const char* header : {R"({"alg":"none"})", R"({"alg":"RS256"})", R"({"alg":1})", "{}",
                             R"({"alg":"HS256","crit":["b64"]})"}) {
    EXPECT_TRUE(refused_for(raw_token(payload, header), "HS256")) << header;
  }
}

TEST(Token, IsRefusedAfterAnyChange) {
  const std::string token = make_token({.name = "ada"}, kIssued + 60s, kTokenSecret);
  for (std::size_t i = 0; i < token.size(); ++i) {
    std::string changed = token;
    changed[i] = changed[i] == 'A' ? '\xFF' : 'A';
    EXPECT_NE(verdict_on(changed), "good") << i;
    EXPECT_NE(verdict_on(token.substr(0, i)), "good") << i;
  }
  EXPECT_TRUE(refused_for(make_token({.name = "ada"}, kIssued + 60s, "another"), "signature"));
}

TEST(Token, MustNameTheAudienceWhereThereIsOne) {
  const auto admits = [](const std::string& token) {
    return std::holds_alternative<Claims>(read_token(token, kTokenSecret, kIssued, "arena"));
  };
  const auto with_aud = [](const std::string& aud) {
    return raw_token(R"({"sub":"a","exp":3e9,"aud":)" + aud + "}");
  };

  EXPECT_TRUE(admits(with_aud(R"("arena")")));
  EXPECT_TRUE(admits(with_aud(R"(["shop", 7, "arena"])")));
  EXPECT_TRUE(admits(make_token({.name = "a"}, kIssued + 1s, kTokenSecret, "arena")));
  EXPECT_FALSE(admits(make_token({.name = "a"}, kIssued + 1s, kTokenSecret)));
  for (const char* aud : {R"("shop")", R"("Arena")", R"("arena2")", R"("")", R"(["shop"])", "[]",
                          R"([["arena"]])", R"({"arena":"arena"})", "null", "true"}) {
    EXPECT_FALSE(admits(with_aud(aud))) << aud;
  }
}

}  // namespace
}  // namespace homing
