#pragma once

#include <QString>
#include <vector>

namespace fixscope {

/// One line of an error message.
struct Fault {
    /// Empty, and the line 0, for a fault that has no place.
    std::string file;
    int line = 0;
    QString cause;
};

std::vector<Fault> faultsIn(const QString& message);

} // namespace fixscope
