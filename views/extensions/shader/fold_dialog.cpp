#include "views/extensions/shader/fold_dialog.h"

#include "core/analyses/ccp/ccp.h"
#include "core/analyses/ccp/folding.h"
#include "core/formats/spirv/source_text.h"
#include "views/shell/dialogs.h"
#include "views/shell/user_files.h"
#include "views/widgets/row_list.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QCheckBox>
#include <QDialog>
#include <QGridLayout>
#include <QLabel>
#include <QScrollBar>
#include <QToolButton>

namespace fixscope {
namespace {

/// A module before and after, with their instructions paired. Either of a pair may be none.
struct Folding {
    struct Pair {
        OperationId before;
        OperationId after;
        bool differs = false;
    };

    Folding(std::shared_ptr<const Run> solved, spirv::Substituted substituted)
        : run(std::move(solved)), count(substituted.count), after(std::move(substituted.words)) {
        const auto& before = run->program->require<spirv::Module>();
        std::uint32_t next = 0;
        for (std::size_t position = 0; const OperationId origin : substituted.origins) {
            const OperationId written(position++);
            for (; origin && next < origin.value; ++next) {
                all.push_back({OperationId(next), {}, true});
            }
            next += origin ? 1U : 0U;
            all.push_back({origin, written,
                           !origin || before.opcode(origin) != after.opcode(written) ||
                               !std::ranges::equal(before.instruction(origin).arguments,
                                                   after.instruction(written).arguments)});
        }
        // Each change is shown under the function and the block that it is in.
        std::array<std::optional<Pair>, 2> headings;
        for (const Pair& pair : all) {
            if (pair.differs) {
                for (std::optional<Pair>& heading : headings) {
                    if (heading) {
                        changes.push_back(*std::exchange(heading, std::nullopt));
                    }
                }
                changes.push_back(pair);
            } else if (before.opcode(pair.before) == spv::OpFunction) {
                headings = {pair, std::nullopt};
            } else if (before.opcode(pair.before) == spv::OpLabel) {
                headings[1] = pair;
            }
        }
        after.names();
    }

    std::shared_ptr<const Run> run;
    std::size_t count;
    spirv::Module after;
    std::vector<Pair> all;
    std::vector<Pair> changes;
};

class FoldDialog : public QDialog {
public:
    FoldDialog(Workbench& bench, Job& job, std::shared_ptr<const Folding> folding)
        : QDialog(&bench), m_bench(bench), m_job(job), m_folding(std::move(folding)),
          m_before(new RowList(bench.document(), "Before folding")),
          m_after(new RowList(bench.document(), "After folding")),
          m_whole(makeButton("Whole module", "tab", [this] { fill(); })),
          m_keepsSource(new QCheckBox("Keep the source text")) {
        setWindowTitle("Fold Constants");
        setAttribute(Qt::WA_DeleteOnClose);
        resize(bench.size() * 0.8);
        m_whole->setCheckable(true);
        QLabel* summary = makeLabel(m_folding->count == 0
                                        ? "There is nothing to fold, so the module is unchanged."
                                        : counted(m_folding->count, "constant") + " substituted.");
        summary->setAccessibleName("What was folded");
        auto* bar = new QHBoxLayout;
        bar->addWidget(summary, 1);
        bar->addWidget(m_whole);
        bar->addWidget(m_keepsSource);
        bar->addWidget(makeButton("Save As…", "primary", [this] { save(); }));
        auto* grid = new QGridLayout(this);
        grid->addLayout(bar, 0, 0, 1, 2);
        grid->addWidget(makeLabel("BEFORE", "heading"), 1, 0);
        grid->addWidget(makeLabel("AFTER", "heading"), 1, 1);
        grid->addWidget(m_before, 2, 0);
        grid->addWidget(m_after, 2, 1);
        for (const auto& [list, other] : {std::pair{m_before, m_after}, {m_after, m_before}}) {
            list->setGutter(static_cast<int>(QString::number(m_folding->all.size()).size()));
            connect(list->verticalScrollBar(), &QScrollBar::valueChanged,
                    other->verticalScrollBar(), &QScrollBar::setValue);
            connect(list, &RowList::picked, this, [this](int position) {
                if (const OperationId before = pairs()[static_cast<std::size_t>(position)].before) {
                    m_bench.document().goTo(before);
                }
            });
        }
        connect(&bench.document(), &Document::runChanged, this, &QDialog::close);
        fill();
    }

private:
    const std::vector<Folding::Pair>& pairs() const {
        return m_whole->isChecked() ? m_folding->all : m_folding->changes;
    }

    void fill() {
        m_before->rows().reset(pairs().size(),
                               [this](int position) { return rowAt(position, true); });
        m_after->rows().reset(pairs().size(),
                              [this](int position) { return rowAt(position, false); });
    }

    ListRow rowAt(int position, bool isBefore) const {
        const auto& [before, after, differs] = pairs()[static_cast<std::size_t>(position)];
        const Run& run = *m_folding->run;
        const Program& program = isBefore ? *run.program : m_folding->after;
        const OperationId operation = isBefore ? before : after;
        const Theme& theme = m_bench.document().theme();
        ListRow item;
        if (!operation) {
            item.row.tokens = {{TokenKind::Faint, isBefore ? "" : "removed"}};
            item.indent = 1;
            return item;
        }
        item.row.tokens = program.tokens(operation, Verbosity::Brief);
        if (isBefore && differs) {
            item.row.chips = chipsOf(run.history, operation, run.trace.end());
        }
        if (differs) {
            item.row.stripe = isBefore ? theme.alarm.ink : theme.tone(Tone::Precise).ink;
        }
        item.number = QString::number(program.line(operation));
        const Operation& record = program.operations[operation];
        item.indent = record.block && record.kind != OperationKind::Label ? 1 : 0;
        return item;
    }

    void save() {
        const QString path = askWhereToSave(m_bench, "Save the Folded Module",
                                            moduleNameWith(m_bench, "folded.spv"));
        if (path.isEmpty()) {
            return;
        }
        saveOutput(m_bench, m_job, path,
                   [path, folding = m_folding, keepsSource = m_keepsSource->isChecked()](
                       const OutputPolicy& policy, const std::stop_token&) {
                       const std::vector<spirv::Word> stripped =
                           spirv::withoutSourceText(folding->after);
                       writeOutput(path.toStdString(),
                                   spirv::bytesOf(keepsSource ? folding->after.words() : stripped),
                                   policy);
                   });
        close();
    }

    Workbench& m_bench;
    Job& m_job;
    std::shared_ptr<const Folding> m_folding;
    RowList* m_before;
    RowList* m_after;
    QToolButton* m_whole;
    QCheckBox* m_keepsSource;
};

} // namespace

void showFolding(Workbench& bench, Job& job) {
    const std::shared_ptr<const Run> shown = bench.document().run();
    job.start(
        shown->input->path, [&bench, &job, shown](const std::stop_token& stop) -> Job::Delivery {
            // Pins are left out: what they lead to is supposed, not proven.
            RunOptions options{std::string(ccp::info.name), shown->options.rules};
            options.specializations = shown->options.specializations;
            const auto run = solveAgain(*shown, options, stop);
            if (stop.stop_requested()) {
                return {};
            }
            auto folding =
                std::make_shared<const Folding>(run, foldConstants(*run->program, run->trace));
            return [&bench, &job, folding] {
                if (bench.document().run()->program == folding->run->program) {
                    (new FoldDialog(bench, job, folding))->show();
                }
            };
        });
}

} // namespace fixscope
