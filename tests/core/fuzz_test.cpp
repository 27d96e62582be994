#include "core/support/system/file.h"
#include "tests/support/exercise.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <filesystem>

using namespace fixscope;

class FuzzTest : public QObject {
    Q_OBJECT

private slots:
    void eachReaderGetsOnlyItsOwnInputs() {
        const std::string text = readFile(test::projectFile("resources/examples/endless-phi.hlo"));
        QVERIFY(test::exercise("hlo", text));
        QVERIFY(!test::exercise("bril", text));
        QVERIFY(test::exercise("session",
                               readFile(test::projectFile("tests/fixtures/version-1.fixscope"))));
    }

    /// Each once broke the reader that its name begins with. Some show only under the sanitizers.
    void whatFuzzingFoundStaysMended() {
        for (const auto& file :
             std::filesystem::directory_iterator(test::projectFile("tests/fuzz/found"))) {
            const std::string name = file.path().filename();
            QVERIFY2(test::exercise(name.substr(0, name.find('.')), readFile(file.path())),
                     name.c_str());
        }
    }
};

FIXSCOPE_TEST(FuzzTest)
#include "fuzz_test.moc"
