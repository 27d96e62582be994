#include "app/commands/open.h"
#include "app/window/commands.h"
#include "app/window/main_window.h"
#include "core/open/open.h"
#include "views/graph/graph_panel.h"
#include "views/widgets/text.h"

#include <QApplication>
#include <QBuffer>
#include <QScreen>
#include <QSettings>
#include <QTemporaryDir>
#include <fmt/format.h>

namespace fixscope {
namespace {

constexpr QSize usualSize(1600, 960);

void openInvoked(Workbench& bench, Invocation invocation) {
    invocation.run.prefersLeading = !invocation.step;
    bench.panels().graph.model().prefer(invocation.graph);
    bench.open({toQt(invocation.file), invocation.read, invocation.run}, [&] {
        bench.document().load(invocation.file, Document::Place::Fresh,
                              [invocation](const std::stop_token& stop) {
                                  Session session = openSession(invocation, stop);
                                  const Run& run = *session.runs.front();
                                  findGraphKind(run.history, invocation.graph);
                                  if (invocation.step) {
                                      session.cursor = invocation.moment(run.trace);
                                  }
                                  return session;
                              });
    });
}

ExitStatus takeScreenshot(Workbench& bench, const Invocation& invocation) {
    QString failure;
    QObject::connect(&bench, &Workbench::errorShown, [&](const QString& text) { failure = text; });
    do {
        QApplication::processEvents(bench.isBusy() ? QEventLoop::WaitForMoreEvents
                                                   : QEventLoop::AllEvents);
    } while (bench.isBusy());
    if (!failure.isEmpty()) {
        fmt::print(stderr, "{}\n", failure.toStdString());
        return ExitStatus::BadInput;
    }
    // One round shows the widgets that were just added, and each later one lays out a level of
    // them.
    for (int round = 0; round < 5; ++round) {
        QApplication::processEvents();
    }
    QBuffer picture;
    bench.grab().save(&picture, "png", 80);
    writeOutput(invocation.output, picture.data().toStdString(),
                bench.document().hasRun()
                    ? outputPolicyFor(*bench.document().run(), invocation.file, invocation.force)
                    : OutputPolicy{{invocation.file}, invocation.force});
    return bench.document().hasRun() ? reportEnding(invocation.file, bench.document().history())
                                     : ExitStatus::Done;
}

} // namespace

ExitStatus windowCommand(const Invocation& invocation, Arranger& arranger) {
    // A screenshot neither depends on the user's settings nor changes them.
    const bool isScreenshot = !invocation.output.empty();
    const auto scratch = isScreenshot ? std::make_unique<QTemporaryDir>() : nullptr;
    const auto settings = isScreenshot ? std::make_unique<QSettings>(scratch->filePath("settings"),
                                                                     QSettings::IniFormat)
                                       : std::make_unique<QSettings>("fixscope", "fixscope");
    if (!invocation.theme.empty()) {
        settings->setValue("dark", invocation.theme == "dark");
    }
    const auto bench = makeMainWindow(*settings, arranger);
    if (!invocation.file.empty()) {
        openInvoked(*bench, invocation);
    }
    if (invocation.size) {
        bench->resize(
            QSize(invocation.size->first, invocation.size->second).boundedTo({8192, 8192}));
    } else if (!bench->restoreGeometry(settings->value("geometry").toByteArray())) {
        const QSize room = isScreenshot ? usualSize : bench->screen()->availableSize();
        bench->resize(usualSize.boundedTo(room));
        // The frame needs room too, and only the window manager knows how much.
        if (!isScreenshot && bench->size() != usualSize) {
            bench->setWindowState(Qt::WindowMaximized);
        }
    }
    bench->show();
    if (isScreenshot) {
        return takeScreenshot(*bench, invocation);
    }
    QApplication::exec();
    return ExitStatus::Done;
}

} // namespace fixscope
