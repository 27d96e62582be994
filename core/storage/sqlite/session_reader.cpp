#include "core/storage/sqlite/column.h"
#include "core/storage/sqlite/packed_trace.h"
#include "core/storage/sqlite/session_file.h"
#include "core/storage/stored_module.h"
#include "core/storage/vocabulary.h"

#include <algorithm>

namespace fixscope {
namespace {

struct RestoredModule : Module {
    /// For each operation as the session numbers it, what this release's reader has made of it.
    std::vector<OperationId> operations;
};

RestoredModule restoreModule(Database& database, std::uint32_t id) {
    Statement row = database.query("SELECT bytes, path, prepare, stage, entry, compiled, "
                                   "operation_scopes, operation_ids FROM modules WHERE id = ?",
                                   id);
    if (!row.next()) {
        refuseDamaged("a module is missing");
    }
    Input input{expand(row.text()),
                row.text(),
                {row.text(), row.text(), row.text(), unpackList(database, id, "defines"),
                 unpackList(database, id, "include-folders")}};
    for (const auto& [name, option] : {std::pair("language", &input.options.language),
                                       std::pair("compiler", &input.options.compiler)}) {
        for (const std::string& item : unpackList(database, id, name)) {
            *option = item;
        }
    }
    for (Statement file = database.query("SELECT name, bytes FROM includes WHERE module = ?", id);
         file.next();) {
        std::string name = file.text();
        input.includes[std::move(name)] = expand(file.text());
    }
    if (Statement run = database.query("SELECT analysis FROM runs WHERE module = ?", id);
        run.next()) {
        input.options.suit(run.text());
    }
    std::string compiled = expand(row.text());
    const std::string path = input.path;
    RestoredModule module;
    try {
        module = {readModule(std::move(input), std::move(compiled)), {}};
    } catch (const InputError& error) {
        throw InputError("cannot read the module that the session holds: " + error.describe(path));
    }
    ColumnReader scopes("operation_scopes", row.text());
    ColumnReader ids("operation_ids", row.text());
    Keys keys(*module.program, Keys::Naming::Ids);
    while (ids.hasMore()) {
        const std::string scope = scopes.text();
        const std::string name = ids.text();
        const OperationId same(module.operations.size());
        const bool isSame = module.program->operations.ids().contains(same) &&
                            keys.nameOf(same) == name && keys.scopeOf(same) == scope;
        module.operations.push_back(isSame ? same : keys.find(scope, name));
        // A newer LLVM may drop one of two literals that are written alike.
        if (!module.operations.back()) {
            const OperationId alike = keys.find(scope, name.substr(0, name.rfind('~')));
            if (alike && module.program->operations[alike].kind == OperationKind::Constant) {
                module.operations.back() = alike;
            }
        }
    }
    // Where a reader has the same operations under other names, their order identifies them.
    if (module.operations.size() == module.program->operations.size() &&
        std::ranges::count(module.operations, OperationId()) != 0) {
        std::ranges::copy(module.program->operations.ids(), module.operations.begin());
    }
    return module;
}

std::shared_ptr<const Run> restoreRun(Database& database, Statement& row, std::uint32_t id,
                                      const RestoredModule& module) {
    RunOptions options;
    options.analysis = row.text();
    options.rules = row.text();
    options.order = Order::parse(row.text());
    options.function = row.text();
    options.maxSteps = row.numberOrNull().value_or(SolverSettings::usualMaxSteps);
    options.script = row.text();
    options.specializations = unpackList(database, id, "specializations");
    options.pins = unpackList(database, id, "pins");
    Trace trace = unpackTrace(database, id, *module.program, module.operations, options);
    setEnding(trace, row.text());
    trace.imported = row.number(2) == 1;
    return std::make_shared<Run>(module.input, module.program, std::move(options), std::move(trace),
                                 true);
}

Marks restoreMarks(Database& database, const RestoredModule& module) {
    Keys keys(*module.program);
    const auto rows = [&](const std::string& table, const std::string& fields) {
        return database.query("SELECT operation, scope, name, part, context" + fields + " FROM " +
                              table + " ORDER BY rowid");
    };
    const auto keyIn = [&](Statement& row) {
        const auto stored = row.numberOrNull(module.operations.size());
        Key key{row.text(), row.text(), row.text(), row.text()};
        if (stored && module.operations[*stored]) {
            key.scope = keys.scopeOf(module.operations[*stored]);
            key.name = keys.nameOf(module.operations[*stored]);
        }
        return key;
    };
    Marks marks;
    for (Statement row = rows("breakpoints", ", kind, argument, first_hit, enabled"); row.next();) {
        Key where = keyIn(row);
        marks.breakpoints.push_back({breakpointWords.parse(row.text()), std::move(where),
                                     row.text(), row.number(), row.number(2) == 1});
    }
    for (Statement row = rows("watches", ""); row.next();) {
        marks.watches.push_back(keyIn(row));
    }
    for (Statement row = rows("notes", ", step, words"); row.next();) {
        Key where = keyIn(row);
        marks.notes.push_back({row.numberOrNull(), std::move(where), row.text()});
    }
    marks.idlePins = unpackList(database, 0, "idle-pins");
    return marks;
}

std::string onlyValueOf(Database& database, const std::string& sql) {
    Statement row = database.query(sql);
    if (!row.next()) {
        refuseDamaged("it has no row for " + sql);
    }
    return row.text();
}

} // namespace

bool isSession(std::string_view bytes) {
    return bytes.starts_with("SQLite format 3");
}

std::string revisionOf(Database& database) {
    if (onlyValueOf(database, "PRAGMA application_id") != std::to_string(sessionApplicationId)) {
        throw InputError("this is an SQLite database, but not a Fixscope session");
    }
    if (const std::string version = onlyValueOf(database, "PRAGMA user_version");
        version != "1" && version != std::to_string(sessionVersion)) {
        throw InputError(fmt::format("this session has version {} of the format, from a newer "
                                     "Fixscope; this release reads versions 1 to {}",
                                     version, sessionVersion));
    }
    return onlyValueOf(database, "SELECT revision FROM session");
}

Session readSession(std::string bytes) {
    Database database(std::move(bytes));
    Session session;
    session.revision = revisionOf(database);
    if (const std::string fault = onlyValueOf(database, "PRAGMA quick_check(1)"); fault != "ok") {
        refuseDamaged(fault.substr(fault.rfind('\n') + 1));
    }
    std::map<std::uint32_t, RestoredModule> modules;
    Statement row = database.query("SELECT id, module, analysis, rules, task_order, function, "
                                   "max_steps, script, ending, imported FROM runs ORDER BY id");
    while (row.next()) {
        const std::uint32_t id = row.number();
        const auto [module, isNew] = modules.try_emplace(row.number());
        if (isNew) {
            module->second = restoreModule(database, module->first);
        }
        session.runs.push_back(restoreRun(database, row, id, module->second));
        if (session.runs.size() == 1) {
            session.marks = restoreMarks(database, module->second);
        }
    }
    Statement cursor = database.query("SELECT cursor FROM session");
    if (session.runs.empty() || !cursor.next()) {
        refuseDamaged("it has no run");
    }
    session.cursor = cursor.numberOrNull();
    if (session.cursor) {
        session.cursor = std::min(*session.cursor, session.runs.front()->trace.end());
    }
    for (Statement entry = database.query("SELECT name, value FROM view_state"); entry.next();) {
        std::string name = entry.text();
        session.view[std::move(name)] = entry.text();
    }
    return session;
}

} // namespace fixscope
