#include "views/extensions/hlo/dump_model.h"

#include "core/formats/pass_log/log.h"
#include "core/open/open.h"
#include "core/run/pass_facts.h"
#include "core/support/system/file.h"

#include <QScopedValueRollback>
#include <algorithm>
#include <filesystem>

namespace fixscope {
namespace {

/// A log reads every snapshot. For a module with more text than this, it waits to be asked for.
constexpr std::uintmax_t eagerLogBytes = std::uintmax_t{64} << 20U;

/// The nearest snapshot in one direction that can be read. It moves `at` there.
std::shared_ptr<const Program> neighbourOf(const hlo::DumpedModule& module, std::size_t& at,
                                           int direction) {
    while (direction < 0 ? at-- != 0 : ++at != module.snapshots.size()) {
        try {
            return hlo::loadSnapshot(module.snapshots[at]);
        } catch (const InputError&) {
            continue; // The list of passes says what is wrong with it.
        }
    }
    return {};
}

DumpModel::Neighbours neighboursOf(const Program& opened, const hlo::DumpedModule& module,
                                   std::size_t snapshot, const std::stop_token& stop) {

    DumpModel::Neighbours found{.beforeAt = snapshot};
    found.before = neighbourOf(module, found.beforeAt, -1);
    if (found.before && !stop.stop_requested()) {
        found.difference.emplace(*found.before, opened);
    }
    if (const auto next = stop.stop_requested() ? nullptr : neighbourOf(module, snapshot, 1)) {
        found.removedNext = hlo::Difference(opened, *next).removed;
    }
    return found;
}

} // namespace

std::shared_ptr<const Program> DumpModel::openedModule() const {
    const Run& run = *m_document.run();

    const bool isDumped = run.program->compiled.empty() ? run.program->as<hlo::Module>() != nullptr
                                                        : pass_log::recognises(run.input->bytes);
    return isDumped ? run.program : nullptr;
}

/// Others may hear of a new run before takeRun() does, and must not be told of the old module.
const DumpModel::Neighbours* DumpModel::neighbours() const {
    return m_neighbours && m_described.lock() == openedModule() ? m_neighbours.get() : nullptr;
}

void DumpModel::takeRun(const QString& openedPath) {
    const auto opened = openedModule();
    if (opened && m_described.lock() == opened) {
        return followFacts(); // Only the options have changed.
    }
    m_described = opened;
    m_neighbours.reset();
    const std::string path = m_document.run()->input->path;
    const std::string choice = m_document.run()->input->options.prepare;
    const bool isLog = opened && !opened->compiled.empty() && path != "-";
    const std::string directoryPath =
        isLog ? path : std::filesystem::absolute(path).parent_path().string();
    std::error_code isNoDirectory;
    const bool isDirectoryOpened =
        std::filesystem::equivalent(openedPath.toStdString(), directoryPath, isNoDirectory);
    if (!opened || m_document.run()->isRecorded ||
        !(isLog || isDirectoryOpened || hlo::isNamedByXla(path))) {
        directoryJob.cancel();
        m_subject = {};
        adopt({}, {});
        emit changed();
        return;
    }

    const auto arrival = std::exchange(m_arrival, {});
    const bool isExpected =
        arrival && arrival->path == path && arrival->choice == choice && m_directory;
    if (isExpected) {
        adopt(m_directory, m_directory->find(path, choice).value_or(m_place));
        const QScopedValueRollback isSelecting(m_isSelecting, true);
        if (arrival->operation && arrival->selects) {
            m_document.goTo(arrival->operation);
        } else if (arrival->operation) {
            m_document.showFunction(opened->functionOf(arrival->operation));
        }
    } else if (m_directory && !m_directory->find(path, choice)) {
        adopt({}, {});
    }
    if (!isExpected || !m_subject.module) {
        takeSelection();
    }
    emit changed();

    // A file that was opened in any other way may be from a new compilation, so list afresh.
    directoryJob.start(
        directoryPath,
        [=, this,
         known = isExpected ? m_directory : nullptr](const std::stop_token& stop) -> Job::Delivery {
            const auto directory =
                known ? known : std::make_shared<const hlo::DumpDirectory>(directoryPath);
            const auto place = directory->find(path, choice);
            const auto neighbours =
                place ? std::make_shared<const Neighbours>(neighboursOf(
                            *opened, directory->modules[place->module], place->snapshot, stop))
                      : nullptr;
            return [=, this] {
                m_neighbours = neighbours;
                adopt(place ? directory : nullptr, place.value_or(hlo::DumpDirectory::Place()));
                m_subject.snapshot = m_subject.module == opened ? snapshot() : m_subject.snapshot;
                emit changed();
                emit m_document.lookChanged();
            };
        });
}

/// The history of a log tells of facts, so it is read again for another analysis.
void DumpModel::followFacts() {
    const RunOptions& options = m_document.run()->options;
    if (m_directory && module().snapshots.front().log &&
        m_followed != std::pair(options.analysis, options.rules)) {
        logJob.cancel();
        m_log.reset();
        needLog();
        emit changed();
    }
}

void DumpModel::adopt(std::shared_ptr<const hlo::DumpDirectory> directory,
                      hlo::DumpDirectory::Place place) {
    const bool hadDirectory = m_directory != nullptr;
    const bool isNewModule = directory != m_directory || place.module != m_place.module;
    m_directory = std::move(directory);
    m_place = place;
    if (isNewModule) {
        logJob.cancel();
        bufferJob.cancel();
        m_log.reset();
        m_buffers.reset();
        m_afterLog = {};
        m_wanted = place.snapshot;
    }
    if (isNewModule && m_directory) {
        std::uintmax_t bytes = 0;
        for (const hlo::Snapshot& snapshot : module().snapshots) {
            bytes += snapshot.fileBytes;
        }
        if (bytes <= eagerLogBytes) {
            needLog();
        }
    }
    if (hadDirectory != (m_directory != nullptr)) {
        emit directoryChanged();
    }
}

void DumpModel::takeSelection() {
    if (m_isSelecting) {
        return;
    }
    const OperationId selection = m_document.selection();
    const auto opened = openedModule();
    const bool isInstruction = opened && selection && opened->operations[selection].hasResult;
    m_subject = isInstruction ? Subject{opened, selection, snapshot()} : Subject();
    if (m_directory) {
        emit changed();
    }
}

void DumpModel::chooseRemoved(OperationId operation) {
    m_subject = {m_neighbours->before, operation, m_neighbours->beforeAt};
    const QScopedValueRollback isSelecting(m_isSelecting, true);
    m_document.goTo(hlo::follow(*m_subject.module, operation, *openedModule()));
    emit changed();
}

std::span<const hlo::PassLog::Event> DumpModel::history() const {
    return m_log && m_subject.module
               ? m_log->historyOf(m_subject.snapshot, *m_subject.module, m_subject.operation)
               : std::span<const hlo::PassLog::Event>();
}

void DumpModel::openModule(std::size_t module) {
    const hlo::Snapshot& last = m_directory->modules[module].snapshots.back();
    const RunOptions& shown = m_document.run()->options;
    m_document.open(last.path, {.prepare = last.choice},
                    {shown.analysis, shown.rules, shown.order});
}

void DumpModel::openSnapshot(std::size_t snapshot) {
    // With nothing selected, the place to keep is the computation, which a pass may rename.
    const auto opened = openedModule();
    const Subject from = m_subject.module
                             ? m_subject
                             : Subject{opened, opened->functions[m_document.function()].header};
    load(
        snapshot,
        [from](const Program& to) { return hlo::follow(*from.module, from.operation, to); },
        m_subject.module != nullptr);
}

void DumpModel::moveBy(int distance) {
    const std::size_t from = m_document.job().isRunning() ? m_wanted : snapshot();
    const auto last = static_cast<std::int64_t>(module().snapshots.size()) - 1;
    const auto to = static_cast<std::size_t>(
        std::clamp<std::int64_t>(static_cast<std::int64_t>(from) + distance, 0, last));
    if (to != from) {
        openSnapshot(to);
    }
}

void DumpModel::showBuffer(const hlo::Buffer& buffer) {
    const Finder finder = [name = buffer.instruction](const Program& module) {
        return hlo::InstructionIndex(module.require<hlo::Module>()).find(name);
    };
    if (snapshot() + 1 != module().snapshots.size()) {
        m_subject = {};
        load(module().snapshots.size() - 1, finder, true);
    } else if (const OperationId operation = finder(*openedModule())) {
        m_document.goTo(operation);
    }
}

void DumpModel::load(std::size_t snapshot, const Finder& finder, bool selects) {
    m_wanted = snapshot;
    // Pins, picked tasks and a chosen function are about one text, and may not fit another.
    const RunOptions& shown = m_document.run()->options;
    const RunOptions options{.analysis = shown.analysis,
                             .rules = shown.rules,
                             .order = shown.order,
                             .maxSteps = shown.maxSteps,
                             .script = shown.script};
    const std::string path = module().snapshots[snapshot].path;
    const std::string choice = module().snapshots[snapshot].choice;
    m_arrival = std::make_shared<Arrival>(Arrival{path, choice, selects});
    m_document.load(path, Document::Place::Kept,
                    [=, arrival = m_arrival](const std::stop_token& stop) {
                        Session session = openFile(path, {.prepare = choice}, options, stop);
                        const Program& read = *session.runs.front()->program;
                        if (!choice.empty() || read.as<hlo::Module>() != nullptr) {
                            arrival->operation = finder(read);
                        }
                        return session;
                    });
}

void DumpModel::needLog(const std::function<void()>& then) {
    if (m_log) {
        return then ? then() : void();
    }
    m_afterLog = then;
    if (logJob.isRunning()) {
        return;
    }
    const RunOptions& options = m_document.run()->options;
    m_followed = {options.analysis, options.rules};
    logJob.start(module().name, [this, module = module(), options](const std::stop_token& stop) {
        return [this, log = std::make_shared<const hlo::PassLog>(module, stop,
                                                                 factReaderFor(options, stop))] {
            m_log = log;
            emit changed();
            if (const auto then = std::exchange(m_afterLog, {})) {
                then();
            }
        };
    });
}

void DumpModel::needBuffers() {
    const std::string path = module().bufferAssignment;
    if (m_buffers || bufferJob.isRunning() || path.empty()) {
        return;
    }
    bufferJob.start(path, [this, path](const std::stop_token& /*stop*/) {
        return [this, buffers = std::make_shared<const hlo::BufferAssignment>(readFile(path))] {
            m_buffers = buffers;
            emit changed();
        };
    });
}

} // namespace fixscope
