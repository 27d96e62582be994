#pragma once

#include "core/formats/hlo/dump/folder.h"
#include "core/ir/program.h"

#include <memory>
#include <stop_token>
#include <unordered_map>

namespace fixscope::hlo {

class Module;

/// Throws InputError, which names the snapshot's file.
std::shared_ptr<const Module> loadSnapshot(const Snapshot& snapshot);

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
        enum class Kind : std::uint8_t { Added, Changed, Removed, Cloned };

        std::uint32_t snapshot = 0;
        Kind kind = Kind::Added;
        /// What changed, the name of the original of a clone, or that of the clone which replaces
        /// it.
        std::string detail = {};
    };

    /// After a stop, the log is incomplete.
    explicit PassLog(const DumpedModule& module, const std::stop_token& stop = {});

    /// What happened to an instruction of one of the snapshots, and before that to its original.
    std::span<const Event> historyOf(const Module& module, OperationId operation) const;
    /// "added by cse in simplification"
    std::string describe(const DumpedModule& module, const Event& event) const;

    /// There is one summary for each snapshot.
    std::vector<Summary> summaries;
    std::uint32_t firstReadable = 0;
    /// The keys are InstructionIndex::keyOf(). What the first snapshot has counts as added there.
    std::unordered_map<std::string, std::vector<Event>> events;
};

} // namespace fixscope::hlo
