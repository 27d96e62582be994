// A fact is plain data: numbers, strings, booleans, null, and arrays, objects, Sets and Maps of them.
(function () {
    "use strict";

    const isObject = value => typeof value === "object" && value !== null;
    const isCollection = value => isObject(value) && !Array.isArray(value);

    /** Calls `each(name, item)` for the entries of a Map or of a plain object. */
    const mapEntries = (value, each) =>
        value instanceof Map ? Array.from(value, pair => each(pair[0], pair[1]))
                             : Object.keys(value).map(name => each(name, value[name]));

    /** A string that two facts share just when they are equal. */
    function key(value) {
        if (typeof value === "string") {
            return value.length + '"' + value;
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
        return `{${mapEntries(value, (name, item) => key(name) + ":" + key(item)).sort().join()}}`;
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
        const object = Object.assign(Object.create(null), value);
        if (Object.values(object).some(isObject)) {
            Object.keys(object).forEach(name => { object[name] = copy(object[name]); });
        }
        return object;
    }

    function text(value) {
        if (typeof value === "string") {
            return value;
        }
        if (!isObject(value)) {
            return value === Infinity ? "+inf" : value === -Infinity ? "-inf" : String(value);
        }
        return Array.isArray(value) ? `[${value.map(text).join()}]` : `{${members(value).join()}}`;
    }

    /** What a fact consists of, as people see it, in any order and perhaps with repeats. */
    function unsortedMembers(value) {
        return !isCollection(value) ? [text(value)]
            : value instanceof Set ? Array.from(value, text)
            : mapEntries(value, (name, item) => text(name) + "=" + text(item));
    }

    const members = value =>
        unsortedMembers(value).sort().filter((item, index, all) => item !== all[index - 1]);

    function show(value) {
        const shown = isCollection(value) ? `{${members(value).join(", ")}}` : text(value);
        return shown.length > 200 ? shown.slice(0, 200) + "…" : shown;
    }

    const equal = (a, b) =>
        typeof a === "string" && typeof b === "string" ? a === b : key(a) === key(b);

    return { isObject, isCollection, key, copy, members, unsortedMembers, show, equal };
})
