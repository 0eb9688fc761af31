#include "formats/tflite/metadata.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "ops/tflite/dialect.h"

namespace netlathe::tflite {
namespace {

// Control dependencies are varints: a version, the number of subgraphs, and for each the number of edges and their
// ends. An end is signed, so it is stored doubled.
constexpr uint64_t kDependenciesVersion = 1;

[[noreturn]] void failDependencies() { fail("the metadata ", quote(kControlDependencies), " cannot be read"); }

uint64_t takeVarint(std::string_view& encoded) {
  uint64_t number = 0;
  for (int shift = 0; shift < 64 && !encoded.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(encoded[0]);
    encoded.remove_prefix(1);
    number |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
  failDependencies();
}

void putVarint(std::string& encoded, uint64_t number) {
  for (; number >= 0x80; number >>= 7) encoded += static_cast<char>(number | 0x80);
  encoded += static_cast<char>(number);
}

std::string encodeControlDependencies(const Model& model) {
  std::string encoded;
  putVarint(encoded, kDependenciesVersion);
  putVarint(encoded, subgraphsOf(model).size());
  std::vector<uint32_t> positions(model.nodeLimit());
  for (const Graph* graph : subgraphsOf(model)) {
    const Nodes nodes = graph->nodes();
    for (uint32_t position = 0; position < nodes.size(); ++position) positions[nodes[position]->number()] = position;
    std::string edges;
    size_t count = 0;
    for (const Node* second : nodes) {
      for (const Node* first : second->runsAfter()) {
        for (const Node* end : {first, second}) putVarint(edges, 2 * uint64_t{positions[end->number()]});
        ++count;
      }
    }
    putVarint(encoded, count);
    encoded += edges;
  }
  return encoded;
}

}  // namespace

bool dependsOnLayout(const MetadataEntry& entry) {
  return entry.key == kArenaPlan || entry.key == kControlDependencies || entry.key == kCompression;
}

void addControlDependencies(Model& model, std::string_view encoded) {
  const std::vector<Graph*> graphs = subgraphsOf(model);
  if (takeVarint(encoded) != kDependenciesVersion) failDependencies();
  const uint64_t listed = takeVarint(encoded);
  if (listed > graphs.size()) failDependencies();
  for (const Graph* graph : std::span(graphs).first(static_cast<size_t>(listed))) {
    const Nodes nodes = graph->nodes();
    const auto takeNode = [&] {
      const uint64_t doubled = takeVarint(encoded);
      if (doubled % 2 != 0 || doubled / 2 >= nodes.size()) failDependencies();
      return nodes[static_cast<size_t>(doubled / 2)];
    };
    for (uint64_t edges = takeVarint(encoded); edges > 0; --edges) {
      Node* first = takeNode();
      model.addOrderingEdge(first, takeNode());
    }
  }
}

std::string currentBytes(const MetadataEntry& entry, const Model& model, const FileLayout& layout) {
  if (!dependsOnLayout(entry) || !isStale(entry, layout)) return entry.value;
  if (entry.key == kControlDependencies) return encodeControlDependencies(model);
  fail("the metadata ", quote(entry.key), " describes the model as it was before it changed; ",
       entry.key == kArenaPlan ? "optimize makes a new plan" : "optimize the model before compressing it");
}

std::string movedTrailer(std::string trailer, uint64_t from, uint64_t to) {
  constexpr size_t kEndRecordSize = 22;
  constexpr size_t kEntrySize = 46;
  const size_t end = trailer.rfind("PK\x05\x06");
  if (from == to || end == std::string::npos || trailer.size() - end < kEndRecordSize) return trailer;
  const auto numberAt = [&trailer](size_t at, ElementType type) {
    return static_cast<uint64_t>(decodeNumber(&trailer[at], type));
  };
  const auto move = [&](size_t at) {
    const uint64_t moved = numberAt(at, ElementType::Uint32) - from + to;
    if (moved >= UINT32_MAX) fail("the appended zip cannot be moved beyond 4 GiB");
    std::memcpy(&trailer[at], &moved, sizeof(uint32_t));
  };
  if (trailer.rfind("PK\x06\x07", end) == end - 20 && end >= 20)
    fail("the appended zip is a Zip64, which cannot be moved");
  const uint64_t directorySize = numberAt(end + 12, ElementType::Uint32);
  // Offsets that count from the start of the zip itself stay right.
  if (directorySize > end || numberAt(end + 16, ElementType::Uint32) != from + end - directorySize) return trailer;
  move(end + 16);
  for (size_t entry = end - static_cast<size_t>(directorySize); entry + kEntrySize <= end;) {
    move(entry + 42);
    entry += kEntrySize +
             static_cast<size_t>(numberAt(entry + 28, ElementType::Uint16) + numberAt(entry + 30, ElementType::Uint16) +
                                 numberAt(entry + 32, ElementType::Uint16));
  }
  return trailer;
}

}  // namespace netlathe::tflite
