#pragma once

#include <QWidget>
#include <memory>

namespace fixscope {

class Document;
struct VersionPair;

/// The curves of two versions over each other. They share their height, and each takes the whole
/// width, since their positions do not correspond. It hides while there are not two curves.
class CurvesView : public QWidget {
public:
    explicit CurvesView(Document& document);

    void showVersions(const std::shared_ptr<const VersionPair>& versions);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Document& m_document;
    std::shared_ptr<const VersionPair> m_versions;
};

} // namespace fixscope
