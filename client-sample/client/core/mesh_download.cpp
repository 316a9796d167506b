#include "client/core/mesh_download.hpp"

#include <algorithm>

#include "compact/mesh_codec.hpp"

namespace homing {
namespace {

// Together they fill the default budget on a round trip of up to 400 ms.
constexpr std::uint32_t kMeshWindowBytes = 128 << 10;
constexpr Duration kMeshRequestInterval = std::chrono::milliseconds(100);

}  // namespace

bool MeshDownload::is_plausible() const {
  return size_ > 0 && size_ <= kMaxPackedMeshBytes;
}

Bytes MeshDownload::write_request(flatbuffers::FlatBufferBuilder& builder, Time now) {
  next_request_ = now + kMeshRequestInterval;
  const auto offset = static_cast<std::uint32_t>(packed_.size());
  return finish_client_message(builder,
                               fb::CreateMeshRequest(builder, hash_, offset, kMeshWindowBytes));
}

void MeshDownload::receive(const fb::MeshPiece& piece) {
  const Bytes data = bytes_of(piece.data());
  const std::uint64_t end = std::uint64_t{piece.offset()} + data.size();
  if (piece.hash() == hash_ && piece.offset() <= packed_.size() && end > packed_.size() &&
      end <= size_) {
    const Bytes news = data.subspan(packed_.size() - piece.offset());
    packed_.insert(packed_.end(), news.begin(), news.end());
  }
}

float MeshDownload::progress() const {
  return std::min(static_cast<float>(packed_.size()) / static_cast<float>(size_), 0.999F);
}

std::shared_ptr<const LevelMesh> MeshDownload::unpack() && {
  return mesh_hash(packed_) == hash_ ? unpack_mesh(std::move(packed_)) : nullptr;
}

}  // namespace homing
