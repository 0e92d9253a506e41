#include "viewer/document/session.hpp"

#include "scene/data/loading.hpp"

#include <algorithm>
#include <cstdio>

namespace brume::viewer {

void set_problem(std::string& problem, const std::string& text) {
    if (text != problem && !text.empty()) {
        std::fprintf(stderr, "%s\n", text.c_str());
    }
    problem = text;
}

void Session::say(const std::string& text) {
    news = text;
    std::puts(scene::printable(text).c_str());
    std::fflush(stdout);
}

void Session::open(const std::shared_ptr<const Loaded>& loaded) {
    Document& document = document_.emplace(loaded);
    say("loaded " + path_);
    try {
        if (recovery_.emplace(path_).restore(document)) {
            say("recovered unsaved edits; Ctrl+Z takes them back");
        }
    } catch (const std::runtime_error& error) {
        set_problem(action_error, error.what());
    }
}

bool Session::follow_files() {
    const std::optional<Reload> reload = reloader_.poll();
    if (!reload) {
        return false;
    }
    unadopted_.reset();
    if (!reload->loaded) {
        set_problem(load_error, reload->error);
        return false;
    }
    const Loaded& loaded = *reload->loaded;
    set_problem(warnings, loaded.pack.warnings + scene::summarize_notes(loaded.scene));
    if (!document_) {
        open(reload->loaded);
    } else {
        try {
            document_->adopt(reload->loaded);
        } catch (const scene::Error& error) {
            set_problem(load_error, std::string("your edits do not fit the file: ") + error.what());
            unadopted_ = reload->loaded;
            return false;
        }
        say("loaded " + path_);
    }
    load_error.clear();
    keep_edits();
    return true;
}

// The edits are on disk before the title shows them.
void Session::keep_edits() {
    has_edits_ = document_->has_edits();
    try {
        if (!recovery_) {
            recovery_.emplace(path_);
        }
        has_edits_ ? recovery_->keep(document_->unsaved()) : recovery_->discard();
        recovery_error.clear();
    } catch (const std::runtime_error& error) {
        set_problem(recovery_error,
                    std::string("unsaved edits will not outlive this window: ") + error.what());
    }
    const std::vector<std::string> known = std::exchange(collisions_, document_->collisions());
    for (const std::string& collision : collisions_) {
        if (std::ranges::count(known, collision) == 0) {
            say("edits collide: " + collision);
        }
    }
}

bool Session::perform(const std::function<void(Document&)>& action) {
    action_error.clear();
    try {
        action(*document_);
    } catch (const scene::Error& error) {
        set_problem(action_error, error.what());
    }
    keep_edits();
    return action_error.empty();
}

bool Session::save(bool as_copy) {
    const std::string old_path = path_;
    if (!perform([&](Document& document) { path_ = document.save(as_copy); })) {
        return false;
    }
    if (path_ != old_path) {
        recovery_.reset();
    }
    reloader_.restart(path_);
    say("saved " + path_);
    return true;
}

void Session::discard_edits() {
    if (recovery_) {
        recovery_->discard();
    }
}

void Session::start_over() {
    document_.emplace(std::exchange(unadopted_, nullptr));
    load_error.clear();
    keep_edits();
}

} // namespace brume::viewer
