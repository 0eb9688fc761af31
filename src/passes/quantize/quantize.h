#pragma once

// Quantizing an ONNX model. docs/quantization.md describes the schemes, and how each layer gets one.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/steps.h"
#include "io/source.h"
#include "ir/model.h"
#include "passes/quantize/record.h"
#include "rewrite/log.h"

namespace netlathe {

class Runtimes;

enum class QuantizeMode : uint8_t { Int8, Int8Static, Int4 };

/// Throws UsageError.
QuantizeMode parseQuantizeMode(std::string_view word);

/// The forms that a target runs.
enum class QuantizedForms : uint8_t {
  /// ONNX Runtime's integer products and convolutions.
  Cpu,
  /// MatMulNBits with 4 bits. Wider weights become floats when the model is loaded.
  Gpu,
  /// QuantizeLinear and DequantizeLinear before a layer.
  Linear,
  /// The same without zero points.
  Symmetric,
  /// As Linear, and after a layer too.
  Enclosed,
  /// A Cast and a Mul.
  Plain,
};

struct QuantizeSettings {
  QuantizeMode mode = QuantizeMode::Int8;
  QuantizedForms forms = QuantizedForms::Cpu;
  /// Files of inputs. Each is read anew whenever it is run.
  std::vector<SourceRef> samples;
  /// Not null if there are samples.
  Runtimes* runtimes = nullptr;
  std::optional<double> maxError;

  bool dequantizes() const {
    return forms == QuantizedForms::Linear || forms == QuantizedForms::Symmetric || forms == QuantizedForms::Enclosed;
  }
};

/// The standard opset that `quantizeModel` needs this model to have.
int64_t opsetForQuantizing(const Model& model, const QuantizeSettings& settings);

/// Throws unless it is an ONNX model that is not quantized yet.
void checkQuantizable(const Model& model);

/// Quantizes a verified model, and leaves it fit to be written.
Steps quantizeModel(Model& model, QuantizeSettings settings, QuantizationRecord& record, RewriteLog& log);

}  // namespace netlathe
