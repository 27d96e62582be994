#include "views/shell/start_page.h"

#include "views/widgets/row_painter.h"
#include "views/widgets/widgets.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

namespace fixscope {
namespace {

constexpr int cardsInRow = 3;

class CardButton : public QAbstractButton {
public:
    CardButton(const Document& document, StartPage::Card card)
        : m_document(document), m_card(std::move(card)) {
        setAccessibleName(m_card.title);
        setAccessibleDescription(m_card.blurb);
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(this, &QAbstractButton::clicked, this, m_card.open);
    }

    QSize sizeHint() const override { return QSize(300, 92) * m_document.theme().scale; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme& theme = m_document.theme();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(underMouse() || hasFocus() ? theme.accent.ink : theme.border);
        painter.setBrush(theme.card);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
        QRectF area =
            QRectF(rect()).adjusted(theme.px(14), theme.px(10), -theme.px(14), -theme.px(8));
        QRectF top(area.topLeft(), QSizeF(area.width(), theme.rowHeight()));
        paintLabel(painter, theme.small, theme.accent.ink, top, m_card.tag, Qt::AlignRight);
        top.setRight(top.right() - QFontMetricsF(theme.small).horizontalAdvance(m_card.tag) - 8);
        paintLabel(painter, theme.heading, theme.text, top, m_card.title);
        area.setTop(top.bottom() + 3);
        painter.setFont(theme.small);
        painter.setPen(theme.muted);
        painter.drawText(area, m_card.blurb, QTextOption(Qt::AlignTop));
    }

private:
    const Document& m_document;
    StartPage::Card m_card;
};

} // namespace

StartPage::StartPage(Document& document) : m_document(document), m_sections(new QVBoxLayout) {
    setAccessibleName("Start page");
    setWidgetResizable(true);
    auto* opening = new QHBoxLayout;
    opening->addWidget(makeButton("Open a file…", "primary", [this] { chooseFile(); }));
    opening->addWidget(makeLabel("or drop one here, or paste IR text with Ctrl+V", "muted"), 1);
    m_sections->setSpacing(10);
    m_sections->addWidget(makeLabel("Fixscope", "title"));
    m_sections->addWidget(makeParagraph(
        "Step through a compiler analysis, forward and back, and ask why each fact holds.",
        "muted"));
    m_sections->addLayout(opening);

    auto* sheet = new QWidget;
    sheet->setLayout(m_sections);
    sheet->setMaximumWidth(1100);
    auto* page = new QWidget;
    page->setProperty("role", "canvas");
    auto* centred = new QGridLayout(page);
    centred->setContentsMargins(24, 24, 24, 24);
    centred->addWidget(sheet, 1, 1);
    centred->setColumnStretch(0, 1);
    centred->setColumnStretch(1, 1000);
    centred->setColumnStretch(2, 1);
    centred->setRowStretch(0, 1);
    centred->setRowStretch(2, 2);
    setWidget(page);
}

void StartPage::setSection(const QString& title, const std::vector<Card>& cards) {
    auto& [section, grid] = m_grids[title];
    if (section == nullptr) {
        section = new QWidget;
        grid = new QGridLayout;
        grid->setSpacing(10);
        auto* column = new QVBoxLayout(section);
        column->setContentsMargins(0, 14, 0, 0);
        column->addWidget(makeLabel(title.toUpper(), "heading"));
        column->addLayout(grid);
        m_sections->addWidget(section);
    }
    clearLayout(*grid);
    for (int column = 0; column < cardsInRow; ++column) {
        grid->setColumnStretch(column, 1);
    }
    for (int number = 0; const Card& card : cards) {
        grid->addWidget(new CardButton(m_document, card), number / cardsInRow, number % cardsInRow);
        ++number;
    }
    section->setVisible(!cards.empty());
}

} // namespace fixscope
