#include "views/source/source_map.h"

#include "core/run/run.h"
#include "core/run/sources.h"
#include "views/widgets/text.h"

namespace fixscope {
namespace {

void setText(SourceFile& file, std::string_view text) {
    if (text.size() > longestSource) {
        file.absence = "This text is too long to show here. The IR panel has all of it, and "
                       "follows changes that you save in another editor.";
    } else if (text.empty()) {
        file.absence = "The module names " + toQt(file.path) +
                       " but does not hold its text. Put that file beside the module to see it.";
    } else {
        file.text = text;
    }
}

} // namespace

std::span<const OperationId> SourceFile::operationsOn(std::uint32_t line) const {
    const auto found = lines.find(line);
    return found == lines.end() ? std::span<const OperationId>() : found->second;
}

std::vector<SourceFile> mapSources(const Run& run) {
    using enum SourceFile::Kind;
    const Program& program = *run.program;
    const auto& [bytes, path, options, held, stop, confinedTo] = *run.input;
    const bool isCompiled = !program.compiled.empty() && isSourceText(bytes);
    std::vector<SourceFile> files;
    std::unordered_map<std::string, std::size_t> numbers;
    const auto numberOf = [&](std::string_view name) {
        const auto [entry, isNew] = numbers.try_emplace(std::string(name), files.size());
        if (isNew) {
            files.push_back({entry->first});
            const std::string_view own = program.sourceText(name);
            setText(files.back(), own.empty() ? sourceOnDisk(entry->first, *run.input) : own);
        }
        return entry->second;
    };
    for (const std::string& name : program.sourceFiles()) {
        numberOf(name);
    }
    std::string_view lastName;
    std::size_t lastNumber = 0;
    for (const OperationId operation : program.operations.ids()) {
        if (const SourcePosition position = program.source(operation)) {
            if (files.empty() || position.file != lastName) {
                lastNumber = numberOf(lastName = position.file);
            }
            files[lastNumber].lines[position.line].push_back(operation);
        }
    }
    if (isCompiled && !files.empty()) {
        files.front().kind = Input;
        files.front().path = path;
        const auto markIncluded = [&](const auto& included) {
            if (const auto found = numbers.find(included.first); found != numbers.end()) {
                files[found->second].kind = Included;
            }
        };
        std::ranges::for_each(program.includes, markIncluded);
        std::ranges::for_each(held, markIncluded);
    } else if (!bytes.empty() && bytes.find('\0') == std::string::npos) {
        SourceFile listing{path, isCompiled ? Input : Listing};
        setText(listing, bytes);
        // After --prepare, the operations are no longer those of the text.
        for (const OperationId operation : program.operations.ids()) {
            if (!listing.text.empty() && program.compiled.empty()) {
                listing.lines[program.line(operation)].push_back(operation);
            }
        }
        const bool hasSource = !files.empty() && !files.front().text.empty();
        files.insert(hasSource ? files.end() : files.begin(), std::move(listing));
    }
    return files;
}

} // namespace fixscope
