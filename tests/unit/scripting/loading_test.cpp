#include "script/literal_requires.hpp"
#include "unit/scripting/scripted.hpp"

namespace homing {
namespace {

namespace fs = std::filesystem;
using Loading = Scripted;

TEST_F(Loading, AFaultNamesTheWholePathAndTheLine) {
  const std::string main = (folder / "main.lua").string();
  EXPECT_EQ(load_error("\nerror('at the top')"), main + ":2: at the top");
  EXPECT_EQ(load_error("function on_start()\n\nerror('in it') end"), main + ":3: in it");
  EXPECT_HAS(load_error("\nlocal x = = 1"), main + ":2: unexpected symbol");
  EXPECT_HAS(load_error("\nwhile true do end"), main + ":2: the script is out of time");

  const std::string deep = std::string(70, 'd');
  write(deep + "/bad.lua", "\n\nlocal x\nx.y = 1");
  EXPECT_HAS(load_error("require '" + deep + ".bad'"),
             (folder / deep / "bad.lua:4: attempt to index").string());
}

TEST_F(Loading, AMissingFileIsNamed) {
  EXPECT_THROW(load_game_script(folder / "none.lua", settings), ScriptError);
  EXPECT_HAS(load_error("function on_tick()\nrequire('gone') end"),
             "main.lua:2: no module \"gone\": the script's folder has no gone.lua");
  EXPECT_EQ(load_error("assert(not pcall(require, 'gone')) -- require 'gone'"), "");
}

TEST_F(Loading, AFunctionThatLooksLikeAHookIsRefused) {
  EXPECT_HAS(load_error("\nfunction on_mesage() end"), "main.lua:2: on_mesage is not a hook");
  EXPECT_HAS(load_error("function onTick() end"), "The hooks are on_start, on_join");
  EXPECT_HAS(load_error("on_tick = 5"), "on_tick must be a function");
  EXPECT_EQ(load_error("local function on_capture() end on_point = {} function once() end"), "");
}

TEST_F(Loading, ARoomNeverReadsTheDisk) {
  write("lib/greet.lua", "return require('lib.word') .. '!'");
  write("lib/word/init.lua", "return 'hello'");
  write("map7.lua", "count = (count or 0) + 1");
  write("unused.lua", "not Lua");
  const auto script = load(R"(
    require("map" .. 7) require("map" .. 7)
    function on_tick() print(require "lib.greet", count) end)");
  EXPECT_EQ(script->files(), (std::vector{folder / "main.lua", folder / "lib/greet.lua",
                                          folder / "lib/word/init.lua", folder / "map7.lua"}));
  fs::remove_all(folder);
  start(script);
  run(1);
  EXPECT_EQ(printed + errors, "hello! 1\n");
}

TEST_F(Loading, AModuleThatOnlyAHookNamesIsCompiledToo) {
  write("late.lua", "\nreturn return");
  EXPECT_HAS(load_error("function on_tick() require 'late' end"), "late.lua:2: ");
  run_in_hook("require('la' .. 'te')");
  EXPECT_HAS(errors, "main.lua:2: module \"late\" was not read with the script");
}

TEST_F(Loading, ACycleOfModulesIsNamed) {
  write("a.lua", "require 'b'");
  write("b.lua", "\nrequire 'a'");
  EXPECT_HAS(load_error("require 'a'"), "b.lua:2: module \"a\" requires itself");
}

TEST_F(Loading, RequireStaysInTheFolder) {
  write("../secret.lua", "return 1");
  write("../game2/secret.lua", "return 1");
  for (const std::string& name : {std::string("../secret"), std::string("..secret"),
                                  std::string(".secret"), (root / "secret").string()}) {
    EXPECT_HAS(load_error("require '" + name + "'"), "is not a module's name");
  }
  fs::create_symlink("../secret.lua", folder / "link.lua");
  fs::create_directory_symlink("../game2", folder / "beside");
  EXPECT_HAS(load_error("require 'link'"), "leaves the script's folder");
  EXPECT_HAS(load_error("require 'beside.secret'"), "leaves the script's folder");
}

TEST_F(Loading, FollowsTheLinksOfAConfigMap) {
  write("..2026_01_01/main.lua", "print(require 'util')");
  write("..2026_01_01/util.lua", "return 'mounted'");
  fs::create_directory_symlink("..2026_01_01", folder / "..data");
  fs::create_symlink("..data/main.lua", folder / "main.lua");
  fs::create_symlink("..data/util.lua", folder / "util.lua");

  const auto script = load_game_script(folder / "main.lua", settings);
  EXPECT_EQ(script->files().back(), folder / "util.lua");
  start(script);
  EXPECT_EQ(printed, "mounted\n");
}

TEST_F(Loading, ReadsFilesAsPeopleSaveThem) {
  write("util.lua", "\xEF\xBB\xBF-- 説明\r\nreturn 'ミサイル'\r\n\x1A");
  start("\xEF\xBB\xBF#!/usr/bin/env lua\r\nprint(require 'util')\r\n");
  EXPECT_EQ(printed, "ミサイル\n");

  write("wide.lua", std::string("\xFF\xFEr\0", 4));
  EXPECT_HAS(load_error("require 'wide'"), "wide.lua:1: the file is saved as UTF-16");
  EXPECT_HAS(load_error("\x1bLua"), "binary chunk");
}

TEST(LiteralRequires, AreFoundInCodeAlone) {
  const auto found = script::find_literal_requires(
      "require 'a' require(\"b\")\r\nrequire[[c]] -- require 'no'\r"
      "--[==[ ]] require 'no'\n]==] x = \"\\\" require 'no'\" t.require 'no' required 'no'\n"
      "require('no' .. 1) x = 1 ..require'd' pcall(require, 'e')");
  EXPECT_EQ(found, (std::vector<script::LiteralRequire>{
                       {"a", 1}, {"b", 1}, {"c", 2}, {"d", 5}, {"e", 5, true}}));
}

}  // namespace
}  // namespace homing
