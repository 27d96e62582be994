#pragma once

#include "core/support/system/replace_file.h"

#include <QPaintDevice>
#include <QSize>
#include <memory>

namespace fixscope {

/// Writes what is painted on it as SVG, a piece at a time. Qt's own generator keeps the whole file
/// in memory and repeats the pen and the font for every word, where this gives each style a class.
/// It knows solid colours, paths and text, and no transforms.
class SvgDevice : public QPaintDevice {
public:
    SvgDevice(QSize size, const ByteSink& sink);
    ~SvgDevice() override;

    /// Call this once the painter has ended.
    void finish() const { m_sink("</svg>\n"); }

    QPaintEngine* paintEngine() const override { return m_engine.get(); }

protected:
    int metric(PaintDeviceMetric metric) const override;

private:
    QSize m_size;
    const ByteSink& m_sink;
    std::unique_ptr<QPaintEngine> m_engine;
};

} // namespace fixscope
