#include "viewer/hud/chat.hpp"

#include <ranges>
#include <utility>

#include "viewer/draw/utf8.hpp"
#include "viewer/hud/panels.hpp"
#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

constexpr std::size_t kLogRows = 10;
constexpr std::size_t kRowsPerMessage = 3;
constexpr double kLogSeconds = 12;

constexpr float kChatWidth = 420;
constexpr float kChatRowHeight = 18;
constexpr float kChatPadding = 8;
constexpr float kChatTextWidth = kChatWidth - 2 * kChatPadding;

/// From the bottom of the window, clear of the cockpit and of who destroyed whom.
constexpr float kDraftHeight = 202;

void draw_draft(Pen& pen, glm::vec2 at, const std::string& draft) {
  const TextStyle style{kWhite, 13};
  pen.panel(at - glm::vec2(0, 13), {kChatWidth, 26});
  at.x += kChatPadding;
  if (draft.empty()) {
    pen.text(at + glm::vec2(6, 0), "Enter sends, Esc cancels", {kMuted, 13});
  } else {
    at.x += pen.text(at, pen.wrapped(draft, kChatTextWidth, style, kMaxMessageBytes).back(), style);
  }
  pen.box(at - glm::vec2(0, 8), {2, 16}, kCyan);
}

}  // namespace

void Chat::update(const Frame& frame) {
  for (const GameMessage& message : frame.messages) {
    if (message.kind == kChatKind) {
      add({message.data, kPale, frame.seconds});
    }
  }
}

void Chat::warn(std::string text, double seconds) {
  add({std::move(text), kAmber, seconds});
}

void Chat::add(Bulletin line) {
  log_.push_front(std::move(line));
  log_.resize(std::min(log_.size(), kLogRows));
}

void Chat::type(std::string_view text) {
  if (!draft_) {
    return;
  }
  *draft_ += printable(text, kMaxMessageBytes);
  *draft_ = whole_characters(*draft_, kMaxMessageBytes);
}

void Chat::erase() {
  if (draft_) {
    drop_last_character(*draft_);
  }
}

std::string Chat::stop_typing() {
  return std::exchange(draft_, std::nullopt).value_or("");
}

void Chat::draw(Pen& pen, double seconds) const {
  glm::vec2 at(kScreenMargin, pen.size().y - kDraftHeight);
  if (draft_) {
    draw_draft(pen, at, *draft_);
  }
  at.y -= kChatPadding;

  std::size_t rows_left = kLogRows;
  for (const Bulletin& line : log_) {
    // A player who is typing can read what has faded.
    const float opacity = draft_ ? 1 : line.opacity(kLogSeconds, seconds);
    if (opacity == 0 || rows_left == 0) {
      break;
    }
    const TextStyle style{line.colour, 13, Align::left, false, opacity};
    const std::vector<std::string> rows =
        pen.wrapped(line.text, kChatTextWidth, style, std::min(rows_left, kRowsPerMessage));
    rows_left -= rows.size();
    for (const std::string& row : std::views::reverse(rows)) {
      at.y -= kChatRowHeight;
      pen.box(at - glm::vec2(0, kChatRowHeight / 2),
              {pen.width(row, style) + 2 * kChatPadding, kChatRowHeight}, Colour(0),
              0.4F * opacity);
      pen.text(at + glm::vec2(kChatPadding, 0), row, style);
    }
  }
}

}  // namespace homing::viewer
