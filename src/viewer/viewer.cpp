#include "viewer/viewer.hpp"

#include "scene/base/files.hpp"
#include "stage/shot.hpp"
#include "viewer/document/session.hpp"
#include "viewer/panel/problems.hpp"
#include "viewer/panel/scene_panel.hpp"
#include "viewer/panel/texture_widgets.hpp"
#include "viewer/preview.hpp"
#include "viewer/still_job.hpp"
#include "viewer/window.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>

namespace brume::viewer {
namespace {

constexpr float panel_width = 364;
constexpr float status_width = 290;
constexpr double rest_seconds = 0.5;
constexpr double commit_seconds = 0.25; // During a drag: a large scene is slow to compare.
constexpr int difference_view = stage::show_names.size() - 1;
constexpr const char* close_question = "Unsaved edits";
constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize;

auto placement_of(const scene::Camera& camera) {
    return std::tuple(camera.position, camera.look_at, camera.up, camera.ortho_height,
                      scene::keyframe_entries(camera.motion));
}

bool button(const char* label, bool is_enabled) {
    ImGui::BeginDisabled(!is_enabled);
    const bool clicked = ImGui::Button(label);
    ImGui::EndDisabled();
    return clicked;
}

class Viewer {
public:
    explicit Viewer(const ViewerOptions& options)
        : options_(options), window_(options.size, options.device), preview_(window_.device()),
          session_(options.path), playback_{options.time} {}

    void run() {
        // ImGui takes a frame or two to show the effect of an event.
        int busy_frames = 0;
        while (!is_closed_) {
            if (session_.follow_files()) {
                scene_changed();
            }
            wants_close_ = window_.take_close_request() || wants_close_;
            if (wants_close_ && !is_uncommitted_ && !session_.has_edits()) {
                return;
            }
            if (!window_.begin_frame(busy_frames > 0 ? 0 : 0.1)) {
                continue;
            }
            handle_keys();
            const bool drew = session_.document() != nullptr && update_scene();
            const bool has_panel = shows_panels_ && session_.document() != nullptr;
            if (draw_problems(session_, draw_error_, has_panel ? panel_width : 0, shows_panels_)) {
                scene_changed();
            }
            ask_before_closing();
            window_.set_title(session_.path() + (session_.has_edits() ? " *" : "") + " - brume");
            window_.end_frame(preview_.picture());
            busy_frames = drew || ImGui::IsAnyMouseDown() ? 3 : std::max(busy_frames - 1, 0);
        }
    }

private:
    scene::Scene& scene() { return session_.document()->scene(); }
    scene::Camera view_camera() {
        scene::Camera camera = flown_.value_or(scene().camera);
        camera.fov_degrees = scene().camera.fov_degrees;
        return camera;
    }
    scene::Scene viewed_scene() {
        scene::Scene viewed = scene();
        viewed.camera = view_camera();
        return viewed;
    }

    void scene_changed() {
        // Whoever moves the scene's camera wants to look through it.
        if (auto placement = placement_of(scene().camera); placement != camera_placement_) {
            camera_placement_ = std::move(placement);
            flown_.reset();
        }
        preview_.set_scene(viewed_scene(), session_.document()->pack());
    }

    void perform(void (Document::*action)()) {
        session_.perform(action);
        scene_changed();
    }

    void keep_view() {
        if (flown_) {
            place_camera(scene().camera, *std::exchange(flown_, std::nullopt), playback_.time);
            session_.perform([](Document& document) { document.commit(); });
            scene_changed();
        }
    }

    bool save(bool as_copy = false) {
        const bool is_saved = session_.save(as_copy);
        scene_changed();
        return is_saved;
    }

    StillRequest still_request(VkExtent2D extent) {
        const PreviewRequest request = preview_request();
        return {viewed_scene(),
                *session_.document()->pack(),
                {.extent = extent, .show = request.show, .slice_distance = request.slice_distance},
                playback_.time,
                view_ == difference_view};
    }

    [[nodiscard]] PreviewRequest preview_request() const {
        const auto show = static_cast<stage::Show>(view_ == difference_view ? 0 : view_);
        return {window_.extent(), playback_.time, show, slice_distance_};
    }

    void take_screenshot() {
        if (!screenshot_) {
            screenshot_.emplace(options_.device, still_request(window_.extent()));
        }
    }

    void handle_keys() {
        const bool is_typing = ImGui::GetIO().WantTextInput; // A field has an undo of its own.
        for (const auto& [key, control, shift, letter] : window_.take_key_presses()) {
            const char shortcut = control ? letter : '\0';
            if (shortcut != '\0' && !is_typing) {
                // Some of these keys also fly, and would if Ctrl were let go first.
                ImGui::GetIO().KeysDown[key] = false;
            }
            if (shortcut == 'q') {
                wants_close_ = true;
            } else if (session_.document() == nullptr) {
                continue;
            } else if (shortcut == 's') {
                save();
            } else if ((shortcut == 'z' || shortcut == 'y') && !is_typing) {
                perform(shortcut == 'y' || shift ? &Document::redo : &Document::undo);
            } else if (shortcut == 'k') {
                keep_view();
            } else if (key == GLFW_KEY_F12) {
                take_screenshot();
            } else if (key == GLFW_KEY_F1) {
                shows_panels_ = !shows_panels_;
            } else if (key == GLFW_KEY_SPACE && !is_typing) {
                playback_.is_playing = !playback_.is_playing;
            }
        }
    }

    // Returns whether a new picture was drawn.
    bool update_scene() {
        bool changed = false;
        playback_.time += playback_.is_playing ? std::min(ImGui::GetIO().DeltaTime, 0.25F) : 0;
        try {
            if (scene::Camera camera = view_camera(); navigate(camera, playback_.time)) {
                preview_.set_camera(flown_.emplace(camera));
                changed = true;
            }
            if (shows_panels_) {
                draw_outlines(scene(), view_camera(), playback_.time, selection_, shows_outlines_);
            }
        } catch (const scene::Error&) { // The camera's keyframes are wrong; the preview says how.
            changed = true;
        }
        if (shows_panels_) {
            changed = draw_panel() || changed;
            draw_status();
        }
        commit_edits();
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
            const std::string path = unused_path(session_.path(), ".png");
            scene::write_image(path, stage::without_alpha(still.display));
            session_.say("wrote " + path);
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
            set_problem(session_.action_error, error.what());
        }
        job.reset();
    }

    bool draw_panel() {
        ImGui::SetNextWindowPos({0, 0});
        ImGui::SetNextWindowSize({panel_width, ImGui::GetIO().DisplaySize.y});
        bool changed = false;
        if (ImGui::Begin("Scene", nullptr, fixed_window)) {
            ImGui::PushItemWidth(190);
            changed = edit_scene(*session_.document(), selection_, view_camera(), playback_);
            ImGui::PopItemWidth();
        }
        ImGui::End();
        if (changed) {
            is_editing_ = is_uncommitted_ = true;
            scene_changed();
        }
        return changed;
    }

    // All that is done with one widget, until it is let go, is one step of undo.
    void commit_edits() {
        const ImGuiID active = ImGui::GetActiveID();
        gesture_ += std::exchange(active_widget_, active) != active && active != 0 ? 1 : 0;
        const bool has_ended = active == 0 && std::exchange(is_editing_, false);
        if (has_ended || (is_uncommitted_ && ImGui::GetTime() - committed_at_ > commit_seconds)) {
            session_.perform([this](Document& document) { document.commit(gesture_); });
            is_uncommitted_ = false;
            committed_at_ = ImGui::GetTime();
        }
        gesture_ += active == 0 ? 1 : 0;
        try {
            if (has_ended && finish_noise(scene())) {
                scene_changed();
            }
        } catch (const scene::Error& error) {
            set_problem(session_.action_error, error.what());
        }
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
        if (ImGui::Button(playback_.is_playing ? "Pause" : "Play", {50, 0})) {
            playback_.is_playing = !playback_.is_playing;
        }
        ImGui::SameLine();
        if (ImGui::Button("Rewind")) {
            playback_.time = 0;
        }
        ImGui::SameLine();
        const double earliest = 0;
        const double latest = 1e6;
        ImGui::SetNextItemWidth(110);
        ImGui::DragScalar("time", ImGuiDataType_Double, &playback_.time, 0.02F, &earliest, &latest,
                          "%.2f s", ImGuiSliderFlags_AlwaysClamp);
        if (ImGui::Combo("show", &view_, stage::show_names.data(), stage::show_names.size())) {
            preview_.set_camera(view_camera()); // Replaces any still.
        }
        if (view_ == static_cast<int>(stage::Show::density)) {
            ImGui::SliderFloat("slice", &slice_distance_, 0, scene().fog.max_distance, "%.2f m",
                               ImGuiSliderFlags_AlwaysClamp);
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
        if (button("Undo", session_.document()->can_undo())) {
            perform(&Document::undo);
        }
        ImGui::SameLine();
        if (button("Redo", session_.document()->can_redo())) {
            perform(&Document::redo);
        }
        if (button("Make this the camera", flown_.has_value())) {
            keep_view();
        }
        ImGui::SameLine();
        if (button("Back to it", flown_.has_value())) {
            flown_.reset();
            preview_.set_camera(view_camera());
        }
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
        ImGui::TextDisabled("%s",
                            preview_.is_building() ? "building pipelines" : session_.news.c_str());
        ImGui::PopTextWrapPos();
    }

    void ask_before_closing() {
        if (wants_close_ && session_.has_edits()) {
            wants_close_ = false;
            ImGui::OpenPopup(close_question);
            session_.say("there are unsaved edits");
        }
        if (!ImGui::BeginPopupModal(close_question, nullptr, ImGuiWindowFlags_AlwaysAutoResize)) {
            return;
        }
        ImGui::TextUnformatted("Save your edits before closing?");
        const bool saves = ImGui::Button("Save");
        ImGui::SameLine();
        const bool discards = ImGui::Button("Discard");
        ImGui::SameLine();
        if (ImGui::Button("Cancel") || saves || discards || !session_.has_edits()) {
            if (discards) {
                session_.discard_edits();
            }
            is_closed_ = discards || (saves && save());
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }

    ViewerOptions options_;
    Window window_;
    Preview preview_;
    Session session_;

    std::optional<scene::Camera> flown_; // Where the user looks from, if not the scene's camera.
    decltype(placement_of({})) camera_placement_;
    bool is_uncommitted_ = false;
    bool is_editing_ = false; // A widget has changed the scene, and has not been let go.
    double committed_at_ = 0;
    ImGuiID active_widget_ = 0;
    std::uint64_t gesture_ = 1;

    Playback playback_;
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
    std::string draw_error_;
};

} // namespace

void run_viewer(const ViewerOptions& options) {
    // A scene with a mistake opens, to be mended; a name with no file is a slip of the hand.
    scene::read_file(options.path);
    Viewer(options).run();
}

} // namespace brume::viewer
