// Each field is verified as it is read. FlatBuffers' verifier for a whole buffer would walk a list of strings once for
// each offset that shares it, which takes quadratic time.

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "formats/nlg/nlg.h"
#include "formats/nlg/tables.h"

namespace netlathe {
namespace {

/// Offsets may share what they point to, but not so often that a small file asks for much memory or output.
constexpr uint64_t kMostExpansion = 32;
constexpr uint64_t kFreeExpansion = uint64_t{1} << 24;
/// A graph, a node and an attribute for each level of nesting, and then a type.
constexpr auto kDeepestTable = static_cast<flatbuffers::uoffset_t>(4 * (kMaxNesting + 2));

void checkIntact(bool intact) {
  if (!intact) fail("the .nlg file is damaged or cut short");
}

template <typename T>
T scalarAt(const Source& source, uint64_t offset) {
  checkIntact(offset <= source.size() && source.size() - offset >= sizeof(T));
  T value{};
  source.read(offset, {reinterpret_cast<uint8_t*>(&value), sizeof(T)});
  return value;
}

/// A field of the root, straight from the file: it tells whether to read the FlatBuffer, and how much.
template <typename T>
T rootField(const Source& source, flatbuffers::voffset_t slot, T fallback) {
  const uint64_t root = scalarAt<flatbuffers::uoffset_t>(source, 0);
  const uint64_t vtable = root - static_cast<uint64_t>(int64_t{scalarAt<flatbuffers::soffset_t>(source, root)});
  if (slot >= scalarAt<flatbuffers::voffset_t>(source, vtable)) return fallback;
  const auto offset = scalarAt<flatbuffers::voffset_t>(source, vtable + slot);
  return offset == 0 ? fallback : scalarAt<T>(source, root + offset);
}

class Allowance {
 public:
  explicit Allowance(uint64_t bytesInFile) : left_((bytesInFile * kMostExpansion) + kFreeExpansion) {}

  void spend(uint64_t bytes) {
    if (bytes > left_) fail("the .nlg file shares its parts too often to be unfolded");
    left_ -= bytes;
  }

 private:
  uint64_t left_;
};

struct NlgInput {
  SourceRef source;
  /// The weights start where it ends.
  const Bytes& structure;
  flatbuffers::Verifier verifier;
  Allowance memory;
  Allowance weights;
};

class TableReader {
 public:
  static constexpr bool kReads = true;

  /// Follows the offset at `at`.
  static const uint8_t* follow(NlgInput& in, const uint8_t* at) {
    const flatbuffers::uoffset_t distance = in.verifier.VerifyOffset(static_cast<size_t>(at - in.structure.data()));
    checkIntact(distance != 0);
    return at + distance;
  }

  template <typename T>
  static void read(NlgInput& in, const uint8_t* at, T& field, const flatbuffers::TypeTable* schema) {
    if constexpr (std::is_same_v<T, std::string>) {
      const auto* text = reinterpret_cast<const flatbuffers::String*>(at);
      checkIntact(in.verifier.VerifyString(text));
      in.memory.spend(text->size());
      field = text->str();
    } else if constexpr (!kIsList<T>) {
      checkIntact(in.verifier.VerifyTableStart(at));
      TableReader reader(in, at, *schema);
      visitFields(reader, field);
      in.verifier.EndTable();
    } else {
      using Item = T::value_type;
      constexpr size_t kWidth = std::is_arithmetic_v<Item> ? sizeof(Item) : sizeof(flatbuffers::uoffset_t);
      const std::span<const uint8_t> items = listAt(in, at, kWidth);
      in.memory.spend(uint64_t{items.size() / kWidth} * sizeof(Item));
      field.resize(items.size() / kWidth);
      for (size_t i = 0; i < field.size(); ++i) {
        if constexpr (std::is_arithmetic_v<Item>) {
          std::memcpy(&field[i], &items[i * kWidth], kWidth);
        } else {
          read(in, follow(in, &items[i * kWidth]), field[i], schema);
        }
      }
    }
  }

  bool has(std::string_view name) const {
    const SchemaField place = schemaField(schema_, name);
    const uint8_t* at = table_.GetAddressOf(place.slot);
    return at && (!place.isList || !listAt(in_, follow(in_, at), 1).empty());
  }

  template <typename T>
  void operator()(std::string_view name, T& field, Written /*written*/ = Written::IfSet) {
    const SchemaField place = schemaField(schema_, name);
    const uint8_t* at = table_.GetAddressOf(place.slot);
    if (!at) return;
    if constexpr (kIsOptional<T>) {
      (*this)(name, field.emplace());
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      checkIntact(in_.verifier.VerifyFromPointer(at, sizeof(T)));
      if constexpr (std::is_same_v<T, bool>) {
        field = *at != 0;
      } else {
        std::memcpy(&field, at, sizeof(T));
      }
    } else {
      read(in_, follow(in_, at), field, place.table);
    }
  }

  void bytes(std::string_view name, std::string& field) {
    const std::span<const uint8_t> found = byteList(name);
    in_.memory.spend(found.size());
    field.assign(found.begin(), found.end());
  }

  void elements(Tensor& tensor) {
    SourceRange range{.source = in_.source};
    (*this)("offset", range.offset);
    (*this)("size", range.size);
    if (range.size > 0) {
      const uint64_t room = in_.source->size() - in_.structure.size();
      if (range.offset > room || range.size > room - range.offset) {
        fail("a weight lies beyond the end of the file, which may be cut short");
      }
      range.offset += in_.structure.size();
    } else if (const std::span<const uint8_t> data = byteList("data"); data.size() > kInlineTensorBytes) {
      range.offset = static_cast<uint64_t>(data.data() - in_.structure.data());
      range.size = data.size();
    } else {
      in_.memory.spend(data.size());
      tensor.payload = ownedPayload({data.begin(), data.end()});
      return;
    }
    in_.weights.spend(range.size);
    tensor.payload = rangePayload(std::move(range));
  }

 private:
  TableReader(NlgInput& in, const uint8_t* at, const flatbuffers::TypeTable& schema)
      : in_(in), table_(*reinterpret_cast<const flatbuffers::Table*>(at)), schema_(schema) {
    in.memory.spend(sizeof(Tensor));
  }

  static std::span<const uint8_t> listAt(NlgInput& in, const uint8_t* at, size_t width) {
    checkIntact(in.verifier.VerifyVectorOrString(at, width));
    return {at + sizeof(flatbuffers::uoffset_t), flatbuffers::ReadScalar<flatbuffers::uoffset_t>(at) * width};
  }

  std::span<const uint8_t> byteList(std::string_view name) const {
    const uint8_t* at = table_.GetAddressOf(schemaField(schema_, name).slot);
    return at ? listAt(in_, follow(in_, at), 1) : std::span<const uint8_t>();
  }

  NlgInput& in_;
  const flatbuffers::Table& table_;
  const flatbuffers::TypeTable& schema_;
};

}  // namespace

bool looksLikeNlg(std::string_view start) {
  return start.size() >= sizeof(flatbuffers::uoffset_t) &&
         start.substr(sizeof(flatbuffers::uoffset_t)).starts_with(nlg::ModelIdentifier());
}

Outline readNlg(const SourceRef& source) {
  checkFormatVersion(rootField<int64_t>(*source, nlg::Model::VT_VERSION, 1));
  const auto weightsOffset = rootField<uint64_t>(*source, nlg::Model::VT_WEIGHTS_OFFSET, 0);
  const uint64_t size = weightsOffset == 0 ? source->size() : weightsOffset;
  checkIntact(size <= source->size() && size < FLATBUFFERS_MAX_BUFFER_SIZE);
  Bytes structure(static_cast<size_t>(size));
  source->read(0, structure);

  flatbuffers::Verifier::Options limits;
  limits.max_depth = kDeepestTable;
  limits.max_tables = std::numeric_limits<flatbuffers::uoffset_t>::max();
  NlgInput in{source, structure, flatbuffers::Verifier(structure.data(), structure.size(), limits), Allowance(size),
              Allowance(source->size())};
  Outline outline;
  TableReader::read(in, TableReader::follow(in, structure.data()), outline, nlg::ModelTypeTable());
  return outline;
}

}  // namespace netlathe
