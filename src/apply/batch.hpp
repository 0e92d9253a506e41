// Many pictures on many threads.
#pragma once

#include "apply/worker.hpp"

namespace brume::apply {

struct Outcome {
    const Files& files;
    Report report;
    std::string error; // Empty on success.
};

// `hear` is called by one thread at a time, and returns whether to begin any more pictures. A fault
// of one picture's files goes to it; a fault of the device ends the batch and is thrown.
void run_batch(std::span<const Files> all, const Settings& settings, std::size_t thread_count,
               const std::function<bool(const Outcome&)>& hear);

} // namespace brume::apply
