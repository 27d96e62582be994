// The sign of each integer variable: "-", "0", "+", or "any". Like the textbook's, it assumes that
// nothing overflows.
const sign = lattices.flat("none", "any");
const of = n => (n < 0 ? "-" : n > 0 ? "+" : "0");
const negate = s => ({ "-": "+", "+": "-" }[s] || s);
const add = (a, b) => (a === "0" ? b : b === "0" || a === b ? a : "any");
const mul = (a, b) => (a === "0" || b === "0" ? "0" : a === "+" ? b : a === "-" ? negate(b) : "any");
const sub = (a, b) => add(a, negate(b));
const rules = new Map([["add", add], ["IAdd", add], ["sub", sub], ["ISub", sub], ["mul", mul],
                       ["IMul", mul], ["const", a => a], ["id", a => a]]);

analysis({
    direction: "forward",
    lattice: lattices.map(sign),
    boundary: fn => fn.parameters.reduce((all, name) => Object.assign(all, { [name]: "any" }), {}),
    transfer({ op, dest, operands, isInteger, isPhi }, signs) {
        const inputs = operands.map(x =>
            typeof x === "string" ? signs[x] || "none" : typeof x === "number" ? of(x) : "any");
        if (isInteger) {
            signs[dest] = isPhi ? inputs.reduce(sign.join, "none")
                : !rules.has(op) ? "any"
                : inputs.includes("none") ? "none" : rules.get(op)(...inputs);
        }
        return signs;
    },
});
