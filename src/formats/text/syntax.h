#pragma once

// The text form, between documents and outlines.

#include <string>
#include <string_view>

#include "formats/outline/outline.h"
#include "formats/text/document.h"

namespace netlathe {

/// Throws Error with the line and column.
Outline parseTextOutline(const InputDocument& document);
/// `canonical` is for the outline that `canonicalOutlineOf` gives.
OutputDocument printTextOutline(const Outline& outline, bool canonical);

/// JSON spells types as the text form does.
std::string spellType(const DeclaredType& type);
DeclaredType readType(std::string_view text);

}  // namespace netlathe
