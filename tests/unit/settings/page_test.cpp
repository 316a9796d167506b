#include <cstdlib>
#include <sstream>

#include "settings/schema.hpp"
#include "unit/settings/settings_fixtures.hpp"

namespace homing {
namespace {

void write_key_table(std::ostream& page, const std::vector<SettingKey>& keys) {
  page << "| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n";
  for (const SettingKey& key : keys) {
    const std::optional<std::string> value = field::written(key.field);
    page << "| `" << key.name << "` | " << (value ? "`" + *value + "`" : "unset") << " | "
         << field::allowed(key.field) << " | " << key.help << " |\n";
  }
}

std::string reference_tables() {
  Settings settings = default_settings();
  const SettingsSchema schema = schema_of(settings);

  std::ostringstream page;
  for (const SettingSection& section : schema.sections) {
    page << "\n### [" << section.name << "]\n\n";
    write_key_table(page, section.keys);
  }
  for (const SettingList& list : schema.lists) {
    page << "\n### [[" << list.name << "]]\n\n"
         << "From " << list.min_size << " to " << list.max_size << " entries.\n\n";
    list.reset(1);
    write_key_table(page, list.keys_of_entry(0));
  }
  return page.str();
}

TEST(SettingsPage, MatchesTheSchema) {
  const std::filesystem::path path = project_root() / "docs/settings.md";
  const std::string page = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  const std::size_t marker = page.find("-->\n");
  ASSERT_NE(marker, std::string::npos);
  const std::string expected = page.substr(0, marker + 4) + reference_tables();

  if (std::getenv("UPDATE_DOCS") != nullptr) {
    std::ofstream(path) << expected;
    GTEST_SKIP() << "rewrote " << path;
  }
  EXPECT_EQ(page, expected) << "Run: UPDATE_DOCS=1 ctest --preset release -R SettingsPage";
}

}  // namespace
}  // namespace homing
