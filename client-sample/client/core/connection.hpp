#pragma once

#include <optional>
#include <string>

#include "client/core/client_output.hpp"
#include "client/core/udp_probe.hpp"
#include "homing/client_types.hpp"
#include "wire/frame_reader.hpp"
#include "wire/message.hpp"
#include "wire/seal.hpp"

namespace homing {

/// Joins, finds a UDP path, falls back to the stream, and resumes when the server goes quiet.
class Connection {
 public:
  /// Told of the messages that concern the game.
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void on_welcome(const Welcome& welcome, Time now) = 0;

    /// Returns true if the Update answered something new of ours.
    virtual bool on_update(const fb::Update& update, Time now) = 0;
  };

  /// The last three must outlive it.
  Connection(const ClientOptions& options, ClientOutput& output, Listener& listener,
             ClientStats& stats, Time now);

  void on_stream_opened(Time now);
  void on_stream(Bytes bytes, Time now);
  void on_stream_closed(const std::string& reason, const std::string& message, Time now);
  void on_datagram(Bytes datagram, Time now);

  /// Call it often while playing. Every parcel up to `parcels` has arrived.
  void note_progress(std::uint64_t parcels, Duration round_trip, Time now);

  void advance(Time now);
  [[nodiscard]] Time next_deadline() const;

  /// By the transport in use. Only while playing.
  void send(Bytes message);

  void drop(Duration pause, Time now);
  void leave();
  void announce(std::string_view notice) { status_.message = notice; }

  [[nodiscard]] const ClientStatus& status() const { return status_; }
  [[nodiscard]] bool is_playing() const { return status_.state == ClientState::playing; }

  /// Only while playing.
  [[nodiscard]] const Opener& opener() const { return keys_->opener; }
  [[nodiscard]] flatbuffers::FlatBufferBuilder& fresh_builder();

 private:
  /// What a Welcome starts.
  struct Keys {
    Keys(const Credentials& credentials, Time now)
        : sealer(credentials.session, credentials.client_key),
          opener(credentials.server_key),
          probe(now) {}

    Sealer sealer;
    Opener opener;
    UdpProbe probe;
  };

  void handle(Bytes bytes, bool by_udp, Time now);
  void handle_welcome(const fb::Welcome& message, Time now);
  void handle_in_play(const fb::ServerMessage& message, bool by_udp, Time now);
  void advance_dialling(Time now);
  void advance_playing(Time now);
  void choose_transport(Time now);
  void ping(bool by_udp, bool full_sized);
  void send_by(bool udp, Bytes message);
  void hang_up(bool flush);
  void lose(const std::string& reason, const std::string& message, Duration pause, Time now);
  void close(std::string_view reason, std::string_view message);

  Hello hello_;
  Transport wanted_;
  ClientOutput& output_;
  Listener& listener_;
  ClientStats& stats_;
  ClientStatus status_;

  bool has_stream_ = false;  ///< Dialling or open.
  int abandoned_resumes_ = 0;
  Time dial_at_;
  Time gives_up_at_;
  Duration timeout_{};
  Duration grace_{};
  std::optional<Keys> keys_;

  Time heard_at_;
  Time stream_heard_at_;
  Time stream_pinged_at_;
  Time udp_needed_by_;

  FrameReader frames_{kMaxServerFrameBytes};
  MessageReader reader_;
  flatbuffers::FlatBufferBuilder builder_;
  std::vector<std::uint8_t> frame_;
};

}  // namespace homing
