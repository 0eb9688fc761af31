#include <algorithm>
#include <cstring>
#include <unordered_map>
#include <utility>

#include "base/error.h"
#include "formats/tflite/flat_file.h"

namespace netlathe::tflite {
namespace {

/// It recurses as deep as the schema's tables nest.
class FlatReader {
 public:
  explicit FlatReader(const SourceRef& source)
      : source_(source),
        size_(source->size()),
        pageSize_(source->hasCostlyReads() ? size_t{1} << 18 : size_t{1} << 13),
        budget_((kMaxGrowth * size_) + (uint64_t{1} << 20)) {}

  FlatFile read() {
    Record model = record(tableNamed("Model"), target(0, "Model"));
    return {std::move(model), end_};
  }

 private:
  /// Offsets may share their targets, so a small file could stand for a huge one.
  static constexpr uint64_t kMaxGrowth = 16;
  static constexpr size_t kCacheBytes = size_t{16} << 20;
  static constexpr uint64_t kMaxFieldBytes = uint64_t{1} << 30;

  Record record(const Table& table, uint64_t start) {
    const uint64_t slotsAt = start - static_cast<uint64_t>(number(start, ElementType::Int32, table.name));
    const auto slotBytes = static_cast<uint64_t>(number(slotsAt, ElementType::Uint16, table.name));
    if (slotBytes < 4 || slotBytes % 2 != 0) failDamaged(table.name);
    const std::string slots = bytes(slotsAt, slotBytes, table.name);
    Record result(table);
    for (size_t slot = 0; 4 + (2 * slot) < slots.size(); ++slot) {
      const auto offset = static_cast<uint64_t>(decodeNumber(&slots[4 + (2 * slot)], ElementType::Uint16));
      if (offset == 0) continue;
      if (slot >= table.slots) {
        fail("the table ", table.name, " has a field in slot ", slot, ", which netlathe does not know and cannot copy");
      }
      const auto field = std::ranges::find(table.fields, slot, &Field::slot);
      if (field != table.fields.end()) readField(result, *field, start + offset);
    }
    for (const Field& field : table.fields) {
      if (field.form != FieldForm::Blob || !liesOutside(result, field)) continue;
      const auto [offset, size] = outsideFieldsOf(field);
      result.entry(field.name).payload =
          blob(static_cast<uint64_t>(result.number(offset)), static_cast<uint64_t>(result.number(size)), table.name);
    }
    return result;
  }

  void readField(Record& owner, const Field& field, uint64_t at) {
    const std::string_view name = owner.table().name;
    if (field.form == FieldForm::Scalar) {
      owner.setNumber(field.name, number(at, field.element, name));
      return;
    }
    if (field.form == FieldForm::Union && owner.number(cat(field.name, "_type")) == 0) return;
    const uint64_t start = target(at, name);
    Record::Entry& entry = owner.entry(field.name);
    if (field.form == FieldForm::Child || field.form == FieldForm::Union) {
      entry.records.push_back(record(owner.tableIn(field), start));
      return;
    }
    const auto count = static_cast<uint64_t>(number(start, ElementType::Uint32, name));
    if (field.form == FieldForm::Children) {
      claim(start + 4, 4 * count, name);
      for (uint64_t index = 1; index <= count; ++index) {
        entry.records.push_back(record(targetOf(field), target(start + (4 * index), name)));
      }
    } else if (field.form == FieldForm::Blob) {
      entry.payload = blob(start + 4, count, name);
    } else {
      entry.bytes = bytes(start + 4, count * field.width(), name);
    }
  }

  uint64_t target(uint64_t at, std::string_view table) {
    const auto offset = static_cast<uint64_t>(number(at, ElementType::Uint32, table));
    if (offset == 0) failDamaged(table);
    return at + offset;
  }

  int64_t number(uint64_t at, ElementType type, std::string_view table) {
    return decodeNumber(bytes(at, packedBytes(type, 1), table).data(), type);
  }

  PayloadRef blob(uint64_t at, uint64_t count, std::string_view table) {
    claim(at, count, table);
    spend(count);
    return count == 0 ? nullptr : rangePayload({source_, at, count});
  }

  std::string bytes(uint64_t at, uint64_t count, std::string_view table) {
    claim(at, count, table);
    spend(count);
    if (count > kMaxFieldBytes) fail("a field of the table ", table, " is larger than 1 GiB");
    std::string result;
    while (result.size() < count) {
      const uint64_t next = at + result.size();
      result.append(page(next / pageSize_), static_cast<size_t>(next % pageSize_),
                    static_cast<size_t>(count) - result.size());
    }
    return result;
  }

  const std::string& page(uint64_t index) {
    if (const auto cached = pages_.find(index); cached != pages_.end()) return cached->second;
    if (pages_.size() * pageSize_ >= kCacheBytes) pages_.clear();
    std::string& fresh = pages_[index];
    fresh.resize(static_cast<size_t>(std::min<uint64_t>(pageSize_, size_ - (index * pageSize_))));
    source_->read(index * pageSize_, {reinterpret_cast<uint8_t*>(fresh.data()), fresh.size()});
    return fresh;
  }

  void claim(uint64_t at, uint64_t count, std::string_view table) {
    if (at > size_ || count > size_ - at) failDamaged(table);
    end_ = std::max(end_, at + count);
  }

  void spend(uint64_t count) {
    if (count > budget_) fail("the file's offsets refer to more than ", kMaxGrowth, " times its size");
    budget_ -= count;
  }

  [[noreturn]] static void failDamaged(std::string_view table) {
    fail("the file is cut short or damaged: the table ", table, " has an offset that is out of bounds");
  }

  SourceRef source_;
  uint64_t size_;
  size_t pageSize_;
  uint64_t budget_;
  uint64_t end_ = 0;
  std::unordered_map<uint64_t, std::string> pages_;
};

}  // namespace

FlatFile readFlatFile(const SourceRef& source) { return FlatReader(source).read(); }

std::string loadBytes(const Payload& payload, std::string_view what) {
  if (payload.size() > uint64_t{256} << 20) fail(what, " takes more than 256 MiB");
  std::string bytes(static_cast<size_t>(payload.size()), '\0');
  payload.read(0, {reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()});
  return bytes;
}

}  // namespace netlathe::tflite
