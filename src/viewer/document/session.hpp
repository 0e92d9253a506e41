// A scene that is open in the viewer: it follows the files, keeps unsaved edits safe, and reports
// what happens on standard output and standard error. It needs no window.
#pragma once

#include "viewer/document/recovery.hpp"
#include "viewer/document/reloader.hpp"

namespace brume::viewer {

// Prints a problem when it first appears.
void set_problem(std::string& problem, const std::string& text);

class Session {
public:
    explicit Session(const std::string& path) : path_(path), reloader_(path) {}

    [[nodiscard]] const std::string& path() const { return path_; }
    // Null until the scene has loaded once.
    [[nodiscard]] Document* document() { return document_ ? &*document_ : nullptr; }
    [[nodiscard]] bool has_edits() const { return has_edits_; }
    [[nodiscard]] const std::vector<std::string>& collisions() const { return collisions_; }

    // Call it every frame. Returns whether the scene was loaded again.
    bool follow_files();
    // Does something to the document, and returns whether that went well.
    bool perform(const std::function<void(Document&)>& action);
    bool save(bool as_copy = false);
    // For good: the next session will not recover them.
    void discard_edits();

    // A file may load, and yet not take the edits.
    [[nodiscard]] bool can_start_over() const { return unadopted_ != nullptr; }
    void start_over();

    void say(const std::string& text);

    std::string news;
    std::string load_error;
    std::string action_error;
    std::string recovery_error;
    std::string warnings;

private:
    void open(const std::shared_ptr<const Loaded>& loaded);
    void keep_edits();

    std::string path_;
    Reloader reloader_;
    std::optional<Document> document_;
    std::optional<Recovery> recovery_;
    std::shared_ptr<const Loaded> unadopted_;
    bool has_edits_ = false;
    std::vector<std::string> collisions_;
};

} // namespace brume::viewer
