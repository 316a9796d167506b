// Any file is replayed or refused, and none crashes the reader or the arena.

#include <sstream>

#include "recording/chunk_file.hpp"
#include "recording/replay.hpp"
#include "wire/bytes.hpp"

namespace {

void replay_fuzzed(homing::Bytes bytes) {
  std::istringstream file(std::string(bytes.begin(), bytes.end()));
  std::ostringstream text;
  homing::replay(file, {.print = true, .print_every = 30, .missile = homing::MissileId{2}}, text,
                 text);
}

}  // namespace

/// Hardly any mutation of a file passes its checksums. So the input is also read as bare chunks,
/// each after a size of two bytes, which are packed into a file with the right checksums.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  homing::Bytes input(data, size);
  replay_fuzzed(input);

  std::vector<std::uint8_t> file = homing::recording_preamble();
  while (input.size() >= 2) {
    const std::size_t length =
        std::min<std::size_t>(homing::load_little_endian<std::uint16_t>(input), input.size() - 2);
    const std::vector<std::uint8_t> packed = homing::pack_chunk(input.subspan(2, length));
    file.insert(file.end(), packed.begin(), packed.end());
    input = input.subspan(2 + length);
  }
  replay_fuzzed(file);
  return 0;
}
