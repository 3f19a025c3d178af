# A fit and its rotation are read alike, as a set of axes:
#   fit        the fit, holding the scores on these axes if it has any
#   loadings   as the result reports them
#   structure  a function of some axes, as fit_structure()
#   names, shares, titles  of the axes
#   project    a function from new rows to their scores
as_axes <- function(object) {
  axes <- if (inherits(object, "loadstone_rotation")) rotated_axes(object) else fit_axes(object)
  axes$names <- colnames(axes$loadings)
  axes$titles <- share_labels(axes$names, axes$shares)
  axes$project <- function(newdata) predict(object, newdata)
  axes
}

fit_axes <- function(fit) {
  list(
    fit = fit,
    loadings = fit$rotation,
    structure = function(components) fit_structure(fit, components),
    shares = variance_shares(fit)[seq_len(ncol(fit$rotation))]
  )
}

rotated_axes <- function(rotation) {
  fit <- rotation$pca
  fit$x <- rotation[["x"]]
  list(
    fit = fit,
    loadings = rotation$loadings,
    structure = function(components) rotation_structure(rotation)[, components, drop = FALSE],
    shares = unname(rotation$variance) / fit$total_variance
  )
}

share_labels <- function(names, shares) sprintf("%s (%.1f%%)", names, 100 * shares)
