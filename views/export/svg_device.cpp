#include "views/export/svg_device.h"

#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>
#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <map>
#include <span>
#include <utility>

namespace fixscope {
namespace {

constexpr int dotsPerInch = 96;

/// A tenth of a pixel is finer than the eye.
std::string svgNumber(double value) {
    const long long tenths = std::llround(value * 10);
    return tenths % 10 == 0 ? std::to_string(tenths / 10) : fmt::format("{:.1f}", value);
}

std::string svgText(QString text) {
    text.removeIf([](QChar character) { return character < u' ' || character >= QChar(0xFFFE); });
    return text.toHtmlEscaped().toStdString();
}

class SvgEngine : public QPaintEngine {
public:
    SvgEngine(QSize size, const ByteSink& sink)
        : QPaintEngine(AllFeatures), m_size(size), m_sink(sink) {}

    Type type() const override { return User; }
    void updateState(const QPaintEngineState& /*state*/) override {}
    void drawPixmap(const QRectF& /*area*/, const QPixmap& /*pixmap*/,
                    const QRectF& /*part*/) override {}

    bool begin(QPaintDevice* /*device*/) override {
        m_sink(fmt::format(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xml:space=\"preserve\" width=\"{0}\" "
            "height=\"{1}\" viewBox=\"0 0 {0} {1}\">\n<title>Fixscope</title>\n",
            m_size.width(), m_size.height()));
        return true;
    }
    bool end() override { return true; }

    void drawPath(const QPainterPath& path) override {
        // QPainter hands over a rounded rectangle as a path, which starts one radius below a
        // corner.
        const QRectF box = path.controlPointRect();
        const double radius = path.isEmpty() ? 0 : path.elementAt(0).y - box.top();
        QPainterPath rounded;
        rounded.addRoundedRect(box, radius, radius);
        if (rounded == path) {
            return writeRectangle(box, radius);
        }
        std::string steps;
        for (int number = 0; number < path.elementCount(); ++number) {
            const QPainterPath::Element step = path.elementAt(number);
            steps += step.isMoveTo() ? 'M' : step.isLineTo() ? 'L' : step.isCurveTo() ? 'C' : ' ';
            steps += svgNumber(step.x) + ' ' + svgNumber(step.y);
        }
        m_sink(fmt::format("<path class=\"s{}\" d=\"{}\"/>\n", shapeClass(), steps));
    }

    void drawRects(const QRectF* rectangles, int count) override {
        for (const QRectF& rectangle : std::span(rectangles, static_cast<std::size_t>(count))) {
            writeRectangle(rectangle, 0);
        }
    }
    using QPaintEngine::drawPolygon;
    using QPaintEngine::drawRects;

    void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override {
        QPainterPath path;
        path.addPolygon(QList<QPointF>(points, points + count));
        if (mode != PolylineMode) {
            path.closeSubpath();
        }
        drawPath(path);
    }

    void drawTextItem(const QPointF& start, const QTextItem& item) override {
        const QFont font = painter()->font();
        const auto [entry, isNew] =
            m_textClasses.try_emplace({painter()->pen().color().rgb(), font});
        if (isNew) {
            entry->second = classFor(fmt::format(
                "stroke:none;fill:{};font-family:'{}',{};font-size:{}px;font-weight:{};font-"
                "variant-ligatures:none;white-space:pre",
                painter()->pen().color().name().toStdString(),
                font.families().join("','").toStdString(),
                font.styleHint() == QFont::Monospace ? "monospace" : "sans-serif", font.pixelSize(),
                static_cast<int>(font.weight())));
        }
        m_sink(fmt::format("<text class=\"s{}\" x=\"{}\" y=\"{}\">{}</text>\n", entry->second,
                           svgNumber(start.x()), svgNumber(start.y()), svgText(item.text())));
    }

private:
    void writeRectangle(const QRectF& box, double radius) {
        m_sink(fmt::format("<rect class=\"s{}\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\"{}/>\n",
                           shapeClass(), svgNumber(box.x()), svgNumber(box.y()),
                           svgNumber(box.width()), svgNumber(box.height()),
                           radius > 0 ? " rx=\"" + svgNumber(radius) + '"' : ""));
    }

    std::size_t shapeClass() {
        const QPen pen = painter()->pen();
        const QBrush brush = painter()->brush();
        std::string style = brush.style() == Qt::NoBrush
                                ? "fill:none"
                                : fmt::format("fill:#{:06x}", brush.color().rgb() & RGB_MASK);
        if (pen.style() == Qt::NoPen) {
            style += ";stroke:none";
        } else {
            const double width = std::max(1.0, pen.widthF());
            style += fmt::format(";stroke:#{:06x};stroke-width:{}", pen.color().rgb() & RGB_MASK,
                                 svgNumber(width));
            for (const char* separator = ";stroke-dasharray:";
                 const double dash : pen.dashPattern()) {
                style += std::exchange(separator, ",") + svgNumber(dash * width);
            }
        }
        return classFor(style);
    }

    /// A class is defined where it is first used.
    std::size_t classFor(const std::string& style) {
        const auto [entry, isNew] = m_classes.try_emplace(style, m_classes.size());
        if (isNew) {
            m_sink(fmt::format("<style>.s{}{{{}}}</style>\n", entry->second, style));
        }
        return entry->second;
    }

    QSize m_size;
    const ByteSink& m_sink;
    std::map<std::string, std::size_t> m_classes;
    std::map<std::pair<QRgb, QFont>, std::size_t> m_textClasses;
};

} // namespace

SvgDevice::SvgDevice(QSize size, const ByteSink& sink)
    : m_size(size), m_sink(sink), m_engine(std::make_unique<SvgEngine>(size, sink)) {}

SvgDevice::~SvgDevice() = default;

int SvgDevice::metric(PaintDeviceMetric metric) const {
    switch (metric) {
    case PdmWidth:
        return m_size.width();
    case PdmHeight:
        return m_size.height();
    case PdmDpiX:
    case PdmDpiY:
    case PdmPhysicalDpiX:
    case PdmPhysicalDpiY:
        return dotsPerInch;
    case PdmDevicePixelRatioScaled:
        return static_cast<int>(devicePixelRatioFScale());
    default:
        return 1;
    }
}

} // namespace fixscope
