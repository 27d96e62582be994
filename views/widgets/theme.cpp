#include "views/widgets/theme.h"

#include <QFontMetricsF>
#include <QRegularExpression>

namespace fixscope {
namespace {

QFont makeFont(const QStringList& families, QFont::StyleHint hint, int pixels) {
    QFont font(families);
    font.setStyleHint(hint);
    font.setPixelSize(pixels);
    // Hinted text would not keep its proportions when a graph is zoomed.
    font.setHintingPreference(QFont::PreferVerticalHinting);
    return font;
}

/// Names after `$` are colours. Lengths are scaled.
constexpr const char* styleTemplate = R"(
QMenuBar, QMenu, QToolTip, QStatusBar { font-family: Inter; font-size: 13px; }
QMainWindow, QDialog { background: $panel; }
QMainWindow::separator { background: $border; width: 1px; height: 1px; }
QMainWindow::separator:horizontal { background: $panel; height: 5px; }
QMainWindow::separator:hover { background: $accent; }
QToolTip { color: $text; background: $card; border: 1px solid $border; padding: 4px; }
QMenuBar { background: $panel; padding: 2px 4px; }
QMenuBar::item { padding: 4px 10px; border-radius: 4px; }
QMenuBar::item:selected, QMenu::item:selected { background: $accentFill; }
QMenu { background: $card; border: 1px solid $border; padding: 4px; }
QMenu::item { padding: 5px 20px 5px 12px; border-radius: 4px; }
QMenu::item:disabled { color: $faint; }
QMenu::separator { height: 1px; background: $border; margin: 4px 6px; }
QToolBar { background: $panel; border: none; border-bottom: 1px solid $border;
           padding: 4px 8px 8px 8px; spacing: 4px; }
QStatusBar { background: $panel; color: $muted; }
QStatusBar::item { border: none; }
QToolButton, QPushButton, QLineEdit, QComboBox, QSpinBox {
    background: $card; border: 1px solid $border; border-radius: 6px; padding: 5px 9px; }
QLineEdit[role=small] { padding: 2px 8px; font-size: 12px; }
QToolBar QToolButton { padding: 0; }
QToolButton:hover, QPushButton:hover, QComboBox:hover { border-color: $muted; }
QToolButton:focus, QPushButton:focus, QLineEdit:focus, QComboBox:focus { border-color: $accent; }
QToolButton:disabled, QPushButton:disabled { color: $faint; }
QToolButton::menu-indicator { image: none; }
QToolButton[role=primary], QPushButton[role=primary] {
    background: $accent; border-color: $accent; color: $canvas; }
QToolButton[role=primary]:disabled { background: $card; border-color: $border; }
QToolButton[role=tab] { background: transparent; color: $muted; padding: 3px 9px; }
QToolButton[role=tab]:checked { background: $card; color: $text; }
QToolBar QToolButton[role=face] { background: transparent; border: none; color: $muted;
    padding: 5px 12px; }
QToolBar QToolButton[role=face]:hover,
QToolBar QToolButton[role=face]:focus { color: $text; }
QToolBar QToolButton[role=face]:checked { background: $accent; color: $canvas; }
QToolBar QToolButton[role=face]:disabled { color: $faint; }
QToolButton[role=action] { background: transparent; border: none; color: $accent; padding: 0;
    font-size: 12px; }
QToolButton[role=action]:hover, QToolButton[role=action]:focus { color: $text; }
QToolButton[role=link] { background: transparent; border: none; color: $muted; padding: 2px; }
QToolButton[role=link]:hover, QToolButton[role=link]:focus { color: $accent; }
QComboBox::drop-down { border: none; width: 26px; }
QComboBox::down-arrow { image: url(:/icons/chevron.svg); width: 12px; height: 12px; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QDialog QPlainTextEdit { border: 1px solid $border; border-radius: 6px; }
QHeaderView::section { background: $panel; color: $muted; border: none; padding: 3px 11px; }
QComboBox QAbstractItemView { background: $card; border: 1px solid $border; outline: none; }
QLabel[role=muted] { color: $muted; }
QLabel[role=heading] { color: $muted; font-size: 11px; }
QLabel[role=note] { color: $muted; font-size: 12px; }
QLabel[role=title] { font-size: 32px; }
QFrame[role=card] { background: $card; border: 1px solid $border; border-radius: 7px; }
QFrame[role=alarmCard] { background: $card; border: 1px solid $alarm; border-radius: 7px; }
QFrame[role=alarm] { background: $alarmFill; border-bottom: 1px solid $border; }
QFrame[role=notice] { background: $card; border-bottom: 1px solid $border; }
QFrame[role=chosen] { background: $card; border-bottom: 1px solid $accent; }
QWidget[role=canvas] { background: $canvas; }
QAbstractScrollArea { border: none; }
QTableView, QTreeView, QListView { background: $panel; outline: none; }
QTabBar { qproperty-drawBase: 0; }
QTabBar::tab { color: $muted; background: $panel; padding: 9px 0 6px 0; margin: 0 0 2px 11px;
               border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: $text; border-color: $accent; }
QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: $border; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:hover { background: $faint; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QProgressBar { background: $border; border: none; max-height: 4px; max-width: 90px; }
QProgressBar::chunk { background: $accent; }
)";

} // namespace

Theme::Theme(bool isDark, double scale) : isDark(isDark), scale(scale) {
    const auto pick = [isDark](QRgb dark, QRgb light) { return QColor(isDark ? dark : light); };
    canvas = pick(0x14151a, 0xf1f2f6);
    frame = pick(0x1a1c22, 0xe9ebf1);
    panel = pick(0x1b1d24, 0xfafafc);
    card = pick(0x23262f, 0xffffff);
    border = pick(0x343845, 0xd3d6df);
    text = pick(0xe6e8ee, 0x1c1e26);
    muted = pick(0x9399a9, 0x5d6373);
    faint = pick(0x666c7c, 0x8d92a1);
    accent = {pick(0xb69cff, 0x6a3fd6), pick(0x322a55, 0xe9e1ff)};
    alarm = {pick(0xf4645f, 0xc62f2a), pick(0x42211f, 0xfde4e2)};
    opcode = pick(0x9fd8a8, 0x1f7a3a);
    wire = pick(0x7fb6d9, 0x3d7ea8);
    tones = {{{pick(0x9aa0b0, 0x5d6373), pick(0x30333e, 0xe4e6ec)},
              {pick(0x5cb8ee, 0x00629b), pick(0x15364d, 0xd5ecfb)},
              {pick(0xe89ac6, 0x9c3a72), pick(0x45273a, 0xf9e0ee)},
              {pick(0xf2a93c, 0x925400), pick(0x48310f, 0xffe9c2)}}};
    series = {pick(0x5cb8ee, 0x0072b2), pick(0xf2a93c, 0xb87400), pick(0x3cc79f, 0x008763),
              pick(0xe89ac6, 0xb0508a), pick(0xe6dc5a, 0x80780a), pick(0xf07f45, 0xc24f00)};

    prose = makeFont({"Inter", "Noto Sans", "DejaVu Sans"}, QFont::SansSerif, px(13));
    small = makeFont(prose.families(), QFont::SansSerif, px(12));
    heading = prose;
    heading.setWeight(QFont::DemiBold);
    // Some builds of Inter give every weight the style name Regular too, which misleads a match by
    // weight.
    prose.setStyleName("Regular");
    small.setStyleName("Regular");
    code = makeFont({"JetBrains Mono", "DejaVu Sans Mono"}, QFont::Monospace, px(12));
    // A ligature would show `<=` as something that the module does not say.
    code.setStyleStrategy(QFont::PreferNoShaping);
    const QFontMetricsF metrics(code);
    characterWidth = metrics.horizontalAdvance(QString(100, u'x')) / 100;
    codeAscent = metrics.capHeight();
}

QColor Theme::solid(Tone shown) const {
    constexpr std::array<QRgb, toneCount> dark{0x3a3e4b, 0x4fa3d4, 0xcc79a7, 0xd99635};
    constexpr std::array<QRgb, toneCount> light{0xcfd2db, 0x4aa3d9, 0xcc79a7, 0xeba93a};
    return (isDark ? dark : light)[static_cast<std::size_t>(shown)];
}

QColor Theme::band(std::size_t rank) const {
    const std::array colours{solid(Tone::Coarse), solid(Tone::Partial), solid(Tone::Precise),
                             QColor(0x3fb08f), QColor(0xc9bf4e)};
    return rank < colours.size() ? colours[rank] : faint;
}

QColor Theme::ink(TokenKind kind) const {
    switch (kind) {
    case TokenKind::Name:
        return text;
    case TokenKind::Opcode:
        return opcode;
    case TokenKind::Faint:
        return faint;
    default:
        return muted;
    }
}

QPalette Theme::palette() const {
    QPalette colours(text, card, border, border, border, text, text, panel, panel);
    colours.setColor(QPalette::AlternateBase, card);
    colours.setColor(QPalette::Highlight, accent.fill);
    colours.setColor(QPalette::HighlightedText, text);
    colours.setColor(QPalette::PlaceholderText, muted);
    colours.setColor(QPalette::Link, accent.ink);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
        colours.setColor(QPalette::Disabled, role, faint);
    }
    return colours;
}

QString Theme::styleSheet() const {
    const QHash<QString, QColor> colours{
        {"canvas", canvas},        {"panel", panel},       {"card", card},
        {"border", border},        {"text", text},         {"muted", muted},
        {"faint", faint},          {"accent", accent.ink}, {"accentFill", accent.fill},
        {"alarmFill", alarm.fill}, {"alarm", alarm.ink}};
    const QString source = styleTemplate;
    QString sheet;
    qsizetype copied = 0;
    for (const auto& match : QRegularExpression(R"(\$(\w+)|(\d+)px)").globalMatch(source)) {
        sheet += source.mid(copied, match.capturedStart() - copied);
        sheet += match.hasCaptured(1) ? colours[match.captured(1)].name()
                                      : QString("%1px").arg(px(match.captured(2).toInt()));
        copied = match.capturedEnd();
    }
    return sheet + source.mid(copied);
}

} // namespace fixscope
