#pragma once

#include "core/formats/hlo/dump/directory.h"
#include "core/ir/program.h"

#include <functional>
#include <memory>
#include <stop_token>
#include <unordered_map>

namespace fixscope::hlo {

/// Throws InputError, which names the snapshot's file.
std::shared_ptr<const Program> loadSnapshot(const Snapshot& snapshot);

/// What each pass did to each instruction. Making it reads every snapshot, two at a time.
struct PassLog {
    struct Summary {
        std::size_t instructions = 0;
        std::size_t added = 0;
        std::size_t removed = 0;
        std::size_t changed = 0;
        /// Why the file cannot be read, as when XLA died while writing it. The next snapshot is
        /// then compared with the one before.
        std::string error;
    };
    struct Event {
        enum class Kind : std::uint8_t { Added, Changed, Removed, Cloned, Fact };

        std::uint32_t snapshot = 0;
        Kind kind = Kind::Added;
        /// What changed, the name of the original of a clone, or that of the clone which replaces
        /// it.
        std::string detail = {};
    };

    /// Solves a snapshot, and gives the fact about each of its operations. Throws InputError.
    using FactReader = std::function<Table<OperationId, std::string>(const Program&)>;

    /// After a stop, the log is incomplete. In a log of LLVM's or MLIR's, each change in what
    /// `readFacts` says is an event too, whose detail is the new fact.
    explicit PassLog(const DumpedModule& module, const std::stop_token& stop = {},
                     const FactReader& readFacts = {});

    /// What happened to an instruction of one of the snapshots, and before that to its original.
    std::span<const Event> historyOf(std::size_t snapshot, const Program& module,
                                     OperationId operation) const;
    /// The same by name. Where values are numbered afresh, it means the last that had the name.
    std::span<const Event> historyOf(const std::string& name) const;
    /// "added by cse in simplification"
    std::string describe(const DumpedModule& module, const Event& event) const;

    /// There is one summary for each snapshot.
    std::vector<Summary> summaries;
    std::uint32_t firstReadable = 0;
    /// The keys are InstructionIndex::keyOf(). What the first snapshot has counts as added there.
    std::unordered_map<std::string, std::vector<Event>> events;

private:
    using ThreadId = Index<struct PassThreadTag>;

    void followNames(const DumpedModule& module, const std::stop_token& stop);
    void followPairs(const DumpedModule& module, const std::stop_token& stop,
                     const FactReader& readFacts);

    // In a log, an instruction is a thread that runs from each snapshot to its counterpart in the
    // next.
    Table<ThreadId, std::vector<Event>> m_threads;
    std::vector<Table<OperationId, ThreadId>> m_threadsBySnapshot;
    std::unordered_map<std::string, ThreadId> m_threadsByName;
};

} // namespace fixscope::hlo
