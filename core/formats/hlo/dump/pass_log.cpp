#include "core/formats/hlo/dump/pass_log.h"

#include "core/formats/hlo/dump/difference.h"
#include "core/formats/hlo/reader.h"
#include "core/support/system/file.h"

namespace fixscope::hlo {

std::shared_ptr<const Module> loadSnapshot(const Snapshot& snapshot) {
    try {
        auto module = std::make_shared<Module>(readFile(snapshot.path));
        Reader(*module).read();
        return module;
    } catch (const InputError& error) {
        throw InputError(snapshot.path, error.place(), error.what());
    }
}

PassLog::PassLog(const DumpedModule& module, const std::stop_token& stop) {
    std::shared_ptr<const Module> before;
    std::unique_ptr<InstructionIndex> earlier;
    for (std::uint32_t at = 0; at < module.snapshots.size() && !stop.stop_requested(); ++at) {
        Summary& summary = summaries.emplace_back();
        std::shared_ptr<const Module> after;
        try {
            after = loadSnapshot(module.snapshots[at]);
        } catch (const InputError& error) {
            summary.error = error.describe({});
            continue;
        }
        summary.instructions = after->operations.size() - after->functions.size();
        if (before && before->fileText() == after->fileText()) {
            continue;
        }
        auto later = std::make_unique<InstructionIndex>(*after);
        if (before) {
            const Difference difference(*earlier, *later);
            // A clone takes over the history of its original, before that is said to be removed.
            std::unordered_map<std::string, std::string> heirs;
            for (const OperationId operation : difference.added) {
                const std::string key = later->keyOf(operation);
                if (const auto original = difference.originals.find(operation);
                    original != difference.originals.end()) {
                    const std::string old = earlier->keyOf(original->second);
                    std::vector<Event> history = events[old];
                    history.push_back({at, Event::Kind::Cloned, before->id(original->second)});
                    events[key] = std::move(history);
                    heirs.emplace(old, after->id(operation));
                } else {
                    events[key].push_back({at, Event::Kind::Added});
                }
            }
            for (const OperationId operation : difference.removed) {
                const std::string key = earlier->keyOf(operation);
                events[key].push_back(
                    {at, Event::Kind::Removed, heirs.contains(key) ? heirs[key] : ""});
            }
            for (const Difference::Change& change : difference.changed) {
                events[later->keyOf(change.after)].push_back(
                    {at, Event::Kind::Changed, change.aspects});
            }
            summary.added = difference.added.size();
            summary.removed = difference.removed.size();
            summary.changed = difference.changed.size();
        } else {
            for (const OperationId operation : after->operations.ids()) {
                if (after->operations[operation].hasResult) {
                    events[later->keyOf(operation)].push_back({at, Event::Kind::Added});
                }
            }
            firstReadable = at;
        }
        earlier = std::move(later);
        before = std::move(after);
    }
}

std::span<const PassLog::Event> PassLog::historyOf(const Module& module,
                                                   OperationId operation) const {
    const std::string name = module.id(operation);
    auto found = events.find(module.functionName(module.computationOf(operation)) + '/' + name);
    found = found == events.end() ? events.find(name) : found;
    return found == events.end() ? std::span<const Event>() : found->second;
}

std::string PassLog::describe(const DumpedModule& module, const Event& event) const {
    const std::string author = module.snapshots[event.snapshot].author();
    switch (event.kind) {
    case Event::Kind::Added:
        return event.snapshot == firstReadable ? "there from the start" : "added by " + author;
    case Event::Kind::Changed:
        return event.detail + " changed by " + author;
    case Event::Kind::Cloned:
        return "cloned from %" + event.detail + " by " + author;
    default:
        return (event.detail.empty() ? "removed" : "replaced with its clone %" + event.detail) +
               " by " + author;
    }
}

} // namespace fixscope::hlo
