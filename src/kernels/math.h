#pragma once

// Elementary functions that give the same bits on every platform, which those of the C library do not. They use
// exactly rounded operations alone, are within a few units in the last place, and return one canonical NaN.

#include <cmath>
#include <limits>

namespace netlathe::math {

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

double exp(double x);
double expm1(double x);
double log(double x);
double log1p(double x);
double pow(double base, double exponent);
double sinh(double x);
double cosh(double x);
double tanh(double x);
double asinh(double x);
double acosh(double x);
double atanh(double x);
double erf(double x);
double erfc(double x);

double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan(double x);

/// 1 / (1 + exp(-x)) and log(1 + exp(x)), without overflow.
double sigmoid(double x);
double softplus(double x);

/// To the nearest integer, and ties to the even one.
inline double roundEven(double x) { return std::nearbyint(x); }

}  // namespace netlathe::math
