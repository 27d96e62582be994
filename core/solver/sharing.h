#pragma once

// A value may be large and yet cost a trace little, because it shares most of itself with an
// earlier one. A Domain of such values implements one of these, so that a session can do the same.

#include "core/ir/variables.h"
#include "core/solver/trace.h"

namespace fixscope {

/// For values that are sets, and whose details list the members as dense::spell() does.
class SharesMembers {
public:
    /// A glimpse of a large set is drawn from its lowest members.
    enum class Member : std::uint64_t {};

    virtual bool isSet(Value value) const = 0;
    /// The `most` lowest members of the set `value` that the set `except` lacks, ascending.
    virtual std::vector<Member> membersBeyond(Value value, std::optional<Value> except,
                                              std::size_t most) const = 0;
    virtual std::string memberText(Member member, Naming naming) const = 0;

protected:
    ~SharesMembers() = default;
};

/// For values whose links grow at the end.
class SharesLinks {
public:
    /// The link that `value` has after all those of `earlier`, if that is how they differ.
    virtual std::optional<Link> linkAfter(Value earlier, Value value) const = 0;

protected:
    ~SharesLinks() = default;
};

} // namespace fixscope
