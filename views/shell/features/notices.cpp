#include "core/support/system/process.h"
#include "views/shell/features/features.h"
#include "views/widgets/text.h"

#include <QRegularExpression>

namespace fixscope {
namespace {

class Notices : public QObject {
public:
    explicit Notices(Workbench& bench) : QObject(&bench), m_bench(bench) {
        connect(&bench.document(), &Document::runChanged, this, &Notices::takeRun);
    }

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
        m_validation.cancel();
        m_bench.showBanner("validation", {});
        if (!run.program->format().validator.empty()) {
            validate(m_bench.document().run());
        }
    }

    void validate(const std::shared_ptr<const Run>& run) {
        m_validation.start({}, [this, run](const std::stop_token& stop) {
            const std::string& compiled = run->program->compiled;

            const std::string verdict =
                Process(companionPath(run->program->format().validator), {"validate", "-"})
                    .communicate(compiled.empty() ? run->input->bytes : compiled, stop);
            return [this, output = toQt(verdict)] { showValidation(output); };
        });
    }

    void showValidation(const QString& output) {
        const auto match = QRegularExpression(R"(^-:(\d+): (?:error|note): (.*))",
                                              QRegularExpression::MultilineOption)
                               .match(output);
        if (!match.hasMatch()) {
            return;
        }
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
    std::weak_ptr<const Program> m_validated;
    Job m_validation;
};

} // namespace

void addNotices(Workbench& bench) {
    new Notices(bench);
}

} // namespace fixscope
