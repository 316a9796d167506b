#include "viewer/draw/fonts.hpp"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <tuple>

#include "viewer/draw/owned.hpp"
#include "viewer/draw/utf8.hpp"

namespace homing::viewer {
namespace {

constexpr std::size_t kMaxCachedTexts = 1024;
constexpr std::size_t kMaxOpenFonts = 64;

const FcChar8* as_fontconfig(const char* text) {
  return reinterpret_cast<const FcChar8*>(text);
}

Owned<FcCharSet, FcCharSetDestroy> characters_of(std::string_view text) {
  Owned<FcCharSet, FcCharSetDestroy> characters(FcCharSetCreate());
  const FcChar8* next = as_fontconfig(text.data());
  for (int left = static_cast<int>(text.size()); left > 0;) {
    FcChar32 character = 0;
    const int length = FcUtf8ToUcs4(next, &character, left);
    if (length <= 0) {
      break;
    }
    FcCharSetAddChar(characters.get(), character);
    next += length;
    left -= length;
  }
  return characters;
}

/// The file of the font that has most of `text`'s characters, or nothing.
std::string find_font_file(FcConfig* config, std::string_view text, bool bold) {
  const Owned<FcPattern, FcPatternDestroy> wanted(
      FcNameParse(as_fontconfig(bold ? "DejaVu Sans:bold" : "DejaVu Sans")));
  FcPatternAddCharSet(wanted.get(), FC_CHARSET, characters_of(text).get());
  FcConfigSubstitute(config, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());

  FcResult result = FcResultNoMatch;
  const Owned<FcPattern, FcPatternDestroy> found(FcFontMatch(config, wanted.get(), &result));
  FcChar8* file = nullptr;
  if (!found || FcPatternGetString(found.get(), FC_FILE, 0, &file) != FcResultMatch) {
    return {};
  }
  return reinterpret_cast<const char*>(file);
}

void upload_text(Lettering& lettering, TTF_Font* font, const std::string& text) {
  const Owned<SDL_Surface, SDL_FreeSurface> surface(
      font != nullptr ? TTF_RenderUTF8_Blended(font, text.c_str(), {255, 255, 255, 255}) : nullptr);
  if (surface) {
    lettering.size = {surface->w, surface->h};
    glBindTexture(GL_TEXTURE_2D, *lettering.texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, surface->pitch / 4);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, surface->w, surface->h, 0, GL_BGRA,
                 GL_UNSIGNED_INT_8_8_8_8_REV, surface->pixels);
  }
}

}  // namespace

struct Fonts::Impl {
  Owned<FcConfig, FcConfigDestroy> config{FcInitLoadConfigAndFonts()};
  std::string regular_file = find_font_file(config.get(), "a", false);
  std::string bold_file = find_font_file(config.get(), "a", true);
  std::map<std::pair<std::string, int>, Owned<TTF_Font, TTF_CloseFont>> fonts;
  std::map<std::tuple<int, bool, std::string>, Lettering> letterings;
  std::map<std::tuple<int, int, bool, std::string>, std::size_t> fitting_bytes;

  TTF_Font* font_for(const std::string& text, int pixels, bool bold) {
    const bool ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
    const std::string& usual_file = bold ? bold_file : regular_file;
    const std::string file = ascii ? usual_file : find_font_file(config.get(), text, bold);
    if (fonts.size() >= kMaxOpenFonts) {
      fonts.clear();
    }
    auto& font = fonts[{file, pixels}];
    if (!font) {
      font.reset(TTF_OpenFont(file.c_str(), pixels));
    }
    return font.get();
  }
};

Fonts::Fonts() : impl_(std::make_unique<Impl>()) {
  if (impl_->regular_file.empty()) {
    throw std::runtime_error("no font is installed; on Debian, install fonts-dejavu-core");
  }
  if (TTF_Init() != 0) {
    throw std::runtime_error(std::string("cannot draw text: ") + TTF_GetError());
  }
}

Fonts::~Fonts() {
  impl_.reset();
  TTF_Quit();
}

const Lettering& Fonts::render(const std::string& text, int pixels, bool bold) {
  if (impl_->letterings.size() >= kMaxCachedTexts) {
    impl_->letterings.clear();
  }
  const auto [entry, is_new] = impl_->letterings.try_emplace({pixels, bold, text});
  if (is_new) {
    upload_text(entry->second, impl_->font_for(text, pixels, bold), text);
  }
  return entry->second;
}

std::size_t Fonts::bytes_within(int width, const std::string& text, int pixels, bool bold) {
  if (impl_->fitting_bytes.size() >= kMaxCachedTexts) {
    impl_->fitting_bytes.clear();
  }
  const auto [entry, is_new] = impl_->fitting_bytes.try_emplace({width, pixels, bold, text});
  if (is_new) {
    int code_points = 0;
    TTF_MeasureUTF8(impl_->font_for(text, pixels, bold), text.c_str(), width, nullptr,
                    &code_points);
    entry->second = printable(text, code_points).size();
  }
  return entry->second;
}

}  // namespace homing::viewer
