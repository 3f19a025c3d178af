# The three lists that test-conformance.R crosses. An estimator, a storage or a shared
# argument joins the test by a line in its list.

# Counts from 0 to 2, which every storage can hold, with two strong components.
conformance_data <- function() {
  withr::local_seed(1)
  pattern <- cbind(c(2, 2, 2, 2, 2, 0, 0, 0), c(0, 0, 0, 0, 1, 2, 2, 2))
  x <- matrix(rbinom(61 * 8, 2, plogis(tcrossprod(noise(61, 2), pattern) - 0.7)) + 0, 61)
  `dimnames<-`(x, list(paste0("r", 1:61), paste0("v", 1:8)))
}

# `run(call)` gives numbers to compare, where call(f, ...) is f on the data with further
# arguments. `needs` may say "rows" (at hand) or "scaling" (takes the arguments for it).
estimator <- function(run, needs = "scaling", refuses = NULL) {
  list(run = run, needs = needs, refuses = refuses)
}

covariate <- data.frame(wave = cos(61:1), row.names = paste0("r", 61:1))

# A fit's own numbers, and what it makes of the same data as new rows.
fit_numbers <- function(fit, call) {
  new <- call(NULL)
  list(
    fit = unclass(fit)[c("sdev", "rotation", "center", "scale", "total_variance", "n_effective")],
    scores = if (!is.null(fit[["x"]])) list(unname(fit$x), pca_associate(fit, covariate, 2)),
    predicted = new(predict, fit),
    rotated = if (!inherits(fit, "loadstone_sparse")) new(predict, pca_rotate(fit, 2)),
    residuals = new(residuals, fit, FALSE),
    distances = if (inherits(fit, "prcomp")) new(outlier_distances, fit, FALSE)
  )
}

outlier_distances <- function(...) as.matrix(pca_outliers(..., k = 2)[c("t2", "q")])

regression_numbers <- function(call, ...) {
  fit <- call(pca_regress, k = 2, ..., .response = TRUE)
  list(coef(fit), vcov(fit), fit$cv, predicted = call(NULL)(predict, fit))
}

by_rank <- function(correlation, refuses = NULL) {
  run <- function(call) fit_numbers(call(pca_fit, rank. = 3, correlation = correlation), call)
  estimator(run, c("rows", "scaling"), c("binomial", "clip", "together", refuses))
}

estimators <- list(
  pca_fit = estimator(function(call) fit_numbers(call(pca_fit, rank. = 3), call)),
  pca_top = estimator(function(call) {
    fit_numbers(call(pca_top, k = 2, precision = 1e-11, method = "krylov"), call)
  }),
  pca_robust = estimator(
    function(call) fit_numbers(call(pca_robust, k = 2), call),
    c("rows", "scaling")
  ),
  pca_sparse = estimator(function(call) fit_numbers(call(pca_sparse, k = 2, nonzero = 3), call)),
  pca_mixed = estimator(
    function(call) fit_numbers(call(pca_mixed, rank. = 3), call),
    needs = "rows",
    refuses = "pairwise"
  ),
  spearman = by_rank("spearman"),
  polychoric = by_rank("polychoric", c("mean", "impute")),
  pca_select = estimator(function(call) call(pca_select, rank. = 2, times = 5)$table[1:4]),
  pca_regress = estimator(regression_numbers),
  validated = estimator(function(call) regression_numbers(call, folds = 3), c("rows", "scaling")),
  pca_boot = estimator(
    function(call) call(pca_boot, k = 2, rotate = "oblimin", times = 8)[c("loadings", "se")],
    c("rows", "scaling")
  ),
  pca_compare_groups = estimator(
    function(call) call(pca_compare_groups, k = 2, times = 4, .group = TRUE)$congruence,
    c("rows", "scaling")
  ),
  pca_adequacy = estimator(
    function(call) call(pca_adequacy)[c("kmo", "msa", "determinant")],
    refuses = c("binomial", "impute")
  ),
  pca_moments = estimator(
    function(call) pca_fit(call(pca_moments))[c("sdev", "rotation", "center", "n_effective")],
    needs = NULL,
    refuses = c("pairwise", "impute")
  )
)

# `store(x)` gives the data. `rows` is "held", "read" (once, in chunks) or "summarised".
form <- function(store, rows = "held", package = NULL, args = list(), formula = NULL,
                 gaps = rows != "summarised") {
  list(store = store, rows = rows, package = package, args = args, formula = formula, gaps = gaps)
}

in_chunks <- function(x) chunk_source(lapply(split(1:61, 1:61 %/% 25), function(i) x[i, ]))

by_columns <- list(observations = "columns")

forms <- list(
  integers = form(function(x) `storage.mode<-`(x, "integer")),
  bytes = form(function(x) array(as.raw(x), dim(x), dimnames(x)), gaps = FALSE),
  frame = form(as.data.frame),
  sparse = form(function(x) as_sparse(x), package = "Matrix"),
  columns = form(t, args = by_columns),
  frame_columns = form(function(x) as.data.frame(t(x)), args = by_columns),
  sparse_columns = form(function(x) as_sparse(t(x)), package = "Matrix", args = by_columns),
  formula = form(as.data.frame, formula = "%s"),
  sparse_formula = form(function(x) as_sparse(x), package = "Matrix", formula = "%s"),
  computed = form(as.data.frame, formula = "(%s)"),
  genotypes = form(function(x) bare_genotypes(x)),
  genotypes_columns = form(function(x) bare_genotypes(t(x)), args = by_columns),
  blocks_columns = form(function(x) in_blocks(t(x), 2L, 25L), args = by_columns),
  blocks_of_variables = form(function(x) in_blocks(x, 2L, 3L)),
  delayed = form(function(x) DelayedArray::DelayedArray(as_sparse(x)), package = "DelayedArray"),
  hdf5 = form(function(x) in_hdf5(t(x)), package = "HDF5Array", args = by_columns),
  experiment = form(function(x) in_experiment(t(x)), package = "SingleCellExperiment"),
  expression_set = form(function(x) Biobase::ExpressionSet(t(x)), package = "Biobase"),
  s4_frame = form(function(x) S4Vectors::DataFrame(x), package = "S4Vectors"),
  seurat = form(function(x) in_seurat(t(x)), package = "SeuratObject"),
  chunks = form(function(x) in_chunks(x), "read"),
  chunks_formula = form(function(x) in_chunks(as.data.frame(x)), "read", formula = "%s"),
  parquet = form(function(x) in_parquet(x), "read", "arrow"),
  sqlite = form(function(x) in_sqlite(x), "read", "RSQLite"),
  duckdb = form(function(x) in_duckdb(x), "read", c("duckdb", "dbplyr")),
  summary = form(pca_moments, "summarised"),
  covariance = form(cov.wt, "summarised")
)

# `spoil(x)` makes the data that `args` are for. They stand for plain(spoil(x)) with
# `plain_args`. `needs` is as for an estimator, or "reading" for rows that may pass once.
setting <- function(args, spoil = identity, plain = identity, plain_args = args, needs = NULL) {
  list(args = args, spoil = spoil, plain = plain, plain_args = plain_args, needs = needs)
}

with_gaps <- function(x) replace(x, c(3, 70, 71, 200, 310, 311, 400, 488), NA)

uneven <- c(0, rep_len(c(1, 2.5, 0.2), 60))

mean_filled <- function(x, weights = rep(1, nrow(x))) {
  apply(x, 2, function(v) replace(v, is.na(v), weighted.mean(v, weights, na.rm = TRUE)))
}

settings <- list(
  plain = setting(list()),
  scaled = setting(list(scale. = TRUE), needs = "scaling"),
  binomial = setting(list(scale. = "binomial"), needs = "scaling"),
  variables = setting(
    list(variables = c("v7", "v2", "v3", "v6", "v1")),
    plain = function(x) x[, c(7, 2, 3, 6, 1)],
    plain_args = list()
  ),
  constant = setting(
    list(scale. = TRUE, constant = "drop"),
    function(x) replace(x, col(x) == 2, 1),
    function(x) x[, -2],
    list(scale. = TRUE),
    "scaling"
  ),
  clip = setting(list(scale. = TRUE, clip = 1.2), needs = c("rows", "scaling")),
  weights = setting(list(weights = uneven), needs = "reading"),
  omit = setting(list(missing = "omit"), with_gaps, na.omit, list(), "reading"),
  mean = setting(list(missing = "mean"), with_gaps, needs = "reading"),
  pairwise = setting(list(missing = "pairwise"), with_gaps, needs = "rows"),
  impute = setting(list(missing = "impute"), with_gaps, needs = "rows"),
  together = setting(
    list(missing = "mean", weights = uneven, variables = c(8, 1:6), scale. = TRUE, clip = 1.5),
    with_gaps,
    needs = c("rows", "scaling")
  )
)
