#include "ops/tflite/record.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

#include "base/error.h"

namespace netlathe::tflite {
namespace {

int64_t checkedForField(const Field& field, int64_t number) {
  std::string bytes;
  appendNumber(bytes, number, field.width());
  if (decodeNumber(bytes.data(), field.element) != number) fail("TFLite's field ", field.name, " cannot hold ", number);
  return number;
}

/// It recurses as deep as the schema's tables nest.
class NotesParser {
 public:
  explicit NotesParser(std::string_view notes) : notes_(notes), rest_(notes) {}

  Record parse(const Table& table) {
    Record record = fields(table);
    require(rest_.empty());
    return record;
  }

 private:
  Record fields(const Table& table) {
    Record record(table);
    while (!rest_.empty() && rest_[0] != '}') {
      const Field* field = table.field(advance(std::min(rest_.find('='), rest_.size())));
      require(field != nullptr && accept('='));
      value(record, *field);
      accept(' ');
    }
    return record;
  }

  void value(Record& record, const Field& field) {
    if (field.form == FieldForm::Scalar) {
      record.setNumber(field.name, number());
    } else if (field.form == FieldForm::Vector) {
      Ints numbers;
      require(accept('['));
      for (; !accept(']'); accept(',')) numbers.push_back(number());
      record.setNumbers(field.name, numbers);
    } else if (field.form == FieldForm::Text || field.form == FieldForm::Blob) {
      const int64_t size = number();
      require(accept(':') && size >= 0 && std::cmp_less_equal(size, rest_.size()));
      record.entry(field.name).bytes = advance(static_cast<size_t>(size));
    } else {
      std::vector<Record> records;
      while (accept('{')) {
        records.push_back(fields(record.tableIn(field)));
        require(accept('}'));
      }
      require(records.size() == 1 || field.form == FieldForm::Children);
      record.entry(field.name).records = std::move(records);
    }
  }

  int64_t number() {
    int64_t result = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), result);
    require(error == std::errc());
    advance(static_cast<size_t>(end - rest_.data()));
    return result;
  }

  std::string_view advance(size_t count) { return std::exchange(rest_, rest_.substr(count)).substr(0, count); }
  bool accept(char mark) { return rest_.starts_with(mark) && !advance(1).empty(); }
  void require(bool holds) const {
    if (!holds) fail("the carried fields ", quote(notes_), " do not fit TFLite's schema");
  }

  std::string_view notes_;
  std::string_view rest_;
};

}  // namespace

int64_t decodeNumber(const char* bytes, ElementType type) {
  const int width = elementBits(type);
  uint64_t bits = 0;
  std::memcpy(&bits, bytes, static_cast<size_t>(width) / 8);
  const bool isNegative = isInteger(type) && isSigned(type) && width < 64 && (bits >> (width - 1)) != 0;
  return static_cast<int64_t>(isNegative ? bits | (UINT64_MAX << width) : bits);
}

void appendNumber(std::string& bytes, int64_t number, size_t width) {
  bytes.append(reinterpret_cast<const char*>(&number), width);
}

Ints Record::Entry::numbers() const {
  Ints result;
  for (size_t at = 0; at < bytes.size(); at += field->width())
    result.push_back(decodeNumber(&bytes[at], field->element));
  return result;
}

const Field& Record::fieldNamed(std::string_view name) const {
  const Field* field = table_->field(name);
  if (!field) fail("TFLite's table ", table_->name, " has no field ", quote(name));
  return *field;
}

const Record::Entry* Record::find(std::string_view name) const {
  const auto found = std::ranges::find(entries_, name, [](const Entry& each) { return each.field->name; });
  return found == entries_.end() ? nullptr : &*found;
}

int64_t Record::number(std::string_view name) const {
  const Entry* found = find(name);
  return found ? found->number : fieldNamed(name).fallback;
}

Ints Record::numbers(std::string_view name) const { return find(name) ? find(name)->numbers() : Ints(); }

std::string_view Record::text(std::string_view name) const {
  return find(name) ? std::string_view(find(name)->bytes) : std::string_view();
}

std::span<const Record> Record::records(std::string_view name) const {
  return find(name) ? std::span(find(name)->records) : std::span<const Record>();
}

Record::Entry& Record::entry(std::string_view name) {
  const Field* field = &fieldNamed(name);
  const auto place = std::ranges::lower_bound(entries_, field, {}, &Entry::field);
  return place != entries_.end() && place->field == field ? *place : *entries_.insert(place, {.field = field});
}

void Record::setNumber(std::string_view name, int64_t value) {
  const Field& field = fieldNamed(name);
  if (value == field.fallback) {
    erase(name);
  } else {
    entry(name).number = checkedForField(field, value);
  }
}

void Record::setNumbers(std::string_view name, std::span<const int64_t> values) {
  Entry& target = entry(name);
  target.bytes.clear();
  for (const int64_t value : values)
    appendNumber(target.bytes, checkedForField(*target.field, value), target.field->width());
}

void Record::erase(std::string_view name) {
  std::erase_if(entries_, [name](const Entry& each) { return each.field->name == name; });
}

Record::Entry Record::take(std::string_view name) {
  const Entry* found = find(name);
  if (!found ||
      (found->field->form != FieldForm::Scalar && found->bytes.empty() && !found->payload && found->records.empty())) {
    return {.field = &fieldNamed(name), .number = fieldNamed(name).fallback};
  }
  Entry taken = std::move(entry(name));
  erase(name);
  return taken;
}

const Table& Record::tableIn(const Field& field) const {
  if (field.form != FieldForm::Union) return targetOf(field);
  const int64_t type = number(cat(field.name, "_type"));
  const Table* member = unionMember(field, type);
  if (!member)
    fail("the table ", table_->name, " has ", field.name, " of type ", type, ", which netlathe does not know");
  return *member;
}

std::string notesOf(const Record& record) {
  std::string notes;
  for (const Record::Entry& entry : record.entries()) {
    notes += cat(notes.empty() ? "" : " ", entry.field->name, '=');
    const FieldForm form = entry.field->form;
    if (form == FieldForm::Scalar) notes += cat(entry.number);
    if (form == FieldForm::Vector) notes += cat('[', join(entry.numbers(), ","), ']');
    if (form == FieldForm::Text || form == FieldForm::Blob) notes += cat(entry.bytes.size(), ':', entry.bytes);
    for (const Record& child : entry.records) notes += cat('{', notesOf(child), '}');
  }
  return notes;
}

Record parseNotes(const Table& table, std::string_view notes) { return NotesParser(notes).parse(table); }

}  // namespace netlathe::tflite
