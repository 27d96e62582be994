// Checks a script's lattice and transfer function on the facts that its run meets. Each law is
// reported once, with a counterexample. The checks have a budget, so that large runs stay quick.
(function (script, values, warn) {
    "use strict";

    const { equal, show } = values;
    const broken = new Set();
    // In members of the facts that are checked.
    let joinBudget = 20000;
    let transferBudget = 100000;
    const recentFacts = 6;

    const weight = fact => 8 + values.unsortedMembers(fact).length;
    const isAtMost = (a, b, fn) => equal(script.join(a, b, fn), b);

    /** `find` gives a counterexample, or nothing. It may try facts that make the script throw. */
    function check(law, callback, find) {
        try {
            const counterexample = broken.has(law) ? undefined : find();
            if (counterexample) {
                broken.add(law);
                warn(callback, `${law}: ${counterexample}`);
            }
        } catch (error) {
            // The run itself reports an error on any fact that really comes to that place.
        }
    }

    function checkJoin(a, b, c, fn) {
        const join = (x, y) => script.join(x, y, fn);
        const call = (x, y) => `join(${show(x)}, ${show(y)}) is ${show(join(x, y))}`;
        const bottom = script.bottom(fn);
        check("join is not idempotent", "join", () => !equal(join(a, a), a) && call(a, a));
        check("bottom is not the least fact", "bottom",
              () => !equal(join(bottom, a), a) && `${call(bottom, a)}, not ${show(a)}`);
        check("join is not commutative", "join",
              () => !equal(join(a, b), join(b, a)) && `${call(a, b)}, but ${call(b, a)}`);
        check("join is not associative", "join", () => {
            const left = join(join(a, b), c);
            const right = join(a, join(b, c));
            return !equal(left, right) && `with a = ${show(a)}, b = ${show(b)} and c = ${show(c)}, ` +
                `join(join(a, b), c) is ${show(left)}, but join(a, join(b, c)) is ${show(right)}`;
        });
    }

    /** Names the first instruction that takes two ordered facts out of order. */
    function findDescent(block, lower, higher, fn) {
        if (isAtMost(script.transfer(block, lower, fn), script.transfer(block, higher, fn), fn)) {
            return undefined;
        }
        for (const { text, apply } of script.steps(block, fn)) {
            const [low, high] = [lower, higher].map(fact => apply(values.copy(fact)));
            if (!isAtMost(low, high, fn)) {
                return `${show(lower)} is below ${show(higher)}, but ${text} turns them into ` +
                    `${show(low)} and ${show(high)}, and the first is not below the second`;
            }
            [lower, higher] = [low, high];
        }
        return undefined;
    }

    const met = new Map();
    /** The facts met last in a function or block, with `fact` now the newest of them. */
    function remember(place, fact) {
        const others = (met.get(place) || []).filter(other => other !== fact);
        met.set(place, others.slice(1 - recentFacts).concat([fact]));
        return others;
    }

    return {
        /** For each new fact that the script gives. */
        metFact(fact, fn) {
            const others = joinBudget > 0 ? remember(fn, fact) : [];
            others.forEach((other, index) => {
                joinBudget -= weight(fact);
                checkJoin(fact, other, others[(index + 1) % others.length], fn);
            });
        },
        metJoin(a, b, fn) {
            if (joinBudget > 0) {
                joinBudget -= weight(a);
                checkJoin(a, b, (met.get(fn) || [a])[0], fn);
            }
        },
        metTransfer(block, fact, fn) {
            // With a broken join there is no order to be monotone in.
            if (transferBudget <= 0 || broken.size > 0) {
                return;
            }
            for (const other of remember(block, fact).concat(met.get(fn) || [], [script.bottom(fn)])) {
                transferBudget -= weight(other) * (1 + block.instructions.length / 8);
                check("transfer is not monotone", script.transferName, () => {
                    const above = script.join(fact, other, fn);
                    return transferBudget > 0 && [fact, other]
                        .filter(lower => !equal(lower, above))
                        .map(lower => findDescent(block, lower, above, fn))
                        .find(found => found);
                });
            }
        },
    };
})
