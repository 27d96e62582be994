#include "views/extensions/shader/feature.h"

#include "core/analyses/ccp/switched_off.h"
#include "views/extensions/shader/fold_dialog.h"
#include "views/extensions/shader/folder_panel.h"
#include "views/extensions/shader/shader_settings.h"
#include "views/widgets/text.h"

#include <QAction>

namespace fixscope {
namespace {

void addFolding(Workbench& bench) {
    Job* job = &bench.addJob("Folding");
    QAction* fold = bench.addCommand(Workbench::Menu::Run, "F&old Constants…", {},
                                     [&bench, job] { showFolding(bench, *job); });
    fold->setVisible(false);
    QObject::connect(&bench.document(), &Document::runChanged, fold, [&bench, fold] {
        fold->setVisible(bench.document().program().as<spirv::Module>() != nullptr);
    });
}

void addSwitchingOff(Workbench& bench) {
    Document& document = bench.document();
    // By block. It is empty unless specialization constants are set.
    const auto switchedOff = std::make_shared<std::vector<bool>>();
    document.addPreparer([switchedOff](Document::Place) {
        return [switchedOff](const Session& session) -> Job::Delivery {
            const Run& run = *session.runs.front();
            return [switchedOff, blocks = run.options.specializations.empty()
                                              ? std::vector<bool>()
                                              : switchedOffBlocks(run.history)] {
                *switchedOff = blocks;
            };
        };
    });
    document.addDecorator([&document, switchedOff](Row& row) {
        const Operation& operation = document.program().operations[row.operation];
        if (operation.block.value < switchedOff->size() && (*switchedOff)[operation.block.value]) {
            row.isDim = true;
            row.chips.clear();
            row.note = operation.kind == OperationKind::Label ? "switched off" : row.note;
        }
    });
    QObject::connect(&document, &Document::runChanged, &bench, [&bench, switchedOff] {
        if (const auto count = static_cast<std::size_t>(std::ranges::count(*switchedOff, true))) {
            bench.showStatus("The constants that are set switch off " + counted(count, "block") +
                             '.');
        }
    });
}

} // namespace

SettingsForm* makeShaderSettings() {
    return new ShaderSettings;
}

void addShaders(Workbench& bench) {
    addFolding(bench);
    addSwitchingOff(bench);
    addShaderFolders(bench);
}

} // namespace fixscope
