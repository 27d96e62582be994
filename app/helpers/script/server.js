// Answers the requests of core/analyses/script/script.cpp. A request is [NAME, FUNCTION, ARGUMENTS...], in
// which facts, blocks and functions are numbers. A reply has a `result` or an `error`, the members
// of the `facts` that are new since the last reply, and any new `warnings`.
(function (library, values, makeLaws) {
    "use strict";

    const functions = new Map();
    const facts = [];
    // Not a Map, which the engine searches from end to end.
    const numbers = Object.create(null);
    let newFacts = [];
    let warnings = [];
    let lines = [];
    let given = {};
    let running = {};

    /** The line on which the script defines a callback, as near as its text shows. */
    function lineOf(name) {
        for (const pattern of [`\\b${name}\\s*(:|\\([^)]*\\)\\s*\\{)`, `\\b${name}\\b`,
                               "\\blattice\\s*:", "\\banalysis\\s*\\("]) {
            const found = lines.findIndex(line => new RegExp(pattern).test(line.split("//")[0]));
            if (found >= 0) {
                return found + 1;
            }
        }
        return 1;
    }

    function call(name, subject, ...inputs) {
        running = { name, subject };
        const result = typeof given[name] === "function" ? given[name](...inputs) : given[name];
        if (result === undefined) {
            throw new TypeError(`${name} returned nothing; it must return a fact`);
        }
        return result;
    }
    const normal = (fact, fn) => given.normalise ? given.normalise(fact, fn) : fact;
    const initial = name => fn => normal(values.copy(call(name, "", fn)), fn);
    const binary = name => (a, b, fn) =>
        normal(call(name, "", values.copy(a), values.copy(b), fn), fn);

    const script = {
        bottom: initial("bottom"),
        boundary: initial("boundary"),
        join: binary("join"),
        widen: binary("widen"),
        narrow: binary("narrow"),
        /** What a block does, piece by piece in the direction of the flow. */
        steps(block, fn) {
            const name = script.transferName;
            const pieces = name === "transferBlock" ? [block] : block.instructions.slice();
            return (given.direction === "backward" ? pieces.reverse() : pieces).map(piece => {
                const text = piece === block ? `block ${block.name}`
                                             : `\`${piece.text}\` in block ${block.name}`;
                return { text, apply: fact => normal(call(name, text, piece, fact, fn), fn) };
            });
        },
        transfer: (block, fact, fn) =>
            script.steps(block, fn).reduce((now, step) => step.apply(now), values.copy(fact)),
    };
    const laws = makeLaws(script, values, (name, text) => warnings.push([lineOf(name), text]));

    function numberOf(fact, fn) {
        const key = "=" + values.key(fact);
        if (!(key in numbers)) {
            numbers[key] = facts.push(values.copy(fact)) - 1;
            const members = values.unsortedMembers(fact);
            newFacts.push(values.isCollection(fact) ? members : members[0]);
            laws.metFact(facts[facts.length - 1], fn);
        }
        return numbers[key];
    }

    /** The program is the same for every call, whatever a script does to what it is shown. */
    function freeze(data) {
        if (typeof data === "object" && data !== null) {
            Object.keys(data).forEach(name => freeze(data[name]));
            Object.freeze(data);
        }
        return data;
    }

    const requests = {
        bottom: fn => numberOf(script.bottom(fn), fn),
        boundary: fn => numberOf(script.boundary(fn), fn),
        join(fn, a, b) {
            const joined = numberOf(script.join(facts[a], facts[b], fn), fn);
            laws.metJoin(facts[a], facts[b], fn);
            return joined;
        },
        widen: (fn, a, b) => numberOf(script.widen(facts[a], facts[b], fn), fn),
        narrow: (fn, a, b) => numberOf(script.narrow(facts[a], facts[b], fn), fn),
        isAtMost: (fn, a, b) => values.equal(script.join(facts[a], facts[b], fn), facts[b]),
        transfer(fn, block, fact) {
            const leaving = numberOf(script.transfer(fn.blocks[block], facts[fact], fn), fn);
            laws.metTransfer(fn.blocks[block], facts[fact], fn);
            return leaving;
        },
        edge(fn, index, fact) {
            const edge = fn.edges[index];
            const subject = `the edge from ${edge.from} to ${edge.to}`;
            return numberOf(normal(call("edge", subject, edge, values.copy(facts[fact]), fn), fn), fn);
        },
        /** What each instruction removes and adds. */
        within(fn, block, fact) {
            let now = values.copy(facts[fact]);
            let before = values.members(now);
            return script.steps(fn.blocks[block], fn).map(step => {
                now = step.apply(now);
                const after = values.members(now);
                const change = [minus(before, after), minus(after, before)];
                before = after;
                return change.map(members => Array.from(members));
            });
        },
        /** A fact for a pin, from its members: a set, an object, or one word or number. */
        parse(fn, members) {
            const like = script.bottom(fn);
            const read = text => {
                const bounds = /^\[(.*)\]$/.exec(text);
                const words = { "true": true, "false": false, "null": null,
                                "+inf": Infinity, "-inf": -Infinity };
                return bounds ? bounds[1].split(",").map(read)
                    : words.hasOwnProperty(text) ? words[text] : isNaN(text) ? text : Number(text);
            };
            if (like instanceof Set) {
                return numberOf(new Set(members), fn);
            }
            if (!values.isCollection(like)) {
                return numberOf(read(members.join(" ")), fn);
            }
            const fact = new Map(members.map(member => member.split("="))
                                        .map(([name, text]) => [name, read(text || "")]));
            const object = Object.create(null);
            fact.forEach((value, name) => { object[name] = value; });
            return numberOf(normal(like instanceof Map ? fact : object, fn), fn);
        },
    };

    function describeFailure(line, cause) {
        const where = running.subject ? ` (in ${running.name}, on ${running.subject})` : "";
        return { line: line || lineOf(running.name || "analysis"), cause: cause + where };
    }

    function reply(answer) {
        let body;
        try {
            running = {};
            body = { result: answer() };
        } catch (error) {
            const frame = /@(?:file:)?script:(\d+)/.exec(error instanceof Error ? error.stack : "");
            const line = frame ? Number(frame[1]) : error instanceof SyntaxError && error.lineNumber;
            body = { error: describeFailure(Math.min(line, lines.length), String(error)) };
        }
        const text = JSON.stringify(Object.assign(body, { facts: newFacts, warnings }));
        newFacts = [];
        warnings = [];
        return text;
    }

    function checkDescription() {
        const refuse = (name, cause) => {
            running = { name };
            throw cause;
        };
        if (typeof library.description !== "object" || library.description === null) {
            refuse("analysis", "the script must call analysis({...})");
        }
        const known = ["direction", "lattice", "bottom", "boundary", "join", "transfer",
                       "transferBlock", "edge", "widen", "narrow", "unreachable"];
        for (const name of minus(Object.keys(library.description), known)) {
            refuse(name, `an analysis has no \`${name}\`; it may have ${known.join(", ")}`);
        }
        if ("lattice" in library.description && typeof library.description.lattice !== "object") {
            refuse("lattice", "`lattice` must be an object, such as lattices.may or lattices.flat()");
        }
        given = Object.assign({}, library.description.lattice, library.description);
        script.transferName = given.transferBlock ? "transferBlock" : "transfer";
        if (given.direction !== "forward" && given.direction !== "backward") {
            refuse("direction", '`direction` must be "forward" or "backward"');
        }
        if (![undefined, "included", "isolated", "omitted"].includes(given.unreachable)) {
            refuse("unreachable", '`unreachable` must be "included", "isolated" or "omitted"');
        }
        for (const name of ["bottom", "boundary"].filter(name => given[name] === undefined)) {
            refuse(name, `the analysis needs a \`${name}\`: a fact, or a function that gives one`);
        }
        for (const name of ["join", script.transferName, "edge", "widen", "narrow"]) {
            const isNeeded = name === "join" || name === script.transferName;
            if ((isNeeded || given[name]) && typeof given[name] !== "function") {
                refuse(name, `the analysis needs \`${name}\` to be a function`);
            }
        }
    }

    return {
        /** `compiled` is the script as a function, or the error that kept it from being one. */
        load: (compiled, source) => reply(() => {
            lines = source.split(/\r\n|\r|\n/);
            if (typeof compiled !== "function") {
                throw compiled;
            }
            compiled();
            checkDescription();
            return {
                isBackward: given.direction === "backward",
                unreachable: given.unreachable || "",
                hasEdge: !!given.edge,
                hasTransferBlock: !!given.transferBlock,
                widens: !!given.widen,
                narrows: !!given.narrow,
            };
        }),
        serve: line => reply(() => {
            const [name, number, ...rest] = JSON.parse(line);
            if (name !== "declare") {
                return requests[name](functions.get(number), ...rest);
            }
            const fn = rest[0];
            const readers = new Map(fn.readers);
            delete fn.readers;
            fn.expressionsReading = variable => new Set(readers.get(variable) || []);
            functions.set(number, freeze(fn));
            return true;
        }),
        interrupted() {
            const what = running.name ? running.name : "the script";
            const error = describeFailure(0, `${what} was interrupted after 3 seconds; ` +
                                             "does a loop in it never end?");
            return JSON.stringify({ error, facts: [], warnings: [] });
        },
    };
})
