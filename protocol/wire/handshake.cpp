#include "wire/handshake.hpp"

#include <algorithm>

#include "wire/convert.hpp"
#include "wire/message.hpp"
#include "wire/room_spec.hpp"

namespace homing {
namespace {

using flatbuffers::FlatBufferBuilder;

std::vector<std::uint8_t> framed(Bytes message) {
  std::vector<std::uint8_t> frame;
  put_in_frame(message, frame);
  return frame;
}

auto write_key(FlatBufferBuilder& builder, const Key& key) {
  return builder.CreateVector(key.data(), key.size());
}

bool read_key(const flatbuffers::Vector<std::uint8_t>* field, Key& key) {
  const Bytes bytes = bytes_of(field);
  if (bytes.size() != key.size()) {
    return false;
  }
  std::copy(bytes.begin(), bytes.end(), key.begin());
  return true;
}

}  // namespace

// FNV-1a. Only the server's own rooms are compared, so nobody can choose a collision.
std::uint64_t digest_of(const std::string& room_name, const RoomSpec& room) {
  FlatBufferBuilder builder;
  builder.Finish(write_room(builder, room_name, room));
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const std::uint8_t byte : Bytes(builder.GetBufferPointer(), builder.GetSize())) {
    hash = (hash ^ byte) * 0x100000001B3U;
  }
  return std::max<std::uint64_t>(hash, 1);
}

std::vector<std::uint8_t> to_frame(const Hello& hello) {
  FlatBufferBuilder builder;
  const auto name = builder.CreateString(hello.name);
  const auto room = builder.CreateString(hello.room);
  const auto team = builder.CreateString(hello.team);
  const auto token = builder.CreateString(hello.token);
  const auto resume_key = write_key(builder, hello.resume_key);
  const auto mode = optional_text(builder, hello.mode);
  const auto ship_class = optional_text(builder, hello.ship_class);
  const SessionKey& take_over = hello.take_over;
  const auto take_over_key =
      take_over.session != SessionId::none ? write_key(builder, take_over.resume_key) : 0;
  const auto& [oldest, newest] = hello.versions;
  return framed(finish_client_message(
      builder,
      fb::CreateHello(builder, oldest.protocol, oldest.motion, name, room, team, token,
                      hello.spectate, static_cast<std::uint32_t>(hello.resume_session), resume_key,
                      newest.protocol, newest.layout, newest.motion, hello.known_room, mode,
                      ship_class, static_cast<std::uint32_t>(take_over.session), take_over_key)));
}

std::vector<std::uint8_t> to_frame(const Welcome& welcome) {
  FlatBufferBuilder builder;
  const Credentials& credentials = welcome.credentials;
  const auto resume_key = write_key(builder, credentials.resume_key);
  const auto client_key = write_key(builder, credentials.client_key);
  const auto server_key = write_key(builder, credentials.server_key);
  const auto room = welcome.omits_room ? 0 : write_room(builder, welcome.room_name, welcome.room);
  const auto mode = optional_text(builder, welcome.mode);
  return framed(finish_server_message(
      builder, fb::CreateWelcome(
                   builder, static_cast<std::uint32_t>(credentials.session), resume_key, client_key,
                   server_key, static_cast<std::uint32_t>(welcome.ship), count(welcome.tick),
                   welcome.versions.is_compact(), room, welcome.timeout_seconds,
                   welcome.resume_seconds, welcome.versions.protocol,
                   std::max(welcome.versions.layout, 1U), std::max(welcome.versions.motion, 1U),
                   welcome.room_digest, mode, count(welcome.restarted), welcome.speed)));
}

std::vector<std::uint8_t> to_frame(const Goodbye& goodbye) {
  FlatBufferBuilder builder;
  return framed(finish_server_message(
      builder, fb::CreateGoodbye(builder, static_cast<fb::CloseReason>(goodbye.reason),
                                 builder.CreateString(goodbye.text))));
}

std::optional<Hello> read_hello(Bytes message) {
  MessageReader reader;
  const fb::ClientMessage* verified = reader.read_from_client(message);
  const fb::Hello* body = verified != nullptr ? verified->body_as_Hello() : nullptr;
  if (body == nullptr) {
    return {};
  }

  const Versions oldest{body->version(), 1, body->motion_version()};
  const Versions newest{
      std::max(oldest.protocol, body->newest_version()), body->newest_layout(),
      oldest.motion != 0 ? std::max(oldest.motion, body->newest_motion_version()) : 0};
  Hello hello{.versions = {oldest, newest},
              .name = std::string(text_of(body->name())),
              .room = std::string(text_of(body->room())),
              .team = std::string(text_of(body->team())),
              .token = std::string(text_of(body->token())),
              .spectate = body->spectate(),
              .resume_session = SessionId{body->resume_session()},
              .known_room = body->known_room(),
              .mode = std::string(text_of(body->mode())),
              .ship_class = std::string(text_of(body->ship_class())),
              .take_over = {SessionId{body->take_over_session()}}};
  if (hello.take_over.session != SessionId::none &&
      !read_key(body->take_over_key(), hello.take_over.resume_key)) {
    return {};
  }
  if (hello.resume_session != SessionId::none && !read_key(body->resume_key(), hello.resume_key)) {
    return {};
  }
  return hello;
}

std::optional<Welcome> read_welcome(const fb::Welcome& message, std::uint64_t known_room) {
  const fb::Room* room = message.room();
  std::optional<RoomSpec> spec = room != nullptr ? read_room(*room) : std::nullopt;
  const bool omits_room = room == nullptr && known_room != 0 && message.room_digest() == known_room;
  if (!spec && !omits_room) {
    return {};
  }

  Welcome welcome{.credentials = {.session = SessionId{message.session()}},
                  .ship = ShipId{message.ship()},
                  .tick = Tick{message.tick()},
                  .versions = message.compact() ? Versions{message.version(), message.layout(),
                                                           message.motion_version()}
                                                : Versions{message.version()},
                  .room_name = std::string(text_of(spec ? room->name() : nullptr)),
                  .room = std::move(spec).value_or(RoomSpec{}),
                  .timeout_seconds = message.timeout_seconds(),
                  .resume_seconds = message.resume_seconds(),
                  .room_digest = message.room_digest(),
                  .omits_room = omits_room,
                  .mode = std::string(text_of(message.mode())),
                  .restarted = Tick{message.restarted()},
                  .speed = message.speed()};
  Credentials& credentials = welcome.credentials;
  const bool has_keys = read_key(message.resume_key(), credentials.resume_key) &&
                        read_key(message.client_key(), credentials.client_key) &&
                        read_key(message.server_key(), credentials.server_key);
  const auto is_duration = [](float seconds) { return seconds >= 0 && is_plausible(seconds); };
  const bool has_speed = welcome.speed >= kSlowestReplay && welcome.speed <= kFastestReplay;
  if (!has_keys || !has_speed || !is_plausible(welcome.restarted) || !is_plausible(welcome.tick) ||
      !is_duration(welcome.timeout_seconds) || !is_duration(welcome.resume_seconds)) {
    return {};
  }
  return welcome;
}

}  // namespace homing
