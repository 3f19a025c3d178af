#' The base plots of prcomp()
#'
#' `screeplot()` draws the variances of the components, and `biplot()` the scores
#' and loadings together, as they do for [stats::prcomp()]. Each component's
#' share of the total variance stands on the biplot's axes. [autoplot.loadstone()]
#' describes the package's own plots.
#'
#' @param x A fit from this package.
#' @param npcs A whole number of components.
#' @param type A string: `"barplot"` or `"lines"`.
#' @param main,xlab,ylab Strings: the title and the axis labels.
#' @param choices Two whole numbers: the components to draw.
#' @param ... Passed to [stats::screeplot()] or [stats::biplot.prcomp()].
#' @return `NULL`, invisibly.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' screeplot(fit, 3, "lines")
#' biplot(fit)
#' @importFrom stats screeplot
#' @export
screeplot.loadstone <- function(
  x,
  npcs = min(10L, length(x$sdev)),
  type = c("barplot", "lines"),
  main = deparse1(substitute(x)),
  ...
) {
  held <- length(x$sdev)
  npcs <- min(check_count(npcs, "npcs"), held)
  if (rlang::is_string(type) && !is.na(pmatch(type, scree_styles))) {
    type <- scree_styles[pmatch(type, scree_styles)]
  }
  sdev <- stats::setNames(x$sdev, component_names(held))
  screeplot(list(sdev = sdev), npcs, check_choice(type, scree_styles, "type"), main, ...)
}

scree_styles <- c("barplot", "lines")

#' @rdname screeplot.loadstone
#' @importFrom stats biplot
#' @export
biplot.loadstone <- function(x, choices = 1:2, ..., xlab = NULL, ylab = NULL) {
  labels <- as_axes(x)$titles[check_plane(choices, ncol(x$rotation))]
  scores <- stats::na.omit(fit_scores(x))
  # A sparse fit has variables with no arrow in the plane.
  rotation <- x$rotation
  rownames(rotation) <- rownames(rotation) %||% paste("Var", seq_len(nrow(rotation)))
  rotation <- rotation[rowSums(rotation[, choices] != 0) > 0, , drop = FALSE]
  parts <- structure(list(sdev = x$sdev, rotation = rotation, x = scores), class = "prcomp")
  biplot(parts, choices, ..., xlab = xlab %||% labels[1L], ylab = ylab %||% labels[2L])
}
