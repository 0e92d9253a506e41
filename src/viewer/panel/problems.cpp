#include "viewer/panel/problems.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>

namespace brume::viewer {
namespace {

bool draw_choices(Session& session, bool can_be_drawn) {
    constexpr std::size_t most_lines = 6;
    const std::vector<std::string>& collisions = session.collisions();
    bool changed = false;
    if (!collisions.empty()) {
        ImGui::TextUnformatted("These were changed both here and in the file:");
        for (std::size_t i = 0; i < std::min(collisions.size(), most_lines); ++i) {
            ImGui::Text("  %.200s", collisions[i].c_str());
        }
        if (collisions.size() > most_lines) {
            ImGui::Text("  and %zu more", collisions.size() - most_lines);
        }
        if (ImGui::Button("Keep mine")) {
            session.perform(&Document::keep_mine);
        }
        ImGui::SameLine();
        if (ImGui::Button("Take the file's")) {
            changed = session.perform(&Document::take_the_files);
        }
        ImGui::SameLine();
    }
    if (session.can_start_over() && ImGui::Button("Load it and drop my edits")) {
        session.start_over();
        changed = true;
    }
    if (session.has_edits() && can_be_drawn &&
        (session.can_start_over() || !collisions.empty() || !session.action_error.empty()) &&
        ImGui::Button("Save mine as a copy")) {
        changed = session.save(true);
    }
    return changed;
}

} // namespace

bool draw_problems(Session& session, const std::string& draw_error, float left,
                   bool shows_warnings) {
    const std::array<const std::string*, 4> errors{&session.load_error, &draw_error,
                                                   &session.action_error, &session.recovery_error};
    if (std::ranges::all_of(errors, &std::string::empty) && session.collisions().empty() &&
        (session.warnings.empty() || !shows_warnings)) {
        return false;
    }
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    bool changed = false;
    ImGui::SetNextWindowPos({left, size.y}, ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowSize({size.x - left, 0});
    if (ImGui::Begin("Problems", nullptr, ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize)) {
        ImGui::PushTextWrapPos();
        for (const std::string* error : errors) {
            if (!error->empty()) {
                ImGui::TextColored({1, 0.5F, 0.45F, 1}, "%s", error->c_str());
            }
        }
        if (!session.warnings.empty()) {
            ImGui::TextColored({1, 0.85F, 0.5F, 1}, "%s", session.warnings.c_str());
        }
        changed = draw_choices(session, draw_error.empty());
        ImGui::PopTextWrapPos();
    }
    ImGui::End();
    return changed;
}

} // namespace brume::viewer
