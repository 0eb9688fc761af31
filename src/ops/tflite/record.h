#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/checked.h"
#include "ops/tflite/schema.h"
#include "tensor/payload.h"

namespace netlathe::tflite {

/// One table of a TFLite file, decoded. A scalar that has its default is absent. Floats go by their bits.
class Record {
 public:
  struct Entry {
    const Field* field = nullptr;
    int64_t number = 0;
    /// Of a Vector or Text, and of a Blob without a payload.
    std::string bytes;
    PayloadRef payload;
    std::vector<Record> records;

    Ints numbers() const;
  };

  explicit Record(const Table& table) : table_(&table) {}

  const Table& table() const { return *table_; }
  /// In the order of the table's fields.
  std::span<const Entry> entries() const { return entries_; }

  /// Null if it is absent.
  const Entry* find(std::string_view name) const;
  int64_t number(std::string_view name) const;
  /// These are empty if it is absent.
  Ints numbers(std::string_view name) const;
  std::string_view text(std::string_view name) const;
  std::span<const Record> records(std::string_view name) const;

  /// Adds it if it is absent. Throws Error if the table has no such field.
  Entry& entry(std::string_view name);
  /// Both throw Error for a number that the field cannot hold.
  void setNumber(std::string_view name, int64_t value);
  void setNumbers(std::string_view name, std::span<const int64_t> values);
  void erase(std::string_view name);

  /// Removes a field and gives what it held. An empty one stays, as nothing else would tell that it was there.
  Entry take(std::string_view name);

  /// The table that an entry of this field holds, as the record's type field says. Throws Error for an unknown one.
  const Table& tableIn(const Field& field) const;

 private:
  const Field& fieldNamed(std::string_view name) const;

  const Table* table_;
  std::vector<Entry> entries_;
};

/// The little-endian number at the start of `bytes`.
int64_t decodeNumber(const char* bytes, ElementType type);
void appendNumber(std::string& bytes, int64_t number, size_t width);

/// What the graph has no place for travels in its `extra` fields as notes, such as `buffer=3 shape=[1,4] name=2:ab`.
std::string notesOf(const Record& record);
/// Throws Error if they do not fit the table.
Record parseNotes(const Table& table, std::string_view notes);

}  // namespace netlathe::tflite
