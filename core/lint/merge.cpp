#include "core/lint/merge.h"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>
#include <tuple>

namespace fixscope {
namespace {

using Entry = LintReport::Entry;

class Merger {
public:
    explicit Merger(const std::vector<FileCheck>& files) {
        for (const FileCheck& file : files) {
            if (file.modules.empty() || !file.modules.front().isFromSource) {
                continue;
            }
            addSource(file.path);
            std::ranges::for_each(file.includes,
                                  [this](const std::string& path) { addSource(path); });
        }
    }

    void add(const FileCheck& file, FileCheck::ModuleFindings& module) {
        // Several findings of one kind on one line are told apart by their order.
        std::map<std::tuple<std::string, std::string, std::uint32_t>, std::size_t> counts;
        for (Entry& entry : module.entries) {
            if (!module.isShader) {
                entries.push_back(std::move(entry));
                continue;
            }
            const bool isRecorded = entry.remark.isInSource && !module.isFromSource;
            const std::string source =
                isRecorded ? sourceOf(entry.remark.file, file.path) : identityOf(entry.remark.file);
            const std::size_t order = counts[{entry.kind, source, entry.remark.line}]++;
            const auto [known, isNew] = m_positions.try_emplace(
                {entry.kind, source, entry.remark.line, order}, entries.size());
            if (module.isFromSource) {
                m_ofSources[{compiledName(file.path), entry.kind}].insert(known->second);
                m_ofSources[{identityOf(file.path), entry.kind}].insert(known->second);
            }
            if (isNew) {
                entries.push_back(std::move(entry));
            } else if (entry.severity < entries[known->second].severity &&
                       !entries[known->second].isAllowed) {
                entries[known->second] = std::move(entry);
            }
        }
    }

    /// A module without lines is known for a source's compiled copy only by its name: a.frag.spv or
    /// a.spv. Its findings of a kind are taken for the source's unless it has more of them.
    void dropThoseOfItsSource(const FileCheck& file, FileCheck::ModuleFindings& module) const {
        std::map<std::string, std::size_t> counts;
        for (const Entry& entry : module.entries) {
            ++counts[entry.kind];
        }
        std::erase_if(module.entries, [&](const Entry& entry) {
            const auto told = m_ofSources.find({compiledName(file.path), entry.kind});
            return !entry.remark.isInSource && told != m_ofSources.end() &&
                   counts[entry.kind] <= told->second.size();
        });
    }

    /// The file that a module means. A compiler records a path as it was typed, on some machine.
    std::string sourceOf(const std::string& recorded, const std::string& module) const {
        const std::filesystem::path beside = std::filesystem::path(module).parent_path();
        const std::string name = recorded.substr(recorded.find_last_of("/\\") + 1);
        const auto [first, last] = m_sources.equal_range(name);
        for (const std::string& candidate :
             {recorded, (beside / recorded).string(), (beside / name).string()}) {
            const std::string identity = identityOf(candidate);
            if (std::any_of(first, last,
                            [&](const auto& source) { return source.second == identity; })) {
                return identity;
            }
        }
        return std::distance(first, last) == 1 ? first->second : identityOf(beside / recorded);
    }

    std::vector<Entry> entries;

private:
    static std::string compiledName(const std::string& path) {
        return identityOf(std::filesystem::path(path).replace_extension());
    }

    void addSource(const std::string& path) {
        const std::string name = std::filesystem::path(path).filename();
        if (m_identities.insert(identityOf(path)).second) {
            m_sources.emplace(name, identityOf(path));
        }
    }

    /// The sources that were compiled, by the last part of their paths.
    std::multimap<std::string, std::string> m_sources;
    std::set<std::string> m_identities;
    /// Where each finding is among the entries, by its kind, file, line and order on that line.
    std::map<std::tuple<std::string, std::string, std::uint32_t, std::size_t>, std::size_t>
        m_positions;
    /// The same positions by kind, and by the source's path with and without its extension.
    std::map<std::pair<std::string, std::string>, std::set<std::size_t>> m_ofSources;
};

Entry unusedAllowEntry(const FileCheck& file, const FileCheck::SeenComment& seen) {
    Entry entry;
    entry.kind = unusedAllow;
    entry.module = file.path == "-" ? "<stdin>" : file.path;
    entry.remark = {seen.file, seen.comment.line, 0, true,
                    fmt::format("this comment allows `{}`, but there is no such finding here",
                                seen.comment.kind)};
    entry.advice = "remove the comment, or correct its name or its place";
    entry.fingerprint = entry.surroundings = fingerprintOf({unusedAllow, seen.comment.kind});
    return entry;
}

/// A comment in a header may be there for a shader that was not checked, so it is judged only if
/// the header is among the files that were asked about.
void addUnusedAllows(const std::vector<FileCheck>& files, std::vector<Entry>& entries) {
    using Place = std::tuple<std::string, std::uint32_t, std::string>;
    std::set<std::string> askedAbout;
    std::set<Place> settled;
    for (const FileCheck& file : files) {
        askedAbout.insert(identityOf(file.path == "-" ? "<stdin>" : file.path));
        for (const auto& [name, comment, isUsed, canBeJudged] : file.comments) {
            if (isUsed) {
                settled.emplace(identityOf(name), comment.line, comment.kind);
            }
        }
    }
    for (const FileCheck& file : files) {
        for (const FileCheck::SeenComment& seen : file.comments) {
            const std::string identity = identityOf(seen.file);
            // A compiled copy may hold an older text than the file does.
            const bool isCurrent = file.state == FileCheck::State::Checked &&
                                   (file.modules.front().isFromSource || seen.file == file.path);
            if (isCurrent && seen.canBeJudged && askedAbout.contains(identity) &&
                settled.emplace(identity, seen.comment.line, seen.comment.kind).second) {
                entries.push_back(unusedAllowEntry(file, seen));
            }
        }
    }
}

} // namespace

std::string identityOf(const std::string& path) {
    std::error_code unreadable;
    const std::string identity =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, unreadable), unreadable);
    return unreadable ? path : identity;
}

void mergeFindings(std::vector<FileCheck>& files, LintReport& report) {
    Merger merger(files);
    // Sources go first, since their findings have the better words.
    for (const bool takesSources : {true, false}) {
        for (FileCheck& file : files) {
            for (FileCheck::ModuleFindings& module : file.modules) {
                if (module.isFromSource == takesSources) {
                    if (module.isShader && !module.isFromSource) {
                        merger.dropThoseOfItsSource(file, module);
                    }
                    merger.add(file, module);
                }
            }
        }
    }
    report.entries = std::move(merger.entries);
    report.allowedCount =
        std::erase_if(report.entries, [](const Entry& entry) { return entry.isAllowed; });
    addUnusedAllows(files, report.entries);
    std::ranges::stable_sort(report.entries, std::greater(), &Entry::weight);
}

} // namespace fixscope
