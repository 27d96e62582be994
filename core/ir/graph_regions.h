#pragma once

#include "core/ir/program.h"

namespace fixscope {

/// Implemented by the Programs in which some regions run as dataflow graphs. In such a region only
/// data and control edges order operations, and the order of the text means nothing.
class GraphRegions {
public:
    virtual bool isGraph(FunctionId region) const = 0;

protected:
    ~GraphRegions() = default;
};

/// The operations of its own region whose results `user` takes, itself or inside its regions.
std::vector<OperationId> dataSources(const Program& program, OperationId user);

} // namespace fixscope
