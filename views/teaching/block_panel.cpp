// The inside of a block under a dense analysis: its equations, and the fact at each instruction.

#include "core/debug/narrator.h"
#include "core/teaching/block_story.h"
#include "views/panels/set_changes.h"
#include "views/teaching/feature.h"
#include "views/widgets/row_list.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QAction>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>
#include <QVBoxLayout>

namespace fixscope {
namespace {

/// A longer block is gone through in the background.
constexpr std::uint32_t longestToldAtOnce = 1000;

class BlockPanel : public Panel {
public:
    /// `maySolve` is whether it may offer to solve a recorded run again.
    BlockPanel(Document& document, bool maySolve)
        : Panel(document, "Block"), m_title(makeParagraph({}, "muted")),
          m_equations(new QVBoxLayout), m_card(makeCard(m_equations)),
          m_solve(makeButton("Solve it again", "",
                             [&document] { document.setOptions(document.run()->options); })),
          m_list(new RowList(document, "Facts at each instruction")), m_maySolve(maySolve) {
        m_title->setAccessibleName("Block");
        m_title->setContentsMargins(11, 8, 11, 6);
        m_equations->setSpacing(2);
        for (QLabel*& label : m_labels) {
            m_equations->addWidget(label = makeParagraph());
        }
        m_equations->insertSpacing(2, 8);
        m_equations->addStretch(1);
        m_labels[1]->setAccessibleName("Join equation");
        m_labels[3]->setAccessibleName("Transfer equation");
        auto* inset = new QVBoxLayout;
        inset->setContentsMargins(11, 0, 11, 8);
        inset->addWidget(m_card);
        inset->addWidget(m_solve);
        column().addWidget(m_title);
        column().addLayout(inset, 4);
        column().addWidget(m_list, 5);
        refreshOn({&Document::cursorChanged, &Document::selectionChanged,
                   &Document::functionChanged, &Document::lookChanged});
        connect(&document, &Document::sessionOpened, &m_job, &Job::cancel);
        connect(m_list, &RowList::picked, this, [this, &document](int position) {
            if (const OperationId operation = m_list->rows().at(position).row.operation) {
                document.goTo(operation);
            }
        });
    }

    Job& job() { return m_job; }

private:
    /// The selected block, or else the one that the step visited, or else the one that is next.
    BlockId chosenBlock() const {
        const Trace& trace = document().trace();
        const OperationId next = trace.end() > 0 ? trace.anchorOf(1).operation : OperationId();
        for (const OperationId operation :
             {document().selection(), document().currentOperation(), next}) {
            if (operation && document().program().operations[operation].block) {
                return document().program().operations[operation].block;
            }
        }
        return document().program().functions[document().function()].blocks.front();
    }

    void refresh() override {
        const BlockId block = chosenBlock();
        m_job.cancel();
        if (denseProblemOf(document().trace()) == nullptr) {
            showStory(block, std::make_shared<const BlockStory>());
        } else if (document().program().blocks[block].operations.size() <= longestToldAtOnce) {
            showStory(block, std::make_shared<const BlockStory>(
                                 tellBlock(document().history(), block, document().cursor())));
        } else {
            m_job.start({}, [this, block, run = document().run(),
                             moment = document().cursor()](const std::stop_token&) {
                return
                    [this, block,
                     story = makeBulky<const BlockStory>(tellBlock(run->history, block, moment))] {
                        showStory(block, story);
                    };
            });
        }
    }

    void showStory(BlockId block, const std::shared_ptr<const BlockStory>& told) {
        const BlockStory& story = *told;
        const dense::Problem* problem = denseProblemOf(document().trace());
        const bool isRecorded = problem == nullptr && hasBlockFacts(document().trace());
        const QString name = toQt(document().program().name(document().program().label(block)));
        QString title = isRecorded           ? "This run was recorded, which keeps no equations."
                        : problem == nullptr ? "This analysis keeps no facts on blocks."
                        : story.equations.empty() ? name + " has no facts in this run."
                        : story.step == 0         ? name + " has not been visited yet."
                                          : name + ", as visited at step " + grouped(story.step);
        const bool countsRegisters = problem != nullptr && problem->traits.countsRegisters;
        if (countsRegisters && !story.points.empty()) {
            title +=
                ". Register pressure " +
                grouped(
                    std::ranges::max(story.points, {}, &BlockStory::Point::registers).registers) +
                '.';
        }
        m_title->setText(title);
        m_solve->setVisible(isRecorded && m_maySolve);
        m_card->setVisible(!story.equations.empty());
        showEquations(story);
        showPoints(told, countsRegisters);
    }

    void showEquations(const BlockStory& story) {
        const Theme& theme = document().theme();
        for (std::size_t index = 0; const auto& [cell, lines] : story.equations) {
            QStringList written;
            for (const std::string& line : lines) {
                written << "= " + toQt(line);
            }
            m_labels[index]->setFont(theme.heading);
            m_labels[index++]->setText(toQt(Narrator(document().history()).name(cell)));
            m_labels[index]->setFont(theme.code);
            m_labels[index++]->setText(written.join('\n'));
        }
    }

    void showPoints(const std::shared_ptr<const BlockStory>& story, bool countsRegisters) {
        const std::vector<BlockStory::Point>& points = story->points;
        const auto selected = std::ranges::find_if(points, [&](const BlockStory::Point& point) {
            return point.change.operation && point.change.operation == document().selection();
        });
        const int selectedRow =
            selected == points.end() ? -1 : 2 * static_cast<int>(selected - points.begin()) + 1;
        // Facts and instructions take turns, with a fact at each end.
        const std::size_t count = points.empty() ? 0 : 2 * points.size() - 1;
        m_list->rows().reset(count, [=, this](int position) {
            const auto& [fact, registers, change] =
                story->points[static_cast<std::size_t>(position) / 2];
            ListRow item;
            if (position % 2 == 0) {
                item.row.chips = {{toQt(fact), registers == 0 ? Tone::Absent : Tone::Precise}};
                item.row.note = countsRegisters ? grouped(registers) + " live" : "";
            } else {
                item.row.tokens = document().program().tokens(change.operation, Verbosity::Brief);
                item.row.operation = change.operation;
                item.row.note = addedAndRemoved(change.added, change.removed);
                item.look =
                    position == selectedRow ? ListRow::Look::Selected : ListRow::Look::Plain;
            }
            item.toolTip = item.row.text().trimmed();
            return item;
        });
        if (selectedRow >= 0) {
            m_list->bringIntoSight(selectedRow);
        }
    }

    QLabel* m_title;
    QVBoxLayout* m_equations;
    /// The name and then the lines of each of the two equations.
    std::array<QLabel*, 4> m_labels{};
    QScrollArea* m_card;
    QToolButton* m_solve;
    RowList* m_list;
    bool m_maySolve;
    Job m_job;
};

void addPressure(Workbench& bench, BlockPanel& panel) {
    Job* job = &bench.addJob("Counting");
    QAction* command =
        bench.addCommand(Workbench::Menu::Run, "Go to Highest Register Pressure", {}, [&, job] {
            Document& document = bench.document();
            job->start({}, [&, run = document.run(), function = document.function(),
                            moment = document.cursor()](const std::stop_token& stop) {
                return [&, peak = findPeak(run->history, function, moment, stop)] {
                    document.goTo(peak.operation);
                    Docks::raise(panel);
                    bench.showStatus("At most " + counted(peak.registers, "variable") +
                                     " live at once in this function, first here.");
                };
            });
        });
    command->setVisible(false);
    QObject::connect(&bench.document(), &Document::runChanged, &panel, [&bench, job, command] {
        const dense::Problem* problem = denseProblemOf(bench.document().trace());
        job->cancel();
        command->setVisible(problem != nullptr && problem->traits.countsRegisters);
    });
}

} // namespace

void addBlockPanel(Workbench& bench) {
    auto* panel = new BlockPanel(bench.document(), true);
    bench.addPanel(panel, Workbench::Side::LeftTab, false);
    bench.docks().addTwin(*panel, [](Document& other) { return new BlockPanel(other, false); });
    bench.watch(panel->job(), "Going through the block");
    addPressure(bench, *panel);
    QObject::connect(&bench.document(), &Document::runChanged, panel,
                     [&bench, panel, wasDense = false]() mutable {
                         const Trace& trace = bench.document().trace();
                         const bool isDense = denseProblemOf(trace) != nullptr;
                         if (!isDense) {
                             panel->parentWidget()->setVisible(hasBlockFacts(trace));
                         } else if (!wasDense) {
                             Docks::raise(*panel);
                         }
                         wasDense = isDense;
                     });
}

} // namespace fixscope
