#include "recording/recorder.hpp"

#include <unistd.h>

#include "recording/recording_thread.hpp"

namespace homing {
namespace {

constexpr int kKeyframeSeconds = 10;

/// Copies each step of one room into its inbox. All that is slow happens on the recording thread.
class RoomRecording final : public MatchObserver {
 public:
  RoomRecording(RecordingThread& thread, const std::string& room)
      : thread_(thread), inbox_(thread.open(room)), room_name_(room) {}

  ~RoomRecording() override {
    const std::lock_guard lock(inbox_->mutex);
    inbox_->queue.closed = true;
  }

  void after_step(const Match& match, const TickReport& report) override {
    if (overflowed_ || inbox_->stopped) {
      return;
    }
    const Arena& arena = match.arena();
    const int tick_rate = arena.room().tick_rate;
    const bool keyframe = steps_ % (kKeyframeSeconds * tick_rate) == 0;

    const std::lock_guard lock(inbox_->mutex);
    ChunkQueue& queue = inbox_->queue;
    const std::size_t bytes = memory_for(match, keyframe);
    if (!thread_.reserve(bytes)) {
      queue.overflowed = overflowed_ = true;
      return;
    }
    queue.bytes += bytes;

    Chunk& chunk = open_chunk(queue, report.tick, tick_rate);
    if (steps_ == 0) {
      // The first keyframe stands for all that came before it, this step included.
      chunk.header = {kMotionVersion, room_name_, arena.room(), match.settings().missiles_per_room};
    } else {
      add_step(chunk, match, report);
    }
    if (keyframe) {
      chunk.has_keyframe = true;
      arena.save(chunk.keyframe);
    }
    ++steps_;
  }

 private:
  static std::size_t memory_for(const Match& match, bool keyframe) {
    const Arena& arena = match.arena();
    const std::size_t state =
        arena.ships().size_bytes() + arena.missiles().size() * sizeof(Missile);
    return sizeof(Chunk) + match.commands().size_bytes() + (keyframe ? state : 0);
  }

  /// A chunk ends with a keyframe or after a second, which bounds what one damaged byte spoils.
  static Chunk& open_chunk(ChunkQueue& queue, Tick tick, int tick_rate) {
    if (queue.used > 0) {
      Chunk& newest = queue.chunks[queue.used - 1];
      if (!newest.has_keyframe && std::ssize(newest.steps) < tick_rate) {
        return newest;
      }
    }
    if (queue.used == queue.chunks.size()) {
      queue.chunks.emplace_back();
    }
    Chunk& chunk = queue.chunks[queue.used++];
    reset(chunk, tick);
    return chunk;
  }

  void add_step(Chunk& chunk, const Match& match, const TickReport& report) const {
    const Arena& arena = match.arena();
    const std::span<const Command> commands = match.commands();
    const bool whole_second = steps_ % arena.room().tick_rate == 0;
    chunk.commands.insert(chunk.commands.end(), commands.begin(), commands.end());
    chunk.steps.push_back({static_cast<std::uint32_t>(commands.size()), digest_of(arena, report),
                           whole_second ? std::optional(arena.checksum()) : std::nullopt});
  }

  RecordingThread& thread_;
  std::shared_ptr<RecordingInbox> inbox_;
  std::string room_name_;
  std::int64_t steps_ = 0;
  bool overflowed_ = false;
};

}  // namespace

Recorder::Recorder(const std::filesystem::path& directory, std::atomic<std::uint64_t>& failures,
                   std::size_t backlog_limit) {
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (!error && access(directory.c_str(), W_OK | X_OK) != 0) {
    error.assign(errno, std::generic_category());
  }
  if (error) {
    throw std::runtime_error("cannot record into " + directory.string() + ": " + error.message());
  }
  thread_ = std::make_unique<RecordingThread>(directory, failures, backlog_limit);
}

Recorder::~Recorder() = default;

std::unique_ptr<MatchObserver> Recorder::observe(const std::string& room) {
  return std::make_unique<RoomRecording>(*thread_, room);
}

}  // namespace homing
