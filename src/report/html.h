#pragma once

// The parts of a page that needs no script and no other file.

#include <string>
#include <string_view>
#include <vector>

#include "ir/attribute.h"

namespace netlathe {

/// Any text, made safe as the content of an element or an attribute.
std::string escapeHtml(std::string_view text);

/// The arguments of these are text, apart from `body` and the cells of `rows`, which are markup.
std::string htmlPage(std::string_view title, std::string_view subtitle, std::string_view body);
std::string htmlSection(std::string_view heading, std::string_view remark, std::string_view body);
/// The first `textColumns` are aligned left, and the others right.
std::string htmlTable(const Strings& header, const std::vector<Strings>& rows, size_t textColumns);

struct Tile {
  std::string label;
  std::string figure;
  std::string remark;
};
std::string htmlTiles(const std::vector<Tile>& tiles);

/// A cell's text, with a bar beside it that is filled from 0 to 1.
std::string htmlMeter(std::string_view text, double share);

}  // namespace netlathe
