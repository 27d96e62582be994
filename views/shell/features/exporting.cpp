#include "views/export/export.h"
#include "views/graph/graph_panel.h"
#include "views/shell/dialogs.h"
#include "views/shell/features/features.h"
#include "views/shell/user_files.h"
#include "views/widgets/text.h"

#include <QInputDialog>
#include <QMenu>
#include <QRegularExpression>

namespace fixscope {
namespace {

constexpr Moment slidesOffered = 60;

QString askForFile(Workbench& bench, const QString& title, const QStringList& filters) {
    return askWhereToSave(
        bench, title, moduleNameWith(bench, filters.front().section("*.", 1).chopped(1)), filters);
}

void exportTo(Workbench& bench, Job& job, const QString& path, Moments moments) {
    const auto scene = bench.panels().graph.model().scene();
    if (path.isEmpty()) {
        return;
    }
    if (!bench.panels().graph.model().isCurrent()) {
        return bench.showError("Nothing was exported, since the graph is not laid out yet.");
    }
    moments.last = std::min(moments.last, scene->run->trace.end());
    moments.first = std::min(moments.first, moments.last);
    saveOutput(bench, job, path,
               [=, wholeScene = bench.panels().graph.model().wholeScene(),
                isDark = bench.document().theme().isDark](const OutputPolicy& policy,
                                                          const std::stop_token& stop) {
                   if (namesTable(path)) {
                       exportTable(*scene->run, moments, path, policy, stop);
                   } else if (const auto whole = wholeScene(stop); !stop.stop_requested()) {
                       exportPictures(*whole, Theme(isDark), moments, path, policy, stop);
                   }
               });
}

std::optional<Moments> askForSteps(Workbench& bench) {
    const Moment last = std::min(slidesOffered, bench.document().trace().end());
    const QString range = QInputDialog::getText(&bench, "Export Steps", "From which step to which?",
                                                QLineEdit::Normal, QString("0..%1").arg(last));
    const auto match = QRegularExpression(R"(^\s*(\d+)\D+(\d+)\s*$)").match(range);
    if (!match.hasMatch() && !range.isEmpty()) {
        bench.showError("Write the steps as two numbers, such as 0..20.");
    }
    return match.hasMatch()
               ? std::optional(Moments{match.captured(1).toUInt(), match.captured(2).toUInt()})
               : std::nullopt;
}

} // namespace

void addExporting(Workbench& bench) {
    using enum Workbench::Menu;
    Job* job = &bench.addJob("Exporting");
    bench.menu(File).addSeparator();
    bench.addCommand(File, "Export &Graph…", QKeySequence("Ctrl+E"), [&bench, job] {
        const Moment moment = bench.document().cursor();
        exportTo(bench, *job,
                 askForFile(bench, "Export Graph",
                            {"SVG (*.svg)", "PNG (*.png)", "PDF (*.pdf)", "Graphviz (*.dot)"}),
                 {moment, moment});
    });
    bench.addCommand(File, "Export Steps as Sli&des…", {}, [&bench, job] {
        if (const auto steps = askForSteps(bench)) {
            exportTo(bench, *job, askForFile(bench, "Export Steps", {"PDF (*.pdf)"}), *steps);
        }
    });
    bench.addCommand(File, "Export Iteration &Table…", {}, [&bench, job] {
        exportTo(bench, *job,
                 askForFile(bench, "Export Iteration Table",
                            {"Markdown (*.md)", "LaTeX (*.tex)", "CSV (*.csv)"}),
                 {0, bench.document().trace().end()});
    });
    bench.menu(File).addSeparator();
    bench.addCommand(
        File, "&Quit", QKeySequence("Ctrl+Q"), [&bench] { bench.close(); },
        Workbench::Need::Nothing);
}

} // namespace fixscope
