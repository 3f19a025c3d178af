#include "estimate/cross_product.h"

#include "runtime/parallel.h"
#include "solver/costs.h"

namespace loadstone {
namespace {

// The doubles that a formed S, or a copy of some columns, may take.
constexpr Index kMaxEntries = Index{1} << 23U;

SymmetricOperator times_matrix(const std::shared_ptr<const arma::mat>& s) {
  return {s->n_rows, kBlockWidth, gram_product_cost(s->n_rows, kBlockWidth),
          [s](const View& in, const View& out) { multiply(*s, in, out); }};
}

SymmetricOperator times_copied_columns(const Data& data, const arma::uvec& chosen) {
  const auto copied = std::make_shared<arma::mat>(uninitialized(data.rows(), chosen.n_elem));
  for (Index j = 0; j < chosen.n_elem; ++j)
    copy(Operand(data).column_block({chosen[j], 1}), View(*copied).column_block({j, 1}));
  return {chosen.n_elem, kBlockWidth, 0.5 * static_cast<double>(copied->n_elem),
          [copied](const View& in, const View& out) {
            multiply(transposed(*copied), product(*copied, in), out);
          }};
}

SymmetricOperator masked(const SymmetricOperator& whole, const arma::uvec& chosen) {
  return {chosen.n_elem, whole.width, whole.cost, [whole, chosen](const View& in, const View& out) {
            arma::mat padded(whole.order, in.cols, arma::fill::zeros);
            padded.rows(chosen) = to_matrix(in);
            copy(arma::mat(images(whole, std::move(padded)).rows(chosen)), out);
          }};
}

}  // namespace

CrossProduct cross_product(arma::mat formed) {
  const auto s = std::make_shared<const arma::mat>(std::move(formed));
  return {times_matrix(s), s->diag(), [s](const arma::uvec& chosen) {
            return times_matrix(std::make_shared<const arma::mat>(s->submat(chosen, chosen)));
          }};
}

CrossProduct cross_product(const Data& data, Index expected_products) {
  const Index p = data.cols();
  const Costs costs = data.costs(Side::kTall);
  const double saving = costs.block_product - gram_product_cost(p, kBlockWidth);
  if (p * p <= kMaxEntries && costs.gram < static_cast<double>(expected_products) * saving) {
    arma::mat formed = uninitialized(p, p);
    data.gram(Side::kTall, formed);
    return cross_product(std::move(formed));
  }
  const SymmetricOperator whole{p, kBlockWidth, costs.block_product,
                                data.normal_product(Side::kTall, kBlockWidth)};
  return {whole, arma::square(arma::vec(data.scaling().norms)),
          [&data, whole](const arma::uvec& chosen) {
            return data.rows() * chosen.n_elem <= kMaxEntries ? times_copied_columns(data, chosen)
                                                              : masked(whole, chosen);
          }};
}

arma::mat images(const SymmetricOperator& c, arma::mat vectors) {
  arma::mat result = uninitialized(vectors.n_rows, vectors.n_cols);
  for_each_piece({0, vectors.n_cols}, c.width, [&](Range cols) {
    checkpoint();
    c.apply(View(vectors).column_block(cols), View(result).column_block(cols));
  });
  return result;
}

}  // namespace loadstone
