// Opens a module in the real window, off screen, and prints how long the UI thread takes over each
// kind of action and the painting that follows, in milliseconds at the 99th percentile.

#include "app/window/main_window.h"
#include "core/graph/arranger.h"
#include "core/ir/process.h"
#include "views/graph/graph_view.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QSettings>
#include <QTemporaryDir>
#include <QThread>
#include <ctime>
#include <fmt/core.h>
#include <random>

using namespace fixscope;

namespace {

constexpr std::size_t framesTimed = 200;

void settle(const Workbench& bench) {
    do {
        QThread::msleep(1);
        QApplication::processEvents();
    } while (bench.isBusy());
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
        QElapsedTimer timer;
        timer.start();
        const double started = threadMilliseconds();
        action(frame);
        QApplication::processEvents();
        cpu.push_back(threadMilliseconds() - started);
        wall.push_back(1e-6 * static_cast<double>(timer.nsecsElapsed()));
        settle(bench);
    }
    std::ranges::sort(wall);
    std::ranges::sort(cpu);
    constexpr std::size_t percentile = framesTimed * 99 / 100 - 1;
    fmt::print("{0} {1:.2f} {0}-cpu {2:.2f}\n", name, wall[percentile], cpu[percentile]);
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
        document.open(arguments[1]);
        settle(*bench);
    }
    if (!document.hasRun() || document.trace().end() == 0) {
        fmt::print(stderr, "usage: fixscope-frames MODULE, where its analysis takes some steps\n");
        return 2;
    }

    const Trace& trace = document.trace();
    auto& graph = bench->part<GraphView>();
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
    return 0;
}
