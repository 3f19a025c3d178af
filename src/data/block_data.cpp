#include "data/block_data.h"

#include <cstring>

#include "linalg/matrix.h"

namespace loadstone {
namespace {

arma::mat pick_rows(const Operand& a, const std::vector<Index>& rows) {
  const auto [least, most] = std::minmax_element(rows.begin(), rows.end());
  const arma::mat span = to_matrix(a.row_block({*least, *most - *least + 1}));
  arma::mat picked = uninitialized(rows.size(), a.cols());
  for (Index j = 0; j < a.cols(); ++j) {
    for (Index i = 0; i < rows.size(); ++i) picked.at(i, j) = span.at(rows[i] - *least, j);
  }
  return picked;
}

// Adds to the given rows of `total`, or to all of them.
void add_to(const View& total, const Operand& part, const std::vector<Index>* rows = nullptr) {
  for (Index j = 0; j < total.cols; ++j) {
    const double* const values = part.stored(0, j);
    for (Index i = 0; i < part.rows(); ++i) total(rows == nullptr ? i : (*rows)[i], j) += values[i];
  }
}

void add_to(std::vector<double>& total, const std::vector<double>& part,
            const std::vector<Index>* rows) {
  add_to(View(total.data(), total.size(), 1), Operand(part.data(), part.size(), 1, 0), rows);
}

arma::mat product(const Data& data, Side side, const Operand& w) {
  arma::mat result = uninitialized(data.oriented(side).rows(), w.cols());
  data.multiply(side, w, result);
  return result;
}

std::uint64_t digest(const Operand& a) {
  std::uint64_t sum = a.cols();
  for (Index j = 0; j < a.cols(); ++j) {
    for (Index i = 0; i < a.rows(); ++i) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, a.stored(i, j), sizeof(bits));
      sum = (sum ^ bits) * 0x9E3779B97F4A7C15U;
      sum ^= sum >> 32U;
    }
  }
  return sum;
}

}  // namespace

void BlockData::pass(const Visit& visit) const {
  const double weight = table().size().weight;
  storage_.pass(table(), [&](const Table& part, const std::vector<Index>& members) {
    Scaling mine = cuts_rows(Side::kTall) ? scaling() : scaling().select(members);
    const double share = std::sqrt(part.size().weight / weight);
    for (double& norm : mine.norms) norm *= share;
    visit(*part.storage().data(part, std::move(mine)), members);
  });
}

void BlockData::multiply_in_parts(Side side, const Operand& w, const View& out,
                                  const Visit& also) const {
  out.fill(0.0);
  pass([&](const Data& part, const std::vector<Index>& members) {
    if (cuts_rows(side)) {
      add_to(out, product(part, side, w), &members);
    } else {
      add_to(out, product(part, side, pick_rows(w, members)));
    }
    if (also) also(part, members);
  });
}

// After the scores of a few components, a fit asks for X' times them, to check its residuals,
// and for the lengths of the rows.
void BlockData::find_scores(const Operand& w, const View& out) const {
  const bool by_rows = cuts_rows(Side::kTall);
  const bool is_fitted = !scaling().norms.empty();
  std::vector<double> squares(rows());
  arma::mat images(cols(), by_rows && is_fitted && w.cols() < cols() ? w.cols() : 0,
                   arma::fill::zeros);
  multiply_in_parts(Side::kTall, w, out, [&](const Data& part, const std::vector<Index>& members) {
    add_to(squares, part.row_squares(Side::kTall), by_rows ? &members : nullptr);
    if (!images.empty()) add_to(images, product(part, Side::kWide, pick_rows(out, members)));
  });
  const std::lock_guard<std::mutex> lock(mutex_);
  known_.row_squares = std::move(squares);
  known_.scores = images.empty() ? 0 : digest(out);
  known_.images = std::move(images);
}

void BlockData::multiply(Side side, const Operand& w, const View& out) const {
  if (side == Side::kTall) {
    find_scores(w, out);
    return;
  }
  if (w.is_in_memory() && !w.is_transposed()) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (known_.images.n_cols == w.cols() && known_.scores == digest(w)) {
      out.fill(0.0);
      add_to(out, known_.images);
      return;
    }
  }
  multiply_in_parts(side, w, out, nullptr);
}

NormalProduct BlockData::normal_product(Side side, Index /*width*/) const {
  return [this, side](const View& in, const View& out) {
    if (!cuts_rows(side)) {
      arma::mat middle = uninitialized(oriented(side).rows(), in.cols);
      multiply_in_parts(side, in, middle, nullptr);
      multiply_in_parts(other(side), middle, out, nullptr);
      return;
    }
    out.fill(0.0);
    pass([&](const Data& part, const std::vector<Index>& /*members*/) {
      add_to(out, product(part, other(side), product(part, side, in)));
    });
  };
}

// X'X = F (C + w (mean - center)(mean - center)') F, from the C that was measured.
std::optional<double> BlockData::recall_gram(const View& out) const {
  const auto recalled = scaling().clips() ? std::nullopt : storage_.recall(table());
  if (!recalled || recalled->measures->cross_product.empty()) return std::nullopt;
  const Measures& measures = *recalled->measures;
  const std::vector<Index>& at = recalled->places;
  const std::vector<double>& factor = scaling().factor;
  std::vector<double> offset(cols());
  for (Index j = 0; j < cols(); ++j) {
    const Measure& variable = measures.variables[at[j]];
    offset[j] = std::sqrt(variable.weight) * variable.mean.minus(scaling().center[j]) * factor[j];
  }
  double longest = 0.0;
  for (Index j = 0; j < cols(); ++j) {
    for (Index i = j; i < cols(); ++i)
      out(i, j) =
          measures.cross_product.at(at[i], at[j]) * factor[i] * factor[j] + offset[i] * offset[j];
    longest = std::max(longest, out(j, j));
  }
  mirror_lower(out);
  return std::max(measures.cross_product_error * longest, gram_error(out));
}

double BlockData::gram(Side side, const View& out) const {
  if (side == Side::kTall) {
    if (const std::optional<double> error = recall_gram(out)) return *error;
  }
  out.fill(0.0);
  if (side == short_side()) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!known_.gram.empty()) {
      add_to(out, known_.gram);
      known_.gram.reset();
      return known_.gram_error;
    }
  }
  double error = 0.0;
  if (cuts_rows(side)) {
    arma::mat room = uninitialized(out.rows, out.cols);
    pass([&](const Data& part, const std::vector<Index>& /*members*/) {
      error += part.gram(side, room);
      add_to(out, room);
    });
  } else {
    // Each block must meet all the others, which takes a pass.
    pass([&](const Data& part, const std::vector<Index>& members) {
      arma::mat columns = uninitialized(out.rows, members.size());
      multiply_in_parts(other(side), to_matrix(part.oriented(side)), columns, nullptr);
      for (Index j = 0; j < members.size(); ++j)
        std::copy_n(columns.colptr(j), out.rows, out.column(members[j]));
    });
    mirror_lower(out);
    // Sparse blocks are centred afterwards, from up to 16 times the length.
    error = 16.0 * gram_error(out);
  }
  return std::max(error, gram_error(out));
}

std::vector<double> BlockData::row_squares(Side side) const {
  if (side == Side::kTall) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!known_.row_squares.empty()) return known_.row_squares;
  }
  // A fit asks for the lengths of its clipped variables, and then for A'A.
  const Index order = std::min(rows(), cols());
  const bool wants_gram = side == Side::kWide && scaling().clips() && cuts_rows(short_side()) &&
                          order <= BlockStorage::kMaxOrder;
  arma::mat total(wants_gram ? order : 0, wants_gram ? order : 0, arma::fill::zeros);
  arma::mat room = uninitialized(total.n_rows, total.n_cols);
  double error = 0.0;
  std::vector<double> squares(oriented(side).rows());
  pass([&](const Data& part, const std::vector<Index>& members) {
    add_to(squares, part.row_squares(side), cuts_rows(side) ? &members : nullptr);
    if (!wants_gram) return;
    error += part.gram(short_side(), room);
    add_to(total, room);
  });
  const std::lock_guard<std::mutex> lock(mutex_);
  known_.gram = std::move(total);
  known_.gram_error = error;
  return squares;
}

Costs BlockData::costs(Side side) const {
  constexpr double kReadCell = 25.0;
  const Costs dense = Data::costs(side);
  const double read = kReadCell * dense.entries;
  const double product = dense.block_product + (cuts_rows(side) ? read : 2.0 * read);
  const double passes = cuts_rows(side) ? 1.0 : 1.0 + static_cast<double>(storage_.blocks());
  // The plan lets A'A have a quarter as many entries as the data.
  const auto order = static_cast<double>(BlockStorage::kMaxOrder);
  return {4.0 * order * order, product, product, dense.gram + passes * read};
}

}  // namespace loadstone
