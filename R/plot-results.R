#' @rdname autoplot.loadstone
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_selection <- function(object, max_components = 30L, ...) {
  check_no_dots(...)
  table <- object$table
  scree_plot(table$share, table$parallel * table$share[1L] / table$eigenvalue[1L], max_components)
}

#' @rdname autoplot.loadstone
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_congruence <- function(object, ...) {
  check_no_dots(...)
  pairs <- object$matrix
  # Matched columns go down the diagonal.
  columns <- union(stats::na.omit(object$perm), seq_len(ncol(pairs)))
  rows <- make.unique(as.character(rownames(pairs) %||% seq_len(nrow(pairs))))
  names <- make.unique(as.character(colnames(pairs) %||% seq_len(ncol(pairs))))
  data <- data.frame(
    a = factor(rows, rev(rows))[row(pairs)],
    b = factor(names, names[columns])[col(pairs)],
    congruence = c(pairs)
  )
  thinned <- ggplot2::guide_axis(check.overlap = TRUE)
  new_plot(data, ggplot2::aes(.data$b, .data$a, fill = .data$congruence), "b", "a") +
    ggplot2::geom_tile() +
    ggplot2::scale_fill_gradient2(
      "Congruence",
      low = ink[["red"]],
      high = ink[["blue"]],
      limits = c(-1, 1)
    ) +
    ggplot2::guides(x = thinned, y = thinned) +
    ggplot2::coord_fixed(expand = FALSE) +
    if (max(dim(pairs)) <= 12L) {
      ggplot2::geom_text(
        ggplot2::aes(label = decimals(.data$congruence, 2L)),
        colour = ifelse(abs(data$congruence) > 0.8, "white", "black"),
        size = 3
      )
    }
}

#' @rdname autoplot.loadstone
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_comparison <- function(object, ...) {
  autoplot.loadstone_congruence(object$loadings, ...)
}

#' @rdname autoplot.loadstone
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_regression <- function(object, ...) {
  check_no_dots(...)
  if (is.null(object$cv)) {
    data <- data.frame(fitted = fitted(object), observed = fitted(object) + residuals(object))
    return(
      new_plot(data, ggplot2::aes(.data$fitted, .data$observed), "Fitted", object$response) +
        ggplot2::geom_abline(linetype = 2L) +
        point_layer(nrow(data), colour = ink[["blue"]])
    )
  }
  band <- ggplot2::aes(ymin = .data$rmsep - .data$se, ymax = .data$rmsep + .data$se)
  new_plot(object$cv, ggplot2::aes(.data$k, .data$rmsep), "Components", "Cross-validated RMSEP") +
    ggplot2::geom_ribbon(band, fill = ink[["blue"]], alpha = 0.2) +
    ggplot2::geom_line(colour = ink[["blue"]]) +
    point_layer(nrow(object$cv)^1.5, colour = ink[["blue"]]) +
    ggplot2::geom_vline(xintercept = object$k, linetype = 2L) +
    ggplot2::scale_x_continuous(breaks = whole_breaks) +
    ggplot2::labs(caption = paste0("Band: one standard error. Dashed line: k = ", object$k, "."))
}

#' @rdname autoplot.loadstone
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_outliers <- function(object, max_labels = 8L, ...) {
  check_no_dots(...)
  data <- data.frame(
    t2 = object$t2,
    q = object$q,
    outlier = object$outlier,
    name = row.names(object)
  )
  excess <- pmax(object$t2 / object$t2_limit, object$q / object$q_limit)
  worst <- intersect(most_prominent(excess, max_labels), which(object$outlier))
  new_plot(
    data,
    ggplot2::aes(.data$t2, .data$q),
    t2_label,
    "Squared residual Q"
  ) +
    point_layer(nrow(data), ggplot2::aes(colour = .data$outlier), show.legend = FALSE) +
    ggplot2::scale_colour_manual(values = c("FALSE" = ink[["grey"]], "TRUE" = ink[["red"]])) +
    ggplot2::geom_vline(xintercept = object$t2_limit[1L], linetype = 2L) +
    ggplot2::geom_hline(yintercept = object$q_limit[1L], linetype = 2L) +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$name),
      data[worst, ],
      size = 3,
      vjust = -0.7,
      hjust = "inward",
      check_overlap = TRUE
    )
}

#' @rdname autoplot.loadstone
#' @exportS3Method ggplot2::autoplot
autoplot.loadstone_rotation <- function(object, choices = NULL, max_labels = 40L, ...) {
  check_no_dots(...)
  titles <- share_labels(names(object$variance), object$variance / object$pca$total_variance)
  choices <- choices %||% seq_len(min(length(titles), 8L))
  loadings_plot(object$loadings, titles, choices, max_labels, structure_order(object$loadings))
}
