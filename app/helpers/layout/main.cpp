// `fixscope-layout` is the only program that touches Graphviz. core/graph/layout/arranger.h starts
// it, and describes the messages.

#include "core/support/bytes.h"
#include "core/support/system/process.h"

#include <array>
#include <graphviz/gvc.h>
#include <graphviz/gvplugin.h>
#include <memory>
#include <span>
#include <string>
#include <vector>

// Linked in, because finding plugins at run time also loads Pango and every font.
extern "C" gvplugin_library_t gvplugin_dot_layout_LTX_library;

namespace {

using Numbers = std::vector<std::int32_t>;

/// Graphviz 2.42 takes its strings as `char*`.
void setDefault(Agraph_t* graph, int kind, std::string name, std::string value) {
    agattr(graph, kind, name.data(), value.data());
}

/// Returns the x position of each node, or nothing if dot fails.
Numbers arrange(GVC_t* context, std::span<const std::int32_t> request) {
    const std::unique_ptr<Agraph_t, decltype(&agclose)> graph(agopen(nullptr, Agdirected, nullptr),
                                                              agclose);
    // Only positions are wanted, so dot need not route anything.
    setDefault(graph.get(), AGRAPH, "splines", "none");
    setDefault(graph.get(), AGNODE, "shape", "box");
    setDefault(graph.get(), AGNODE, "label", "");
    std::vector<Agnode_t*> nodes(static_cast<std::size_t>(request[0]));
    for (Agnode_t*& node : nodes) {
        node = agnode(graph.get(), nullptr, 1);
    }
    for (request = request.subspan(1); !request.empty(); request = request.subspan(2)) {
        agedge(graph.get(), nodes[static_cast<std::size_t>(request[0])],
               nodes[static_cast<std::size_t>(request[1])], nullptr, 1);
    }
    Numbers xs;
    if (gvLayout(context, graph.get(), "dot") == 0) {
        for (Agnode_t* node : nodes) {
            xs.push_back(static_cast<std::int32_t>(ND_coord(node).x));
        }
    }
    gvFreeLayout(context, graph.get());
    return xs;
}

} // namespace

int main() {
    static const std::array<lt_symlist_t, 2> plugins{
        {{"gvplugin_dot_layout_LTX_library", &gvplugin_dot_layout_LTX_library}, {}}};
    const std::unique_ptr<GVC_t, decltype(&gvFreeContext)> context(
        gvContextPlugins(plugins.data(), 0), gvFreeContext);
    agseterr(AGMAX);
    fixscope::serveRequests([&](const std::string& request) {
        return fixscope::packNumbers(arrange(context.get(), fixscope::unpackNumbers(request)));
    });
}
