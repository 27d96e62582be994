#pragma once

// The values of the side-effect analysis, and how they look.

#include "core/analyses/tensorflow/identities.h"
#include "core/solver/sharing.h"

namespace fixscope::resources {

/// An action on a resource, as one number. They sort by resource, so the unknown one is first.
constexpr std::uint32_t actionCount = 4;
constexpr std::uint32_t effectOf(Identity identity, mlir::Action action) {
    return identity.value * actionCount + static_cast<std::uint32_t>(action);
}

/// All that an operation does to one resource.
struct Access {
    Identity identity;
    /// A bit for each Action.
    std::uint32_t actions = 0;

    bool isOnly(mlir::Action action) const {
        return actions == 1U << static_cast<std::uint32_t>(action);
    }
};

class EffectDomain final : public LatticeDomain<Powerset> {
public:
    explicit EffectDomain(const Identities& identities) : m_identities(identities) {
        lattice = Powerset(identities.bound() * actionCount);
    }

    std::vector<Access> accesses(Element effects) const;
    const std::string& nameOf(Identity identity) const { return m_identities[identity].name; }

    std::optional<Value> parse(const Anchor& cell, std::string_view text) override;
    Report report() const override { return Report::Unprinted; }
    std::span<const State> states() const override;
    const State& state(Value value) const override;
    std::string detail(Value value, ValueStyle style) const override;
    std::vector<Value> landmarks() const override { return {erase(Powerset::bottom())}; }

private:
    const Identities& m_identities;
};

/// Values that a sweep sets rather than joins. Each is a row of its domain's table, and row 0 is
/// below the rest.
struct Rows {
    enum class Element : std::uint32_t { Blank, Top = std::numeric_limits<std::uint32_t>::max() };

    static constexpr Element bottom() { return Element::Blank; }
    static constexpr bool lessOrEqual(Element left, Element right) {
        return left == right || left == bottom() || right == Element::Top;
    }
    static constexpr Element join(Element left, Element right) {
        return lessOrEqual(left, right) ? right : (right == bottom() ? left : Element::Top);
    }
};

/// A resource's last writer, and its readers since.
class AccessDomain final : public LatticeDomain<Rows>, public SharesLinks {
public:
    explicit AccessDomain(const Program& program) : m_program(program) {}

    Element written(OperationId writer) { return add({writer}); }
    Element read(Element before, OperationId reader) {
        return add({row(before).writer, reader, before});
    }
    OperationId writer(Element accesses) const { return row(accesses).writer; }
    bool hasReaders(Element accesses) const { return static_cast<bool>(row(accesses).reader); }
    /// In the order in which they read.
    std::vector<OperationId> readers(Element accesses) const;

    Report report() const override { return Report::Nothing; }
    std::span<const State> states() const override;
    const State& state(Value value) const override;
    std::string detail(Value value, ValueStyle style) const override;
    std::vector<Value> landmarks() const override { return {erase(Rows::bottom())}; }
    std::vector<Link> links(Value value) const override;
    std::optional<Link> linkAfter(Value earlier, Value value) const override;

private:
    /// The readers are a chain of rows, so one more costs one row.
    struct Row {
        OperationId writer = {};
        OperationId reader = {};
        Element before = Rows::bottom();
    };

    const Row& row(Element element) const { return m_rows[static_cast<std::size_t>(element)]; }
    Element add(const Row& row) {
        m_rows.push_back(row);
        return Element(m_rows.size() - 1);
    }

    const Program& m_program;
    std::vector<Row> m_rows{{}};
};

enum class Hazard : std::uint8_t { ReadAfterWrite, WriteAfterRead, WriteAfterWrite };

struct Dependence {
    OperationId before;
    Identity resource;
    Hazard hazard = Hazard::ReadAfterWrite;

    auto operator<=>(const Dependence&) const = default;
};

/// An operation's direct control predecessors.
class OrderDomain final : public LatticeDomain<Rows> {
public:
    enum class Standing : std::uint8_t {
        Pending,
        Quiet,
        First,
        Ordered,
        UnknownRead,
        Barrier,
        Closing
    };

    explicit OrderDomain(const Program& program);

    /// The names of resources. They are found by a domain that comes after this one.
    void useNames(const Identities& identities) { m_identities = &identities; }
    static constexpr Element plain(Standing standing) {
        return Element{static_cast<std::uint32_t>(standing)};
    }
    /// `dependences` is sorted.
    Element make(Standing standing, std::span<const Dependence> dependences);

    Report report() const override { return Report::MnemonicWithValue; }
    std::span<const State> states() const override;
    const State& state(Value value) const override;
    std::string detail(Value value, ValueStyle style) const override;
    std::vector<Value> landmarks() const override;
    std::vector<Link> links(Value value) const override;

private:
    struct Row {
        Standing standing = Standing::Pending;
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    std::span<const Dependence> dependences(Value value) const;

    const Program& m_program;
    const Identities* m_identities = nullptr;
    std::vector<Row> m_rows;
    std::vector<Dependence> m_pool;
};

} // namespace fixscope::resources
