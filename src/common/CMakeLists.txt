# Objects, not an archive, so that each static library is one self-contained file.
add_library(brume_common OBJECT refusal.cpp)
brume_configure_target(brume_common)
