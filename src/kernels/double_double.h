#pragma once

namespace netlathe::math {

/// An unevaluated sum of two doubles, which carries about 106 bits. Magnitudes must stay below 2^996.
struct DoubleDouble {
  double high;
  double low = 0;
};

inline DoubleDouble exactSum(double a, double b) {
  const double sum = a + b;
  const double fromB = sum - a;
  return {sum, (a - (sum - fromB)) + (b - fromB)};
}

/// Dekker's product: WebAssembly has no fused multiply-add.
inline DoubleDouble exactProduct(double a, double b) {
  const auto halves = [](double x) {
    const double spread = x * (0x1p27 + 1);
    const double high = spread - (spread - x);
    return DoubleDouble{high, x - high};
  };
  const DoubleDouble x = halves(a);
  const DoubleDouble y = halves(b);
  const double product = a * b;
  return {product, (((x.high * y.high) - product) + (x.high * y.low) + (x.low * y.high)) + (x.low * y.low)};
}

inline DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble sum = exactSum(a.high, b.high);
  return exactSum(sum.high, sum.low + (a.low + b.low));
}

inline DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble product = exactProduct(a.high, b.high);
  return exactSum(product.high, product.low + ((a.high * b.low) + (a.low * b.high)));
}

inline DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
  const double quotient = a.high / b.high;
  const DoubleDouble rest = a + (b * DoubleDouble{-quotient});
  return exactSum(quotient, rest.high / b.high);
}

}  // namespace netlathe::math
