// `fixscope-layout` is the only program that touches Graphviz. core/graph/layout/arranger.h starts
// it, and describes the messages.

#include "core/graph/layout/piece.h"
#include "core/support/bytes.h"
#include "core/support/system/process.h"

#include <array>
#include <graphviz/gvc.h>
#include <graphviz/gvplugin.h>
#include <memory>
#include <span>
#include <string>

// Linked in, because finding plugins at run time also loads Pango and every font.
extern "C" gvplugin_library_t gvplugin_dot_layout_LTX_library;

namespace {

using fixscope::Piece;
using Numbers = std::vector<std::int32_t>;

constexpr double pointsPerInch = 72;

/// Graphviz 2.42 takes its strings as `char*`.
void setDefault(Agraph_t* graph, int kind, std::string name, std::string value) {
    agattr(graph, kind, name.data(), value.data());
}
void set(void* object, std::string name, std::string value) {
    agset(object, name.data(), value.data());
}

class DotLayout {
public:
    DotLayout(GVC_t* context, std::span<const std::int32_t> request)
        : m_context(context), m_graph(agopen(nullptr, Agdirected, nullptr)) {
        // Only rows and x positions are wanted, so dot need not route anything.
        setDefault(m_graph, AGRAPH, "splines", "none");
        setDefault(m_graph, AGRAPH, "nodesep", "0.12");
        setDefault(m_graph, AGRAPH, "rank", "");
        setDefault(m_graph, AGNODE, "shape", "box");
        setDefault(m_graph, AGNODE, "label", "");
        setDefault(m_graph, AGNODE, "fixedsize", "true");
        setDefault(m_graph, AGNODE, "width", "1");
        setDefault(m_graph, AGEDGE, "minlen", "1");

        const auto itemCount = static_cast<std::size_t>(request[0]);
        Agraph_t* top = nullptr;
        Agraph_t* bottom = nullptr;
        for (request = request.subspan(1); m_nodes.size() < itemCount;
             request = request.subspan(2)) {
            Agnode_t* node = m_nodes.emplace_back(agnode(m_graph, nullptr, 1));
            set(node, "width", std::to_string(request[0] / pointsPerInch));
            if (const auto pin = static_cast<Piece::Pin>(request[1]); pin != Piece::Pin::Free) {
                Agraph_t*& row = pin == Piece::Pin::Top ? top : bottom;
                if (row == nullptr) {
                    row = agsubg(m_graph, nullptr, 1);
                    set(row, "rank", pin == Piece::Pin::Top ? "source" : "sink");
                }
                agsubnode(row, node, 1);
            }
        }
        for (; !request.empty(); request = request.subspan(3)) {
            m_edges.push_back(agedge(m_graph, m_nodes[static_cast<std::size_t>(request[0])],
                                     m_nodes[static_cast<std::size_t>(request[1])], nullptr, 1));
            set(m_edges.back(), "minlen", std::to_string(request[2]));
        }
        Agnode_t* hook = agnode(m_graph, nullptr, 1);
        m_plumbLine = agedge(m_graph, hook, agnode(m_graph, nullptr, 1), nullptr, 1);
        set(m_plumbLine, "minlen", "2");
    }
    DotLayout(const DotLayout&) = delete;
    DotLayout& operator=(const DotLayout&) = delete;
    ~DotLayout() {
        gvFreeLayout(m_context, m_graph);
        agclose(m_graph);
    }

    /// Empty if dot fails.
    Numbers reply() const {
        Numbers numbers;
        if (gvLayout(m_context, m_graph, "dot") != 0) {
            return numbers;
        }
        for (Agnode_t* node : m_nodes) {
            numbers.insert(numbers.end(), {ND_rank(node), static_cast<int>(ND_coord(node).x)});
        }
        // Where an edge skips rows, dot has put a chain of virtual nodes in its place.
        const double shift =
            ND_coord(agtail(m_plumbLine)).x - ND_coord(aghead(ED_to_virt(m_plumbLine))).x;
        for (Agedge_t* edge : m_edges) {
            for (Agedge_t* link = ED_to_virt(edge); link != nullptr && aghead(link) != aghead(edge);
                 link = ND_out(aghead(link)).list[0]) {
                numbers.push_back(static_cast<int>(ND_coord(aghead(link)).x + shift));
            }
        }
        return numbers;
    }

private:
    GVC_t* m_context;
    Agraph_t* m_graph;
    std::vector<Agnode_t*> m_nodes;
    std::vector<Agedge_t*> m_edges;
    /// An edge apart from all others, and so vertical. At the end dot moves the real nodes but not
    /// the virtual ones, and this shows by how much.
    Agedge_t* m_plumbLine = nullptr;
};

} // namespace

int main() {
    static const std::array<lt_symlist_t, 2> plugins{
        {{"gvplugin_dot_layout_LTX_library", &gvplugin_dot_layout_LTX_library}, {}}};
    const std::unique_ptr<GVC_t, decltype(&gvFreeContext)> context(
        gvContextPlugins(plugins.data(), 0), gvFreeContext);
    agseterr(AGMAX);
    fixscope::serveRequests([&](const std::string& request) {
        return fixscope::packNumbers(
            DotLayout(context.get(), fixscope::unpackNumbers(request)).reply());
    });
}
