#pragma once

#include "estimate/preparation.h"
#include "solver/spectrum.h"

// The second half of an estimate: from the operator to its components.
namespace loadstone {

// How many components to keep: the fewest that any of these allows.
struct Keep {
  Index most = std::numeric_limits<Index>::max();
  double tol = -1.0;        // keeps those above this share of the first; negative for all
  double share = HUGE_VAL;  // of the total variance, to be reached
};

// A matrix in memory of its own, or in the caller's.
struct Held : View {
  Held() = default;
  explicit Held(const View& view) : View(view) {}
  Held(Index height, Index width);

 private:
  std::shared_ptr<arma::mat> memory_;
};

// Where the two large results go, so that they need not be copied there.
struct Destination {
  using Allocate = std::function<Held(Index rows, Index cols)>;
  static Held allocate(Index rows, Index cols) { return {rows, cols}; }

  Allocate rotation = allocate;
  Allocate scores = nullptr;  // null if they are not wanted
};

struct Components {
  arma::vec values;  // singular values, in the operator's unit
  Held rotation;
  Held scores;          // of the operator's rows, in the data's own unit
  bool has_all_values;  // or only those of the kept components
  std::string method;
  Notes notes = {};
};

class Solver {
 public:
  virtual ~Solver() = default;
  virtual Components solve(const Data& data, const Keep& keep, const Destination& to) const = 0;
};

// Every singular value, to the accuracy of an SVD.
class FullSolver final : public Solver {
 public:
  explicit FullSolver(Route route = Route::kAuto) : route_(route) {}
  Components solve(const Data& data, const Keep& keep, const Destination& to) const override;

 private:
  Route route_;
};

// The leading keep.most alone, as by find_leading(). Notes their `residuals`.
class LeadingSolver final : public Solver {
 public:
  explicit LeadingSolver(double precision, std::string method = "auto")
      : precision_(precision), method_(std::move(method)) {}
  Components solve(const Data& data, const Keep& keep, const Destination& to) const override;

 private:
  double precision_;
  std::string method_;
};

// Whichever is the faster. A full decomposition tells more, so it is given up
// only to halve the time and to save `patience` seconds besides.
class FasterSolver final : public Solver {
 public:
  FasterSolver(double precision, double patience) : precision_(precision), patience_(patience) {}
  Components solve(const Data& data, const Keep& keep, const Destination& to) const override;

 private:
  double precision_;
  double patience_;
};

bool leading_is_faster(const Data& data, Index k, double patience);

// The fewest of the values whose squares reach a share of `total`, or all of them.
Index count_to_share(const arma::vec& values, double total, double share);

}  // namespace loadstone
