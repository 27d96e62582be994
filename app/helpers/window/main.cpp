// `fixscope-window` runs the commands that need Qt's GUI: the window itself, and `render`.

#include "app/window/commands.h"
#include "core/graph/layout/arranger.h"
#include "core/support/error.h"
#include "core/support/system/process.h"

#include <QApplication>
#include <QIcon>

using namespace fixscope;

namespace {

ExitStatus runWithQt(const Invocation& invocation, char** arguments) {
    if (!invocation.output.empty()) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qputenv("QT_LOGGING_RULES", "default.warning=false");
    } else if (qEnvironmentVariableIsEmpty("DISPLAY") &&
               qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
               qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        throw InputError("there is no display; use --screenshot OUT.png, or `fixscope solve`");
    }
    // The worker gets ready while Qt does.
    Arranger arranger(companionPath("fixscope-layout"));
    int count = 1;
    QApplication::setStyle("Fusion");
    const QApplication application(count, arguments);
    QApplication::setApplicationName("Fixscope");
    QApplication::setApplicationVersion(FIXSCOPE_VERSION);
    QApplication::setDesktopFileName("fixscope");
    if (invocation.output.empty()) {
        QApplication::setWindowIcon(QIcon(":/icons/fixscope.svg"));
    }
    return invocation.command == Invocation::Command::Render ? renderCommand(invocation, arranger)
                                                             : windowCommand(invocation, arranger);
}

} // namespace

int main(int count, char** arguments) {
    return runProgram(count, arguments, runWithQt);
}
