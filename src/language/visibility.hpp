// The host's visibility(), made fit to be pasted into the kernels.
#pragma once

#include "language/files.hpp"
#include "language/sources.hpp"

namespace brume::language {

// What the kernels call it afterwards.
inline constexpr std::string_view visibility_function = "of_host_visibility";

// Checks sources[0] on its own, and adds the files that it includes to `sources`. Returns it as one
// text with no macros, in which no name can clash with the kernels'. Throws SourceError.
[[nodiscard]] std::string isolate_visibility(Sources& sources, Files& files);

} // namespace brume::language
