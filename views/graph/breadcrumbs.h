#pragma once

#include "views/graph/graph_view.h"

class QHBoxLayout;

namespace fixscope {

/// Where the graph is: the file, the function, the call that the step came by, and the regions
/// around the selection. It makes do with the room that it gets, and never asks for more.
class Breadcrumbs : public QWidget {
public:
    explicit Breadcrumbs(GraphView& view);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Crumb {
        QString text;
        /// With too little room, those that matter least go first.
        int importance = 0;
        std::function<void()> action;
    };

    /// The calling context of the step, if it has one.
    QString context() const;
    std::vector<Crumb> crumbs() const;
    void refresh();

    GraphView& m_view;
    Document& m_document;
    QHBoxLayout* m_row;
    QString m_context;
};

} // namespace fixscope
