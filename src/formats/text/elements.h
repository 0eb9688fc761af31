#pragma once

// How the text form and JSON spell numbers, element types and the elements of tensors.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ir/attribute.h"

namespace netlathe {

/// ONNX's number for a kind of attribute: "ints", or the number itself if it has no name.
std::string spellAttributeKind(int32_t kind);
int32_t readAttributeKind(std::string_view word);

std::string_view spellEncoding(Encoding encoding);
Encoding readEncoding(std::string_view word);

/// "f32", or "type77" for a number that has no name.
std::string spellElementType(ElementType type);
std::optional<ElementType> readElementType(std::string_view word);

/// Never looks like an integer. A NaN with a payload is spelled by its bits, as in "0x7fc00001".
std::string spellFloat(float number);
/// Each throws Error for anything but such a number.
float readFloat(std::string_view word);
int64_t readInteger(std::string_view word);
bool looksLikeInteger(std::string_view word);

/// Of the large tensors that one file gives by a single value each.
inline constexpr uint64_t kMaxFilledBytes = uint64_t{256} << 20;
/// Of those that must be held in memory: random ones, and filled ones of strings or of fewer than 8 bits.
inline constexpr uint64_t kMaxGeneratedBytes = uint64_t{32} << 20;

/// Spells the tensors of one file, with no more fills than an ElementReader takes.
class ElementSpeller {
 public:
  /// A word for each element, or one if all are equal; a complex element has two. Nothing for a tensor that is too
  /// large for this or whose bytes no words give. The tensor is neither sparse nor of strings.
  std::optional<Strings> spell(const Tensor& tensor);

 private:
  uint64_t fillableBytes_ = kMaxFilledBytes;
};

/// Makes the elements of one file's tensors. It bounds the memory and the output that a short text can ask for.
class ElementReader {
 public:
  /// The words are those of an ElementSpeller, or the strings themselves. `tensor` has its type and sizes.
  void read(Tensor& tensor, Strings words);
  /// Floats lie in (-1, 1). The n-th random tensor of any text is drawn from the same seed.
  void randomize(Tensor& tensor);

 private:
  void spend(uint64_t count, uint64_t bytesEach);

  uint64_t fillableBytes_ = kMaxFilledBytes;
  uint64_t bytesLeft_ = kMaxGeneratedBytes;
  uint64_t randomTensors_ = 0;
};

}  // namespace netlathe
