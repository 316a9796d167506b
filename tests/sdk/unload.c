/* A Windows program that unloads the libraries just after it has left an address, and then ends. */

#include <homing/homing.h>
#include <windows.h>

int main(int argc, char** argv) {
  const HMODULE library = LoadLibraryA("homing-client.dll");
  const HMODULE embedding = LoadLibraryA("homing-embed.dll");
  if (library == NULL || embedding == NULL) {
    return 1;
  }
  homing_client* (*connect_client)(const homing_options*, size_t) =
      (void*)GetProcAddress(library, "homing_connect");
  int (*poll_client)(homing_client*, uint32_t) = (void*)GetProcAddress(library, "homing_poll");
  void (*close_client)(homing_client*) = (void*)GetProcAddress(library, "homing_close");

  const homing_options options = {.server = argv[argc - 1]};
  homing_client* client = connect_client(&options, sizeof options);
  if (poll_client(client, 0) != 0) {
    return 1;
  }
  close_client(client);
  return FreeLibrary(library) && FreeLibrary(embedding) ? 0 : 1;
}
