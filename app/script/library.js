// What a script can use. docs/scripts.md describes it.
(function (global, values) {
    "use strict";

    const library = { description: undefined };

    global.analysis = description => { library.description = description; };

    global.union = (a, b) => new Set(Array.from(a).concat(Array.from(b)));
    global.intersection = (a, b) => {
        const other = new Set(b);
        return new Set(Array.from(a).filter(item => other.has(item)));
    };
    global.minus = (a, b) => {
        const other = new Set(b);
        return new Set(Array.from(a).filter(item => !other.has(item)));
    };

    /** Lifts one of a lattice's operations to objects. A missing key has the inner bottom. */
    function pointwise(inner, operation) {
        return operation && ((a, b, fn) => {
            const bottom = typeof inner.bottom === "function" ? inner.bottom(fn) : inner.bottom;
            const result = Object.create(null);
            for (const name of global.union(Object.keys(a), Object.keys(b))) {
                const value = operation(name in a ? a[name] : values.copy(bottom),
                                        name in b ? b[name] : values.copy(bottom), fn);
                if (!values.equal(value, bottom)) {
                    result[name] = value;
                }
            }
            return result;
        });
    }

    global.lattices = {
        may: { bottom: new Set(), join: global.union },
        must: everything => ({ bottom: fn => new Set(everything(fn)), join: global.intersection }),
        flat: (bottom = "unknown", top = "varying") => ({
            bottom,
            top,
            join: (a, b) => a === bottom ? b : b === bottom || values.equal(a, b) ? a : top,
        }),
        chain: (...levels) => ({
            bottom: levels[0],
            top: levels[levels.length - 1],
            join: (a, b) => levels.indexOf(a) < levels.indexOf(b) ? b : a,
        }),
        interval: {
            bottom: null,
            top: [-Infinity, Infinity],
            join: (a, b) => a && b ? [Math.min(a[0], b[0]), Math.max(a[1], b[1])] : a || b,
            widen: (a, b) =>
                a && b ? [b[0] < a[0] ? -Infinity : a[0], b[1] > a[1] ? Infinity : a[1]] : a || b,
            narrow: (a, b) =>
                a && b ? [a[0] === -Infinity ? b[0] : a[0], a[1] === Infinity ? b[1] : a[1]] : null,
        },
        map: inner => ({
            bottom: {},
            join: pointwise(inner, inner.join),
            widen: pointwise(inner, inner.widen),
            narrow: pointwise(inner, inner.narrow),
            // So that a variable set to the bottom is the same fact as one left out.
            normalise: (fact, fn) => pointwise(inner, value => value)(fact, {}, fn),
        }),
    };

    return library;
})
