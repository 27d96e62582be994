#pragma once

#include "views/debugger/marks_model.h"
#include "views/widgets/row_list.h"

namespace fixscope {

/// Lists the breakpoints, the watches with their histories, the pins, and the notes and bookmarks.
class MarksPanel : public Panel {
public:
    explicit MarksPanel(MarksModel& model);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Entry {
        enum class Kind : std::uint8_t { Heading, Breakpoint, Watch, Change, Pin, IdlePin, Note };

        Kind kind = Kind::Heading;
        /// The index among the marks of its kind. For a heading, it is the kind that it heads.
        std::size_t position = 0;
        /// This is null for a watch whose cell is not in the run.
        CellId cell = {};
        /// The update that a row of a watch's history shows. It is null for the first value.
        UpdateId change = {};
    };

    void listEntries();
    const Entry& entryAt(int position) const {
        return m_entries[static_cast<std::size_t>(position)];
    }
    ListRow rowAt(const Entry& entry) const;
    ListRow breakpointRow(std::size_t position) const;
    ListRow watchRow(const Entry& entry) const;
    ListRow noteRow(const Note& note) const;
    void visit(const Entry& entry);
    void toggle(Entry entry);
    void edit(const Entry& entry);
    void remove(Entry entry);
    void showMenu(QPoint position);

    MarksModel& m_model;
    RowList* m_list;
    std::vector<Entry> m_entries;
};

} // namespace fixscope
