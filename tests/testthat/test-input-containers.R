skip_if_not_installed("SingleCellExperiment")
withr::local_seed(1)
counts <- cell_counts()
cells <- SingleCellExperiment::SingleCellExperiment(
  list(counts = counts, logcounts = as_sparse(log1p(counts))),
  colData = list(type = rep_len(letters[1:3], 150), depth = colSums(counts))
)

test_that("a SummarizedExperiment gives its log counts, with cells as observations", {
  fit <- pca_top(cells, 3, variables = 40:1, scale. = TRUE)
  expect_same_rows(fit, pca_top(t(log1p(counts))[, 40:1], 3, scale. = TRUE), 1e-6)
  expect_equal(predict(fit, cells[60:1, 1:5]), fit$x[1:5, ])
  expect_identical(augment(fit, cells)$.rownames, colnames(cells))
  expect_same_rows(pca_fit(cells, observations = "rows"), pca_fit(log1p(counts), rank. = 60), 1e-6)

  raw <- SummarizedExperiment::SummarizedExperiment(list(counts = counts))
  expect_refusal(pca_fit(raw), 'no log-normalised.*logNormCounts.*"counts"', "value")
  expect_refusal(pca_fit(cells, assay = "tpm"), "counts, logcounts", "argument")
  fit <- pca_fit(cells, assay = "counts")
  expect_same_rows(fit, pca_fit(t(counts)))
  expect_equal(predict(fit, raw), fit$x)
  expect_equal(predict(fit, cells), fit$x)
})

test_that("an assay with no name goes by its number", {
  unnamed <- SummarizedExperiment::SummarizedExperiment(list(log1p(counts)))
  expect_same_rows(pca_fit(unnamed, assay = 1), pca_fit(t(log1p(counts))))
})

test_that("DESeq2's transforms give the components of its plotPCA(), and its counts are refused", {
  skip_if_not_installed("DESeq2")
  samples <- DESeq2::makeExampleDESeqDataSet(n = 300, m = 8, betaSD = 1)
  stabilised <- DESeq2::varianceStabilizingTransformation(samples, fitType = "mean")
  peer <- DESeq2::plotPCA(stabilised, ntop = 300, returnData = TRUE)
  fit <- pca_fit(stabilised, rank. = 2)
  expect_same_up_to_sign(fit$x, as.matrix(peer[c("PC1", "PC2")]), 1e-9)
  expect_equal(fit$sdev[1:2]^2 / fit$total_variance, attr(peer, "percentVar"))
  expect_refusal(pca_fit(samples), "no log-normalised.*DESeq2::vst", "value")
})

test_that("an ExpressionSet and a DataFrame are read", {
  expect_same_rows(pca_fit(Biobase::ExpressionSet(counts)), pca_fit(t(counts)))
  frame <- S4Vectors::DataFrame(iris, `a b` = 1:150, check.names = FALSE)
  plain <- cbind(iris, `a b` = 1:150)
  expect_same_rows(pca_fit(frame, variables = -5), pca_fit(plain[-5]))
  slopes <- function(data) coef(pca_regress(Sepal.Width ~ ., data, 2))
  expect_equal(slopes(frame), slopes(plain))
  expect_refusal(pca_fit(frame), "Species", "type")
  described <- augment(pca_top(cells, 2), SummarizedExperiment::colData(cells))
  expect_identical(described$type, cells$type)
})

test_that("a fit goes back into a SingleCellExperiment as scater's own does", {
  skip_if_not_installed("scater")
  stored <- pca_store(cells[, 150:1], pca_top(cells, 4))
  ours <- SingleCellExperiment::reducedDim(stored, "PCA")
  theirs <- suppressWarnings(scater::calculatePCA(stored, ncomponents = 4))
  expect_same_up_to_sign(ours, theirs, 1e-3)
  expect_equal(attr(ours, "percentVar"), attr(theirs, "percentVar"), tolerance = 1e-6)
  expect_identical(dim(scater::calculateUMAP(stored, dimred = "PCA", n_epochs = 5)), c(150L, 2L))

  fit <- pca_top(cells[, 1:100], 2)
  expect_refusal(pca_store(cells, fit), "cell101.*predict", "names")
  projected <- pca_store(cells, fit, name = "atlas", scores = predict(fit, cells))
  expect_equal(SingleCellExperiment::reducedDim(projected, "atlas")[1:100, ], fit$x)
  expect_refusal(pca_store(counts, fit), "SingleCellExperiment or Seurat", "argument")
})
