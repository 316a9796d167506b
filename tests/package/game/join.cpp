// Joins the server named by its argument, and exits 0 once it is playing.

#include <homing/client.hpp>

int main(int argc, char** argv) {
  if (argc != 2) {
    return 2;
  }
  homing::Client client({.server = argv[1], .name = "cpp"});
  while (client.status().state == homing::ClientState::connecting) {
    client.poll(std::chrono::milliseconds(10));
  }
  return client.status().state == homing::ClientState::playing ? 0 : 1;
}
