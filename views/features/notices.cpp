#include "views/features/features.h"
#include "views/text.h"

#include <QProcess>
#include <QRegularExpression>

namespace fixscope {
namespace {

class Notices : public QObject {
public:
    Notices(Workbench& bench, QString validator)
        : QObject(&bench), m_bench(bench), m_validator(std::move(validator)) {
        connect(&bench.document(), &Document::runChanged, this, &Notices::takeRun);
        connect(&m_process, &QProcess::finished, this, [this](int status) {
            if (status == 1) {
                showValidation(m_process.readAllStandardOutput());
            }
        });
    }
    ~Notices() override { stopValidating(); }

private:
    void takeRun() {
        const Run& run = *m_bench.document().run();
        const bool isNewModule = m_validated.lock() != run.program;
        QStringList notes;
        for (const std::string& note :
             isNewModule ? run.program->notes : std::vector<std::string>()) {
            notes << toQt(note);
        }
        for (const std::string& warning : run.trace.warnings) {
            notes << toQt(warning);
        }
        m_bench.showBanner("notes", notes.join('\n'));
        if (!isNewModule) {
            return;
        }
        m_validated = run.program;
        stopValidating();
        if (run.program->format() == "spirv") {
            m_process.start(m_validator, {"validate", "-"});
            const std::string& bytes =
                run.program->compiled.empty() ? run.input->bytes : run.program->compiled;
            m_process.write(QByteArray::fromStdString(bytes));
            m_process.closeWriteChannel();
        }
    }

    void stopValidating() {
        const QSignalBlocker quiet(m_process);
        m_process.kill();
        m_process.waitForFinished();
    }

    void showValidation(const QString& output) {
        const auto match = QRegularExpression(R"(^-:(\d+): \w+: (.*))").match(output);
        const std::uint32_t line = match.captured(1).toUInt();
        const auto show = [&document = m_bench.document(), line] {
            for (const OperationId operation : document.program().operations.ids()) {
                if (document.program().line(operation) >= line) {
                    return document.goTo(operation);
                }
            }
        };
        m_bench.showBanner("validation",
                           QString("The module was analysed, but did not validate. Line %1: %2")
                               .arg(QString::number(line), match.captured(2)),
                           false, {{"Show", show}});
    }

    Workbench& m_bench;
    QString m_validator;
    std::weak_ptr<const Program> m_validated;
    QProcess m_process;
};

} // namespace

void addNotices(Workbench& bench, const QString& validator) {
    new Notices(bench, validator);
}

} // namespace fixscope
