#include "bridge_omics.h"

#include "data/block_storage.h"
#include "data/genotype_storage.h"

namespace loadstone::bridge {
namespace {

// R sizes its heap by what is alive, so each large block would set off a full collection, which
// takes longer than reading it. A vector that is never touched makes room and takes no memory.
Rcpp::RObject heap_room(Index bytes) {
  auto length = static_cast<R_xlen_t>(std::min(bytes, Index{1} << 29U));
  return Rcpp::unwindProtect(
      [](void* data) { return Rf_allocVector(RAWSXP, *static_cast<R_xlen_t*>(data)); }, &length);
}

}  // namespace

std::shared_ptr<const Storage> as_genotypes(SEXP table) {
  SEXP file = field(table, "genotypes");
  return genotype_storage(Rcpp::as<std::string>(field(file, "path")),
                          as_index(field(file, "people")), as_index(field(file, "variants")),
                          as_positions(field(file, "swapped")));
}

std::shared_ptr<const Storage> as_bytes(SEXP table) {
  SEXP matrix = field(table, "bytes");
  return byte_storage(RAW(matrix), static_cast<Index>(Rf_nrows(matrix)),
                      static_cast<Index>(Rf_ncols(matrix)));
}

std::shared_ptr<const Storage> as_delayed(SEXP table) {
  SEXP blocks = field(table, "delayed");
  const std::vector<double> dim = as_doubles(field(blocks, "dim"));
  const Index cut = as_index(field(blocks, "cut")) - 1;
  BlockLayout layout{};
  layout.line_length = static_cast<Index>(dim.at(0));
  layout.lines = static_cast<Index>(dim.at(1));
  layout.cuts_lines = cut == 1;
  layout.step = std::max<Index>(static_cast<Index>(as_doubles(field(blocks, "shape")).at(cut)), 1);
  layout.budget = as_index(field(blocks, "budget"));
  const auto read = [reader = field(blocks, "read"), room = heap_room(4 * layout.budget)](
                        Index block, const auto& take) {
    const Rcpp::RObject number = to_r(static_cast<double>(block + 1));
    const Rcpp::RObject call = Rf_lang2(reader, number);
    const Rcpp::RObject part = Rcpp::Rcpp_fast_eval(call, R_BaseEnv);
    take(as_table(part).storage());
  };
  return std::make_shared<const BlockStorage>(layout, read);
}

}  // namespace loadstone::bridge
