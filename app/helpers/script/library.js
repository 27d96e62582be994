// What a script can use. docs/scripts.md describes it.
(function (global, values) {
    "use strict";

    const library = { description: undefined };

    global.analysis = description => { library.description = description; };

    /** The engine searches a Set from end to end, so for many names an object is quicker. */
    function membership(items) {
        const names = Object.create(null);
        const others = new Set();
        items.forEach(item => typeof item === "string" ? (names[item] = true) : others.add(item));
        return item => typeof item === "string" ? item in names : others.has(item);
    }
    const listOf = items => Array.isArray(items) ? items : Array.from(items);

    global.union = (a, b) => {
        const all = new Set(a);
        listOf(b).forEach(item => all.add(item));
        return all;
    };
    global.intersection = (a, b) => new Set(listOf(a).filter(membership(listOf(b))));
    // Not with Set's `delete`, which in Qt 6.4 reads past the end of the set.
    global.minus = (a, b) => {
        const isTaken = membership(listOf(b));
        return new Set(listOf(a).filter(item => !isTaken(item)));
    };

    const bottomOf = (lattice, fn) =>
        typeof lattice.bottom === "function" ? lattice.bottom(fn) : lattice.bottom;

    /** Lifts one of a lattice's operations to objects. A missing key has the inner bottom. */
    function pointwise(inner, operation) {
        return operation && ((a, b, fn) => {
            const bottom = bottomOf(inner, fn);
            const result = Object.create(null);
            const set = (name, left, right) => {
                const value = operation(left, right, fn);
                if (!values.equal(value, bottom)) {
                    result[name] = value;
                }
            };
            Object.keys(a).forEach(name =>
                set(name, a[name], name in b ? b[name] : values.copy(bottom)));
            Object.keys(b).forEach(name => name in a || set(name, values.copy(bottom), b[name]));
            return result;
        });
    }

    /** So that a variable set to the bottom is the same fact as one left out. */
    function withoutBottoms(inner) {
        const rebuild = pointwise(inner, value => value);
        return (fact, fn) => {
            // This runs after every instruction, and there is seldom anything to do.
            const bottom = bottomOf(inner, fn);
            const isNormal = Object.getPrototypeOf(fact) === null && !values.isObject(bottom) &&
                             !Object.values(fact).includes(bottom);
            return isNormal ? fact : rebuild(fact, Object.create(null), fn);
        };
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
            normalise: withoutBottoms(inner),
        }),
    };

    return library;
})
