#include "room/mesh_sender.hpp"

#include <algorithm>

#include "wire/message.hpp"

namespace homing {
namespace {

constexpr double kFastestMeshBytesPerSecond = 4e6;

/// A piece is at most this long, and at most a tenth of a second's worth, so progress is smooth.
constexpr double kMaxMeshPieceBytes = 16000;

}  // namespace

MeshSender::MeshSender(std::shared_ptr<const LevelMesh> mesh, int budget, Time now)
    : mesh_(std::move(mesh)),
      bytes_per_second_(budget > 0 ? std::min<double>(budget, kFastestMeshBytesPerSecond)
                                   : kFastestMeshBytesPerSecond),
      bytes_(1, now) {}

void MeshSender::receive(const fb::MeshRequest& request) {
  // It may have been sent before a restart that changed the level.
  const std::size_t size = mesh_->packed.size();
  if (request.hash() != mesh_->hash || request.offset() > size) {
    return;
  }
  const bool starts_over = request.offset() < received_;
  received_ = request.offset();
  sent_ = starts_over ? received_ : std::max(sent_, received_);
  wanted_ = std::min(received_ + std::min<std::size_t>(request.bytes(), kMaxWindowBytes), size);
}

void MeshSender::send(Link& link, Time now) {
  const double burst = bytes_per_second_ / 10;
  const auto piece_bytes = static_cast<std::size_t>(std::clamp(burst, 1.0, kMaxMeshPieceBytes));
  bytes_.refill(now, bytes_per_second_, burst);

  while (sent_ < wanted_ && bytes_.tokens() > 0) {
    const std::size_t size = std::min(wanted_ - sent_, piece_bytes);
    flatbuffers::FlatBufferBuilder builder(size + 128);
    const auto data = builder.CreateVector(&mesh_->packed[sent_], size);
    const auto piece =
        fb::CreateMeshPiece(builder, mesh_->hash, static_cast<std::uint32_t>(sent_), data);
    bytes_.spend(
        static_cast<double>(link.send(finish_server_message(builder, piece), Lane::stream)));
    sent_ += size;
  }
}

Duration MeshSender::time_at(double link_bytes_per_second) const {
  return from_seconds(static_cast<double>(mesh_->packed.size()) /
                      std::min(link_bytes_per_second, bytes_per_second_));
}

}  // namespace homing
