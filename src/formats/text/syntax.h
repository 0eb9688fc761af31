#pragma once

// The text form and JSON, between documents and outlines.

#include <string>
#include <string_view>

#include "formats/outline/outline.h"
#include "formats/text/document.h"

namespace netlathe {

/// Throws Error with the line and column.
Outline parseTextOutline(const InputDocument& document);
/// `canonical` is for the outline that `canonicalOutlineOf` gives.
OutputDocument printTextOutline(const Outline& outline, bool canonical);

/// Types are spelled alike in both forms.
std::string spellType(const DeclaredType& type);
DeclaredType readType(std::string_view text);

}  // namespace netlathe
