#include "recording/recorder.hpp"

#include <algorithm>

#include "recording/recording_thread.hpp"
#include "wire/negotiation.hpp"

namespace homing {
namespace {

constexpr int kKeyframeSeconds = 10;

template <typename Kind>
std::size_t text_bytes_in(const Kind& command) {
  if constexpr (std::is_same_v<Kind, command::AddShip>) {
    return command.name.size() + command.traits.kind.size();
  } else if constexpr (std::is_same_v<Kind, command::AnswerShot>) {
    return command.reason.size();
  } else if constexpr (std::is_same_v<Kind, command::SetProperty>) {
    return command.key.size() + command.value.text_or({}).size();
  } else if constexpr (requires { command.data; }) {
    return command.kind.size() + command.data.size();
  } else {
    return 0;
  }
}

std::size_t keyframe_bytes_of(const Arena& arena) {
  std::size_t bytes = arena.ships().size_bytes() + arena.missiles().size() * sizeof(Missile);
  for (const Ship& ship : arena.ships()) {
    bytes += ship.entry.name.size() + ship.entry.traits.kind.size();
  }
  for (const auto& [owner, properties] : arena.properties().by_owner()) {
    for (const auto& [key, stored] : properties) {
      bytes += sizeof(command::SetProperty) + key.size() + stored.value.text_or({}).size();
    }
  }
  return bytes;
}

/// What the last step takes while it waits for the disk.
std::size_t memory_for(const Match& match, bool keyframe) {
  std::size_t bytes = sizeof(Chunk) + match.commands().size_bytes();
  for (const Command& command : match.commands()) {
    bytes += std::visit([](const auto& kind) { return text_bytes_in(kind); }, command);
  }
  return bytes + (keyframe ? keyframe_bytes_of(match.arena()) : 0);
}

/// Copies each step of one room into its inbox, and decides where each file starts and ends. All
/// that is slow happens on the recording thread.
class RoomRecording final : public MatchObserver {
 public:
  RoomRecording(RecordingThread& thread, const std::string& room, const RecordSettings& settings)
      : thread_(thread), inbox_(thread.open(room)), room_name_(room), settings_(settings) {}

  ~RoomRecording() override {
    const std::lock_guard lock(inbox_->mutex);
    inbox_->queue.closed = true;
  }

  void after_step(const Match& match, const TickReport& report) override {
    const Arena& arena = match.arena();
    const auto have_passed = [&arena](float seconds, std::int64_t steps) {
      return seconds > 0 && static_cast<double>(steps) / arena.room().tick_rate >= seconds;
    };
    const bool has_player =
        std::ranges::any_of(arena.ships(), [](const Ship& ship) { return ship.entry.is_player; });
    steps_without_player_ = has_player ? 0 : steps_without_player_ + 1;
    const bool idle = have_passed(settings_.idle_seconds, steps_without_player_);

    const std::lock_guard lock(inbox_->mutex);
    // A step that ends one file is also the next one's first keyframe, so none falls between them.
    if (is_recording_) {
      queue_step(match, report);
    }
    if (idle) {
      pause();
    } else if (inbox_->wants_new_file ||
               (is_recording_ && have_passed(settings_.rotate_seconds, steps_in_file_))) {
      start_file(match);
    }
  }

 private:
  /// The first keyframe stands for all that came before it, this step included. But it cannot hold
  /// the step's messages, so the commands go with it unless the last file has them.
  void start_file(const Match& match) {
    const bool is_in_last_file = is_recording_;
    inbox_->wants_new_file = false;
    steps_in_file_ = 0;
    is_recording_ = reserve(memory_for(match, true));
    if (is_recording_) {
      Chunk& chunk = add_chunk(match.arena().tick());
      chunk.header = header_of(match);
      add_keyframe(chunk, match.arena());
      if (!is_in_last_file) {
        chunk.opening_commands.assign(match.commands().begin(), match.commands().end());
      }
    }
  }

  void pause() {
    if (is_recording_) {
      add_chunk({}).last = true;
      is_recording_ = false;
      inbox_->wants_new_file = true;
    }
  }

  void queue_step(const Match& match, const TickReport& report) {
    const Arena& arena = match.arena();
    const int tick_rate = arena.room().tick_rate;
    const int keyframe_steps = kKeyframeSeconds * tick_rate;
    const bool keyframe = ++steps_in_file_ % keyframe_steps == 0;
    is_recording_ = reserve(memory_for(match, keyframe));
    if (!is_recording_) {
      return;
    }

    Chunk& chunk = open_chunk(report.tick, tick_rate);
    const std::span<const Command> commands = match.commands();
    const bool whole_second = steps_in_file_ % tick_rate == 0;
    chunk.commands.insert(chunk.commands.end(), commands.begin(), commands.end());
    chunk.steps.push_back({static_cast<std::uint32_t>(commands.size()), digest_of(arena, report),
                           whole_second ? std::optional(arena.checksum()) : std::nullopt});
    if (keyframe) {
      add_keyframe(chunk, arena);
    }
    // Nothing plays without the header, so there is a spare for when the file's start is damaged.
    if (steps_in_file_ == keyframe_steps) {
      chunk.header = header_of(match);
    }
  }

  [[nodiscard]] RecordingHeader header_of(const Match& match) const {
    const RoomSpec& room = match.arena().room();
    // A program that knows no meshes must say so, rather than fly ships through the ground.
    const std::uint32_t motion = std::max(versions_needed(room).motion, room.level.mesh ? 2U : 1U);
    return {motion, room_name_, room, match.settings().missiles_per_room, match.settings().mode};
  }

  static void add_keyframe(Chunk& chunk, const Arena& arena) {
    chunk.has_keyframe = true;
    arena.save(chunk.keyframe);
  }

  bool reserve(std::size_t bytes) {
    const bool reserved = thread_.reserve(bytes);
    inbox_->queue.bytes += reserved ? bytes : 0;
    inbox_->queue.overflowed |= !reserved;
    return reserved;
  }

  /// A chunk ends with a keyframe or after a second, which bounds what one damaged byte spoils.
  Chunk& open_chunk(Tick tick, int tick_rate) {
    ChunkQueue& queue = inbox_->queue;
    if (queue.used > 0) {
      Chunk& newest = queue.chunks[queue.used - 1];
      if (!newest.has_keyframe && std::ssize(newest.steps) < tick_rate) {
        return newest;
      }
    }
    return add_chunk(tick);
  }

  Chunk& add_chunk(Tick tick) {
    ChunkQueue& queue = inbox_->queue;
    if (queue.used == queue.chunks.size()) {
      queue.chunks.emplace_back();
    }
    Chunk& chunk = queue.chunks[queue.used++];
    reset(chunk, tick);
    return chunk;
  }

  RecordingThread& thread_;
  std::shared_ptr<RecordingInbox> inbox_;
  std::string room_name_;
  const RecordSettings& settings_;
  bool is_recording_ = false;
  std::int64_t steps_in_file_ = 0;
  std::int64_t steps_without_player_ = 0;
};

}  // namespace

Recorder::Recorder(const RecordSettings& settings, std::atomic<std::uint64_t>& failures,
                   std::size_t backlog_limit)
    : settings_(settings),
      thread_(std::make_unique<RecordingThread>(settings, failures, backlog_limit)) {}

Recorder::~Recorder() = default;

std::unique_ptr<MatchObserver> Recorder::observe(const std::string& room) {
  return std::make_unique<RoomRecording>(*thread_, room, settings_);
}

}  // namespace homing
