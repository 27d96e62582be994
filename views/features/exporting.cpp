#include "views/export/export.h"
#include "views/features/features.h"
#include "views/graph/graph_panel.h"
#include "views/text.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMenu>
#include <QRegularExpression>

namespace fixscope {
namespace {

constexpr Moment slidesOffered = 60;

/// Empty if the user thinks better of it.
QString askForFile(Workbench& bench, const QString& title, const QStringList& filters) {
    QFileDialog dialog(&bench, title);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto takeFilter = [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
    };
    takeFilter(filters.front());
    QObject::connect(&dialog, &QFileDialog::filterSelected, takeFilter);
    dialog.selectFile(QFileInfo(toQt(bench.document().run()->input->path)).baseName());
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

void exportTo(Workbench& bench, Job& job, const QString& path, Moments moments) {
    const auto scene = bench.part<GraphPanel>().model().scene();
    if (path.isEmpty() || !bench.part<GraphPanel>().model().isCurrent()) {
        return;
    }
    moments.last = std::min(moments.last, scene->run->trace.end());
    moments.first = std::min(moments.first, moments.last);
    job.start(path.toStdString(),
              [=, &bench, isDark = bench.document().theme().isDark](const std::stop_token&) {
                  if (namesTable(path)) {
                      exportTable(*scene->run, moments, path);
                  } else {
                      exportPictures(*scene, Theme(isDark), moments, path);
                  }
                  return [&bench, path] { bench.showStatus("Saved " + path); };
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
    auto* job = new Job;
    job->setParent(&bench);
    bench.watch(*job, "Exporting");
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
