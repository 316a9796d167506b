#pragma once

#include <optional>
#include <string>

#include "client/core/client_output.hpp"
#include "client/core/mesh_download.hpp"
#include "client/core/udp_probe.hpp"
#include "homing/client_types.hpp"
#include "wire/frame_reader.hpp"
#include "wire/message.hpp"

namespace homing {

/// Joins, finds a UDP path, falls back to the stream, and resumes when the server goes quiet.
///
///   connecting --Welcome--> playing --silence, or the stream closes--> resuming
///                              ^------------------Welcome------------------'
///
/// A Welcome whose mesh the client lacks takes effect only when that has been downloaded. If it
/// tells of a restart, the state is `resuming` until then.
///
/// A Goodbye, leave() or running out of time takes any of them to `closed`.
class ServerLink {
 public:
  /// Told of the messages that concern the game.
  class Listener {
   public:
    virtual ~Listener() = default;
    /// `is_new_session` unless it answers a resume, or tells of a restart.
    virtual void on_welcome(const Welcome& welcome, bool is_new_session, Time now) = 0;

    /// Returns true if the Update answered something new of ours.
    virtual bool on_update(const fb::Update& update, Time now) = 0;
  };

  /// Of the server's datagrams, since the last Welcome.
  struct DatagramCounts {
    std::uint64_t newest = 0;
    std::uint64_t received = 0;
  };

  /// The last three must outlive it.
  ServerLink(const ClientOptions& options, ClientOutput& output, Listener& listener,
             ClientStats& stats, Time now);

  void on_stream_opened(Time now);
  void on_stream(Bytes bytes, Time now);
  void on_stream_closed(const std::string& reason, const std::string& message, Time now);
  void on_datagram(const InboundDatagram& datagram, Time now);

  /// Call it often while playing. Every parcel up to `parcels` has arrived.
  void note_progress(std::uint64_t parcels, Duration round_trip, Time now);

  void advance(Time now);
  [[nodiscard]] Time next_deadline() const;

  /// By the transport in use. Only while playing.
  void send(Bytes message);
  void send_by(Lane lane, Bytes message);

  void take_over(const SessionKey& key) { hello_.take_over = key; }
  [[nodiscard]] SessionKey session_key() const {
    return {hello_.resume_session, hello_.resume_key};
  }

  void drop(Duration pause, Time now);
  void leave();
  /// The server has moved to plain snapshots, and a resume must not undo that.
  void keep_to_plain();

  /// A shot or a message belongs to this session, so the join may no longer start over.
  void commit_to_session() { has_played_ = true; }
  void announce(std::string_view notice) { status_.message = notice; }

  [[nodiscard]] const ClientStatus& status() const { return status_; }
  [[nodiscard]] bool is_playing() const { return status_.state == ClientState::playing; }
  [[nodiscard]] bool speaks_game_protocol() const { return protocol_ >= kGameProtocol; }

  [[nodiscard]] const DatagramCounts& datagrams() const { return datagrams_; }
  [[nodiscard]] flatbuffers::FlatBufferBuilder& fresh_builder();

 private:
  /// A Welcome that has yet to take effect.
  struct Pending {
    Welcome welcome;
    std::optional<MeshDownload> download;
  };

  void handle(Bytes bytes, Lane lane, Time now);
  void handle_welcome(const fb::Welcome& message, Time now);
  bool read_pending(const fb::Welcome& message);
  void open_session(const Welcome& welcome);
  void handle_piece(const fb::MeshPiece& piece, Time now);
  void advance_download(Time now);
  void enter_room(std::shared_ptr<const LevelMesh> mesh, Time now);
  bool take_room(const Welcome& welcome);
  void begin_playing(Time now);
  [[nodiscard]] bool is_downloading() const { return is_welcomed_ && pending_.has_value(); }
  void handle_in_play(const fb::ServerMessage& message, Lane lane, Time now);
  void allow_for_stall(Time now);
  bool retry_join(Time now);
  void handle_goodbye(const fb::Goodbye& goodbye, Time now);
  void advance_dialling(Time now);
  void advance_playing(Time now);
  void choose_transport(Time now);
  void ping(Lane lane, bool full_sized);
  void hang_up(bool flush);
  void lose(const std::string& reason, const std::string& message, Duration pause, Time now);
  void close(std::string_view reason, std::string_view message);

  Hello hello_;
  Transport wanted_;
  ClientOutput& output_;
  Listener& listener_;
  ClientStats& stats_;
  ClientStatus status_;

  bool has_stream_ = false;   ///< Dialling or open.
  bool is_welcomed_ = false;  ///< On this stream.
  int abandoned_resumes_ = 0;
  Time dial_at_;
  Time gives_up_at_;
  Time polled_at_;

  std::optional<Time> stalled_at_;  ///< When the game last polled after a long time without.
  bool has_played_ =
      false;  ///< From then on a lost session is lost, and the join does not start over.
  int join_retries_ = 0;
  std::optional<std::uint64_t> room_;  ///< Its digest.
  Tick restarted_{};
  std::uint32_t protocol_ = 1;
  std::shared_ptr<const LevelMesh> mesh_;  ///< Of that room.
  std::optional<Pending> pending_;
  bool is_new_session_ = false;  ///< Until the listener has been told so.

  Duration timeout_{};
  Duration grace_{};
  UdpProbe probe_;
  DatagramCounts datagrams_;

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
