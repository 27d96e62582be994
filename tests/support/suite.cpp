#include "tests/support/suite.h"

#include <map>

namespace fixscope::test {
namespace {

std::map<QString, TestFactory>& registeredTests() {
    static std::map<QString, TestFactory> tests;
    return tests;
}

} // namespace

bool registerTest(const char* file, TestFactory factory) noexcept {
    const QString name = QString(file).section("tests/", -1).remove("_test.cpp");
    return registeredTests().emplace(name, factory).second;
}

int runSuite(QStringList arguments) {
    // A property test draws the same cases each time, unless RC_PARAMS asks for others.
    setenv("RC_PARAMS", "seed=1", 0);
    const auto found = registeredTests().find(arguments.size() > 1 ? arguments.takeAt(1) : "");
    if (found == registeredTests().end()) {
        qInfo("Name one of these tests:");
        for (const auto& [name, factory] : registeredTests()) {
            qInfo("  %s", qPrintable(name));
        }
        return 2;
    }
    return QTest::qExec(found->second().get(), arguments);
}

} // namespace fixscope::test
