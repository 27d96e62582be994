#include "core/storage/sqlite/column.h"
#include "core/storage/sqlite/packed_trace.h"
#include "core/storage/sqlite/session_file.h"
#include "core/storage/sqlite/session_schema.h"
#include "core/storage/stored_module.h"
#include "core/storage/vocabulary.h"
#include "core/support/system/file.h"
#include "core/support/system/replace_file.h"

#include <algorithm>
#include <random>

namespace fixscope {
namespace {

void storeModule(Database& database, std::uint32_t id, const Input& input, const Program& program) {
    Keys keys(program, Keys::Naming::Ids);
    ColumnWriter scopes;
    ColumnWriter ids;
    for (const OperationId operation : program.operations.ids()) {
        scopes.add(keys.scopeOf(operation));
        ids.add(keys.nameOf(operation));
    }
    database.insert("modules", id, input.path, Blob{compress(input.bytes)},
                    Blob{compress(program.compiled)}, input.options.prepare, input.options.stage,
                    input.options.entry, Blob{scopes.packed()}, Blob{ids.packed()});
    packList(database, id, "defines", input.options.defines);
    packList(database, id, "include-folders", input.options.includeFolders);
    packList(database, id, "language", std::vector{input.options.language});
    packList(database, id, "compiler", std::vector{input.options.compiler});
    for (const auto& [name, text] : allIncludes(input, program)) {
        database.insert("includes", id, name, Blob{compress(text)});
    }
}

void storeRuns(Database& database, const Session& session) {
    std::map<const Program*, std::uint32_t> modules;
    for (std::uint32_t id = 0; const auto& run : session.runs) {
        const auto [module, isNew] =
            modules.try_emplace(run->program.get(), static_cast<std::uint32_t>(modules.size()));
        if (isNew) {
            storeModule(database, module->second, *run->input, *run->program);
        }
        const RunOptions& options = run->options;
        const auto maxSteps = options.maxSteps == SolverSettings::usualMaxSteps
                                  ? std::nullopt
                                  : std::optional<std::uint64_t>(options.maxSteps);
        database.insert("runs", id, module->second, options.analysis, options.rules,
                        options.order.text(), options.function, maxSteps, options.script,
                        endingOf(run->trace), run->trace.imported ? 1U : 0U);
        packList(database, id, "specializations", options.specializations);
        packList(database, id, "pins", options.pins);
        packTrace(database, id++, *run);
    }
}

void storeMarks(Database& database, const Marks& marks, const Program& program) {
    Keys keys(program);
    // With its operation's number, a mark stays put even if a later release names things otherwise.
    const auto insert = [&](const std::string& table, const Key& key, const auto&... rest) {
        const OperationId operation = keys.find(key.scope, key.name);
        database.insert(table,
                        operation ? std::optional<std::uint64_t>(operation.value) : std::nullopt,
                        key.scope, key.name, key.part, key.context, rest...);
    };
    for (const Breakpoint& breakpoint : marks.breakpoints) {
        insert("breakpoints", breakpoint.where, breakpointWords.wordFor(breakpoint.kind),
               breakpoint.text, breakpoint.firstHit, breakpoint.enabled ? 1U : 0U);
    }
    for (const Key& watch : marks.watches) {
        insert("watches", watch);
    }
    for (const Note& note : marks.notes) {
        insert("notes", note.where, note.step, note.text);
    }
    packList(database, 0, "idle-pins", marks.idlePins);
}

std::string imageOf(const Session& session, const std::string& revision) {
    Database database;
    database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; BEGIN; {}",
                                 sessionApplicationId, sessionVersion, sessionSchema));
    database.insert("session", revision, session.cursor);
    storeRuns(database, session);
    storeMarks(database, session.marks, *session.runs.at(0)->program);
    for (const auto& [name, value] : session.view) {
        database.insert("view_state", name, Blob{value});
    }
    database.execute("COMMIT");
    std::string image = database.image();
    if (image.size() > maxFileBytes) {
        throw InputError("the session would be larger than the limit of 1 GiB");
    }
    return image;
}

void checkReplaceable(const std::string& path, const std::optional<std::string>& expectedRevision) {
    if (std::error_code absent; std::filesystem::file_size(path, absent) == 0 || absent) {
        return;
    }
    std::string revision;
    try {
        std::string bytes = readFile(std::filesystem::absolute(path));
        if (!isSession(bytes)) {
            throw InputError("this is not a session");
        }
        Database database(std::move(bytes));
        revision = revisionOf(database);
    } catch (const InputError& error) {
        throw OtherKindOfFile(path, error.what());
    }
    if (expectedRevision && revision != *expectedRevision) {
        throw SaveConflict(path, {},
                           "another window or program has saved to it since it was opened");
    }
}

} // namespace

std::vector<std::string> filesIn(const Session& session) {
    std::vector<std::string> files;
    const auto add = [&](const std::string& path) {
        if (std::ranges::count(files, path) == 0) {
            files.push_back(path);
        }
    };
    for (const auto& run : session.runs) {
        add(run->input->path == "-" ? "<stdin>" : run->input->path);
        for (const auto& [path, text] : allIncludes(*run->input, *run->program)) {
            add(path);
        }
        for (const std::string& path : run->program->sourceFiles()) {
            if (!path.empty() && !run->program->sourceText(path).empty()) {
                add(path);
            }
        }
        if (!run->options.script.empty()) {
            add(run->options.analysis);
        }
    }
    return files;
}

std::string saveSession(const Session& session, const std::string& path,
                        const std::optional<std::string>& expectedRevision,
                        const OutputPolicy& policy) {
    policy.refuseInput(path);
    std::random_device random;
    std::string revision = fmt::format("{:08x}{:08x}", random(), random());
    const std::string image = imageOf(session, revision);
    Replacement replacement(path);
    if (!policy.replacesOtherKinds) {
        checkReplaceable(path, expectedRevision);
    }
    if (!retireJournals(replacement.target())) {
        throw InputError(path, {},
                         "another program has this database open, or has left its journal beside "
                         "it. Close that program, or save under another name");
    }
    replacement.commit(image);
    return revision;
}

} // namespace fixscope
