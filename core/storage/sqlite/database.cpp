#include "core/storage/sqlite/database.h"

#include "core/support/error.h"

#include <filesystem>
#include <sqlite3.h>

namespace fixscope {
namespace {

void require(sqlite3* database, int status) {
    if (status == SQLITE_TOOBIG || status == SQLITE_NOMEM || status == SQLITE_FULL) {
        throw InputError(std::string("the session is too large: ") + sqlite3_errstr(status));
    }
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) {
        refuseDamaged(sqlite3_errmsg(database));
    }
}

void require(sqlite3_stmt* statement, int status) {
    require(sqlite3_db_handle(statement), status);
}

/// SQLite takes a null pointer for NULL, which an empty view may have.
const char* startOf(std::string_view text) {
    return text.empty() ? "" : text.begin();
}

} // namespace

void refuseDamaged(std::string_view cause) {
    throw InputError("the session is damaged: " + std::string(cause));
}

bool retireJournals(const std::string& path) {
    const auto hasJournal = [&] {
        std::error_code absent;
        const bool hasRollback =
            std::filesystem::file_size(path + "-journal", absent) > 0 && !absent;
        return hasRollback || std::filesystem::exists(path + "-wal", absent);
    };
    sqlite3* opened = nullptr;
    int status = sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READWRITE, nullptr);
    if (status == SQLITE_OK) {
        sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
        status = sqlite3_exec(opened, "PRAGMA journal_mode = DELETE; BEGIN IMMEDIATE; COMMIT",
                              nullptr, nullptr, nullptr);
    }
    sqlite3_close(opened);
    return status != SQLITE_BUSY && !hasJournal();
}

Statement::Statement(sqlite3* database, const std::string& sql)
    : m_statement(nullptr, sqlite3_finalize) {
    sqlite3_stmt* statement = nullptr;
    require(database, sqlite3_prepare_v2(database, sql.c_str(), -1, &statement, nullptr));
    m_statement.reset(statement);
}

void Statement::bind(std::string_view text) {
    require(m_statement.get(), sqlite3_bind_text64(m_statement.get(), ++m_bound, startOf(text),
                                                   text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(Blob blob) {
    require(m_statement.get(),
            sqlite3_bind_blob64(m_statement.get(), ++m_bound, startOf(blob.bytes),
                                blob.bytes.size(), SQLITE_TRANSIENT));
}

void Statement::bind(std::optional<std::uint64_t> number) {
    ++m_bound;
    if (number) {
        require(m_statement.get(), sqlite3_bind_int64(m_statement.get(), m_bound,
                                                      static_cast<sqlite3_int64>(*number)));
    }
}

bool Statement::next() {
    m_column = 0;
    const int status = sqlite3_step(m_statement.get());
    require(m_statement.get(), status);
    return status == SQLITE_ROW;
}

std::string Statement::text() {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(m_statement.get(), m_column));
    const auto size = static_cast<std::size_t>(sqlite3_column_bytes(m_statement.get(), m_column++));
    return bytes == nullptr ? std::string() : std::string(bytes, size);
}

std::optional<std::uint32_t> Statement::numberOrNull(std::uint64_t bound) {
    if (sqlite3_column_type(m_statement.get(), m_column) == SQLITE_NULL) {
        ++m_column;
        return {};
    }
    return number(bound);
}

std::uint32_t Statement::number(std::uint64_t bound) {
    const bool isInteger = sqlite3_column_type(m_statement.get(), m_column) == SQLITE_INTEGER;
    const auto value =
        static_cast<std::uint64_t>(sqlite3_column_int64(m_statement.get(), m_column));
    if (!isInteger || value >= bound) {
        refuseDamaged(std::string(sqlite3_column_name(m_statement.get(), m_column)) +
                      " is out of range");
    }
    ++m_column;
    return static_cast<std::uint32_t>(value);
}

Database::Database() : m_database(nullptr, sqlite3_close) {
    sqlite3* database = nullptr;
    const int status = sqlite3_open(":memory:", &database);
    m_database.reset(database);
    require(database, status);
}

Database::Database(std::string image) : Database() {
    m_image = std::move(image);
    // A browser of databases may have left it in write-ahead mode, which an image cannot be in.
    constexpr std::size_t journalModeAt = 18;
    if (m_image.size() > journalModeAt + 1) {
        m_image[journalModeAt] = m_image[journalModeAt + 1] = 1;
    }
    sqlite3* database = m_database.get();
    sqlite3_db_config(database, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    for (const int feature : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_VIEW,
                              SQLITE_DBCONFIG_ENABLE_TRIGGER}) {
        sqlite3_db_config(database, feature, 0, nullptr);
    }
    sqlite3_drop_modules(database, nullptr);
    const auto size = static_cast<sqlite3_int64>(m_image.size());
    require(database,
            sqlite3_deserialize(database, "main", reinterpret_cast<unsigned char*>(m_image.data()),
                                size, size, SQLITE_DESERIALIZE_READONLY));
    execute("PRAGMA cell_size_check = ON");
}

void Database::execute(const std::string& sql) {
    require(m_database.get(),
            sqlite3_exec(m_database.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::string Database::image() {
    sqlite3_int64 size = 0;
    const std::unique_ptr<unsigned char, void (*)(void*)> bytes(
        sqlite3_serialize(m_database.get(), "main", &size, 0), sqlite3_free);
    require(m_database.get(), bytes ? SQLITE_OK : SQLITE_NOMEM);
    return {reinterpret_cast<const char*>(bytes.get()), static_cast<std::size_t>(size)};
}

} // namespace fixscope
