#include "replication/outbox.hpp"

#include <algorithm>
#include <cassert>

#include "wire/parcel_receipts.hpp"
#include "world/planted_fault.hpp"

namespace homing {
namespace {

using std::chrono::milliseconds;

/// Spectators acknowledge 15 times a second. Players do so twice as often, and one may be lost.
constexpr Duration kAcknowledgementDelay = milliseconds(75);

/// A stream loses nothing, unless it has died without a word.
constexpr Duration kStreamPatience = milliseconds(1500);

constexpr int kMaxTimeoutFactor = 3;

}  // namespace

Outbox::Outbox(std::pmr::memory_resource& memory)
    : personal_(&memory), world_(&memory), sent_(&memory) {}

void Outbox::post(std::span<const SharedParcel> parcels) {
  for (const SharedParcel& parcel : parcels) {
    (parcel->is_personal() ? personal_ : world_).push_back(parcel);
    waiting_bytes_ += parcel->wire_bytes;
    personal_bytes_ += parcel->is_personal() ? parcel->wire_bytes : 0;
  }
}

void Outbox::acknowledge(std::uint64_t contiguous, Bytes ahead) {
  for (std::size_t i = 0; i < sent_.size(); i++) {
    const std::uint64_t number = first_number_ + i;
    const std::uint64_t bit = number - contiguous - 1;
    if (number > contiguous && bit / 8 >= ahead.size()) {
      break;
    }
    if (number <= contiguous || (ahead[bit / 8] >> (bit % 8) & 1U) != 0) {
      set_acknowledged(i);
    }
  }

  for (; !sent_.empty() && sent_.front().acknowledged; first_number_++) {
    sent_.pop_front();
  }
  if (sent_.empty()) {
    next_loss_check_ = Time::max();
  } else if (!ahead.empty()) {
    next_loss_check_ = Time::min();
  }
}

void Outbox::set_acknowledged(std::size_t index) {
  Sent& sent = sent_[index];
  // The acknowledgement of a resent parcel may be for either copy, so it dates nothing.
  if (!sent.acknowledged && sent.sends == 1) {
    newest_acknowledged_send_ = std::max(newest_acknowledged_send_, sent.sent_at);
  }
  set_lost(index, false);
  sent.acknowledged = true;
  sent.parcel.reset();
}

void Outbox::find_losses(Time now, const RoundTrip& round_trip) {
  if (now < next_loss_check_) {
    return;
  }
  next_loss_check_ = Time::max();

  const Duration timeout = round_trip.timeout(kAcknowledgementDelay);
  const Duration reordering = round_trip.smoothed() + 2 * round_trip.deviation() + milliseconds(5);

  for (std::size_t i = 0; i < sent_.size(); i++) {
    const Sent& sent = sent_[i];
    // A later parcel that got through says more than silence does.
    const bool overtaken = sent.sent_at <= newest_acknowledged_send_;
    const Duration patience = sent.on_stream ? timeout + kStreamPatience
                              : overtaken    ? reordering
                                             : timeout * std::min(sent.sends, kMaxTimeoutFactor);
    if (sent.acknowledged) {
      continue;
    }
    if (now - sent.sent_at >= patience) {
      set_lost(i, kPlantedFault != Fault::parcels_never_resent);
    } else {
      next_loss_check_ = std::min(next_loss_check_, sent.sent_at + patience);
    }
  }
}

std::optional<Outbox::Item> Outbox::peek() const {
  if (const auto lost = first_lost()) {
    return item_at(*lost);
  }
  const auto& queue = personal_.empty() ? world_ : personal_;
  if (queue.empty() || sent_.size() >= kParcelWindow) {
    return {};
  }
  return Item{first_number_ + sent_.size(), queue.front().get()};
}

void Outbox::pop(Time now, Lane lane) {
  assert(peek());
  const std::size_t index = first_lost().value_or(sent_.size());
  if (index == sent_.size()) {
    auto& queue = personal_.empty() ? world_ : personal_;
    waiting_bytes_ -= queue.front()->wire_bytes;
    personal_bytes_ -= queue.front()->is_personal() ? queue.front()->wire_bytes : 0;
    sent_.push_back({.parcel = std::move(queue.front())});
    queue.pop_front();
  }

  set_lost(index, false);
  Sent& sent = sent_[index];
  sent.sent_at = now;
  sent.sends++;
  sent.on_stream = lane == Lane::stream;
  next_loss_check_ = std::min(next_loss_check_, now + kAcknowledgementDelay);
}

void Outbox::cancel_world_news() {
  for (const SharedParcel& parcel : world_) {
    waiting_bytes_ -= parcel->wire_bytes;
  }
  world_.clear();

  // The numbers must still arrive, or the client would wait for them for ever.
  for (std::size_t i = 0; i < sent_.size(); i++) {
    if (Sent& sent = sent_[i]; sent.parcel && !sent.parcel->is_personal()) {
      const bool was_lost = sent.lost;
      set_lost(i, false);
      sent.parcel.reset();
      set_lost(i, was_lost);
    }
  }
}

void Outbox::resend_all() {
  for (std::size_t i = 0; i < sent_.size(); i++) {
    set_lost(i, !sent_[i].acknowledged);
  }
}

std::optional<std::size_t> Outbox::first_lost() const {
  if (lost_ == 0) {
    return {};
  }
  lost_from_ = std::max(lost_from_, first_number_);
  while (!sent_[lost_from_ - first_number_].lost) {
    lost_from_++;
  }
  return lost_from_ - first_number_;
}

Outbox::Item Outbox::item_at(std::size_t index) const {
  return {first_number_ + index, sent_[index].parcel.get(), sent_[index].sends};
}

void Outbox::set_lost(std::size_t index, bool lost) {
  if (std::exchange(sent_[index].lost, lost) != lost) {
    const std::size_t bytes = item_at(index).wire_bytes();
    lost_from_ = std::min(lost_from_, first_number_ + index);
    lost_ = lost ? lost_ + 1 : lost_ - 1;
    waiting_bytes_ = lost ? waiting_bytes_ + bytes : waiting_bytes_ - bytes;
  }
}

}  // namespace homing
