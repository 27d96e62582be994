#include "core/run/results.h"
#include "views/debugger/prompts.h"
#include "views/result/summary_panel.h"
#include "views/source/edited_texts.h"
#include "views/source/feature.h"
#include "views/widgets/text.h"

#include <QAction>

namespace fixscope {
namespace {

/// Where a comment about a finding goes: in its source if that can be edited, or else in the
/// module's own text.
struct CommentPlace {
    const SourceFile* file = nullptr;
    std::uint32_t line = 0;
    std::string_view marker;
};

CommentPlace placeFor(const Run& run, const EditedTexts& texts, OperationId operation) {
    const Program& program = *run.program;
    const SourceFile* input = texts.editable(run.input->path);
    if (input != nullptr && input->kind == SourceFile::Kind::Listing) {
        const bool takesComments =
            program.compiled.empty() && !program.format().lineComment.empty();
        return {takesComments ? input : nullptr, program.line(operation),
                program.format().lineComment};
    }
    const SourcePosition source = program.source(operation);
    if (!source) {
        return {};
    }
    const bool isInInput = source.file == program.sourceFiles().front();
    return {isInInput ? input : texts.editable(std::string(source.file)), source.line, "//"};
}

void allowSelected(Workbench& bench, EditedTexts& texts) {
    Document& document = bench.document();
    if (document.selectedFinding() == nullptr) {
        return;
    }
    const Finding finding = document.selectedFinding()->finding;
    if (placeFor(*document.run(), texts, finding.operation).file == nullptr) {
        return bench.showError("This finding is in no text that can be edited here. Open the "
                               "source that the module was compiled from.");
    }
    const auto write = [&bench, &texts, finding,
                        program = document.run()->program](const QString& reason) {
        const Run& run = *bench.document().run();
        const CommentPlace place =
            run.program == program ? placeFor(run, texts, finding.operation) : CommentPlace();
        if (place.file == nullptr || !texts.isAnalysed(*place.file)) {
            return bench.showError(
                "Nothing was written, since the text has changed since the finding was made.");
        }
        const QString words = reason.simplified().remove('\\');
        texts.insertLine(*place.file, place.line,
                         toQt(place.marker) + " fixscope: allow " + toQt(finding.kind) +
                             (words.isEmpty() ? "" : " (" + words + ')'));
        emit bench.document().sourceRequested();
        bench.showStatus("A comment now allows the finding. Ctrl+S saves it.");
    };
    askForLine(bench, "Allow Here",
               "Why is this " + toQt(finding.kind) + " harmless? You may leave this empty.", {}, {},
               write);
}

} // namespace

void addAllowing(Workbench& bench, EditedTexts& texts) {
    QAction* allow = bench.addCommand(
        Workbench::Menu::Run, "Allow &here…", {}, [&bench, &texts] { allowSelected(bench, texts); },
        Workbench::Need::Nothing);
    allow->setEnabled(false);
    Document& document = bench.document();
    for (const auto change : {&Document::selectionChanged, &Document::findingsChanged}) {
        QObject::connect(&document, change, allow, [allow, &document] {
            allow->setEnabled(document.selectedFinding() != nullptr);
        });
    }
    bench.panels().summary.addFindingAction(allow);
}

} // namespace fixscope
