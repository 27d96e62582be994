#pragma once

// Where XLA must, or may, put a result in the memory of an operand.

#include "core/formats/hlo/module.h"

namespace fixscope::hlo {

/// A result that has no memory of its own, but is written over something else.
struct Overwrite {
    PositionId result;
    PositionId old;
};

/// The parts of an instruction's result that update an operand in place: a dynamic-update-slice, a
/// scatter, a fusion that ends in one, and whatever `output_to_operand_aliasing` declares. With
/// `seesThroughBitcasts`, a fusion may have bitcasts round the update, as it may on a GPU.
std::vector<Overwrite> inPlaceUpdates(const Module& module, OperationId operation,
                                      bool seesThroughBitcasts = true);

/// The module's outputs that take the place of a donated argument. A donor that XLA has not yet
/// paired with an output has no `result`.
std::vector<Overwrite> donations(const Module& module);

/// For each operand, whether the instruction reads every element of it only in order to write the
/// same element of the result. Such an operand may be overwritten if nothing else needs it.
std::vector<bool> elementwiseOperands(const Module& module, OperationId operation);

/// The position of a fusion's root that a position of the fusion stands for, or the operand's that
/// a position of its parameter does. None for any other position.
PositionId acrossFusion(const Module& module, PositionId position);

} // namespace fixscope::hlo
