#' Base graphics for a fit
#'
#' `plot()` and `screeplot()` draw the variances of the components. `biplot()`
#' draws the scores and the loadings together, with each component's share of
#' the total variance on its axis.
#'
#' @param x A fit from [pca_fit()], [pca_top()] or [pca_cov()].
#' @param main,xlab,ylab Strings: the title and the axis labels.
#' @param choices Two whole numbers: the components to draw.
#' @param ... Passed to [stats::screeplot()] or [stats::biplot.prcomp()].
#' @return `NULL`, invisibly.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' plot(fit)
#' biplot(fit)
#' @export
plot.loadstone <- function(x, main = deparse1(substitute(x)), ...) {
  screeplot(x, main = main, ...)
}

#' @rdname plot.loadstone
#' @importFrom stats screeplot
#' @export
screeplot.loadstone <- function(x, main = deparse1(substitute(x)), ...) {
  screeplot(list(sdev = stats::setNames(x$sdev, component_names(length(x$sdev)))), main = main, ...)
}

#' @rdname plot.loadstone
#' @importFrom stats biplot
#' @export
biplot.loadstone <- function(x, choices = 1:2, ..., xlab = NULL, ylab = NULL) {
  labels <- axis_labels(x, check_plane(choices, ncol(x$rotation)))
  scores <- stats::na.omit(fit_scores(x))
  parts <- structure(list(sdev = x$sdev, rotation = x$rotation, x = scores), class = "prcomp")
  biplot(parts, choices, ..., xlab = xlab %||% labels[1L], ylab = ylab %||% labels[2L])
}

check_plane <- function(choices, held) {
  if (!is.numeric(choices) || length(choices) != 2L) {
    fail_argument(choices, "choices", "two component numbers")
  }
  for (choice in choices) {
    check_count(choice, "choices", max = held, limit = "the components in the fit")
  }
  choices
}

axis_labels <- function(fit, components) {
  share_labels(paste0("PC", components), variance_shares(fit)[components])
}

share_labels <- function(names, shares) sprintf("%s (%.1f%%)", names, 100 * shares)

# plot(), with settings that the user's arguments override.
base_plot <- function(x, y, defaults, ...) {
  do.call(graphics::plot, c(list(quote(x), quote(y)), utils::modifyList(defaults, list(...))))
}
