#include "homing/server.hpp"

int main(int argc, char** argv) {
  return homing::run_server(argc, argv);
}
