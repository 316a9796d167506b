#include "end-to-end/viewer/display.hpp"

#include <csignal>
#include <fstream>
#include <stdexcept>

namespace homing::test {

VirtualDisplay::VirtualDisplay()
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp",
               "-noreset", "-fbdir", folder_.path().string()}) {
  const auto has_answered = [this] {
    return server_.output().ends_with('\n') || !server_.running();
  };
  if (!eventually(has_answered) || !server_.running()) {
    throw std::runtime_error("Xvfb did not start: " + server_.log());
  }
  name_ = ':' + std::to_string(std::stoi(server_.output()));
}

VirtualDisplay::~VirtualDisplay() {
  server_.signal(SIGTERM);  // Killed outright, it would leave its socket behind.
  server_.wait();
}

ProcessOptions VirtualDisplay::process_options() const {
  // SDL never shuts libdbus down, which the address sanitizer would report as our leak.
  const std::string suppressions = folder_.write("leaks", "leak:libdbus-1\n");
  return {.environment = {"DISPLAY=" + name_, "SDL_VIDEODRIVER=x11",
                          "LSAN_OPTIONS=suppressions=" + suppressions}};
}

std::string VirtualDisplay::focus_window(const std::string& title_pattern) const {
  const Finished found = run(
      {"xdotool", "search", "--sync", "--onlyvisible", "--name", title_pattern}, process_options());
  if (found.exit_code != 0) {
    throw std::runtime_error("no window is titled " + title_pattern + ": " + found.log);
  }
  std::string window = found.output.substr(0, found.output.find('\n'));
  xdotool({"windowfocus", "--sync", window});
  return window;
}

void VirtualDisplay::xdotool(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), "xdotool");
  if (const Finished done = run(arguments, process_options()); done.exit_code != 0) {
    throw std::runtime_error("xdotool failed: " + done.log);
  }
}

void VirtualDisplay::click(glm::ivec2 pixel) const {
  xdotool({"mousemove", std::to_string(pixel.x), std::to_string(pixel.y), "click", "1"});
}

int VirtualDisplay::count(glm::ivec2 corner, glm::ivec2 size, bool (*test)(Rgb)) const {
  // Xvfb keeps its screen at the end of this file, as blue, green, red and a spare byte.
  std::ifstream screen(folder_.path() / "Xvfb_screen0", std::ios::binary);
  screen.exceptions(std::ios::failbit);
  std::vector<unsigned char> row(size.x * 4);
  int passed = 0;
  for (int y = corner.y; y < corner.y + size.y; ++y) {
    screen.seekg(((y - kSize.y) * kSize.x + corner.x) * 4, std::ios::end);
    screen.read(reinterpret_cast<char*>(row.data()), size.x * 4);
    for (std::size_t at = 0; at < row.size(); at += 4) {
      passed += test({row[at + 2], row[at + 1], row[at]}) ? 1 : 0;
    }
  }
  return passed;
}

}  // namespace homing::test
