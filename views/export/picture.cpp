#include "core/debug/narrator.h"
#include "core/support/error.h"
#include "views/export/export.h"
#include "views/export/svg_device.h"
#include "views/graph/scene_painter.h"
#include "views/widgets/text.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImage>
#include <QPainter>
#include <QPdfWriter>
#include <algorithm>
#include <cmath>
#include <optional>

namespace fixscope {
namespace {

constexpr Moment mostPictures = 2000;
constexpr QSizeF captionSize(400, 420);
constexpr double captionMargin = 24;
constexpr std::size_t tasksInCaption = 8;
/// What image viewers and PDF readers can be relied on to open.
constexpr double longestImageSide = 32000;
constexpr double largestImageArea = 64e6;
constexpr double longestPageSide = 14400;

/// A picture of a scene, with the step and the worklist beside it unless it shows only the
/// fixpoint.
class PictureWriter {
public:
    PictureWriter(const Scene& scene, const Theme& theme, Moments moments)
        : m_scene(scene), m_theme(theme), m_size(scene.bounds().size()),
          m_hasCaption(moments.first != scene.run->trace.end()) {
        if (m_hasCaption) {
            m_size = {m_size.width() + captionSize.width(),
                      std::max(m_size.height(), captionSize.height())};
            m_waiting.emplace(scene.run->trace);
        }
    }

    Reading readingAt(Moment moment) const { return {moment, !m_hasCaption}; }

    QByteArray png(Moment moment) const {
        const double scale =
            std::min({2.0, longestImageSide / longestSide(),
                      std::sqrt(largestImageArea / m_size.width() / m_size.height())});
        QImage image((m_size * scale).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
        QPainter painter(&image);
        paint(painter, moment, scale, std::min(1.0, scale));
        painter.end();
        QBuffer buffer;
        image.save(&buffer, "png");
        return buffer.data();
    }

    void svg(Moment moment, const ByteSink& sink) const {
        SvgDevice device(m_size.toSize(), sink);
        QPainter painter(&device);
        paint(painter, moment, 1, 1);
        painter.end();
        device.finish();
    }

    QByteArray pdf(Moments moments, const std::stop_token& stop) const {
        const double scale = std::min(1.0, longestPageSide / longestSide());
        QBuffer buffer;
        buffer.open(QIODevice::WriteOnly);
        QPdfWriter writer(&buffer);
        writer.setCreator("Fixscope");
        writer.setResolution(72);
        writer.setPageSize(QPageSize(m_size * scale, QPageSize::Point, {}, QPageSize::ExactMatch));
        writer.setPageMargins({});
        QPainter painter(&writer);
        for (Moment moment = moments.first; moment <= moments.last && !stop.stop_requested();
             ++moment) {
            if (moment != moments.first) {
                writer.newPage();
            }
            paint(painter, moment, scale, 1);
        }
        painter.end();
        return buffer.data();
    }

private:
    double longestSide() const { return std::max(m_size.width(), m_size.height()); }

    void paint(QPainter& painter, Moment moment, double scale, double detail) const {
        painter.setTransform(QTransform::fromScale(scale, scale));
        painter.fillRect(QRectF({}, m_size + QSizeF(1, 1) / scale), m_theme.canvas);
        if (m_hasCaption) {
            paintCaption(painter, moment);
        }
        const PaintOptions options{m_theme, readingAt(moment), m_scene.bounds(), detail,
                                   m_hasCaption ? std::nullopt
                                                : firstColourMeasure(*m_scene.summary)};
        paintScene(painter, m_scene, options);
    }

    void paintCaption(QPainter& painter, Moment moment) const {
        const Trace& trace = m_scene.run->trace;
        const Narrator narrator(m_scene.run->history);
        QRectF area(m_size.width() - captionSize.width() + captionMargin, captionMargin,
                    captionSize.width() - 2 * captionMargin, m_size.height());
        const auto write = [&](QFont font, int pixels, const QColor& colour, const QString& text) {
            QRectF used;
            font.setPixelSize(pixels);
            painter.setFont(font);
            painter.setPen(colour);
            painter.drawText(area, Qt::TextWordWrap, text, &used);
            area.setTop(used.bottom() + 10);
        };
        write(m_theme.heading, 22, m_theme.text,
              "Step " + grouped(moment) + " of " + grouped(trace.end()));
        write(m_theme.prose, 16, m_theme.text,
              moment == 0 ? "Nothing has run yet." : toQt(narrator.tell(moment)));
        write(m_theme.heading, 12, m_theme.muted, "\nWORKLIST");
        const QString tasks = waitingNames(*m_scene.run, *m_waiting, moment, tasksInCaption);
        write(m_theme.code, 15, m_theme.text, tasks.isEmpty() ? "empty" : tasks);
    }

    const Scene& m_scene;
    const Theme& m_theme;
    QSizeF m_size;
    bool m_hasCaption;
    std::optional<Waiting> m_waiting;
};

} // namespace

bool namesTable(const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (QStringList{"svg", "png", "pdf", "dot"}.contains(suffix)) {
        return false;
    }
    if (QStringList{"md", "tex", "csv"}.contains(suffix)) {
        return true;
    }
    throw InputError(path.toStdString(), {},
                     "the name must end in .svg, .png, .pdf, .dot, .md, .tex or .csv");
}

void exportPictures(const Scene& scene, const Theme& theme, Moments moments, const QString& path,
                    const OutputPolicy& policy, const std::stop_token& stop) {
    if (moments.last - moments.first >= mostPictures) {
        throw InputError("at most " + std::to_string(mostPictures) + " steps can be drawn at once");
    }
    const PictureWriter writer(scene, theme, moments);
    const QString suffix = QFileInfo(path).suffix();
    const QString kind = suffix.toLower();
    const auto write = [&](const QString& name, const QByteArray& bytes) {
        if (!stop.stop_requested()) {
            writeOutput(name.toStdString(), bytes.toStdString(), policy);
        }
    };
    if (kind == "pdf") {
        write(path, writer.pdf(moments, stop));
        return;
    }
    for (Moment moment = moments.first; moment <= moments.last && !stop.stop_requested();
         ++moment) {
        const QString number =
            QString::number(moment).rightJustified(QString::number(moments.last).size(), '0');
        const QString name = moments.first == moments.last
                                 ? path
                                 : path.chopped(suffix.size() + 1) + '-' + number + '.' + suffix;
        if (kind == "svg") {
            const auto source = [&](const ByteSink& sink) {
                writer.svg(moment, sink);
                return !stop.stop_requested();
            };
            writeOutput(name.toStdString(), source, "<svg/>", policy);
        } else {
            write(name, kind == "png" ? writer.png(moment)
                                      : QByteArray::fromStdString(
                                            writeDot(scene, theme, writer.readingAt(moment))));
        }
    }
}

} // namespace fixscope
