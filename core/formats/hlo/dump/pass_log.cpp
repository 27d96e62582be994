#include "core/formats/hlo/dump/pass_log.h"

#include "core/formats/hlo/dump/difference.h"
#include "core/formats/hlo/reader.h"
#include "core/formats/pass_log/log.h"
#include "core/formats/pass_log/pairing.h"
#include "core/support/system/file.h"
#include "core/support/text.h"

namespace fixscope::hlo {

std::shared_ptr<const Program> loadSnapshot(const Snapshot& snapshot) {
    try {
        if (snapshot.log) {
            return snapshot.log->read(snapshot.log->find(snapshot.choice));
        }
        auto module = std::make_shared<Module>(readFile(snapshot.path));
        Reader(*module).read();
        return module;
    } catch (const InputError& error) {
        throw InputError(snapshot.log ? snapshot.path + ':' + snapshot.choice : snapshot.path,
                         error.place(), error.what());
    }
}

PassLog::PassLog(const DumpedModule& module, const std::stop_token& stop,
                 const FactReader& readFacts) {
    module.snapshots.front().log ? followPairs(module, stop, readFacts) : followNames(module, stop);
}

void PassLog::followPairs(const DumpedModule& module, const std::stop_token& stop,
                          const FactReader& readFacts) {
    std::shared_ptr<const Program> before;
    Table<OperationId, ThreadId> earlier;
    std::unordered_map<std::uint32_t, std::string> lastFacts;
    for (std::uint32_t at = 0; at < module.snapshots.size() && !stop.stop_requested(); ++at) {
        Summary& summary = summaries.emplace_back();
        Table<OperationId, ThreadId>& threads = m_threadsBySnapshot.emplace_back();
        std::shared_ptr<const Program> after;
        Table<OperationId, std::string> facts;
        try {
            after = loadSnapshot(module.snapshots[at]);
            facts = readFacts && !(before && before->compiled == after->compiled)
                        ? readFacts(*after)
                        : std::move(facts);
        } catch (const InputError& error) {
            summary.error = error.describe({});
            continue;
        }
        firstReadable = before ? firstReadable : at;
        const Difference difference(before ? *before : *after, *after);
        threads = Table<OperationId, ThreadId>(after->operations.size());
        for (const OperationId now : after->operations.ids()) {
            if (!pass_log::isInBody(*after, now)) {
                continue;
            }
            const OperationId old = before ? difference.inEarlier[now] : OperationId();
            const ThreadId thread = threads[now] =
                old ? earlier[old] : m_threads.add({{at, Event::Kind::Added}});
            m_threadsByName[std::string(withoutSigil(after->id(now)))] = thread;
            if (!facts.empty() &&
                std::exchange(lastFacts[thread.value], facts[now]) != facts[now]) {
                m_threads[thread].push_back({at, Event::Kind::Fact, facts[now]});
            }
            const OperationKind kind = after->operations[now].kind;
            summary.instructions +=
                kind == OperationKind::Label || kind == OperationKind::Parameter ? 0 : 1;
        }
        for (const Difference::Change& change : difference.changed) {
            m_threads[threads[change.after]].push_back({at, Event::Kind::Changed, change.aspects});
        }
        for (const OperationId old : difference.removed) {
            m_threads[earlier[old]].push_back({at, Event::Kind::Removed});
        }
        summary = {summary.instructions,
                   difference.added.size(),
                   difference.removed.size(),
                   difference.changed.size(),
                   {}};
        earlier = threads;
        before = std::move(after);
    }
}

void PassLog::followNames(const DumpedModule& module, const std::stop_token& stop) {
    std::shared_ptr<const Module> before;
    std::unique_ptr<InstructionIndex> earlier;
    for (std::uint32_t at = 0; at < module.snapshots.size() && !stop.stop_requested(); ++at) {
        Summary& summary = summaries.emplace_back();
        std::shared_ptr<const Module> after;
        try {
            after = std::static_pointer_cast<const Module>(loadSnapshot(module.snapshots[at]));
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

std::span<const PassLog::Event> PassLog::historyOf(const std::string& name) const {
    if (const auto thread = m_threadsByName.find(name); thread != m_threadsByName.end()) {
        return m_threads[thread->second];
    }
    const auto found = events.find(name);
    return found == events.end() ? std::span<const Event>() : found->second;
}

std::span<const PassLog::Event> PassLog::historyOf(std::size_t snapshot, const Program& module,
                                                   OperationId operation) const {
    if (snapshot < m_threadsBySnapshot.size()) {
        const auto& threads = m_threadsBySnapshot[snapshot];
        return threads.ids().contains(operation) && threads[operation]
                   ? m_threads[threads[operation]]
                   : std::span<const Event>();
    }
    const std::string name = module.id(operation);
    auto found = events.find(module.functionName(module.functionOf(operation)) + '/' + name);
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
    case Event::Kind::Fact:
        return event.detail +
               (event.snapshot == firstReadable ? " from the start" : " after " + author);
    case Event::Kind::Cloned:
        return "cloned from %" + event.detail + " by " + author;
    default:
        return (event.detail.empty() ? "removed" : "replaced with its clone %" + event.detail) +
               " by " + author;
    }
}

} // namespace fixscope::hlo
