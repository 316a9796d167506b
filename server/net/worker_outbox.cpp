#include "net/worker_outbox.hpp"

namespace homing {

bool WorkerOutbox::write(ConnectionId connection, Bytes frame) {
  const std::scoped_lock lock(mutex_);
  const bool was_empty = waiting_.letters.empty();
  const mail::Slice bytes = waiting_.store(frame);

  // Frames that follow each other on one stream become one write.
  auto* last = was_empty ? nullptr : std::get_if<mail::Write>(&waiting_.letters.back());
  if (last != nullptr && last->connection == connection) {
    last->bytes.size += bytes.size;
  } else {
    waiting_.letters.emplace_back(mail::Write{connection, bytes});
  }
  return was_empty;
}

bool WorkerOutbox::post(mail::FromWorker letter) {
  const std::scoped_lock lock(mutex_);
  waiting_.letters.push_back(std::move(letter));
  return waiting_.letters.size() == 1;
}

void WorkerOutbox::take(WorkerOutput& batch) {
  batch.clear();
  const std::scoped_lock lock(mutex_);
  std::swap(batch, waiting_);
}

}  // namespace homing
