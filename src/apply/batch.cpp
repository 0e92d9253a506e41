#include "apply/batch.hpp"

#include "system/system.hpp"

#include <opencv2/core.hpp>

#include <atomic>
#include <future>

namespace brume::apply {
namespace {

Outcome attempt(Worker& worker, const Files& files) {
    try {
        return {files, worker.run(files)};
    } catch (const scene::Error& error) {
        // A scene or a camera file may serve many pictures.
        const bool names_picture =
            error.location().file == files.color || error.location().file == files.depth;
        return {files, {}, error.what() + (names_picture ? "" : " (for " + files.color + ')')};
    } catch (const std::bad_alloc&) {
        return {files, {}, files.color + ": out of memory; fewer --jobs need less"};
    } catch (const std::length_error& error) {
        return {files, {}, files.color + ": " + error.what()};
    } catch (const cv::Exception& error) { // How OpenCV runs out of memory.
        return {files, {}, files.color + ": " + error.err};
    }
}

} // namespace

void run_batch(std::span<const Files> all, const Settings& settings, std::size_t thread_count,
               const std::function<bool(const Outcome&)>& hear) {
    system::keep_freed_memory(); // Every picture frees and takes the same large blocks.
    cv::setNumThreads(0);        // Each picture has a thread of its own.
    std::atomic<std::size_t> next = 0;
    std::mutex hearing;
    const auto work = [&] {
        Worker worker(settings);
        try {
            for (std::size_t index = next++; index < all.size(); index = next++) {
                const Outcome outcome = attempt(worker, all[index]);
                const std::scoped_lock lock(hearing);
                if (!hear(outcome)) {
                    next = all.size();
                }
            }
        } catch (...) {
            next = all.size();
            throw;
        }
    };
    std::vector<std::future<void>> threads;
    while (threads.size() < std::min(thread_count, all.size())) {
        threads.push_back(std::async(std::launch::async, work));
    }
    for (std::future<void>& thread : threads) {
        thread.get();
    }
}

} // namespace brume::apply
