#pragma once

#include "core/ir/folder.h"
#include "core/lattices/flat.h"
#include "core/solver/lattice_domain.h"

#include <array>

namespace fixscope {

/// The flat lattice of a format's constants: unknown below them all, varying above.
class ConstantDomain final : public LatticeDomain<Flat> {
public:
    static constexpr Element unknown = Flat::bottom();
    static constexpr Element varying = Flat::top();

    explicit ConstantDomain(std::shared_ptr<Folder> folder, Report report = Report::WithValue)
        : m_folder(std::move(folder)), m_report(report) {}

    const Folder& folder() const { return *m_folder; }
    static Element from(ConstantId constant) {
        return constant ? Flat::item(constant.value) : varying;
    }
    static ConstantId constant(Element element) {
        return Flat::isItem(element) ? ConstantId(Flat::number(element)) : ConstantId();
    }

    Report report() const override { return m_report; }
    std::span<const State> states() const override { return allStates; }
    const State& state(Value value) const override {
        if (Flat::isItem(element(value))) {
            return allStates[1];
        }
        return element(value) == unknown ? allStates.front() : allStates.back();
    }
    std::string detail(Value value, ValueStyle style) const override {
        const ConstantId known = constant(element(value));
        return known ? m_folder->text(known, style.limit) : std::string();
    }
    std::vector<Value> landmarks() const override { return {erase(unknown), erase(varying)}; }
    std::optional<Value> parse(const Anchor& cell, std::string_view text) override {
        const ConstantId parsed =
            cell.part == 0 ? m_folder->parse(cell.operation, text) : ConstantId();
        return parsed ? erase(from(parsed)) : Domain::parse(cell, text);
    }

private:
    static constexpr std::array<State, 3> allStates{
        {{"unknown", Tone::Absent}, {"constant", Tone::Precise}, {"varying", Tone::Coarse}}};

    std::shared_ptr<Folder> m_folder;
    Report m_report;
};

} // namespace fixscope
