#pragma once

// When the sizes of an operator's operands prove that it cannot run: see `OpDef::clash`.

#include "ir/clash.h"

namespace netlathe::clash {

Clash inFlatten(const Node& node);
Clash inSlice(const Node& node);
Clash inSqueeze(const Node& node);
Clash inUnsqueeze(const Node& node);
Clash inSplit(const Node& node);
Clash inElementIndices(const Node& node);
Clash inExpand(const Node& node);
Clash inTopK(const Node& node);
Clash inPad(const Node& node);
Clash inResize(const Node& node);
Clash inMatMul(const Node& node);
Clash inQLinearMatMul(const Node& node);
Clash inGemm(const Node& node);
Clash inEinsum(const Node& node);
Clash inPool(const Node& node);
Clash inConv(const Node& node);
Clash inConvInteger(const Node& node);
Clash inQLinearConv(const Node& node);
Clash inConvTranspose(const Node& node);
Clash inChannelParameters(const Node& node);
Clash inTrailingParameters(const Node& node);
Clash inScales(const Node& node);
Clash inRnn(const Node& node);
Clash inGru(const Node& node);
Clash inLstm(const Node& node);

}  // namespace netlathe::clash
