#pragma once

#include "core/solver/trace.h"

#include <QColor>
#include <QFont>
#include <QPalette>
#include <array>

namespace fixscope {

/// Every colour, font and spacing. The tones are Okabe and Ito's, which colour-blind people can
/// tell apart, and a state is always written out as well.
struct Theme {
    struct Pair {
        QColor ink;
        QColor fill;
    };

    explicit Theme(bool isDark = true, double scale = 1);

    bool isDark;
    /// Enlarges everything, for a projector.
    double scale;

    QColor canvas;
    QColor frame;
    QColor panel;
    QColor card;
    QColor border;
    QColor text;
    QColor muted;
    QColor faint;
    Pair accent;
    Pair alarm;
    QColor opcode;
    QColor wire;
    std::array<Pair, toneCount> tones;
    /// For telling groups of arcs apart.
    std::array<QColor, 6> series;

    QFont prose;
    QFont small;
    QFont heading;
    QFont code;
    double characterWidth = 0;
    double codeAscent = 0;

    /// A length at scale 1, in pixels.
    int px(double length) const { return qRound(length * scale); }
    int rowHeight() const { return px(22); }
    int padding() const { return px(11); }
    const Pair& tone(Tone tone) const { return tones[static_cast<std::size_t>(tone)]; }
    /// For a band of a chart, the largest first. Past the last band it is a grey.
    QColor band(std::size_t rank) const;
    /// For an area that stands for a tone, as in a chart.
    QColor solid(Tone tone) const;
    QColor ink(TokenKind kind) const;

    QPalette palette() const;
    QString styleSheet() const;
};

} // namespace fixscope
