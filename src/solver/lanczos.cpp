#include "solver/lanczos.h"

#include "linalg/orthonormalize.h"
#include "linalg/symmetric_eigen.h"
#include "runtime/parallel.h"
#include "runtime/random.h"
#include "solver/costs.h"

namespace loadstone {
namespace {

// The relation C Q = Q H + Q_next B, where Q has `size_` orthonormal columns, H
// is Q'C Q, and B is the block of rows that follows H in `projected_`.
class Factorization {
 public:
  Factorization(const SymmetricOperator& c, const View& locked, Index capacity)
      : c_(c),
        locked_(locked.cols),
        storage_(c.order, locked.cols + capacity + c.width, arma::fill::none),
        image_(c.order, c.width, arma::fill::none),
        projected_(capacity + c.width, capacity + c.width, arma::fill::zeros),
        start_(c.width, capacity, arma::fill::eye) {
    request_huge_pages(storage_.memptr(), storage_.n_elem);
    copy(locked, View(storage_).column_block({0, locked_}));
    PrivateRandom(~locked_).fill(basis({0, c_.width}).data, c.order * c_.width);
    orthonormalize_next();
  }

  Index size() const { return size_; }

  // Q_next joins Q, and what is new in C Q_next becomes Q_next.
  void extend() {
    const Range current{size_, c_.width};
    const Range coupled{coupled_from_, current.end() - coupled_from_};
    const View h(projected_);
    c_.apply(basis(current), image_);
    multiply(transposed(basis(current)), image_, h.block(current, current));
    // Taking out the terms of the recurrence first leaves only rounding errors
    // for the pass against the whole basis.
    multiply(basis(coupled), transposed(h.block(current, coupled)), image_, Update::kSubtract);
    coupled_from_ = size_;
    size_ += c_.width;
    const Range next{size_, c_.width};
    copy(image_, basis(next));
    orthonormalize_next();
    multiply(transposed(basis(next)), image_, h.block(next, current));
  }

  Eigen ritz(Index count) const {
    return symmetric_eigen(to_matrix(Operand(projected_).block({0, size_}, {0, size_})), count);
  }

  // C Q y - theta Q y = Q_next B y
  arma::mat couplings(const Eigen& eigen) const {
    return product(Operand(projected_).block({size_, c_.width}, {0, size_}), eigen.vectors);
  }

  // The part of each Ritz vector that lies in the first block.
  arma::mat start_parts(const Eigen& eigen) const {
    return product(Operand(start_).column_block({0, size_}), eigen.vectors);
  }

  RitzPairs describe(const Eigen& eigen, Index count) const {
    const arma::mat b = couplings(eigen);
    const arma::mat parts = start_parts(eigen);
    RitzPairs pairs{arma::vec(eigen.values.memptr(), count), arma::vec(count), arma::vec(count)};
    for (Index j = 0; j < count; ++j) {
      pairs.residuals[j] = length(b.colptr(j), c_.width);
      pairs.mixing[j] =
          static_cast<double>(c_.order) * dot(parts.colptr(j), parts.colptr(j), c_.width);
    }
    return pairs;
  }

  // Shrinks Q to the given Ritz vectors, on which H is diagonal.
  void restart(const Eigen& eigen) {
    const Index kept = eigen.vectors.n_cols;
    const arma::mat b = couplings(eigen);
    multiply_in_place(basis({0, size_}), eigen.vectors);
    copy(basis({size_, c_.width}), basis({kept, c_.width}));
    const arma::mat parts = start_parts(eigen);
    copy(parts, View(start_).column_block({0, kept}));
    View(start_).column_block({kept, start_.n_cols - kept}).fill(0.0);
    projected_.zeros();
    for (Index j = 0; j < kept; ++j) projected_.at(j, j) = eigen.values[j];
    copy(b, View(projected_).block({kept, c_.width}, {0, kept}));
    size_ = kept;
    coupled_from_ = 0;
  }

  void write(const Eigen& eigen, const View& out) {
    multiply(basis({0, size_}), Operand(eigen.vectors).column_block({0, out.cols}), out);
  }

 private:
  View basis(Range columns) {
    return View(storage_).column_block({locked_ + columns.first, columns.size});
  }

  void orthonormalize_next() {
    orthonormalize(View(storage_).column_block({0, locked_ + size_ + c_.width}), locked_ + size_);
  }

  const SymmetricOperator& c_;
  const Index locked_;
  arma::mat storage_;
  arma::mat image_;
  arma::mat projected_;
  // The first block's coordinates in Q. Vectors that join after a restart count as new.
  arma::mat start_;
  Index size_ = 0;
  Index coupled_from_ = 0;
};

// If the basis would fill the space, projecting onto all of it is exact.
Index solve_in_full(const SymmetricOperator& c, const View& vectors, Index locked,
                    const std::function<Index(const RitzPairs&)>& accept) {
  const Index count = vectors.cols - locked;
  arma::mat storage(c.order, c.order, arma::fill::zeros);
  copy(vectors.column_block({0, locked}), View(storage).column_block({0, locked}));
  orthonormalize(storage, locked);
  const View basis = View(storage).column_block({locked, c.order - locked});
  arma::mat images(basis.rows, basis.cols, arma::fill::none);
  for_each_piece({0, basis.cols}, c.width, [&](Range block) {
    checkpoint();
    c.apply(basis.column_block(block), View(images).column_block(block));
  });
  const Eigen eigen = symmetric_eigen(product(transposed(basis), images), count);
  const arma::vec zeros(count, arma::fill::zeros);
  const Index accepted = accept({arma::vec(eigen.values.memptr(), count), zeros, zeros});
  multiply(basis, Operand(eigen.vectors).column_block({0, accepted}),
           vectors.column_block({locked, accepted}));
  return accepted;
}

// Each restart costs steps, so products that dwarf all other work earn twice the usual basis.
// A long operator gets fewer vectors, down to six blocks beyond those that are wanted.
Index basis_capacity(const SymmetricOperator& c, Index count) {
  const Index usual = basis_size(count, c.width);
  const double upkeep =
      orthogonalization_cost(c.order, 2 * usual, c.width) + eigen_cost(2 * usual) / 8.0;
  const auto wanted = static_cast<double>(c.cost > 20.0 * upkeep ? 2 * usual : usual);
  const auto allowed = static_cast<Index>(std::min(wanted, c.room / static_cast<double>(c.order)));
  return round_up(std::max(allowed, count + 6 * c.width), c.width);
}

}  // namespace

Index basis_size(Index count, Index width) { return round_up(2 * count + 12 * width, width); }

Index lanczos(const SymmetricOperator& c, const View& vectors, Index locked, double precision,
              const std::function<Index(const RitzPairs&)>& accept, Index& steps_left) {
  const Index count = vectors.cols - locked;
  const Index dimension = c.order - locked;
  if (dimension < count + 4 * c.width) return solve_in_full(c, vectors, locked, accept);
  const Index capacity = std::min(basis_capacity(c, count), dimension - c.width);
  const Index kept = count + (capacity - count) / 3;
  Factorization factorization(c, vectors.column_block({0, locked}), capacity);
  // Testing for convergence may take a fifth of the time, or far less while it is far off.
  constexpr double kNearPatience = 4.0;
  constexpr double kFarPatience = 40.0;
  double patience = kNearPatience;
  double unchecked_cost = 0.0;
  while (steps_left > 0) {
    --steps_left;
    checkpoint();
    factorization.extend();
    const Index size = factorization.size();
    const bool full = size + c.width > capacity;
    unchecked_cost += c.cost + orthogonalization_cost(c.order, size, c.width);
    if (size < count || (!full && unchecked_cost < patience * eigen_cost(size))) continue;
    unchecked_cost = 0.0;
    const Eigen eigen = factorization.ritz(full ? kept : count);
    const RitzPairs pairs = factorization.describe(eigen, count);
    const bool far = pairs.residuals.back() > 1e3 * precision * pairs.values.back();
    patience = far ? kFarPatience : kNearPatience;
    const Index accepted = accept(pairs);
    if (accepted > 0) {
      factorization.write(eigen, vectors.column_block({locked, accepted}));
      return accepted;
    }
    if (full) factorization.restart(eigen);
  }
  return 0;
}

}  // namespace loadstone
