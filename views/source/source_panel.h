#pragma once

#include "views/source/edited_texts.h"

class QLabel;
class QScrollArea;
class QToolButton;

namespace fixscope {

class ChoiceButton;
class SearchBar;
class SettingsForm;
class SourceView;

/// The text that a module came from, or its own text, with the facts on its lines.
class SourcePanel : public Panel {
public:
    SourcePanel(Workbench& bench, EditedTexts& texts, SettingsForm* settings);

    /// A panel behind another does no work, and catches up when it comes to the front.
    void setInSight(bool isInSight);
    /// Saves the text that is shown as another file.
    void saveAs();
    SearchBar* searchBar() const override { return m_searchBar; }

protected:
    void refresh() override;

private:
    void takeRun(Document::Place place);
    void takeError(const QString& message);
    void showFile(std::size_t number);
    void showState();
    void showRemark();
    void showSettings();
    void follow(OperationId operation);
    void goToDefinition(const QString& name, std::uint32_t line);
    void comeForward();
    const SourceFile* file() const;

    Workbench& m_bench;
    EditedTexts& m_texts;
    QMenu* m_fileMenu;
    ChoiceButton* m_fileButton;
    QLabel* m_state;
    QToolButton* m_settingsButton;
    SettingsForm* m_settings;
    QScrollArea* m_settingsArea;
    QLabel* m_message;
    QLabel* m_legend;
    SourceView* m_view;
    SearchBar* m_searchBar;
    Job m_job;
    /// Whether the files are those of the present run.
    bool m_isMapped = false;
    /// The files of the last run, and its module, which the next may share.
    std::shared_ptr<const std::vector<SourceFile>> m_files;
    std::weak_ptr<const Program> m_filesProgram;
    std::size_t m_fileNumber = 0;
    /// Whether the editor has been given the text of the present run.
    bool m_isTextShown = false;
    bool m_isInSight = false;
    bool m_isPlaced = false;
    bool m_hasComeForward = false;
};

} // namespace fixscope
