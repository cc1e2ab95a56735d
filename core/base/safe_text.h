// Keeps text from a capture text, wherever it is shown.
#pragma once

#include <string>
#include <string_view>

namespace rollscope {

// Replaces each byte that is not part of a well-formed character with U+FFFD.
std::string validUtf8(std::string text);

// For a terminal: control characters become spaces.
std::string oneLine(std::string_view text);

std::string escapeHtml(std::string_view text);

// Quoted where needed. A spreadsheet would run text that starts with = + - or @, so that gets a ' in front.
std::string csvCell(std::string_view text);

}  // namespace rollscope
