#include "views/result/shares_section.h"

#include "core/results/summary.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QMenu>
#include <QTimer>
#include <QToolButton>
#include <numeric>
#include <ranges>

namespace fixscope {
namespace {

constexpr std::size_t sharesListed = 5;

} // namespace

SharesSection::SharesSection(Document& document)
    : Section("Shares"), m_document(document), m_groupings(new QMenu(this)),
      m_button(makeButton({}, "action", {})), m_list(new RowList(document, "Shares")) {
    m_button->setAccessibleName("Grouping");
    m_button->setMenu(m_groupings);
    m_button->setPopupMode(QToolButton::InstantPopup);
    m_list->fitContent();
    addControl(m_button);
    add(m_list, false);
    connect(&document, &Document::sessionOpened, &m_job, &Job::cancel);
    connect(m_list, &RowList::picked, this, [this](int position) {
        if (const auto number = static_cast<std::size_t>(position);
            number < std::min(m_shares.size(), sharesListed)) {
            const Chart::Item& item =
                m_document.summary()->charts.front().items[m_shares[number].largest];
            m_document.goTo(item.operation, item.cell);
        }
    });
}

void SharesSection::refresh() {
    const std::shared_ptr<const Summary> summary = m_document.summary();
    setVisible(summary && !summary->charts.empty());
    if (isHidden()) {
        return m_job.cancel();
    }
    const Chart& chart = summary->charts.front();
    const Chart::Grouping& grouping = chart.groupings[m_document.chartGrouping()];
    m_button->setText(plainCaption("By " + toQt(grouping.title) + " ⌄"));
    m_button->setVisible(chart.groupings.size() > 1);
    if (!m_groupings->isVisible()) {
        m_groupings->clear();
        for (std::size_t number = 0; number < chart.groupings.size(); ++number) {
            m_groupings->addAction(
                plainCaption("By " + toQt(chart.groupings[number].title)), this, [this, number] {
                    QTimer::singleShot(0, this,
                                       [this, number] { m_document.setChartGrouping(number); });
                });
        }
    }
    m_job.start({}, [this, summary, &chart, &grouping,
                     cursor = m_document.chartPosition()](const std::stop_token&) {
        const std::uint32_t peak = peakOf(chart);
        std::vector<std::uint32_t> bands;
        std::ranges::transform(sharesAt(chart, grouping, peak), std::back_inserter(bands),
                               &Share::group);
        bands.resize(std::min(bands.size(), Stacking::mostBands));
        return [this, bands, position = cursor.value_or(peak),
                shares = sharesAt(chart, grouping, cursor.value_or(peak))] {
            m_bands = bands;
            publish(shares, position);
        };
    });
}

void SharesSection::publish(std::vector<Share> shares, std::uint32_t position) {
    m_shares = std::move(shares);
    const Chart& chart = m_document.summary()->charts.front();
    const Theme& theme = m_document.theme();
    const auto sumFrom = [&](std::size_t first) {
        return std::transform_reduce(m_shares.begin() + static_cast<std::ptrdiff_t>(first),
                                     m_shares.end(), std::uint64_t{0}, std::plus(),
                                     std::mem_fn(&Share::amount));
    };
    const std::size_t listed = std::min(m_shares.size(), sharesListed);
    const auto longest = static_cast<double>(
        std::max(m_shares.empty() ? 1 : m_shares.front().amount, sumFrom(listed)));
    const auto rowFor = [&](const QString& title, std::uint64_t amount, std::size_t band) {
        ListRow item;
        item.row.aside = title;
        item.row.note = toQt(amountText(amount, chart.unit));
        item.toolTip = title;
        item.bar = {{static_cast<double>(amount) / longest, theme.band(band)}};
        return item;
    };
    std::vector<ListRow> rows;
    qsizetype gutter = 0;
    for (const Share& share : std::span(m_shares).first(listed)) {
        const Chart::Group& group = chart.groupings[m_document.chartGrouping()].groups[share.group];
        rows.push_back(
            rowFor(typeset(group.title), share.amount,
                   std::ranges::count(m_bands, share.group) == 0
                       ? Stacking::mostBands
                       : static_cast<std::size_t>(std::ranges::find(m_bands, share.group) -
                                                  m_bands.begin())));
        if (const SourcePosition source =
                group.line ? m_document.program().source(group.line) : SourcePosition()) {
            rows.back().number = QString::number(source.line);
            gutter = std::max(gutter, rows.back().number.size());
        }
    }
    if (m_shares.size() > listed) {
        rows.push_back(rowFor(grouped(m_shares.size() - listed) + " more", sumFrom(listed),
                              Stacking::mostBands));
    }
    m_list->setGutter(static_cast<int>(gutter));
    m_list->rows().reset(std::move(rows));
    const QString where = m_document.chartPosition() ? grouped(position) : "THE PEAK";
    setHeading(toQt(chart.state).toUpper() + " AT " + where,
               m_document.chartPosition() ? toQt(amountText(sumFrom(0), chart.unit)) : "");
}

} // namespace fixscope
