// Offsets point forward, so each table comes before what it holds, and all blobs come last.

#include <algorithm>
#include <cstring>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/sort.h"
#include "formats/tflite/flat_file.h"

namespace netlathe::tflite {
namespace {

constexpr uint64_t kMaxFlatBuffer = INT32_MAX;

class FlatWriter {
 public:
  explicit FlatWriter(bool allOutside) : allOutside_(allOutside) {}

  /// Nothing if the FlatBuffer is too large.
  std::optional<OutputPlan> plan(const Record& model) {
    bytes_ = cat(std::string(4, '\0'), kFileIdentifier);
    pointTo(0, table(model));
    std::vector<Blob> blobs = std::move(inside_);
    uint64_t end = bytes_.size();
    for (Blob& blob : blobs) {
      blob.start = aligned(end + 4, blob.alignment);
      end = blob.start + blob.payload->size();
      pointTo(blob.fieldAt, blob.start - 4);
    }
    if (end > kMaxFlatBuffer) return std::nullopt;
    const size_t insideCount = blobs.size();
    for (Blob& blob : outside_) {
      blob.start = aligned(end, kBufferAlignment);
      end = blob.start + blob.payload->size();
      std::memcpy(&bytes_[blob.fieldAt], &blob.start, sizeof(blob.start));
      blobs.push_back(blob);
    }
    OutputPlan result;
    result.append(bytes_);
    for (size_t index = 0; index < blobs.size(); ++index) {
      std::string length;
      if (index < insideCount) appendNumber(length, static_cast<int64_t>(blobs[index].payload->size()), 4);
      result.append(std::string(static_cast<size_t>(blobs[index].start - result.size()) - length.size(), '\0') +
                    length);
      result.append(blobs[index].payload);
    }
    return result;
  }

 private:
  struct Blob {
    PayloadRef payload;
    size_t fieldAt;
    size_t alignment = kBufferAlignment;
    uint64_t start = 0;
  };

  struct Slot {
    const Field* field;
    size_t width;
    int64_t number = 0;
    /// What it refers to, if anything.
    const Record::Entry* entry = nullptr;
    size_t offset = 0;
  };

  static uint64_t aligned(uint64_t offset, size_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
  }

  /// Pads so that what follows a head of 4 bytes is aligned.
  void alignAfterHead(size_t alignment) {
    bytes_.resize(static_cast<size_t>(aligned(bytes_.size() + 4, std::max<size_t>(alignment, 4))) - 4);
  }

  void pointTo(size_t at, uint64_t target) {
    const auto offset = static_cast<uint32_t>(target - at);
    std::memcpy(&bytes_[at], &offset, sizeof(offset));
  }

  /// The widest first, so that none needs padding.
  std::vector<Slot> slotsOf(const Record& record) const {
    std::vector<Slot> slots;
    for (const Record::Entry& entry : record.entries()) {
      if (entry.field->slot == kNoSlot) continue;
      const bool isScalar = entry.field->form == FieldForm::Scalar;
      slots.push_back({entry.field, isScalar ? entry.field->width() : 4, entry.number, isScalar ? nullptr : &entry});
    }
    for (const Record::Entry& entry : record.entries()) {
      if (!entry.payload || !(allOutside_ || liesOutside(record, *entry.field))) continue;
      const Field* offset = record.table().field(outsideFieldsOf(*entry.field).offset);
      const Field* size = record.table().field(outsideFieldsOf(*entry.field).size);
      std::erase_if(
          slots, [&](const Slot& slot) { return slot.entry == &entry || slot.field == offset || slot.field == size; });
      slots.push_back({offset, offset->width(), 0, &entry});
      slots.push_back({size, size->width(), static_cast<int64_t>(entry.payload->size())});
    }
    sortStably(slots,
               [](const Slot& a, const Slot& b) { return a.width != b.width ? a.width > b.width : a.field < b.field; });
    return slots;
  }

  size_t slotTable(std::vector<Slot>& slots) {
    Ints words{0, 4};
    for (Slot& slot : slots) {
      slot.offset = static_cast<size_t>(words[1]);
      words.resize(std::max<size_t>(words.size(), slot.field->slot + 3U));
      words[slot.field->slot + 2U] = words[1];
      words[1] += static_cast<int64_t>(slot.width);
    }
    words[0] = 2 * static_cast<int64_t>(words.size());
    std::string encoded;
    for (const int64_t word : words) appendNumber(encoded, word, 2);
    const auto [known, isNew] = slotTables_.try_emplace(encoded, bytes_.size() + (bytes_.size() % 2));
    if (isNew) {
      bytes_.resize(known->second);
      bytes_ += encoded;
    }
    return known->second;
  }

  size_t table(const Record& record) {
    std::vector<Slot> slots = slotsOf(record);
    const size_t slotsAt = slotTable(slots);
    alignAfterHead(slots.empty() ? 4 : slots[0].width);
    const size_t start = bytes_.size();
    appendNumber(bytes_, static_cast<int64_t>(start - slotsAt), 4);
    for (const Slot& slot : slots) appendNumber(bytes_, slot.number, slot.width);
    for (const Slot& slot : slots) {
      if (!slot.entry) continue;
      const size_t at = start + slot.offset;
      if (!slot.entry->payload) {
        pointTo(at, contents(*slot.entry));
      } else if (slot.field->form == FieldForm::Scalar) {
        outside_.push_back({slot.entry->payload, at});
      } else {
        inside_.push_back({slot.entry->payload, at, slot.field->name == "data" ? kBufferAlignment : sizeof(uint64_t)});
      }
    }
    return start;
  }

  size_t contents(const Record::Entry& entry) {
    const Field& field = *entry.field;
    if (field.form == FieldForm::Child || field.form == FieldForm::Union) return table(entry.records[0]);
    const bool isAligned = !entry.bytes.empty() && (field.form == FieldForm::Blob || field.name == "custom");
    alignAfterHead(isAligned ? kBufferAlignment : field.width());
    const size_t start = bytes_.size();
    const size_t count = field.form == FieldForm::Children ? entry.records.size() : entry.bytes.size() / field.width();
    appendNumber(bytes_, static_cast<int64_t>(count), 4);
    bytes_ += entry.bytes;
    bytes_.append((4 * entry.records.size()) + size_t{field.form == FieldForm::Text}, '\0');
    for (size_t index = 0; index < entry.records.size(); ++index) {
      pointTo(start + (4 * (index + 1)), table(entry.records[index]));
    }
    return start;
  }

  bool allOutside_;
  std::string bytes_;
  std::unordered_map<std::string, size_t> slotTables_;
  std::vector<Blob> inside_;
  std::vector<Blob> outside_;
};

}  // namespace

OutputPlan planFlatFile(const Record& model) {
  for (const bool allOutside : {false, true}) {
    if (std::optional<OutputPlan> plan = FlatWriter(allOutside).plan(model)) return std::move(*plan);
  }
  fail("the model takes more than 2 GiB without its weights");
}

}  // namespace netlathe::tflite
