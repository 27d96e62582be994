#include "core/formats/hlo/shapes.h"

#include "core/formats/hlo/array_size.h"
#include "core/formats/hlo/scanner.h"
#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope::hlo {
namespace {

constexpr std::size_t summaryLength = 32;

bool isDigit(char character) {
    return character >= '0' && character <= '9';
}

/// The cursor is at the `[` after the element type.
void skipDimensionsAndLayout(Scanner& scanner) {
    scanner.skipBrackets();
    Scanner ahead = scanner;
    if (ahead.current() == 's') {
        ahead.takeWord("sparse"); // Until 2020.
    }
    if (ahead.peek() != '{') {
        return;
    }
    // After a signature, a brace opens the computation instead.
    Scanner inside = ahead;
    inside.take('{');
    if (isDigit(inside.peek()) || inside.current() == ':' || inside.current() == '}') {
        ahead.skipBrackets();
        scanner = ahead;
    }
}

void checkDimensions(std::string_view leaf, Scanner scanner) {
    const std::string_view dimensions = leaf.substr(0, leaf.find(']'));
    const std::size_t wrong =
        dimensions.find_first_not_of("0123456789,<=? \t\r\n", dimensions.find('[') + 1);
    if (wrong != std::string_view::npos && leaf[wrong] != '/') {
        scanner.seek(&leaf[wrong]);
        scanner.failExpecting("the size of a dimension");
    }
}

} // namespace

bool skipShape(Scanner& scanner) {
    if (scanner.peek() == '(') {
        scanner.skipBrackets();
        return true;
    }
    const char* start = scanner.position();
    const std::string_view type = *start == '%' ? "" : scanner.word();
    if (!type.empty() && scanner.current() == '[') {
        skipDimensionsAndLayout(scanner);
        return true;
    }
    if (type == "b" && scanner.current() == '(') { // A buffer: `b(f32[2])`.
        scanner.skipBrackets();
        if (std::find(start, scanner.position(), '[') != scanner.position()) {
            return true;
        }
    }
    scanner.seek(start);
    return false;
}

std::pair<std::size_t, std::uint32_t> Shape::elementAt(std::uint32_t offset) const {
    const auto found = std::ranges::upper_bound(elements, offset, {}, &Element::offset) - 1;
    return {found - elements.begin(), offset - found->offset};
}

Shapes::Shapes() {
    m_shapes.add({.structure = someArray});
    leaf("token[]");
    leaf("u32[]");
}

ShapeId Shapes::leaf(std::string_view text) {
    const bool isToken = text.starts_with("token[");
    Shape shape{.kind = isToken ? Shape::Kind::Token : Shape::Kind::Array,
                .text = text,
                .structure = someArray};
    if (!isToken) {
        measureArray(shape);
    }
    const ShapeId added = m_shapes.add(std::move(shape));
    m_leaves.insert(text, added);
    return added;
}

ShapeId Shapes::parse(Scanner& scanner) {
    std::vector<std::vector<ShapeId>> open;
    while (true) {
        ShapeId shape;
        if (scanner.take('(')) {
            if (!scanner.take(')')) {
                if (open.size() == maxTupleDepth) {
                    scanner.fail(
                        scanner.position(),
                        fmt::format("tuples nest deeper than the limit of {}", open.size()));
                }
                open.emplace_back();
                continue;
            }
            shape = tuple({}, scanner);
        } else {
            const char* start = scanner.position();
            if (!skipShape(scanner)) {
                scanner.failExpecting("a shape such as `f32[2,3]`");
            }
            const std::string_view text(start, scanner.position());
            shape = m_leaves.find(text);
            if (!shape) {
                checkDimensions(text, scanner);
                shape = leaf(text);
            }
        }
        for (; !open.empty(); open.pop_back()) {
            open.back().push_back(shape);
            if (scanner.take(',')) {
                break;
            }
            scanner.expect(')', "or `,` in a tuple shape");
            shape = tuple(open.back(), scanner);
        }
        if (open.empty()) {
            return shape;
        }
    }
}

ShapeId Shapes::tuple(const std::vector<ShapeId>& elements, const Scanner& scanner) {
    if (const auto known = m_tuples.find(elements); known != m_tuples.end()) {
        return known->second;
    }
    std::vector<ShapeId> structures;
    std::uint64_t nodes = 1;
    for (const ShapeId element : elements) {
        structures.push_back(m_shapes[element].structure);
        nodes += m_shapes[element].nodes;
        if (nodes > maxPositions || m_shapes[element].depth == maxTupleDepth) {
            scanner.fail(scanner.position(),
                         fmt::format("this tuple is past the limit of {} elements or {} levels",
                                     maxPositions, maxTupleDepth));
        }
    }
    return internTuple(elements, internTuple(structures, {}));
}

/// With no `structure`, the tuple is its own.
ShapeId Shapes::internTuple(const std::vector<ShapeId>& elements, ShapeId structure) {
    const auto [entry, isNew] = m_tuples.try_emplace(elements, m_shapes.size());
    if (isNew) {
        Shape shape{.kind = Shape::Kind::Tuple,
                    .depth = 1,
                    .structure = structure ? structure : entry->second};
        for (const ShapeId element : elements) {
            shape.elements.push_back({element, shape.nodes});
            shape.nodes += m_shapes[element].nodes;
            shape.bytes = cappedSum(shape.bytes, m_shapes[element].bytes);
            shape.paddedBytes = cappedSum(shape.paddedBytes, m_shapes[element].paddedBytes);
            shape.count = cappedSum(shape.count, m_shapes[element].count);
            shape.depth = std::max(shape.depth, m_shapes[element].depth + 1);
        }
        m_shapes.add(std::move(shape));
    }
    return entry->second;
}

std::string Shapes::text(ShapeId shape, bool withLayout, std::size_t limit) const {
    std::string text;
    // Each open tuple, and how many of its elements are written.
    std::vector<std::pair<const Shape*, std::size_t>> open;
    while (text.size() <= limit) {
        const Shape& next = m_shapes[shape];
        if (next.isTuple()) {
            text += '(';
            open.emplace_back(&next, 0);
        } else {
            const std::size_t length = withLayout ? next.text.size() : next.text.find(']') + 1;
            text += next.text.empty() ? "array" : next.text.substr(0, length);
            text += !withLayout && next.text.starts_with("b(") ? ")" : "";
        }
        while (!open.empty() && open.back().second == open.back().first->elements.size()) {
            text += ')';
            open.pop_back();
        }
        if (open.empty()) {
            return text;
        }
        text += open.back().second == 0 ? "" : ", ";
        shape = open.back().first->elements[open.back().second++].shape;
    }
    return text + "…" + std::string(open.size(), ')');
}

std::string Shapes::summary(ShapeId shape, std::string_view separator) const {
    if (shape == someArray) {
        return {};
    }
    const Shape& record = m_shapes[shape];
    std::string words = oneLine(text(shape, false, summaryLength));
    if (record.isTuple() && words.size() > summaryLength) {
        words = fmt::format("tuple of {}", record.elements.size());
    }
    return record.bytes == 0 ? words : words.append(separator) + bytesText(record.bytes);
}

std::string bytesText(std::uint64_t bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024; ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.{}g} {}", amount, amount < 999 ? 3 : 4, units[unit]);
}

} // namespace fixscope::hlo
