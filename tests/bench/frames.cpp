// Opens a module in the real window, off screen, and prints NAME VALUE pairs. For a frame, such as
// `step`, that is how long the UI thread takes over the action and the painting that follows, in
// milliseconds at the 99th percentile. For work in the background, `NAME-wait` is the median time
// until it is on the screen, and `NAME-stall` the longest that the UI thread was held meanwhile.

#include "app/window/main_window.h"
#include "core/graph/layout/arranger.h"
#include "core/support/system/process.h"
#include "views/graph/graph_panel.h"
#include "views/graph/graph_view.h"
#include "views/result/table_view.h"
#include "views/shell/finder.h"

#include <QAction>
#include <QApplication>
#include <QElapsedTimer>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QSettings>
#include <QTemporaryDir>
#include <QThread>
#include <ctime>
#include <fmt/format.h>
#include <random>

using namespace fixscope;

namespace {

constexpr std::size_t framesTimed = 200;
constexpr std::size_t waitsTimed = 5;

double millisecondsFor(const std::function<void()>& work) {
    QElapsedTimer timer;
    timer.start();
    work();
    return 1e-6 * static_cast<double>(timer.nsecsElapsed());
}

/// Gives the longest turn of the event loop.
double settle(const Workbench& bench) {
    double longest = 0;
    do {
        QThread::msleep(1);
        longest = std::max(longest, millisecondsFor([] { QApplication::processEvents(); }));
    } while (bench.isBusy());
    return longest;
}

double threadMilliseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * static_cast<double>(now.tv_sec) + 1e-6 * static_cast<double>(now.tv_nsec);
}

void timeFrames(const Workbench& bench, const char* name,
                const std::function<void(std::size_t frame)>& action) {
    std::vector<double> wall;
    std::vector<double> cpu;
    for (std::size_t frame = 0; frame < framesTimed; ++frame) {
        const double started = threadMilliseconds();
        wall.push_back(millisecondsFor([&] {
            action(frame);
            QApplication::processEvents();
        }));
        cpu.push_back(threadMilliseconds() - started);
        settle(bench);
    }
    std::ranges::sort(wall);
    std::ranges::sort(cpu);
    constexpr std::size_t percentile = framesTimed * 99 / 100 - 1;
    fmt::print("{0} {1:.2f} {0}-cpu {2:.2f}\n", name, wall[percentile], cpu[percentile]);
}

void timeWaits(const Workbench& bench, const char* name, std::size_t count,
               const std::function<void(std::size_t turn)>& action) {
    std::vector<double> waits;
    waits.reserve(count);
    double stall = 0;
    for (std::size_t turn = 0; turn < count; ++turn) {
        waits.push_back(millisecondsFor([&] {
            stall = std::max(stall, millisecondsFor([&] { action(turn); }));
            stall = std::max(stall, settle(bench));
        }));
    }
    std::ranges::sort(waits);
    fmt::print("{0}-wait {1:.1f} {0}-stall {2:.1f}\n", name, waits[count / 2], stall);
}

/// The boxes that are laid out, and of those wholly in sight, the boxes and their lines.
void countFirstPicture(const GraphView& view) {
    const Scene& scene = *view.model().scene();
    const QRectF sight(view.camera().origin, QSizeF(view.size()) / view.camera().zoom);
    std::size_t boxes = 0;
    std::size_t boxesInSight = 0;
    std::size_t lines = 0;
    for (const BoxId box : scene.drawing.boxes.ids()) {
        if (scene.drawing.boxes[box].isFrame) {
            continue;
        }
        ++boxes;
        boxesInSight += sight.contains(scene.bounds(box)) ? 1U : 0U;
        for (std::size_t line = 0; line < scene.contents[box].lines.size(); ++line) {
            lines += sight.contains(scene.lineArea(box, line)) ? 1U : 0U;
        }
    }
    fmt::print("boxes {} boxes-in-sight {} lines-in-sight {}\n", boxes, boxesInSight, lines);
}

void timeBackgroundWork(Workbench& bench) {
    GraphModel& model = bench.panels().graph.model();
    const auto firstFolded = [&] {
        const Scene& scene = *model.scene();
        const auto boxes = scene.drawing.boxes.ids();
        const auto found = std::ranges::find_if(boxes, [&](BoxId box) {
            const Drawing::Box& shown = scene.drawing.boxes[box];
            return !shown.isFrame && scene.graph->isRegion(shown.node);
        });
        return found == boxes.end() ? BoxId() : *found;
    };
    timeWaits(bench, "unfold", waitsTimed, [&](std::size_t) {
        if (const BoxId box = firstFolded()) {
            model.toggleFold(box);
        }
    });
    auto& finder = *dynamic_cast<Finder*>(
        bench.toolBar(Workbench::Zone::Right).parentWidget()->findChild<QLineEdit*>());
    timeWaits(bench, "search", waitsTimed, [&](std::size_t turn) {
        QKeyEvent key(QEvent::KeyPress, Qt::Key_1, {}, QString::number(turn + 1));
        QApplication::sendEvent(&finder, &key);
    });
    for (QTableView* view : bench.findChildren<QTableView*>()) {
        if (auto* table = dynamic_cast<TableView*>(view); table != nullptr && table->isVisible()) {
            timeWaits(bench, "sort", waitsTimed, [&](std::size_t turn) {
                table->rows().sort(static_cast<int>(turn) % table->rows().columnCount(),
                                   Qt::DescendingOrder);
            });
        }
    }
    for (QAction* action : bench.findChildren<QAction*>()) {
        if (action->text() == "Next Pass" && action->isEnabled()) {
            timeWaits(bench, "pass", waitsTimed, [&](std::size_t) { action->trigger(); });
            break;
        }
    }
}

} // namespace

int main(int count, char** arguments) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(count, arguments);
    const QTemporaryDir folder;
    QSettings settings(folder.filePath("settings.ini"), QSettings::IniFormat);
    Arranger arranger(companionPath("fixscope-layout"), std::chrono::minutes(1));
    const auto bench = makeMainWindow(settings, arranger);
    bench->resize(1600, 960);
    bench->show();
    Document& document = bench->document();
    if (count == 2) {
        settle(*bench);
        timeWaits(*bench, "open", 1, [&](std::size_t) { bench->openPath(arguments[1]); });
    }
    if (!document.hasRun() || document.trace().end() == 0) {
        fmt::print(stderr, "usage: fixscope-frames MODULE, where its analysis takes some steps\n");
        return 2;
    }

    const Trace& trace = document.trace();
    auto& graph = bench->panels().graph.view();
    countFirstPicture(graph);
    std::mt19937 random(1);
    const auto anyStep = [&] { return static_cast<Moment>(1 + random() % trace.end()); };
    timeFrames(*bench, "pan", [&](std::size_t frame) {
        Camera camera = graph.camera();
        camera.origin += QPointF(0, frame % 40 < 20 ? 15 : -15);
        graph.setCamera(camera);
    });
    timeFrames(*bench, "zoom",
               [&](std::size_t frame) { graph.zoomBy(frame % 20 < 10 ? 0.8 : 1.25); });
    document.seek(trace.end() / 2);
    settle(*bench);
    timeFrames(*bench, "step", [&](std::size_t) { document.seek(document.cursor() + 1); });
    timeFrames(*bench, "seek", [&](std::size_t) { document.seek(anyStep()); });
    document.seek(trace.end());
    timeFrames(*bench, "why",
               [&](std::size_t) { document.select(trace.anchorOf(anyStep()).operation); });
    timeBackgroundWork(*bench);
    return 0;
}
