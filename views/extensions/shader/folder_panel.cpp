#include "views/extensions/shader/folder_panel.h"

#include "core/lint/lint.h"
#include "core/run/results.h"
#include "views/widgets/row_list.h"
#include "views/widgets/text.h"

#include <QDir>
#include <QVBoxLayout>
#include <fmt/format.h>

namespace fixscope {
namespace {

class FolderPanel : public Panel {
public:
    explicit FolderPanel(Workbench& bench)
        : Panel(bench.document(), "Files"), m_bench(bench),
          m_list(new RowList(document(), "Files of the folder")) {
        column().addWidget(m_list);
        m_list->setPlaceholder("Open a folder of shaders to see the findings of all its files.");
        refreshOn({});
        bench.watch(m_job, "Checking the folder");
        connect(m_list, &RowList::picked, this,
                [this](int position) { open(m_items[static_cast<std::size_t>(position)]); });
        connect(&document(), &Document::runChanged, this, &FolderPanel::takeRun);
        connect(&document(), &Document::findingsChanged, this, &FolderPanel::selectWanted);
        bench.addOpener([this](const QString& path) {
            const bool isOurs = isShaderFolder(path.toStdString());
            if (isOurs && m_bench.mayLeave()) {
                m_folder = path;
                m_request = m_bench.request();
                check(true);
            }
            return isOurs;
        });
    }

protected:
    void refresh() override {
        m_list->rows().reset(m_items.size(), [this](int position) {
            return rowOf(m_items[static_cast<std::size_t>(position)]);
        });
        emit headingChanged("Files", m_report
                                         ? counted(m_report->entries.size(), "finding") + " in " +
                                               counted(m_report->checkedFiles.size(), "file")
                                         : "");
    }

private:
    /// A row: a file, or one of its findings.
    struct Item {
        std::string file;
        /// The module to open for it, which for a header is a shader that includes it.
        std::string module;
        const LintReport::Entry* finding = nullptr;
        std::size_t findingCount = 0;
        std::string failure = {};
    };

    void check(bool opensFirst) {
        const std::string folder = m_folder.toStdString();
        m_job.start(folder, [=, this, request = m_request](const std::stop_token& stop) {
            auto report = std::make_shared<const LintReport>(
                lint({folder}, {request.read, request.options, stop}));
            return [=, this] {
                list(report);
                if (opensFirst && report->checkedFiles.empty()) {
                    m_bench.showError(toQt(report->failures.empty()
                                               ? "Nothing here can be checked."
                                               : report->failures.front().message));
                } else if (opensFirst) {
                    m_comesForward = true;
                    const auto first = std::ranges::find_if(
                        m_items, [](const Item& item) { return item.finding != nullptr; });
                    open(first != m_items.end()
                             ? *first
                             : Item{report->checkedFiles.front(), report->checkedFiles.front()},
                         false);
                }
            };
        });
    }

    /// The files with findings come first, then those that could not be checked, then the rest.
    void list(const std::shared_ptr<const LintReport>& report) {
        m_report = report;
        m_wanted = nullptr;
        m_items.clear();
        std::map<std::string, std::vector<const LintReport::Entry*>> byFile;
        for (const LintReport::Entry& entry : report->entries) {
            byFile[QFileInfo::exists(toQt(entry.remark.file)) ? entry.remark.file : entry.module]
                .push_back(&entry);
        }
        for (auto& [file, findings] : byFile) {
            std::ranges::stable_sort(
                findings, {}, [](const LintReport::Entry* entry) { return entry->remark.line; });
            m_items.push_back({file, findings.front()->module, nullptr, findings.size()});
            for (const LintReport::Entry* finding : findings) {
                m_items.push_back({file, finding->module, finding});
            }
        }
        for (const auto& [module, message] : report->failures) {
            m_items.push_back({module, module, nullptr, 0, message});
        }
        for (const std::string& file : report->checkedFiles) {
            if (!byFile.contains(file)) {
                m_items.push_back({file, file});
            }
        }
        refresh();
    }

    ListRow rowOf(const Item& item) const {
        const QColor alarm = document().theme().alarm.ink;
        ListRow shown;
        if (const LintReport::Entry* finding = item.finding) {
            shown.indent = 1;
            shown.row.tokens = {{TokenKind::Faint, fmt::format("{:>4}  ", finding->remark.line)},
                                {TokenKind::Plain, finding->kind}};
            shown.row.chips = {{toQt(severityName(finding->severity)),
                                Tone::Absent,
                                {},
                                finding->severity == Severity::Warning}};
            shown.toolTip = typeset(finding->remark.text);
            return shown;
        }
        const QString name =
            QDir(m_folder).relativeFilePath(QFileInfo(toQt(item.file)).absoluteFilePath());
        shown.row.tokens = {{TokenKind::Name, name.toStdString()}};
        shown.row.note = !item.failure.empty()    ? "not checked"
                         : item.findingCount == 0 ? ""
                                                  : counted(item.findingCount, "finding");
        shown.row.stripe = item.failure.empty() ? QColor() : alarm;
        shown.row.isDim = item.failure.empty() && item.findingCount == 0;
        shown.toolTip = item.failure.empty() ? name : toQt(item.failure);
        const bool isOpen = document().hasRun() && document().run()->input->path == item.file;
        shown.look = isOpen ? ListRow::Look::Current : ListRow::Look::Plain;
        return shown;
    }

    void open(const Item& item, bool asks = true) {
        m_wanted = item.finding;
        Workbench::Request request{toQt(item.module), m_request.read, m_request.options};
        if (item.finding != nullptr) {
            const ReadOptions& options = item.finding->options;
            request.read.stage = options.stage;
            request.read.entry = options.entry;
            std::ranges::copy(item.finding->permutation, std::back_inserter(request.read.defines));
        }
        const Run* run = document().run().get();
        if (run != nullptr && run->input->path == item.module &&
            (item.finding == nullptr || run->input->options == request.read) && asks) {
            selectWanted();
        } else if (asks) {
            m_bench.open(request);
        } else {
            document().open(item.module, request.read, request.options);
        }
    }

    void selectWanted() {
        if (m_wanted == nullptr || !document().findings() ||
            document().run()->input->path != m_wanted->module) {
            return;
        }
        const LintReport::Entry& wanted = *std::exchange(m_wanted, nullptr);
        const Program& program = document().program();
        for (const RunFinding& each : document().findings()->found) {
            const SourcePosition source = program.source(each.finding.operation);
            const bool isThere =
                wanted.remark.isInSource
                    ? source.line == wanted.remark.line && source.file == wanted.remark.file
                    : program.line(each.finding.operation) == wanted.remark.line;
            if (isThere && each.finding.kind == wanted.kind) {
                return document().goTo(each.finding.operation);
            }
        }
    }

    void takeRun(Document::Place place) {
        const Run& run = *document().run();
        const bool isNewModule = std::exchange(m_program, run.program).lock() != run.program;
        if (!m_report) {
            return;
        }
        const auto isOpen = [&](const Item& item) {
            return item.module == run.input->path || item.file == run.input->path;
        };
        if (place == Document::Place::Fresh && std::ranges::none_of(m_items, isOpen)) {
            m_job.cancel();
            m_items.clear();
            m_report = nullptr;
            m_wanted = nullptr;
            refresh();
            parentWidget()->hide();
        } else if (place == Document::Place::Fresh) {
            // Source comes forward for each shader, but the user is working down this list.
            if (std::exchange(m_comesForward, false) || hasFocus() || m_list->hasFocus()) {
                Docks::raise(*this);
            }
            selectWanted();
        } else if (isNewModule && !m_bench.isWindowModified()) {
            // The file has been saved.
            check(false);
        }
    }

    Workbench& m_bench;
    RowList* m_list;
    QString m_folder;
    Workbench::Request m_request;
    std::shared_ptr<const LintReport> m_report;
    std::vector<Item> m_items;
    /// The finding to select once its module's findings are known.
    const LintReport::Entry* m_wanted = nullptr;
    std::weak_ptr<const Program> m_program;
    bool m_comesForward = false;
    Job m_job;
};

} // namespace

void addShaderFolders(Workbench& bench) {
    bench.addPanel(new FolderPanel(bench), Workbench::Side::LeftTab, false);
}

} // namespace fixscope
