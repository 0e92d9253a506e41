// What src/system promises on every platform. It also runs under Wine, where there is no
// GoogleTest.
#include "system/system.hpp"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <string>

namespace {

namespace fs = std::filesystem;
using namespace brume::system;

void expect(bool holds, const char* promise) {
    if (!holds) {
        std::fprintf(stderr, "untrue: %s\n", promise);
        std::exit(EXIT_FAILURE);
    }
}

std::string bytes_of(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

std::optional<FileId> id_of(const fs::path& path) {
    return file_id(path.string());
}

void test_writing(const fs::path& folder) {
    const fs::path file = folder / u8"légère 霧";
    expect(!write_refusal(folder) && write_refusal(folder / "absent"), "a folder must exist");
    expect(!replace_file(file, "a longer text\n"), "a file is made");
    expect(!replace_file(file, "b\n\x1A") && bytes_of(file) == "b\n\x1A", "bytes replace bytes");
    fs::create_directories(folder / "full" / "inside");
    expect(!!replace_file(folder / "full", "c"), "a folder is not replaced");
    expect(std::distance(fs::directory_iterator(folder), {}) == 2, "no temporary file is left");

    fs::create_hard_link(file, folder / "link");
    expect(id_of(file) && id_of(file) == id_of(folder / "link"), "a link is the same file");
    expect(id_of(folder) && id_of(folder) != id_of(file), "a folder has its own identity");
    expect(!id_of(folder / "absent"), "a missing file has no identity");
}

void test_locking(const fs::path& folder) {
    fs::create_directory(folder);
    {
        const FolderLock first(folder);
        expect(first.is_held() && !FolderLock(folder).is_held(), "a lock has one holder");
        expect(!replace_file(folder / "edits", "a"), "a locked folder takes files");
    }
    expect(FolderLock(folder).is_held(), "a lock that is let go can be taken");
}

// This program, given arguments, writes them back.
void test_running() {
    const std::vector<std::string> words{"",        "a b",  "\"; $HOME %PATH%",
                                         "c:\\d\\", "\\\"", "two\nlines"};
    const Finished finished = run(program_beside_this("system_test"), words);
    std::string joined;
    for (const std::string& word : words) {
        joined += word + '|';
    }
    expect(!finished.start_error && finished.status == 7, "a program's status comes back");
    expect(finished.output == joined, "arguments and output pass unchanged");
    expect(!!run(program_beside_this("absent"), {}).start_error, "a missing program is reported");
}

} // namespace

int main(int argc, char** argv) {
    if (argc > 1) {
        for (int i = 1; i < argc; ++i) {
            write_output(argv[i] + std::string("|"));
        }
        return 7;
    }
    prepare_process();
    const fs::path folder =
        fs::temp_directory_path() / ("brume-system-" + std::to_string(std::random_device()()));
    fs::create_directory(folder);
    test_writing(folder);
    test_locking(folder / "locked");
    test_running();
    fs::remove_all(folder);
    expect(cache_folder().is_absolute() && cache_folder() != state_folder(),
           "deleting the cache loses no edits");
}
