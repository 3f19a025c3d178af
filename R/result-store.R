#' Put a fit into its container
#'
#' Stores the components where the container's own tools look for them, so that
#' neighbours, clusters and UMAP can follow.
#'
#' @param x A `SingleCellExperiment` or a Seurat object. Its cells are matched to the
#'   fit's by name. If they are other cells, give their `scores`.
#' @param fit A fit.
#' @param ... Unused.
#' @param name `NULL` or a string that names the reduction: by default `"PCA"` in a
#'   `SingleCellExperiment` and `"pca"` in a Seurat object.
#' @param scores A matrix of scores from [predict()][predict.loadstone], or `NULL` for the
#'   fit's own.
#' @return `x`, with the reduction. In a `SingleCellExperiment` it has the attributes that
#'   scater gives it: `varExplained`, `percentVar` and `rotation`.
#' @examplesIf requireNamespace("SeuratObject", quietly = TRUE)
#' cells <- SeuratObject::pbmc_small
#' fit <- pca_top(cells, 10, scale. = TRUE, clip = 10)
#' cells <- pca_store(cells, fit)
#' cells[["pca"]]
#' @export
pca_store <- function(x, fit, ..., name = NULL, scores = NULL) {
  check_no_dots(...)
  is_seurat <- inherits(x, "Seurat")
  classes <- c("Seurat", "SingleCellExperiment")
  check_class(x, classes, "x", "a SingleCellExperiment or Seurat object")
  check_class(fit, "loadstone", "fit", "a fit from this package")
  if (!is.null(name) && (!rlang::is_string(name) || !nzchar(name))) {
    fail_argument(name, "name", "a string")
  }
  scores <- if (is.null(scores)) fit_scores(fit) else plain_scores(scores, fit, FALSE)
  cells <- match_variables(colnames(x), ncol(x), rownames(scores), nrow(scores), "scores", "row",
    hint = "For other cells than the fitted ones, pass `scores = predict(fit, x)`."
  )
  scores <- scores[cells, , drop = FALSE]
  dimnames(scores) <- list(colnames(x), component_names(ncol(scores)))
  fit <- keep_components(fit, ncol(scores))
  if (is_seurat) {
    store_in_seurat(x, fit, scores, name %||% "pca")
  } else {
    store_in_experiment(x, fit, scores, name %||% "PCA")
  }
}

store_in_experiment <- function(x, fit, scores, name) {
  kept <- seq_len(ncol(scores))
  SingleCellExperiment::reducedDim(x, name) <- structure(
    scores,
    varExplained = fit$sdev[kept]^2,
    percentVar = 100 * variance_shares(fit)[kept],
    rotation = fit$rotation
  )
  x
}

store_in_seurat <- function(x, fit, scores, name) {
  # Each reduction needs a key of its own, of letters and digits.
  key <- paste0(if (name == "pca") "PC" else gsub("[^[:alnum:]]", "", make.names(name)), "_")
  loadings <- fit$rotation
  colnames(scores) <- colnames(loadings) <- component_names(ncol(scores), key)
  fitted_assay <- intersect(fit$blueprint$assay, SeuratObject::Assays(x))
  x[[name]] <- SeuratObject::CreateDimReducObject(
    embeddings = scores,
    loadings = loadings,
    assay = c(fitted_assay, SeuratObject::DefaultAssay(x))[1L],
    stdev = fit$sdev[seq_len(ncol(scores))],
    key = key,
    misc = list(total.variance = fit$total_variance)
  )
  x
}
