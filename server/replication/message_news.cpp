#include "replication/message_news.hpp"

#include "world/message_limits.hpp"

namespace homing {

void MessageNews::record(Tick tick, std::span<const Command> commands) {
  for (const Command& command : commands) {
    // A recording's commands have passed no check.
    const auto* sent = std::get_if<command::SendMessage>(&command);
    if (sent == nullptr || check_message(sent->kind, sent->data) != Rejection::none) {
      continue;
    }
    if (runs_.empty() || runs_.back().to != sent->to) {
      runs_.push_back({sent->to});
    }
    cut_into_pieces({tick, sent->kind, sent->data}, runs_.back().pieces);
  }
}

void MessageNews::flush(ParcelPacker& packer, const std::function<void(ShipId, Parcels)>& post) {
  for (const Run& run : runs_) {
    post(run.to, packer.pack(run.pieces));
  }
  runs_.clear();
}

}  // namespace homing
