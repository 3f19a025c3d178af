#' Plots of a fit
#'
#' `ggplot2::autoplot()` draws a fit or a rotation with ggplot2, and `plot()`
#' draws the same with base graphics. [Other results][plot_results] have both too.
#'
#' * `"scores"`: the rows on two components. It takes `choices`, `data`, `colour`,
#'   `shape`, `label`, `ellipse`, `newdata` and `max_labels`.
#' * `"biplot"`: the same, with an arrow for each variable.
#' * `"pairs"`: the same, for each pair of components.
#' * `"circle"`: the variables' correlations with two components (`choices`, `max_labels`).
#' * `"loadings"`: each component's largest, sorted (`choices`, `max_labels`, `curve`).
#' * `"contributions"`: what makes each component, in per cent (the same, and `of`).
#' * `"scree"`: each component's share of the total variance (`k`, `max_components`).
#' * `"outlier_contributions"`: the variables that make the T2 and Q of up to four
#'   rows, as in [tidy.loadstone()] (`newdata`, `k`, `max_labels`, `curve`).
#'
#' A rotation has the first five. An argument that a type does not take is an
#' error. With neither `type` nor such an argument, `plot()` of a fit is
#' [screeplot()][screeplot.loadstone], as for [stats::prcomp()].
#'
#' A ggplot holds the columns of `data`, so `+ facet_wrap(~ site)` works, and
#' its statistics, such as `+ stat_ellipse()`, see the groups. Its labels are kept
#' apart by the ggrepel package, if that is installed. If ggfortify is loaded, a
#' call with arguments that only it knows, such as `loadings = TRUE`, goes to its
#' method for [stats::prcomp()].
#'
#' @param object,x A fit, or a result of [pca_rotate()].
#' @param type A string from the list. The default is `"scores"`, `"scree"` for
#'   a fit that has none, and `"loadings"` for a rotation.
#' @param choices Whole numbers: the components to draw.
#' @param data A data frame that describes the fitted rows, matched by name if
#'   both have row names.
#' @param colour,shape The name of a column of `data`, or a vector with a value for
#'   each row. A labelled SPSS column shows its labels. `color` and `group` are
#'   other names for `colour`.
#' @param label `TRUE` to label the rows by name, or a column or vector as for
#'   `colour`, with `NA` for rows that get no label.
#' @param ellipse `TRUE`, `FALSE` or a share such as 0.9: draws, for each colour
#'   or else each shape, the contour that holds that share (95% for `TRUE`) of a
#'   normal population with the group's mean and covariance.
#' @param newdata Rows to project and add, as for [predict.loadstone()]. They take
#'   `colour`, `shape` and `label` from their own columns.
#' @param max_labels A whole number: the most rows or variables to name, of which
#'   the most prominent are chosen. By default all are named if that is legible.
#' @param curve `TRUE` or `FALSE`: whether to draw a curve over all variables in
#'   place of bars. The default is `TRUE` for variables that are named by evenly
#'   rising or falling numbers, such as `"900 nm"`, `"902 nm"`.
#' @param of A string: `"variables"` or `"rows"`.
#' @param k A whole number of components to mark as chosen; by default, those
#'   that the fit kept, if it dropped any. For an outlier, as in [pca_outliers()].
#' @param max_components A whole number: the most components to draw.
#' @param main A string: the title.
#' @param ... For `plot()`, the arguments of `autoplot()`, and graphical
#'   parameters such as `xlim` or `pch`. For `autoplot()`, `type` without its name.
#' @return `autoplot()` returns a ggplot, and `plot()` returns `x` invisibly.
#' @examples
#' fit <- pca_fit(iris[1:4], scale. = TRUE)
#' plot(fit, type = "biplot", data = iris, colour = "Species", ellipse = TRUE)
#' plot(fit, type = "loadings", choices = 1:2)
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' ggplot2::autoplot(fit, data = iris, colour = "Species", ellipse = TRUE)
#' ggplot2::autoplot(fit, "circle")
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone <- function(
  object,
  ...,
  type = NULL,
  choices = NULL,
  data = NULL,
  colour = NULL,
  shape = NULL,
  label = NULL,
  ellipse = NULL,
  newdata = NULL,
  max_labels = NULL,
  curve = NULL,
  of = NULL,
  k = NULL,
  max_components = NULL
) {
  own <- mget(setdiff(names(formals(autoplot.loadstone)), c("object", "...")))
  arguments <- c(Filter(Negate(is.null), own), list(...))
  if (is_for_ggfortify(object, arguments)) {
    return(ggfortify_plot(object, arguments))
  }
  ggplot_of(object, with_legend_titles(arguments, match.call()))
}

#' @rdname autoplot.loadstone
#' @export
plot.loadstone <- function(x, main = NULL, ..., type = NULL) {
  arguments <- with_legend_titles(list(...), match.call())
  is_own <- if (is.null(type)) {
    any(names(arguments) %in% figure_arguments(x))
  } else {
    !rlang::is_string(type) || is.na(pmatch(type, scree_styles))
  }
  if (is_own) {
    return(base_plot_of(x, c(arguments, type = type, main = main)))
  }
  screeplot.loadstone(x, ..., type = type %||% "barplot", main = main %||% deparse1(substitute(x)))
  invisible(x)
}

#' @rdname autoplot.loadstone
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_rotation <- function(object, ..., type = NULL) {
  ggplot_of(object, with_legend_titles(c(list(...), type = type), match.call()))
}

#' @rdname autoplot.loadstone
#' @export
plot.loadstone_rotation <- function(x, ..., type = NULL) {
  base_plot_of(x, with_legend_titles(c(list(...), type = type), match.call()))
}

#' Plots of other results
#'
#' `ggplot2::autoplot()` draws each result with ggplot2, and `plot()` draws the
#' same with base graphics. See [autoplot.loadstone()] for fits and rotations.
#'
#' Each type takes the arguments in brackets. A result's first type is its default.
#' * [pca_select()]: the eigenvalues, with the parallel-analysis line and its choice
#'   (`max_components`, `k`).
#' * [pca_outliers()]: T2 against Q, with the worst rows named (`max_labels`).
#' * [pca_associate()]: a heat map of `r2`, with stars for the adjusted p-values
#'   (`choices`, `max_labels`).
#' * [pca_adequacy()]: the least adequate variables (`max_labels`).
#' * [pca_moments()]: a heat map of the correlations.
#' * [pca_compare()], [tucker_congruence()]: a heat map of the congruences.
#' * [pca_compare_groups()]: the congruences of each pair of groups.
#' * [pca_boot()]: intervals for the `"loadings"` (`choices`, `max_labels`, `curve`),
#'   the `"eigenvalues"` or the `"shares"`.
#' * [pca_regress()]:
#'   * `"validation"`: the error for each `k`, cross-validated and on new rows
#'     (`max_components`, `newdata`, `y`);
#'   * `"observed"` against fitted or predicted values (`newdata`, `y`, `max_labels`);
#'   * `"residuals"` against fitted values, or standardised against normal quantiles
#'     (`"qq"`) or leverage (`"influence"`) (`max_labels`);
#'   * `"coefficients"` in the predictors' units (`max_labels`, `curve`).
#'
#' A regression's default is `"observed"` if it was not cross-validated or
#' `newdata` is given, and `"coefficients"` if it has no rows. `y` is the response
#' of the new rows, if they do not hold it. Several responses get a panel each.
#'
#' @param object,x The result to draw.
#' @param ... The arguments in the list, as for [autoplot.loadstone()]. For
#'   `plot()`, also graphical parameters such as `main`, `log` or `pch`.
#' @param type A string from the list, or `NULL`.
#' @return `autoplot()` returns a ggplot, and `plot()` returns `x` invisibly.
#' @examples
#' set.seed(1)
#' plot(pca_select(mtcars, scale. = TRUE))
#' fit <- pca_regress(mpg ~ ., mtcars[1:24, ], scale. = TRUE)
#' plot(fit)
#' plot(fit, type = "observed", newdata = mtcars[25:32, ])
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' ggplot2::autoplot(fit, type = "residuals")
#' @name plot_results
NULL

autoplot_result <- function(object, ..., type = NULL) ggplot_of(object, c(list(...), type = type))

plot_result <- function(x, ..., type = NULL) base_plot_of(x, c(list(...), type = type))

#' @rdname plot_results
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_selection <- autoplot_result

#' @rdname plot_results
#' @export
plot.loadstone_selection <- plot_result

#' @rdname plot_results
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_outliers <- autoplot_result

#' @rdname plot_results
#' @export
plot.loadstone_outliers <- plot_result

#' @rdname plot_results
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_association <- autoplot_result

#' @rdname plot_results
#' @export
plot.loadstone_association <- plot_result

#' @rdname plot_results
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_comparison <- autoplot_result

#' @rdname plot_results
#' @export
plot.loadstone_comparison <- plot_result

#' @rdname plot_results
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_congruence <- autoplot_result

#' @rdname plot_results
#' @export
plot.loadstone_congruence <- plot_result

#' @rdname plot_results
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_groups <- autoplot_result

#' @rdname plot_results
#' @export
plot.loadstone_groups <- plot_result

#' @rdname plot_results
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_bootstrap <- autoplot_result

#' @rdname plot_results
#' @export
plot.loadstone_bootstrap <- plot_result

#' @rdname plot_results
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_regression <- autoplot_result

#' @rdname plot_results
#' @export
plot.loadstone_regression <- plot_result

#' @rdname plot_results
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_regressions <- autoplot_result

#' @rdname plot_results
#' @export
plot.loadstone_regressions <- plot_result

#' @rdname plot_results
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_adequacy <- autoplot_result

#' @rdname plot_results
#' @export
plot.loadstone_adequacy <- plot_result

#' @rdname plot_results
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_moments <- autoplot_result

#' @rdname plot_results
#' @export
plot.loadstone_moments <- plot_result
