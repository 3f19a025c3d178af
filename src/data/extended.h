#pragma once

namespace loadstone {

// high + low, to about twice the digits of a double. A mean that is rounded to
// one double would leave an error of 6e-8 in data with an offset of 1e9.
struct Extended {
  double high = 0.0;
  double low = 0.0;

  // Knuth's error-free sum.
  static Extended sum(double a, double b) {
    const double high = a + b;
    const double b_part = high - a;
    return {high, (a - (high - b_part)) + (b - b_part)};
  }

  Extended plus(double x) const {
    const Extended leading = sum(high, x);
    return sum(leading.high, leading.low + low);
  }

  // A term of a long sum, whose rounding errors gather in `low`.
  void add(double x) {
    const Extended leading = sum(high, x);
    high = leading.high;
    low += leading.low;
  }

  double value() const { return high + low; }
  double minus(const Extended& other) const { return (high - other.high) + (low - other.low); }
};

}  // namespace loadstone
