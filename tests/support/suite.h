#pragma once

#include <QTest>
#include <memory>

namespace fixscope::test {

using TestFactory = std::unique_ptr<QObject> (*)();

bool registerTest(const char* file, TestFactory factory) noexcept;

/// Runs the test that the first argument names, such as core/solver/solver, with the rest as
/// QtTest's options.
int runSuite(QStringList arguments);

} // namespace fixscope::test

/// Makes a QtTest class the test of the file that it is in.
#define FIXSCOPE_TEST(Class)                                                                       \
    static const bool isRegistered##Class = fixscope::test::registerTest(                          \
        __FILE__, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); });

/// QCOMPARE for standard strings, which prints both sides.
#define COMPARE_TEXT(actual, expected)                                                             \
    QCOMPARE(QString::fromStdString(std::string(actual)),                                          \
             QString::fromStdString(std::string(expected)))
