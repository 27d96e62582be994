#include "core/formats/mlir/location.h"

#include <set>

namespace fixscope::mlir {

SourcePosition Locations::position(LocationId location) const {
    if (!location || !all[location].shown) {
        return {};
    }
    const Frame& frame = frames[all[location].shown];
    return {frame.file, frame.line, frame.column};
}

std::string_view Locations::nameScope(LocationId location) const {
    const std::string_view name = location ? std::string_view(all[location].name) : "";
    const std::size_t slash = name.rfind('/');
    return name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::vector<StackFrame> Locations::stack(LocationId location) const {
    std::vector<StackFrame> outermostFirst;
    for (std::size_t at = location ? all[location].stack.size() : 0; at-- > 0;) {
        const Frame& frame = frames[all[location].stack[at]];
        outermostFirst.push_back({frame.function, {frame.file, frame.line, frame.column}});
    }
    return outermostFirst;
}

std::vector<std::string> Locations::files() const {
    std::set<std::string_view> seen{""};
    std::vector<std::string> found;
    for (const LocationId location : all.ids()) {
        if (const std::string_view file = position(location).file; seen.insert(file).second) {
            found.emplace_back(file);
        }
    }
    return found;
}

} // namespace fixscope::mlir
