#pragma once

#include <set>

#include "scene/settings.h"

namespace raywalk {

// Values for some of the rows of a table of parameters, as flags give them.
template <typename Owner>
class Given {
public:
    using Row = Parameter<Owner>;

    // Marks the row as given, and returns the place for its value.
    [[nodiscard]] ValuePointer give(const Row& row) {
        rows_.insert(&row);
        return row.member.in(values_);
    }
    template <typename Value>
    Given& set(Value Owner::* member, std::type_identity_t<Value> value) {
        rows_.insert(&parameterOf(member));
        values_.*member = value;
        return *this;
    }
    void forget(auto... members) { (rows_.erase(&parameterOf(members)), ...); }

    [[nodiscard]] bool hasAny(auto... members) const { return (rows_.contains(&parameterOf(members)) || ...); }
    template <typename Value>
    [[nodiscard]] std::optional<Value> find(Value Owner::* member) const {
        return hasAny(member) ? std::optional<Value>(values_.*member) : std::nullopt;
    }
    [[nodiscard]] const std::set<const Row*>& rows() const { return rows_; }

    [[nodiscard]] Owner appliedTo(Owner owner) const {
        for (const Row* row : rows_) row->member.copy(owner, values_);
        return owner;
    }

private:
    Owner values_;
    std::set<const Row*> rows_;
};

using GivenSettings = Given<RenderSettings>;

}  // namespace raywalk
