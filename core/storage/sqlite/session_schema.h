#pragma once

namespace fixscope {

/// Versions 1 and 2 have the same tables. A later one may add to them, but must go on reading
/// these.
inline constexpr const char* sessionSchema = R"(
CREATE TABLE session (revision TEXT NOT NULL, cursor INTEGER);
CREATE TABLE modules (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL, bytes BLOB NOT NULL, compiled BLOB NOT NULL,
    prepare TEXT NOT NULL, stage TEXT NOT NULL, entry TEXT NOT NULL,
    operation_scopes BLOB NOT NULL, operation_ids BLOB NOT NULL);
CREATE TABLE includes (module INTEGER NOT NULL, name TEXT NOT NULL, bytes BLOB NOT NULL);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY, module INTEGER NOT NULL, analysis TEXT NOT NULL, rules TEXT NOT NULL,
    task_order TEXT NOT NULL, function TEXT NOT NULL, max_steps INTEGER, script TEXT NOT NULL,
    ending TEXT NOT NULL, imported INTEGER NOT NULL);
CREATE TABLE lists (owner INTEGER NOT NULL, name TEXT NOT NULL, item TEXT NOT NULL);
CREATE TABLE lattices (
    run INTEGER NOT NULL, report TEXT NOT NULL, ordering TEXT NOT NULL, fresh_mark TEXT NOT NULL);
CREATE TABLE states (
    run INTEGER NOT NULL, lattice INTEGER NOT NULL, name TEXT NOT NULL, tone TEXT NOT NULL);
CREATE TABLE rules (
    run INTEGER NOT NULL, name TEXT NOT NULL, brief TEXT NOT NULL, sentence TEXT NOT NULL,
    role TEXT NOT NULL);
CREATE TABLE phases (
    run INTEGER NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL, start INTEGER NOT NULL);
CREATE TABLE columns (run INTEGER NOT NULL, name TEXT NOT NULL, data BLOB NOT NULL);
CREATE TABLE breakpoints (
    operation INTEGER, scope TEXT NOT NULL, name TEXT NOT NULL, part TEXT NOT NULL,
    context TEXT NOT NULL, kind TEXT NOT NULL, argument TEXT NOT NULL, first_hit INTEGER NOT NULL,
    enabled INTEGER NOT NULL);
CREATE TABLE watches (
    operation INTEGER, scope TEXT NOT NULL, name TEXT NOT NULL, part TEXT NOT NULL,
    context TEXT NOT NULL);
CREATE TABLE notes (
    operation INTEGER, scope TEXT NOT NULL, name TEXT NOT NULL, part TEXT NOT NULL,
    context TEXT NOT NULL, step INTEGER, words TEXT NOT NULL);
CREATE TABLE view_state (name TEXT NOT NULL, value BLOB NOT NULL);
)";

} // namespace fixscope
