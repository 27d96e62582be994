#pragma once

#include "views/extensions/hlo/dump_model.h"
#include "views/shell/panel.h"
#include "views/widgets/row_list.h"

class QLabel;
class QToolButton;

namespace fixscope {

class ChoiceButton;

/// A dump's modules and passes. Below them: what the open pass changed, what all of them did to the
/// selected instruction, or the largest buffers.
class PassesPanel : public Panel {
    Q_OBJECT

public:
    enum class Tab : std::uint8_t { Changes, History, Buffers };

    explicit PassesPanel(Document& document);

    DumpModel& model() { return m_model; }
    void showTab(Tab tab);
    /// Marks an operation that the open pass added or changed, or that the next one removes.
    void decorate(Row& row) const;

signals:
    void moduleChosen(std::size_t module);

protected:
    void refresh() override;

private:
    struct ListedChange {
        hlo::PassLog::Event::Kind kind;
        /// Of the snapshot before if it was removed, and otherwise of the open one.
        OperationId operation;
        OperationId before = {};
        std::string_view aspects = {};
    };

    void listPasses();
    void listChanges();
    void listHistory();
    void listBuffers();
    ListRow passRow(std::size_t snapshot) const;
    ListedChange changeAt(std::size_t position) const;
    void pickDetail(std::size_t position);

    /// A line of the list of passes: a snapshot, or the heading of the pipeline that it begins.
    struct Line {
        std::size_t snapshot = 0;
        bool isHeading = false;
    };

    DumpModel m_model;
    Tab m_tab = Tab::Changes;
    ChoiceButton* m_moduleChoice;
    RowList* m_passes;
    QLabel* m_hint;
    std::array<QToolButton*, 3> m_tabs{};
    QLabel* m_summary;
    RowList* m_details;
    std::vector<Line> m_lines;
    std::string m_listedSnapshot;
    std::span<const hlo::PassLog::Event> m_history;
    /// A new run empties the lists, and they should come back where they were.
    std::array<int, 2> m_scrolled{};
};

} // namespace fixscope
