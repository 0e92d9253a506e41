#include "viewer/viewer.hpp"

#include "scene/base/files.hpp"
#include "scene/load.hpp"
#include "stage/shot.hpp"
#include "viewer/preview.hpp"
#include "viewer/reloader.hpp"
#include "viewer/scene_panel.hpp"
#include "viewer/still_job.hpp"
#include "viewer/window.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>
#include <cstdio>

namespace brume::viewer {
namespace {

constexpr float panel_width = 340;
constexpr float status_width = 290;
constexpr double rest_seconds = 0.5;
constexpr int difference_view = stage::show_names.size() - 1;
constexpr const char* close_question = "Unsaved edits";
constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize;

// Prints a problem when it first appears.
void set_problem(std::string& problem, const std::string& text) {
    if (text != problem && !text.empty()) {
        std::fprintf(stderr, "%s\n", text.c_str());
    }
    problem = text;
}

class Viewer {
public:
    explicit Viewer(const ViewerOptions& options)
        : options_(options), window_(options.size, options.device), preview_(window_.device()),
          reloader_(options.path), time_(options.time) {}

    void run() {
        // ImGui takes a frame or two to show the effect of an event.
        int busy_frames = 0;
        while (!is_closed_) {
            take_reload();
            wants_close_ = window_.take_close_request() || wants_close_;
            if (wants_close_ && !has_edits_) {
                return;
            }
            if (!window_.begin_frame(busy_frames > 0 ? 0 : 0.1)) {
                continue;
            }
            handle_keys();
            const bool drew = document_ && update_scene();
            draw_problems();
            ask_before_closing();
            window_.set_title(options_.path + (has_edits_ ? " *" : "") + " - brume");
            window_.end_frame(preview_.picture());
            busy_frames = drew || ImGui::IsAnyMouseDown() ? 3 : std::max(busy_frames - 1, 0);
        }
    }

private:
    void say(const std::string& news) {
        news_ = news;
        std::puts(news.c_str());
        std::fflush(stdout);
    }

    void scene_changed() {
        preview_.set_scene(document_->scene(), pack_);
        has_edits_ = document_->has_edits();
    }

    // A pack object of its own gets a renderer of its own, and the old textures go with the old
    // one.
    void scene_loaded() {
        pack_ = std::make_shared<stage::ShaderPack>(document_->loaded()->pack);
        scene_changed();
    }

    void take_reload() {
        std::optional<Reload> reload = reloader_.poll();
        if (!reload) {
            return;
        }
        set_problem(load_error_, reload->error);
        if (!reload->loaded) {
            return;
        }
        rival_.reset();
        if (!document_) {
            document_.emplace(reload->loaded);
        } else if (!document_->adopt(reload->loaded)) {
            rival_ = reload->loaded;
            say("changed on disk: " + options_.path);
            return;
        }

        set_problem(warnings_,
                    reload->loaded->pack.warnings + scene::summarize_notes(reload->loaded->scene));
        scene_loaded();
        say("loaded " + options_.path);
    }

    bool save(bool as_copy = false) {
        try {
            options_.path = document_->save(as_copy);
        } catch (const scene::Error& error) {
            action_error_.clear();
            set_problem(action_error_, error.what());
            return false;
        }
        action_error_.clear();
        rival_.reset();
        reloader_.restart(options_.path);
        scene_changed();
        say("saved " + options_.path);
        return true;
    }

    [[nodiscard]] StillRequest still_request(VkExtent2D extent) const {
        const PreviewRequest request = preview_request();
        return {document_->scene(),
                *pack_,
                {.extent = extent, .show = request.show, .slice_distance = request.slice_distance},
                time_,
                view_ == difference_view};
    }

    [[nodiscard]] PreviewRequest preview_request() const {
        const auto show = static_cast<stage::Show>(view_ == difference_view ? 0 : view_);
        return {window_.extent(), time_, show, slice_distance_};
    }

    void take_screenshot() {
        if (!screenshot_) {
            screenshot_.emplace(options_.device, still_request(window_.extent()));
        }
    }

    void handle_keys() {
        for (const auto& [key, control] : window_.take_key_presses()) {
            if (control && (key == GLFW_KEY_Q || key == GLFW_KEY_S)) {
                // These keys also fly, and would if Ctrl were let go first.
                ImGui::GetIO().KeysDown[key] = false;
            }
            if (control && key == GLFW_KEY_Q) {
                wants_close_ = true;
            } else if (!document_) {
                continue;
            } else if (control && key == GLFW_KEY_S) {
                save();
            } else if (key == GLFW_KEY_F12) {
                take_screenshot();
            } else if (key == GLFW_KEY_F1) {
                shows_panels_ = !shows_panels_;
            } else if (key == GLFW_KEY_SPACE && !ImGui::GetIO().WantTextInput) {
                is_playing_ = !is_playing_;
            }
        }
    }

    // Returns whether a new picture was drawn.
    bool update_scene() {
        bool changed = false;
        time_ += is_playing_ ? std::min(ImGui::GetIO().DeltaTime, 0.25F) : 0;
        try {
            if (navigate(document_->scene().camera, time_)) {
                preview_.set_camera(document_->scene().camera);
                changed = true;
            }
            if (shows_panels_) {
                draw_outlines(document_->scene(), time_, selection_, shows_outlines_);
            }
        } catch (const scene::Error&) { // The camera's keyframes are wrong; the preview says how.
            changed = true;
        }
        if (shows_panels_) {
            changed = draw_panel() || changed;
            draw_status();
        }
        const PreviewRequest request = preview_request();
        const bool drew = preview_.update(request);
        set_problem(draw_error_, preview_.error());
        update_stills(changed || drew);
        return drew;
    }

    // What cannot be drawn live, a sharp picture or the difference, is drawn once all is at rest.
    void update_stills(bool picture_changed) {
        const bool is_difference = view_ == difference_view;
        if (picture_changed || preview_.is_building()) {
            changed_at_ = ImGui::GetTime();
            has_tried_still_ = false;
            still_.reset();
            if (still_job_) {
                still_job_->cancel();
            }
        } else if ((is_difference || preview_.is_reduced()) && !has_tried_still_ && !still_job_ &&
                   draw_error_.empty() && ImGui::GetTime() - changed_at_ > rest_seconds) {
            // The reference method takes minutes to fill a window on the CPU.
            const auto [width, height] = window_.extent();
            const std::uint32_t divisor =
                is_difference && window_.device().is_cpu() ? gpu::divide_up(height, 64) : 1;
            still_job_.emplace(options_.device, still_request({gpu::divide_up(width, divisor),
                                                               gpu::divide_up(height, divisor)}));
            has_tried_still_ = true;
        }
        finish(still_job_, [&](Still still) {
            preview_.replace_picture(still.display);
            still_ = std::move(still.values);
        });
        finish(screenshot_, [&](const Still& still) {
            const std::string path = unused_path(options_.path, ".png");
            scene::write_image(path, stage::without_alpha(still.display));
            say("wrote " + path);
        });
    }

    void finish(std::optional<StillJob>& job, const std::function<void(Still)>& use) {
        if (!job || !job->is_done()) {
            return;
        }
        try {
            if (!job->is_cancelled()) {
                use(job->take());
            }
        } catch (const std::exception& error) {
            set_problem(action_error_, error.what());
        }
        job.reset();
    }

    bool draw_panel() {
        ImGui::SetNextWindowPos({0, 0});
        ImGui::SetNextWindowSize({panel_width, ImGui::GetIO().DisplaySize.y});
        bool changed = false;
        if (ImGui::Begin("Scene", nullptr, fixed_window)) {
            ImGui::PushItemWidth(190);
            changed = edit_scene(*document_, selection_, time_);
            ImGui::PopItemWidth();
        }
        ImGui::End();
        if (changed && has_edits_ && ImGui::IsAnyItemActive()) {
            // Comparing a large scene with its file is too slow to do all through a drag.
            preview_.set_scene(document_->scene(), pack_);
        } else if (changed) {
            scene_changed();
        }
        return changed;
    }

    std::optional<glm::vec3> value_under_cursor() {
        const ImGuiIO& io = ImGui::GetIO();
        const glm::vec2 place(io.MousePos.x / io.DisplaySize.x, io.MousePos.y / io.DisplaySize.y);
        if (io.WantCaptureMouse || place.x < 0 || place.y < 0 || place.x >= 1 || place.y >= 1) {
            return std::nullopt;
        }
        if (!still_) {
            return preview_.value_at(place);
        }
        const glm::uvec2 pixel(place * glm::vec2(still_->width, still_->height));
        const std::size_t first = 4 * (std::size_t{pixel.y} * still_->width + pixel.x);
        return glm::vec3(still_->sample(first), still_->sample(first + 1),
                         still_->sample(first + 2));
    }

    void draw_status() {
        ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x - status_width, 0});
        ImGui::SetNextWindowSize({status_width, 0});
        if (ImGui::Begin("View", nullptr, fixed_window)) {
            draw_controls();
            ImGui::Separator();
            draw_figures();
        }
        ImGui::End();
    }

    void draw_controls() {
        if (ImGui::Button(is_playing_ ? "Pause" : "Play", {50, 0})) {
            is_playing_ = !is_playing_;
        }
        ImGui::SameLine();
        if (ImGui::Button("Rewind")) {
            time_ = 0;
        }
        ImGui::SameLine();
        const double earliest = 0;
        const double latest = 1e6;
        ImGui::SetNextItemWidth(110);
        ImGui::DragScalar("time", ImGuiDataType_Double, &time_, 0.02F, &earliest, &latest, "%.2f s",
                          ImGuiSliderFlags_AlwaysClamp);
        if (ImGui::Combo("show", &view_, stage::show_names.data(), stage::show_names.size())) {
            preview_.set_camera(document_->scene().camera); // Replaces any still.
        }
        if (view_ == static_cast<int>(stage::Show::density)) {
            ImGui::SliderFloat("slice", &slice_distance_, 0, document_->scene().fog.max_distance,
                               "%.2f m", ImGuiSliderFlags_AlwaysClamp);
        }
        if (ImGui::Button("Save")) {
            save();
        }
        ImGui::SameLine();
        if (ImGui::Button("Screenshot")) {
            take_screenshot();
        }
        ImGui::SameLine();
        ImGui::Checkbox("outlines", &shows_outlines_);
    }

    void draw_figures() {
        ImGui::Text("%ux%u, fog %.0f us, %.1f MB", preview_.extent().width,
                    preview_.extent().height, preview_.cost().gpu_us,
                    static_cast<double>(preview_.cost().memory_bytes) / 1e6);
        for (const stage::FogCost::Pass& pass : preview_.cost().passes) {
            ImGui::TextDisabled("  %-14s %8.0f us", pass.name.c_str(), pass.gpu_us);
        }
        if (const std::optional<glm::vec3> value = value_under_cursor()) {
            ImGui::Text("cursor %.4g %.4g %.4g", value->r, value->g, value->b);
        } else {
            ImGui::TextDisabled("cursor");
        }
        for (const std::optional<StillJob>* job : {&still_job_, &screenshot_}) {
            if (*job && !(*job)->is_cancelled()) {
                ImGui::ProgressBar(static_cast<float>((*job)->progress()));
            }
        }
        ImGui::PushTextWrapPos();
        ImGui::TextDisabled("%s", preview_.is_building() ? "building pipelines" : news_.c_str());
        ImGui::PopTextWrapPos();
    }

    void draw_problems() {
        if (load_error_.empty() && draw_error_.empty() && action_error_.empty() && !rival_ &&
            (warnings_.empty() || !shows_panels_)) {
            return;
        }
        const ImVec2 size = ImGui::GetIO().DisplaySize;
        const float left = shows_panels_ && document_ ? panel_width : 0;
        ImGui::SetNextWindowPos({left, size.y}, ImGuiCond_Always, {0, 1});
        ImGui::SetNextWindowSize({size.x - left, 0});
        if (ImGui::Begin("Problems", nullptr, fixed_window)) {
            ImGui::PushTextWrapPos();
            for (const std::string* error : {&load_error_, &draw_error_, &action_error_}) {
                if (!error->empty()) {
                    ImGui::TextColored({1, 0.5F, 0.45F, 1}, "%s", error->c_str());
                }
            }
            if (!warnings_.empty()) {
                ImGui::TextColored({1, 0.85F, 0.5F, 1}, "%s", warnings_.c_str());
            }
            if (rival_) {
                ImGui::TextUnformatted("The scene has changed on disk, and you have edits here.");
            }
            ImGui::PopTextWrapPos();
            if (rival_ && ImGui::Button("Load it and drop my edits")) {
                document_.emplace(std::exchange(rival_, nullptr));
                action_error_.clear();
                scene_loaded();
            }
            if ((rival_ || !action_error_.empty()) && has_edits_ &&
                ImGui::Button("Save mine as a copy")) {
                save(true);
            }
        }
        ImGui::End();
    }

    void ask_before_closing() {
        if (wants_close_ && has_edits_) {
            wants_close_ = false;
            ImGui::OpenPopup(close_question);
            say("there are unsaved edits");
        }
        if (!ImGui::BeginPopupModal(close_question, nullptr, ImGuiWindowFlags_AlwaysAutoResize)) {
            return;
        }
        ImGui::TextUnformatted("Save your edits before closing?");
        const bool saves = ImGui::Button("Save");
        ImGui::SameLine();
        const bool discards = ImGui::Button("Discard");
        ImGui::SameLine();
        if (ImGui::Button("Cancel") || saves || discards || !has_edits_) {
            is_closed_ = discards || (saves && save());
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }

    ViewerOptions options_;
    Window window_;
    Preview preview_;
    Reloader reloader_;
    std::optional<Document> document_;    // None until the scene has loaded once.
    std::shared_ptr<const Loaded> rival_; // What is on disk, if it clashes with the edits.
    std::shared_ptr<const stage::ShaderPack> pack_;

    bool has_edits_ = false;

    double time_;
    bool is_playing_ = false;
    int view_ = 0; // Into stage::show_names.
    float slice_distance_ = 10;
    Selection selection_;
    bool shows_outlines_ = false;
    bool shows_panels_ = true;
    bool wants_close_ = false;
    bool is_closed_ = false;

    std::optional<StillJob> screenshot_;
    std::optional<StillJob> still_job_;
    std::optional<scene::Image> still_; // The values of the still that is on show.
    bool has_tried_still_ = false;
    double changed_at_ = 0;
    std::string load_error_;
    std::string draw_error_;
    std::string action_error_;
    std::string warnings_;
    std::string news_;
};

} // namespace

void run_viewer(const ViewerOptions& options) {
    // A scene with a mistake opens, to be mended; a name with no file is a slip of the hand.
    scene::read_file(options.path);
    Viewer(options).run();
}

} // namespace brume::viewer
