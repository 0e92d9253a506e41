// Keeps unsaved edits on disk as they are made, so that no exit can lose them.
#pragma once

#include "system/system.hpp"
#include "viewer/document/document.hpp"

#include <filesystem>

namespace brume::viewer {

// Each window on a scene has a folder of its own, which is locked while the window lives. So a
// folder that holds edits and is not locked was left by one that died.
class Recovery {
public:
    // Claims such a folder if there is one, and otherwise an empty one. Failures throw, here and
    // below.
    explicit Recovery(const std::string& scene_path);
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;
    ~Recovery();

    [[nodiscard]] std::string file() const { return (folder_ / "edits.toml").string(); }

    // Gives the document the edits that were left, and returns whether there were any. A file that
    // cannot be used is moved aside, to a name that the error gives.
    bool restore(Document& document) const;
    void keep(const Unsaved& unsaved) const;
    void discard() const;

private:
    bool claim();

    std::string scene_path_;
    std::filesystem::path folder_;
    std::optional<system::FolderLock> lock_;
};

} // namespace brume::viewer
