#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

struct sqlite3;
struct sqlite3_stmt;

namespace fixscope {

/// Bytes to be stored as a BLOB, not as TEXT.
struct Blob {
    std::string_view bytes;
};

/// Throws the InputError for a session that is not as it was written.
[[noreturn]] void refuseDamaged(std::string_view cause);

/// SQLite applies a journal or a write-ahead log to whatever file has the database's name, which
/// would corrupt a new one. This has SQLite finish with them, so that the file can be replaced.
/// Returns false if that fails, as it does while another program is using the database.
bool retireJournals(const std::string& path);

class Statement {
public:
    /// Moves to the next row, if there is one. The readers below then take its columns in turn.
    bool next();
    std::string text();
    /// Reads a number, which must be below `bound`.
    std::uint32_t number(std::uint64_t bound = std::uint64_t{1} << 32U);
    std::optional<std::uint32_t> numberOrNull(std::uint64_t bound = std::uint64_t{1} << 32U);

private:
    friend class Database;
    Statement(sqlite3* database, const std::string& sql);

    void bind(std::string_view text);
    void bind(Blob blob);
    void bind(std::optional<std::uint64_t> number);

    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> m_statement;
    int m_bound = 0;
    int m_column = 0;
};

/// An SQLite database in memory. Its functions throw InputError.
class Database {
public:
    Database();
    /// Opens the image of a file, which may be anybody's, for reading.
    explicit Database(std::string image);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;

    void execute(const std::string& sql);
    template <typename... Values>
    Statement query(const std::string& sql, const Values&... values) {
        Statement statement(m_database.get(), sql);
        (statement.bind(values), ...);
        return statement;
    }
    /// Adds a row with a value for each column.
    template <typename... Values>
    void insert(const std::string& table, const Values&... values) {
        std::string marks = "?";
        for (std::size_t more = 1; more < sizeof...(values); ++more) {
            marks += ",?";
        }
        query("INSERT INTO " + table + " VALUES (" + marks + ")", values...).next();
    }
    /// Returns the bytes of the database as a file would hold them.
    std::string image();

private:
    std::string m_image;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_database;
};

} // namespace fixscope
