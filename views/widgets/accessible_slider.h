#pragma once

#include <QString>
#include <cstdint>
#include <functional>

class QWidget;

namespace fixscope {

/// How assistive software reads and moves the cursor of a widget that paints itself.
struct SliderAccess {
    std::function<std::int64_t()> value;
    std::function<std::int64_t()> maximum;
    /// What is at the cursor, in words.
    std::function<QString()> text;
    std::function<void(std::int64_t)> setValue;
};

void exposeAsSlider(QWidget& widget, const SliderAccess& access);
/// Tells assistive software, if any is listening, that the widget's cursor has moved.
void announceValue(QWidget& widget);

} // namespace fixscope
