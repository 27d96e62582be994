#pragma once

#include "core/formats/hlo/dump/buffers.h"
#include "core/formats/hlo/dump/difference.h"
#include "core/formats/hlo/dump/pass_log.h"
#include "views/shell/document.h"

namespace fixscope {

/// The dump folder around the document's file, and the way from one of its snapshots to another.
/// Everything is read in the background, so each pointer is null until its part has arrived.
class DumpModel : public QObject {
    Q_OBJECT

public:
    /// How the open snapshot differs from the ones on either side.
    struct Neighbours {
        std::shared_ptr<const Program> before = {};
        std::size_t beforeAt = 0;
        /// None for the first snapshot.
        std::optional<hlo::Difference> difference;
        /// What the next pass removes, in ascending order.
        std::vector<OperationId> removedNext;
    };
    /// The instruction that the user chose, in the snapshot where they chose it. It outlasts the
    /// pass that removes it, so that going back finds it again.
    struct Subject {
        std::shared_ptr<const Program> module;
        OperationId operation;
        std::size_t snapshot = 0;
    };

    explicit DumpModel(Document& document) : m_document(document) {}

    /// Call it for each new run. A file counts as part of a dump if XLA named it, or if its folder
    /// was what the user opened.
    void takeRun(const QString& openedPath);
    void takeSelection();

    const hlo::DumpDirectory* directory() const { return m_directory.get(); }
    /// Call these two only while there is a directory.
    const hlo::DumpedModule& module() const { return m_directory->modules[m_place.module]; }
    std::size_t snapshot() const { return m_place.snapshot; }
    const Neighbours* neighbours() const;
    const hlo::PassLog* log() const { return m_log.get(); }
    const hlo::BufferAssignment* buffers() const { return m_buffers.get(); }
    const Subject& subject() const { return m_subject; }
    /// What the passes did to the subject. Empty without a log.
    std::span<const hlo::PassLog::Event> history() const;

    void openModule(std::size_t module);
    /// Keeps the run's options, and the selection as nearly as the other snapshot allows.
    void openSnapshot(std::size_t snapshot);
    /// Counts from the snapshot that is being opened, so that quick presses add up.
    void moveBy(int distance);
    /// Opens the last snapshot, which the buffers are about, at one of its instructions.
    void showBuffer(const hlo::Buffer& buffer);
    /// Makes an instruction that the open snapshot no longer has the subject.
    void chooseRemoved(OperationId operation);

    /// These do nothing if the part is there or on its way. `then` runs once the log is there.
    void needLog(const std::function<void()>& then = {});
    void needBuffers();

    Job directoryJob;
    Job logJob;
    Job bufferJob;

signals:
    void changed();
    /// There is a folder where there was none, or the other way round.
    void directoryChanged();

private:
    /// Finds what to select in a snapshot that has just been read.
    using Finder = std::function<OperationId(const Program&)>;

    void followFacts();
    void load(std::size_t snapshot, const Finder& finder, bool selects);
    void adopt(std::shared_ptr<const hlo::DumpDirectory> directory,
               hlo::DumpDirectory::Place place);
    std::shared_ptr<const Program> openedModule() const;

    Document& m_document;
    std::shared_ptr<const hlo::DumpDirectory> m_directory;
    hlo::DumpDirectory::Place m_place;
    std::size_t m_wanted = 0;
    std::weak_ptr<const Program> m_described;
    /// The analysis and the rules whose facts the log follows.
    std::pair<std::string, std::string> m_followed;
    std::shared_ptr<const Neighbours> m_neighbours;
    std::shared_ptr<const hlo::PassLog> m_log;
    std::function<void()> m_afterLog;
    std::shared_ptr<const hlo::BufferAssignment> m_buffers;
    Subject m_subject;

    /// Where to go once a snapshot that we asked for is open. Its loader finds the operation.
    struct Arrival {
        std::string path;
        std::string choice;
        bool selects = false;
        OperationId operation = {};
    };
    std::shared_ptr<Arrival> m_arrival;
    bool m_isSelecting = false;
};

} // namespace fixscope
