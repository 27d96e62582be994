#include "views/widgets/accessible_slider.h"

#include <QAccessibleWidget>
#include <QWidget>

namespace fixscope {
namespace {

constexpr const char* accessProperty = "sliderAccess";

class AccessibleSlider final : public QAccessibleWidget, public QAccessibleValueInterface {
public:
    explicit AccessibleSlider(QWidget* widget)
        : QAccessibleWidget(widget, QAccessible::Slider),
          m_access(widget->property(accessProperty).value<SliderAccess>()) {}

    void* interface_cast(QAccessible::InterfaceType type) override {
        return type == QAccessible::ValueInterface ? static_cast<QAccessibleValueInterface*>(this)
                                                   : QAccessibleWidget::interface_cast(type);
    }
    QString text(QAccessible::Text kind) const override {
        return kind == QAccessible::Value ? m_access.text() : QAccessibleWidget::text(kind);
    }
    QVariant currentValue() const override { return qlonglong{m_access.value()}; }
    void setCurrentValue(const QVariant& value) override { m_access.setValue(value.toLongLong()); }
    QVariant minimumValue() const override { return 0; }
    QVariant maximumValue() const override { return qlonglong{m_access.maximum()}; }
    QVariant minimumStepSize() const override { return 1; }

private:
    SliderAccess m_access;
};

QAccessibleInterface* makeSlider(const QString& /*className*/, QObject* object) {
    return object != nullptr && object->property(accessProperty).isValid()
               ? new AccessibleSlider(static_cast<QWidget*>(object))
               : nullptr;
}

} // namespace

void exposeAsSlider(QWidget& widget, const SliderAccess& access) {
    widget.setProperty(accessProperty, QVariant::fromValue(access));
    QAccessible::installFactory(makeSlider);
    // Naming a widget has already made a plain interface for it.
    QAccessible::deleteAccessibleInterface(
        QAccessible::uniqueId(QAccessible::queryAccessibleInterface(&widget)));
}

void announceValue(QWidget& widget) {
    if (QAccessible::isActive()) {
        QAccessibleValueChangeEvent event(
            &widget, qlonglong{widget.property(accessProperty).value<SliderAccess>().value()});
        QAccessible::updateAccessibility(&event);
    }
}

} // namespace fixscope
