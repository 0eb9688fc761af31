#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/checked.h"
#include "formats/onnx/wire.h"
#include "io/paged_reader.h"
#include "tensor/payload.h"

namespace netlathe::wire {

/// Walks the fields of one message. A body is read only when it is asked for. A copy goes on independently.
class Reader {
 public:
  /// For the message that fills the whole source.
  explicit Reader(PagedReader& pages) : Reader(pages, 0, pages.source()->size(), true) {}

  /// Moves to the next field; false after the last. Throws Error if the bytes are no field.
  bool next();

  Key key() const { return header_.key; }
  /// Of a number, its bits; of a delimited field, its length.
  uint64_t bits() const { return header_.value; }
  int64_t number() const { return static_cast<int64_t>(header_.value); }
  /// Valid until anything more is read from the source.
  std::string_view text() const { return view(body(), header_.value); }
  Reader message() const { return {*pages_, body(), position_, false}; }
  /// The body, left in the source unless it is tiny.
  PayloadRef payload() const;
  /// Appends the values of a repeated integer field, packed or not.
  void appendInts(Ints& ints) const;

  /// Appends the whole field to `extra`.
  void carry(std::string& extra) const { extra += view(start_, position_ - start_); }
  /// For a field that is written only when it is not empty or zero. One that is, is carried as well.
  void take(std::string& value, std::string& extra) const;
  void take(int64_t& value, std::string& extra) const;

  [[noreturn]] void failDamaged() const;

 private:
  Reader(PagedReader& pages, uint64_t position, uint64_t end, bool isWholeFile)
      : pages_(&pages), position_(position), end_(end), isWholeFile_(isWholeFile) {}

  uint64_t body() const { return start_ + header_.size; }
  std::string_view view(uint64_t offset, uint64_t size) const;

  PagedReader* pages_;
  FieldHeader header_;
  uint64_t start_ = 0;
  uint64_t position_;
  uint64_t end_;
  bool isWholeFile_;
};

}  // namespace netlathe::wire
