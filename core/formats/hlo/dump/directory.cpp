#include "core/formats/hlo/dump/directory.h"

#include "core/formats/hlo/dump/buffers.h"
#include "core/formats/hlo/read.h"
#include "core/formats/pass_log/log.h"
#include "core/support/error.h"
#include "core/support/system/file.h"
#include "core/support/text.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <zlib.h>

namespace fixscope::hlo {
namespace {

namespace fs = std::filesystem;

constexpr unsigned headBytes = 4096;
constexpr std::string_view pipelineStart = "pipeline-start";

/// Where a snapshot comes in its module's compilation.
enum class Stage : std::uint8_t { First, Pass, Before, After, Optimised, Compiled };

struct DumpFile {
    Snapshot snapshot;
    Stage stage = Stage::First;
    std::uint64_t step = 0;
};

std::string headOf(const fs::path& path) {
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rb"), gzclose);
    std::string head(headBytes, '\0');
    head.resize(file ? gzfread(head.data(), 1, head.size(), file.get()) : 0);
    return head.starts_with("\xEF\xBB\xBF") ? head.substr(3) : head;
}

std::string_view takeSegment(std::string_view& name) {
    const std::string_view segment = name.substr(0, name.find('.'));
    name.remove_prefix(std::min(segment.size() + 1, name.size()));
    return segment;
}

std::optional<std::uint64_t> wholeNumber(std::string_view text) {
    std::uint64_t number = 0;
    const auto [last, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && last == text.end() ? std::optional(number) : std::nullopt;
}

/// Takes "module_0001." from the front of a name, and the time stamp that may come before it.
std::optional<std::uint64_t> takeModuleNumber(std::string_view& name) {
    std::string_view rest = name;
    std::string_view segment = takeSegment(rest);
    if (wholeNumber(segment)) {
        segment = takeSegment(rest);
    }
    constexpr std::string_view prefix = "module_";
    const auto number =
        segment.starts_with(prefix) ? wholeNumber(segment.substr(prefix.size())) : std::nullopt;
    name = number ? rest : name;
    return number;
}

std::string moduleNameIn(std::string_view head) {
    constexpr std::string_view keyword = "HloModule ";
    const std::size_t at = head.find(keyword);
    head.remove_prefix(at == std::string_view::npos ? head.size() : at + keyword.size());
    return oneLine(head.substr(0, head.find_first_of(", \t\r\n")));
}

/// `name` is what follows the module's number. A module's own name may hold dots and digits.
DumpFile describeFile(std::string_view name, const std::string& moduleName) {
    for (const std::string_view ending : {".gz", ".txt", ".hlo"}) {
        name.remove_suffix(name.ends_with(ending) ? ending.size() : 0);
    }
    name.remove_prefix(name.starts_with(moduleName + '.') ? moduleName.size() + 1 : 0);

    constexpr std::string_view after = ".after_";
    const bool isOptimised = name.ends_with("after_optimizations");
    for (std::string_view rest = name; !rest.empty() && !isOptimised;) {
        const auto step = wholeNumber(takeSegment(rest));
        const std::size_t split = rest.find(after);
        if (step && split != std::string_view::npos &&
            !wholeNumber(rest.substr(0, rest.find('.')))) {
            const std::string_view pass = rest.substr(split + after.size());
            return {{.title = oneLine(pass.substr(0, pass.find(".before_"))),
                     .pipeline = oneLine(rest.substr(0, split))},
                    Stage::Pass,
                    *step};
        }
    }
    std::string title =
        oneLine(isOptimised ? "after_optimizations" : name.substr(name.rfind('.') + 1));
    const Stage stage = isOptimised                        ? Stage::Optimised
                        : title == "before_optimizations"  ? Stage::First
                        : title.ends_with("after_codegen") ? Stage::Compiled
                        : title.starts_with("before_")     ? Stage::Before
                                                           : Stage::After;
    std::ranges::replace(title, '_', ' ');
    return {{.title = std::move(title)}, stage};
}

std::vector<Snapshot> inOrder(std::vector<DumpFile> files) {
    // Nothing says where the unnumbered dumps of the middle belong among the passes, which show
    // the same states anyway.
    if (std::ranges::count(files, Stage::Pass, &DumpFile::stage) != 0) {
        std::erase_if(files, [](const DumpFile& file) {
            return file.stage == Stage::Before || file.stage == Stage::After;
        });
    }
    std::ranges::stable_sort(files, {},
                             [](const DumpFile& file) { return std::pair(file.stage, file.step); });
    std::vector<Snapshot> snapshots;
    std::ranges::transform(files, std::back_inserter(snapshots), &DumpFile::snapshot);
    return snapshots;
}

std::vector<fs::path> filesIn(const std::string& directory) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error); !error && entry != end(entry);
         entry.increment(error)) {
        if (std::error_code isBroken; entry->is_regular_file(isBroken)) {
            files.push_back(entry->path());
        }
    }
    if (error) {
        throw InputError("cannot list the folder: " + error.message());
    }
    std::ranges::sort(files);
    return files;
}

std::vector<DumpedModule> functionsOfLog(const std::string& path) {
    const auto log = std::make_shared<const pass_log::Log>(readFile(path));
    std::vector<DumpedModule> modules;
    for (const pass_log::FunctionHistory& function : log->functions) {
        std::vector<Snapshot> snapshots;
        snapshots.reserve(function.dumps.size());
        for (const pass_log::Dump& dump : function.dumps) {
            snapshots.push_back({path,
                                 dump.title,
                                 {},
                                 dump.text.size(),
                                 log,
                                 log->choiceOf({modules.size(), snapshots.size()})});
        }
        modules.push_back({"", function.name, std::move(snapshots), {}});
    }
    return modules;
}

} // namespace

std::string Snapshot::author() const {
    if (log) {
        return log->dumpAt(log->find(choice)).author;
    }
    if (pipeline.empty()) {
        return "a pass that was not dumped, first seen " + title;
    }
    return title == pipelineStart ? "a pass that was not dumped, before " + pipeline
                                  : title + " in " + pipeline;
}

bool DumpedModule::hasPasses() const {
    return std::ranges::any_of(snapshots, [](const Snapshot& snapshot) {
        return snapshot.log || !snapshot.pipeline.empty();
    });
}

DumpDirectory::DumpDirectory(const std::string& path) {
    if (std::error_code isUnknown; path == "-" || fs::is_regular_file(path, isUnknown)) {
        modules = functionsOfLog(path);
        return;
    }
    // Two programs that dump to one folder both count from 0, so the name is part of the key.
    std::map<std::tuple<std::uint64_t, std::string, std::string>, std::vector<DumpFile>> numbered;
    std::vector<DumpedModule> others;
    for (const fs::path& file : filesIn(path)) {
        const std::string head = headOf(file);
        if (!isText(head)) {
            continue;
        }
        const std::string fileName = file.filename().string();
        const std::string moduleName = moduleNameIn(head);
        std::string_view rest = fileName;
        const auto number = takeModuleNumber(rest);
        DumpFile dumped =
            number ? describeFile(rest, moduleName) : DumpFile{{.title = oneLine(fileName)}};
        std::error_code hasNoSize;
        dumped.snapshot.path = file.string();
        dumped.snapshot.fileBytes = fs::file_size(file, hasNoSize);
        if (number) {
            const std::string prefix = fileName.substr(0, fileName.size() - rest.size() - 1);
            numbered[{*number, prefix, moduleName}].push_back(std::move(dumped));
        } else {
            others.push_back({"", oneLine(fileName), {dumped.snapshot}, {}});
        }
    }
    for (auto& [key, files] : numbered) {
        std::vector<Snapshot> snapshots = inOrder(std::move(files));
        std::string buffers = bufferAssignmentBeside(snapshots.back().path);
        modules.push_back(
            {std::get<1>(key), std::get<2>(key), std::move(snapshots), std::move(buffers)});
    }
    modules.insert(modules.end(), others.begin(), others.end());
}

std::optional<DumpDirectory::Place> DumpDirectory::find(const std::string& path,
                                                        std::string_view choice) const {
    if (const Snapshot* first = modules.empty() ? nullptr : &modules.front().snapshots.front();
        first != nullptr && first->log) {
        try {
            const auto [function, dump] = first->log->find(choice);
            return first->path == path ? std::optional(Place{function, dump}) : std::nullopt;
        } catch (const InputError&) {
            return {};
        }
    }
    const fs::path name = fs::path(path).filename();
    for (std::size_t module = 0; module < modules.size(); ++module) {
        for (std::size_t snapshot = 0; snapshot < modules[module].snapshots.size(); ++snapshot) {
            if (fs::path(modules[module].snapshots[snapshot].path).filename() == name) {
                return Place{module, snapshot};
            }
        }
    }
    return {};
}

const DumpedModule& DumpDirectory::mainModule() const {
    if (modules.empty()) {
        throw InputError("this folder holds no HLO text. XLA writes it with "
                         "XLA_FLAGS=\"--xla_dump_to=FOLDER --xla_dump_hlo_as_text\"");
    }
    return *std::ranges::max_element(
        modules, {}, [](const DumpedModule& module) { return module.snapshots.front().fileBytes; });
}

std::string fileToOpen(const std::string& path, bool isOptimised) {
    if (std::error_code isUnknown; !fs::is_directory(path, isUnknown)) {
        return path;
    }
    const DumpDirectory directory(path);
    const std::vector<Snapshot>& snapshots = directory.mainModule().snapshots;
    return (isOptimised ? snapshots.back() : snapshots.front()).path;
}

bool isNamedByXla(const std::string& path) {
    const std::string name = fs::path(path).filename().string();
    std::string_view rest = name;
    return takeModuleNumber(rest).has_value();
}

bool hasOptimisedSnapshot(const std::string& path) {
    const std::string name = fs::path(path).filename().string();
    std::string_view rest = name;
    if (!takeModuleNumber(rest)) {
        return false;
    }
    const std::string prefix = name.substr(0, name.size() - rest.size());
    std::error_code error;
    for (fs::directory_iterator entry(fs::absolute(path, error).parent_path(), error);
         !error && entry != end(entry); entry.increment(error)) {
        const std::string other = entry->path().filename().string();
        if (other != name && other.starts_with(prefix) &&
            describeFile(other, {}).stage == Stage::Optimised) {
            return true;
        }
    }
    return false;
}

void dropIntermediateDumps(std::vector<std::string>& files) {
    std::map<fs::path, std::set<fs::path>> keptByDirectory;
    std::erase_if(files, [&](const fs::path& file) {
        // JAX saves each module's StableHLO too, in a folder inside the dump.
        const bool isFromJax = file.filename() == "module.mlir";
        const fs::path directory = (isFromJax ? file.parent_path() : file).parent_path();
        if (directory.empty() || !(isFromJax || isNamedByXla(file))) {
            return false;
        }
        const auto [entry, isNew] = keptByDirectory.try_emplace(directory);
        std::set<fs::path>& kept = entry->second;
        if (isNew) {
            for (const DumpedModule& module : DumpDirectory(directory.string()).modules) {
                kept.insert({module.snapshots.front().path, module.snapshots.back().path});
            }
        }
        // A folder with no HLO in it is no dump, whatever its files are called.
        return !kept.empty() && !kept.contains(file);
    });
}

} // namespace fixscope::hlo
