#include "core/analyses/registry.h"
#include "views/shell/features/features.h"
#include "views/widgets/choice_button.h"
#include "views/widgets/text.h"

#include <QFileInfo>
#include <QHBoxLayout>
#include <QMenu>

namespace fixscope {
namespace {

/// One choice, offered both in the Run menu and in the toolbar.
class Choices {
public:
    Choices(Workbench& bench, const QString& label)
        : m_document(bench.document()), m_menu(bench.menu(Workbench::Menu::Run).addMenu(label)),
          m_button(new ChoiceButton(m_document, label, *m_menu)) {
        bench.toolBar(Workbench::Zone::Left).addWidget(m_button);
        m_menu->setEnabled(false);
        m_button->hide();
    }

    void setOnToolBar(bool isShown) const { m_button->setVisible(isShown); }

    /// `shown` stands on the button unless one of the choices is the present one.
    void restart(const QString& shown) const {
        m_menu->clear();
        m_menu->setEnabled(true);
        m_button->show();
        m_button->setChoice(shown);
    }

    void add(std::string_view title, bool isChosen,
             const std::function<void(RunOptions&)>& change) const {
        QAction* action = m_menu->addAction(toQt(title), m_menu, [&document = m_document, change] {
            RunOptions options = document.run()->options;
            // A choice of tasks belongs to the run that it was made in.
            options.choices.clear();
            change(options);
            document.setOptions(options);
        });
        action->setCheckable(isChosen);
        action->setChecked(isChosen);
        if (isChosen) {
            m_button->setChoice(toQt(title));
        }
    }

private:
    Document& m_document;
    QMenu* m_menu;
    ChoiceButton* m_button;
};

void changeAnalysis(RunOptions& options, const AnalysisInfo& analysis) {
    if (options.analysis != analysis.name) {
        options.pins.clear();
    }
    options.analysis = analysis.name;
    options.script.clear();
    if (std::ranges::count(analysis.ruleSets, options.rules, &RuleSet::name) == 0) {
        options.rules = "default";
    }
}

} // namespace

void addRunChoices(Workbench& bench) {
    const Choices analysis(bench, "Analysis");
    const Choices rules(bench, "Rules");
    const Choices order(bench, "Order");
    bench.menu(Workbench::Menu::Run).addSeparator();
    // The order changes the steps, and never the result.
    const auto showOrder = [order, &bench] { order.setOnToolBar(!bench.document().showsResult()); };
    QObject::connect(&bench.document(), &Document::faceChanged, &bench, showOrder);
    QObject::connect(&bench.document(), &Document::runChanged, &bench, [=, &bench] {
        const Run& run = *bench.document().run();
        analysis.restart(QFileInfo(toQt(run.options.analysis)).fileName());
        rules.restart(toQt(run.options.rules));
        order.restart(toQt(run.options.order.text()));
        showOrder();
        std::span<const RuleSet> ruleSets = usualRuleSets;
        for (const AnalysisInfo* info : analyses()) {
            if (info->appliesTo(*run.program)) {
                const bool isChosen = info->name == run.options.analysis;
                ruleSets = isChosen ? info->ruleSets : ruleSets;
                analysis.add(info->title, isChosen,
                             [info](RunOptions& options) { changeAnalysis(options, *info); });
            }
        }
        for (const RuleSet& ruleSet : ruleSets) {
            rules.add(ruleSet.title, ruleSet.name == run.options.rules,
                      [ruleSet](RunOptions& options) { options.rules = ruleSet.name; });
        }
        for (const OrderInfo& info : orders) {
            const bool isChosen = info.kind == run.options.order.kind;
            const bool isRandom = info.kind == Order::Kind::Random;
            const std::string seed =
                isChosen && isRandom ? ", seed " + std::to_string(run.options.order.seed) : "";
            // Choosing Random again draws another order.
            order.add(std::string(info.title) + seed, isChosen, [=](RunOptions& options) {
                options.order = {info.kind, isRandom ? options.order.seed + 1 : 0};
            });
        }
    });
}

} // namespace fixscope
