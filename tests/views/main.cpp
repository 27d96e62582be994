#include "tests/support/suite.h"

#include <QApplication>
#include <QStandardPaths>

int main(int count, char** arguments) {
    qputenv("QT_QPA_PLATFORM", "offscreen");

    QStandardPaths::setTestModeEnabled(true);
    QApplication::setStyle("Fusion");
    const QApplication application(count, arguments);
    return fixscope::test::runSuite(QApplication::arguments());
}
