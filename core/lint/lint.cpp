#include "core/lint/lint.h"

#include "core/formats/hlo/dump/directory.h"
#include "core/formats/shader/dialect.h"
#include "core/lint/file_check.h"
#include "core/lint/merge.h"
#include "core/support/error.h"
#include "core/support/system/parallel.h"

#include <algorithm>
#include <filesystem>

namespace fixscope {
namespace {

bool isHidden(const std::filesystem::path& path) {
    return path.filename().string().starts_with('.');
}

/// Hidden files and folders, such as .git, are left out. Links to folders are not followed.
std::vector<std::string> filesUnder(const std::string& folder, LintReport& report) {
    std::vector<std::string> files;
    for (std::filesystem::recursive_directory_iterator entry(folder); entry != end(entry);
         ++entry) {
        std::error_code brokenLink;
        if (isHidden(entry->path())) {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file(brokenLink) ||
                   (!entry->exists(brokenLink) &&
                    shader::roleByName(entry->path().native()) == shader::FileRole::Shader)) {
            files.push_back(entry->path().string());
        } else if (entry->is_symlink(brokenLink) || !entry->is_directory(brokenLink)) {
            ++report.skippedCount;
        }
    }
    std::ranges::sort(files);
    const std::size_t count = files.size();
    hlo::dropIntermediateDumps(files);
    report.skippedCount += count - files.size();
    return files;
}

void runThoseIn(FileCheck::State state, std::vector<FileCheck>& files, const LintOptions& options) {
    forEachInParallel(files.size(), [&](std::size_t index) {
        if (files[index].state == state) {
            files[index].run(options);
        }
    });
}

/// A header is checked as a part of the shaders that include it, and need not compile alone.
void excuseHeaders(std::vector<FileCheck>& files) {
    std::set<std::string> included;
    std::set<std::string> names;
    for (const FileCheck& file : files) {
        std::ranges::transform(file.includes, std::inserter(included, included.end()), identityOf);
        names.insert(file.includedNames.begin(), file.includedNames.end());
    }
    for (FileCheck& file : files) {
        if (file.isNamed ||
            (file.state != FileCheck::State::Chunk && file.state != FileCheck::State::Failed)) {
            continue;
        }
        const std::filesystem::path path = file.path;
        // It may be included only under a macro that is not set.
        const bool isOnlyNamed = file.state == FileCheck::State::Failed && !file.hasEntryPoint &&
                                 names.contains(path.filename());
        if (included.contains(identityOf(file.path))) {
            file.state = FileCheck::State::Included;
        } else if (isOnlyNamed) {
            file.state = FileCheck::State::Skipped;
        }
    }
}

} // namespace

LintReport lint(const std::vector<std::string>& paths, const LintOptions& options) {
    LintReport report;
    std::vector<FileCheck> files;
    struct Folder {
        std::string path;
        std::size_t first = 0;
        std::size_t count = 0;
    };
    std::vector<Folder> folders;
    for (const std::string& path : paths) {
        try {
            if (!std::filesystem::is_directory(path)) {
                files.push_back({path, true});
                continue;
            }
            const std::vector<std::string> found = filesUnder(path, report);
            folders.push_back({path, files.size(), found.size()});
            for (const std::string& file : found) {
                files.push_back({file});
            }
        } catch (const std::filesystem::filesystem_error& error) {
            report.failures.push_back(
                {path, InputError(error.code().message()).describe(error.path1())});
        }
    }
    for (const FileCheck::State state : {FileCheck::State::Waiting, FileCheck::State::Chunk}) {
        runThoseIn(state, files, options);
        excuseHeaders(files);
    }
    for (FileCheck& file : files) {
        // A mistake in fixscope.toml is found again for each file.
        if (file.state == FileCheck::State::Failed &&
            std::ranges::count(report.failures, file.failure, &LintReport::Failure::message) == 0) {
            report.failures.push_back({file.path, file.failure});
        } else if (file.state == FileCheck::State::Checked) {
            report.checkedFiles.push_back(file.path);
            report.inputs.push_back(file.path);
            report.inputs.insert(report.inputs.end(), file.includes.begin(), file.includes.end());
        }
        report.skippedCount += file.state == FileCheck::State::Skipped ? 1U : 0U;
        report.hasConverged &= file.hasConverged;
        report.subjects.merge(file.subjects);
    }
    for (const auto& [path, first, count] : folders) {
        if (std::ranges::all_of(std::span(files).subspan(first, count), [](const FileCheck& file) {
                return file.state == FileCheck::State::Skipped;
            })) {
            report.failures.push_back(
                {path, InputError("this folder holds nothing that can be checked").describe(path)});
        }
    }
    mergeFindings(files, report);
    return report;
}

bool isShaderFolder(const std::string& path) {
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator entry(
             path, std::filesystem::directory_options::skip_permission_denied, error);
         !error && entry != end(entry); entry.increment(error)) {
        if (hlo::isNamedByXla(entry->path())) {
            return false;
        }
        if (isHidden(entry->path())) {
            entry.disable_recursion_pending();
        } else if (shader::roleByName(entry->path().native()) == shader::FileRole::Shader) {
            return true;
        }
    }
    return false;
}

} // namespace fixscope
