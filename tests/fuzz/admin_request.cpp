// Any bytes give the same request however they are cut, and each part of it is read or refused.

#include <cstdint>
#include <cstdlib>

#include "ops/admin_input.hpp"
#include "ops/http_request.hpp"

namespace {

using homing::HttpRequestReader;

/// Its method is empty if it never came whole.
homing::HttpRequest read_in_pieces(std::string_view bytes, std::size_t piece) {
  HttpRequestReader reader;
  for (std::size_t at = 0; at < bytes.size(); at += piece) {
    const HttpRequestReader::Progress progress = reader.feed(bytes.substr(at, piece));
    if (progress == HttpRequestReader::Progress::whole) {
      return reader.take();
    }
    if (progress > HttpRequestReader::Progress::whole) {
      break;
    }
  }
  return {};
}

template <typename Parse>
void read_or_refuse(const Parse& parse, std::string_view text) {
  try {
    parse(text);
  } catch (const homing::BadAdminInput& error) {
    if (*error.what() == '\0') {
      std::abort();
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace homing;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);

  const HttpRequest whole = read_in_pieces(bytes, size);
  const HttpRequest cut = read_in_pieces(bytes, 3);
  // http-parser checks a header's value less strictly when it has it in one piece.
  const bool both_came = !whole.method.empty() && !cut.method.empty();
  if ((both_came && (whole.path != cut.path || whole.body != cut.body)) ||
      percent_decode(percent_encode(bytes)) != bytes) {
    std::abort();
  }

  const std::string_view credential = whole.header("authorization");
  if (bears_token(credential, "token") && !credential.ends_with("token")) {
    std::abort();
  }
  read_or_refuse(percent_decode, whole.path);
  read_or_refuse(parse_ship_id, std::string_view(whole.path).substr(whole.path.rfind('/') + 1));
  read_or_refuse(parse_room_request, whole.body);
  read_or_refuse(parse_room_request, bytes);
  return 0;
}
