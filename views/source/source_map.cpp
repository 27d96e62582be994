#include "views/source/source_map.h"

#include "core/formats/shader/read.h"
#include "core/formats/spirv/memory.h"
#include "core/formats/spirv/sources.h"
#include "core/run/run.h"
#include "core/support/system/file.h"
#include "views/widgets/text.h"

#include <QDir>
#include <ranges>

namespace fixscope {
namespace {

/// Of the operations on one line, only this many are looked at.
constexpr std::size_t mostOperations = 2000;

/// A compiler records a path as it was typed, so the file may be beside the module instead.
std::string textOnDisk(const std::string& path, const Input& module) {
    const QDir beside = QFileInfo(toQt(module.path)).dir();
    for (const QFileInfo& file : {QFileInfo(beside, toQt(path)), QFileInfo(toQt(path)),
                                  QFileInfo(beside, QFileInfo(toQt(path)).fileName())}) {
        if (module.mayRead(file.filePath().toStdString()) && file.isFile() && file.isReadable() &&
            file.size() > 0 && file.size() <= static_cast<qint64>(SourceFile::longestText)) {
            return readFile(file.filePath().toStdString());
        }
    }
    return {};
}

void setText(SourceFile& file, std::string_view text) {
    if (text.size() > SourceFile::longestText) {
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
    const bool isCompiled = program.as<spirv::Module>() != nullptr && shader::recognises(bytes);
    std::vector<SourceFile> files;
    std::unordered_map<std::string, std::size_t> numbers;
    const auto numberOf = [&](std::string_view name) {
        const auto [entry, isNew] = numbers.try_emplace(std::string(name), files.size());
        if (isNew) {
            files.push_back({entry->first});
            const std::string_view own = program.sourceText(name);
            setText(files.back(), own.empty() ? textOnDisk(entry->first, *run.input) : own);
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

std::optional<std::pair<Chip, OperationId>> Mention::factAt(const History& history,
                                                            Moment moment) const {
    std::optional<std::pair<Chip, OperationId>> worst;
    bool differs = false;
    for (const OperationId value : values) {
        for (const Chip& chip : chipsOf(history, value, moment)) {
            if (!worst || chip.tone > worst->first.tone) {
                worst = {chip, value};
                differs = false;
            } else if (chip.tone == worst->first.tone && value != worst->second) {
                differs |= chip.text != worst->first.text;
            }
        }
    }
    if (differs) {
        worst->first.text += ", …";
    }
    return worst;
}

std::vector<Mention> mentionsIn(const History& history, std::span<const OperationId> operations) {
    const Program& program = history.program();
    const auto* module = program.as<spirv::Module>();
    std::vector<Mention> mentions;
    const auto mention = [&](std::string_view spelled, bool isOutcome, OperationId value) {
        const QString name = toQt(spelled.substr(0, spelled.find('[')));
        // glslang copies each argument into a variable called `param`.
        if (!value || shownCells(history, value).empty() || name == "param") {
            return;
        }
        const auto found = std::ranges::find_if(mentions, [&](const Mention& known) {
            return known.name == name && known.isOutcome == isOutcome;
        });
        (found == mentions.end() ? mentions.emplace_back(name, isOutcome) : *found)
            .values.push_back(value);
    };
    operations = operations.first(std::min(operations.size(), mostOperations));
    for (const OperationId operation : operations) {
        const BlockId block = program.operations[operation].block;
        const auto operands = program.operands(operation);
        const Storage::Role role =
            module == nullptr ? Storage::Role::None : module->role(operation);
        if (role == Storage::Role::Load || role == Storage::Role::Store) {
            const bool isStore = role == Storage::Role::Store;
            mention(spirv::PointerPath(*module, operands[0]).text(*module), isStore,
                    isStore ? operands[1] : operation);
        } else if (role == Storage::Role::Return && !operands.empty()) {
            mention("return", true, operands[0]);
        } else if (block && program.hasControlFlow() && operation == program.terminator(block)) {
            mention("branch", true, program.condition(block));
        } else if (module != nullptr && module->extended(operation).is("DebugValue")) {
            const auto [name, value] = spirv::debugBinding(*module, operation);
            mention(name, true, value);
        }
    }
    for (const OperationId operation : std::views::reverse(operations)) {
        const OperationKind kind = program.operations[operation].kind;
        const bool isComputed =
            kind != OperationKind::Annotation && kind != OperationKind::Variable &&
            (kind != OperationKind::Label || operations.size() == 1) &&
            (module == nullptr || module->typeOf(operation).opcode != spv::OpTypeVoid);
        if (isComputed && std::ranges::none_of(mentions, &Mention::isOutcome)) {
            mention({}, true, operation);
        }
    }
    return mentions;
}

} // namespace fixscope
