// An expression is very busy at a point if every path from there computes it before assigning any
// of its operands. A compiler may hoist it to that point. Facts flow backward, and all paths must
// agree, so sets start full and shrink.
analysis({
    direction: "backward",
    lattice: lattices.must(fn => fn.expressions),
    boundary: new Set(),
    transfer(instruction, busy, fn) {
        // Going backward the assignment comes first: `i = add i one` does compute add(i,one).
        const before = minus(busy, fn.expressionsReading(instruction.dest));
        return instruction.expression ? before.add(instruction.expression) : before;
    },
});
