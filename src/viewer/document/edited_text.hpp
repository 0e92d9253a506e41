// Writing edits into a scene file's own text.
#pragma once

#include "viewer/document/sheet.hpp"

namespace brume::viewer {

// `text`, whose sheet is `before`, with the fewest changes that make its sheet `after`.
std::string edited_text(std::string text, const Sheet& before, const Sheet& after);

} // namespace brume::viewer
