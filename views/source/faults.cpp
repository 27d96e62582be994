#include "views/source/faults.h"

#include "views/widgets/text.h"

namespace fixscope {

std::vector<Fault> faultsIn(const QString& message) {
    static const QRegularExpression form(R"(^(?:(.*?):(\d+):\d+|.*?): error: (.*))");
    std::vector<Fault> faults;
    for (const QString& line : message.split('\n', Qt::SkipEmptyParts)) {
        const QRegularExpressionMatch match = form.match(line);
        faults.push_back({match.captured(1).toStdString(), match.captured(2).toInt(),
                          typeset((match.hasMatch() ? match.captured(3) : line).toStdString())});
    }
    return faults;
}

} // namespace fixscope
