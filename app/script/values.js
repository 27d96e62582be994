// A fact is plain data: numbers, strings, booleans, null, and arrays, objects, Sets and Maps of them.
(function () {
    "use strict";

    const isObject = value => typeof value === "object" && value !== null;
    const isCollection = value => isObject(value) && !Array.isArray(value);

    /** The pairs of a Map or of a plain object. */
    const entries = value =>
        value instanceof Map ? Array.from(value) : Object.keys(value).map(key => [key, value[key]]);

    /** A string that two facts share just when they are equal. */
    function key(value) {
        if (typeof value === "string") {
            return JSON.stringify(value);
        }
        if (value === undefined || typeof value === "function" || typeof value === "symbol") {
            throw new TypeError(`a fact must be plain data, but this one holds ${typeof value}`);
        }
        if (!isObject(value)) {
            return String(value);
        }
        if (Array.isArray(value)) {
            return `[${value.map(key).join()}]`;
        }
        if (value instanceof Set) {
            const keys = Array.from(value, key).sort();
            return `<${keys.filter((item, index) => item !== keys[index - 1]).join()}>`;
        }
        return `{${entries(value).map(([name, item]) => key(name) + ":" + key(item)).sort().join()}}`;
    }

    /** A script gets copies, so that it may change what it is given. */
    function copy(value) {
        if (!isObject(value)) {
            return value;
        }
        if (Array.isArray(value)) {
            return value.map(copy);
        }
        if (value instanceof Set) {
            return new Set(Array.from(value, copy));
        }
        if (value instanceof Map) {
            return new Map(Array.from(value, copy));
        }
        // With no prototype, a variable may be named `constructor`.
        const object = Object.create(null);
        Object.keys(value).forEach(name => { object[name] = copy(value[name]); });
        return object;
    }

    function text(value) {
        if (!isObject(value)) {
            return value === Infinity ? "+inf" : value === -Infinity ? "-inf" : String(value);
        }
        return Array.isArray(value) ? `[${value.map(text).join()}]` : `{${members(value).join()}}`;
    }

    /** What a fact consists of, as people see it. */
    function members(value) {
        if (!isCollection(value)) {
            return [text(value)];
        }
        const all = value instanceof Set
            ? Array.from(value, text)
            : entries(value).map(([name, item]) => `${text(name)}=${text(item)}`);
        return all.sort().filter((item, index) => item !== all[index - 1]);
    }

    function show(value) {
        const shown = isCollection(value) ? `{${members(value).join(", ")}}` : text(value);
        return shown.length > 200 ? shown.slice(0, 200) + "…" : shown;
    }

    return { isCollection, key, copy, members, show, equal: (a, b) => key(a) === key(b) };
})
