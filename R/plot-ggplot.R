#' Plots with ggplot2
#'
#' `ggplot2::autoplot()` draws a fit (scree, scores, biplot or loadings), a
#' [pca_select()] result (scree with the parallel-analysis line), a congruence or
#' comparison (heat map), a regression (validation curve), a rotation (loadings) and
#' [pca_outliers()]
#' (T2 against Q). Axes carry shares of the total variance.
#'
#' If ggfortify is loaded, a call on a [pca_fit()] result without `type` or
#' `group` goes to its method for [stats::prcomp()], so that scripts written for
#' that keep working.
#'
#' @param object The result to draw.
#' @param type A string: `"scores"`, `"scree"`, `"biplot"` or `"loadings"`. The
#'   default is the scores, or the scree if the fit has none.
#' @param choices Whole numbers: the two components of the scores or biplot, or
#'   those whose loadings to draw (by default up to four).
#' @param group `NULL`, or a vector with a value for each row, shown by colour.
#' @param max_labels A whole number: the most variables or rows to label. The
#'   most prominent are chosen.
#' @param max_components A whole number: the most components in a scree plot.
#' @param ... Must be empty.
#' @return A ggplot.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' fit <- pca_fit(iris[1:4], scale. = TRUE)
#' ggplot2::autoplot(fit, type = "biplot", group = iris$Species)
#' ggplot2::autoplot(pca_outliers(fit, k = 2))
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone <- function(
  object,
  ...,
  type = NULL,
  choices = NULL,
  group = NULL,
  max_labels = NULL,
  max_components = 30L
) {
  if (
    is.null(type) && is.null(group) && inherits(object, "prcomp") && isNamespaceLoaded("ggfortify")
  ) {
    return(NextMethod())
  }
  type <- plot_type(type, if (is.null(object[["x"]])) "scree" else "scores", ...)
  switch(
    check_choice(type, c("scores", "scree", "biplot", "loadings"), "type"),
    scree = scree_plot(variance_shares(object), NULL, max_components),
    scores = scores_plot(object, choices %||% 1:2, group),
    biplot = add_arrows(
      scores_plot(object, choices %||% 1:2, group),
      object,
      choices %||% 1:2,
      max_labels %||% 12L
    ),
    loadings = loadings_plot(
      object$rotation,
      axis_labels(object, seq_len(ncol(object$rotation))),
      choices,
      max_labels %||% 30L
    )
  )
}

# `type` follows the dots, which ggfortify's arguments fill, but may come unnamed.
plot_type <- function(type, default, ...) {
  if (is.null(type) && ...length() == 1L && is.null(names(list(...)))) {
    return(..1)
  }
  check_no_dots(...)
  type %||% default
}

utils::globalVariables(".data")

# Colours from Okabe and Ito's palette, which colour-blind readers can tell apart.
ink <- c(blue = "#0072B2", red = "#D55E00", grey = "grey35")

new_plot <- function(data, mapping, x, y) {
  ggplot2::ggplot(data, mapping) +
    ggplot2::labs(x = x, y = y) +
    ggplot2::theme_bw() +
    ggplot2::theme(panel.grid.minor = ggplot2::element_blank())
}

# Many points are drawn smaller and fainter, so that their density shows.
point_layer <- function(n, ...) {
  ggplot2::geom_point(
    ...,
    size = min(1.8, 12 / n^0.3),
    alpha = min(0.9, 5 / n^0.28),
    stroke = 0.2,
    na.rm = TRUE
  )
}

whole_breaks <- function(limits) unique(round(pretty(limits, 8L)))

solid_legend <- function() ggplot2::guide_legend(override.aes = list(alpha = 1, size = 2))

scree_plot <- function(shares, parallel, max_components) {
  shown <- seq_len(min(length(shares), check_count(max_components, "max_components")))
  data <- data.frame(component = shown, share = shares[shown])
  lines <- data.frame(component = shown, share = cumsum(data$share), line = "Cumulative")
  if (length(parallel) > 0L && !anyNA(parallel)) {
    lines <- rbind(
      lines,
      data.frame(component = shown, share = parallel[shown], line = "Parallel analysis")
    )
  }
  new_plot(
    data,
    ggplot2::aes(.data$component, .data$share),
    "Component",
    "Share of total variance"
  ) +
    ggplot2::geom_col(fill = "grey70", width = 0.8) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$line), lines[length(shown) > 1L, ]) +
    ggplot2::geom_point(ggplot2::aes(colour = .data$line), lines, size = 1.2) +
    ggplot2::scale_colour_manual(NULL, values = unname(ink)) +
    ggplot2::scale_x_continuous(breaks = function(limits) {
      intersect(c(1, whole_breaks(limits)), shown)
    }) +
    ggplot2::scale_y_continuous(labels = function(share) paste0(100 * share, "%")) +
    ggplot2::theme(legend.position = "top")
}

scores_plot <- function(fit, choices, group) {
  labels <- axis_labels(fit, check_plane(choices, ncol(fit$rotation)))
  scores <- fit_scores(fit)[, choices, drop = FALSE]
  if (!is.null(group)) {
    scores <- scores[align_rows(fit, group, "group"), , drop = FALSE]
  }
  data <- data.frame(x = unname(scores[, 1L]), y = unname(scores[, 2L]))
  data$group <- group
  plot <- new_plot(data, ggplot2::aes(.data$x, .data$y), labels[1L], labels[2L])
  if (is.null(group)) {
    return(plot + point_layer(nrow(data), colour = "grey55"))
  }
  plot <- plot +
    point_layer(nrow(data), ggplot2::aes(colour = .data$group)) +
    ggplot2::labs(colour = NULL)
  if (is.numeric(group)) {
    return(plot + ggplot2::scale_colour_viridis_c())
  }
  palette <- unname(grDevices::palette.colors(9L))[c(6L, 7L, 4L, 2L, 8L, 3L, 1L, 9L)]
  few <- length(unique(group)) <= length(palette)
  plot +
    ggplot2::guides(colour = solid_legend()) +
    if (few) ggplot2::scale_colour_manual(values = palette)
}

# The arrows are the loadings times the standard deviations, stretched to the cloud.
add_arrows <- function(plot, fit, choices, max_labels) {
  tips <- fit$rotation[, choices, drop = FALSE] * rep(fit$sdev[choices], each = nrow(fit$rotation))
  shown <- most_prominent(rowSums(tips^2), max_labels)
  reach <- vapply(plot$data[c("x", "y")], function(values) max(abs(values), na.rm = TRUE), 1)
  stretch <- 0.8 / max(t(abs(tips)) / reach)
  data <- data.frame(
    x = unname(tips[shown, 1L]) * stretch,
    y = unname(tips[shown, 2L]) * stretch,
    name = (rownames(tips) %||% seq_len(nrow(tips)))[shown]
  )
  data$label_y <- spread_labels(data$y, data$x > 0, gap = 0.08 * reach[2L])
  plot +
    ggplot2::geom_segment(
      ggplot2::aes(0, 0, xend = .data$x, yend = .data$y),
      data,
      arrow = ggplot2::arrow(length = ggplot2::unit(2, "mm"))
    ) +
    ggplot2::geom_text(
      ggplot2::aes(y = .data$label_y, label = .data$name, hjust = ifelse(.data$x > 0, -0.1, 1.1)),
      data,
      size = 3.2
    ) +
    ggplot2::expand_limits(
      x = data$x + sign(data$x) * 0.06 * reach[1L] * pmin(nchar(data$name), 20L)
    ) +
    ggplot2::theme(legend.position = "top") +
    ggplot2::labs(caption = omission_note(length(shown), nrow(tips)))
}

# Moves the labels on each side apart until they are `gap` from each other.
spread_labels <- function(y, side, gap) {
  for (members in split(order(y), side[order(y)])) {
    steps <- gap * seq_along(members)
    y[members] <- stats::isoreg(y[members] - steps)$yf + steps
  }
  y
}

most_prominent <- function(sizes, max_labels) {
  sort(utils::head(order(sizes, decreasing = TRUE), check_count(max_labels, "max_labels")))
}

omission_note <- function(shown, total) {
  if (shown < total) paste("The", shown, "most prominent of", count_of(total, "variable"))
}

loadings_plot <- function(loadings, titles, choices, max_labels, order = seq_len(nrow(loadings))) {
  choices <- choices %||% seq_len(min(ncol(loadings), 4L))
  for (choice in choices) {
    check_count(choice, "choices", max = ncol(loadings))
  }
  names <- make.unique(as.character(rownames(loadings) %||% seq_len(nrow(loadings))))
  loadings <- loadings[, choices, drop = FALSE]
  shown <- intersect(order, most_prominent(apply(abs(loadings), 1L, max), max_labels))
  data <- data.frame(
    variable = factor(names[shown], rev(names[shown])),
    loading = c(loadings[shown, ]),
    component = rep(factor(titles[choices], unique(titles[choices])), each = length(shown))
  )
  new_plot(data, ggplot2::aes(.data$loading, .data$variable), "Loading", NULL) +
    ggplot2::geom_col(ggplot2::aes(fill = .data$loading > 0), show.legend = FALSE) +
    ggplot2::scale_fill_manual(values = c("TRUE" = ink[["blue"]], "FALSE" = ink[["red"]])) +
    ggplot2::scale_x_continuous(n.breaks = 4L, guide = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::facet_wrap(ggplot2::vars(.data$component), nrow = 1L) +
    ggplot2::labs(caption = omission_note(length(shown), nrow(loadings)))
}
