#include <gtest/gtest.h>

#include "end-to-end/support/server_process.hpp"

namespace homing::test {
namespace {

TEST(RecordingServer, RotatesItsFilesAndStopsWhileNobodyPlays) {
  const ScratchFolder folder;
  ServerProcess server({.toml = "record = {rotate_seconds = 1, idle_seconds = 1.5}",
                        .flags = {"--record", folder.path()}});
  ASSERT_TRUE(server.wait_for_log("is not recorded until a player joins"));

  int files = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder.path())) {
    const Finished replay = run({program("homing-server"), "replay", file});
    EXPECT_EQ(replay.exit_code, 0);
    EXPECT_TRUE(replay.log.starts_with("room \"default\", ticks ")) << replay.log;
    ++files;
  }
  EXPECT_EQ(files, 2);
}

}  // namespace
}  // namespace homing::test
