# A builder of a figure of scores. `draw(axes, rows, choices, level, max_labels)` does the rest.
scores_builder <- function(draw) {
  function(
    object,
    choices = NULL,
    data = NULL,
    colour = NULL,
    shape = NULL,
    label = NULL,
    ellipse = FALSE,
    newdata = NULL,
    max_labels = NULL
  ) {
    axes <- as_axes(object)
    level <- if (is_flag(ellipse)) c(0.95)[ellipse] else check_share(ellipse, "ellipse")
    aesthetics <- list(colour = colour, shape = shape, label = label)
    rows <- plotted_rows(axes, data, aesthetics, newdata, grouped = length(level) > 0L)
    rows$group <- if (is.factor(rows$colour)) rows$colour else rows$shape
    draw(axes, mark_new_rows(rows), choices, level, max_labels)
  }
}

check_plane <- function(choices, held) {
  if (held < 2L) {
    fail("value", "This plot needs 2 components, but the fit has {held}.")
  }
  check_choices(choices %||% 1:2, held, count = 2L)
}

plane_figure <- function(axes, rows, choices, level, max_labels, ink = inks[["blue"]]) {
  choices <- check_plane(choices, length(axes$names))
  labelled <- outer_row_labels(rows, choices, max_labels)
  ellipses <- if (length(level) > 0L) ellipse_mark(rows, choices, level)
  new_figure(
    c(point_marks(rows, choices, ink), list(ellipses$mark, labelled$mark)),
    axes$titles[choices[1L]],
    axes$titles[choices[2L]],
    colour = if (!is.null(rows$colour)) {
      colour_key(c(rows$colour, rows$new$colour), rows$titles$colour, rows$colours)
    },
    shape = rows$titles$shape,
    caption = c(ellipses$note, if (isTRUE(rows$ringed)) "New rows are ringed.", labelled$note)
  )
}

# A limit on the labels asks for labels.
scores_figure <- function(axes, rows, choices, level, max_labels) {
  if (!is.null(max_labels) && is.null(rows$label)) {
    rows$label <- labels_or_positions(rows$scores)
  }
  plane_figure(axes, rows, choices, level, max_labels)
}

point_marks <- function(rows, choices, ink) {
  points <- function(part, style, ink, plain = FALSE) {
    scores <- lapply(choices, function(j) unname(part$scores[, j]))
    names(scores) <- colnames(part$scores)[choices]
    mark(
      "points",
      x = scores[[1L]],
      y = scores[[2L]],
      colour = if (!plain) {
        if (is.factor(part$colour)) part$colour else c(unclass(part$colour))
      },
      shape = if (!plain) part$shape,
      ink = ink,
      beside = list2DF(c(scores, part$beside)),
      style = style
    )
  }
  marks <- list(points(rows, point_style(nrow(rows$scores)), ink))
  if (!is.null(rows$new)) {
    style <- point_style(nrow(rows$new$scores))
    ring <- list(size = 2 * style$size, alpha = style$alpha, shape = 1L)
    style$size <- style$size * if (rows$ringed) 1 else 1.6
    marks <- c(
      marks,
      list(
        points(rows$new, style, inks[["dark"]]),
        if (rows$ringed) points(rows$new, ring, inks[["dark"]], plain = TRUE)
      )
    )
  }
  marks
}

# Labels the rows that lie farthest out, counted in each axis's own range.
outer_row_labels <- function(rows, choices, max_labels) {
  if (is.null(rows$label)) {
    return(NULL)
  }
  at <- rbind(rows$scores[, choices, drop = FALSE], rows$new$scores[, choices, drop = FALSE])
  text <- c(as.character(rows$label), as.character(rows$new$label))[seq_len(nrow(at))]
  far <- (at[, 1L] / reach(at[, 1L]))^2 + (at[, 2L] / reach(at[, 2L]))^2
  far[is.na(text) | !nzchar(text)] <- NA
  shown <- most_prominent(unname(far), max_labels, all_up_to = 60L, few = 20L)
  list(
    mark = mark(
      "labels",
      x = at[shown, 1L],
      y = at[shown, 2L],
      label = text[shown],
      dx = 0,
      dy = 0
    ),
    note = sprintf(
      "Labels: %s",
      tolower(omission_note(length(shown), sum(!is.na(far)), "row", "outermost"))
    )
  )
}

reach <- function(values) max(abs(values), .Machine$double.xmin, na.rm = TRUE)

ellipse_mark <- function(rows, choices, level) {
  scores <- rows$scores[, choices, drop = FALSE]
  weights <- rows$weights %||% rep(1, nrow(scores))
  usable <- which(!is.na(scores[, 1L]) & weights > 0)
  members <- split(usable, rows$group[usable] %||% 1L, drop = TRUE)
  outlines <- lapply(members, function(i) {
    ellipse_outline(scores[i, , drop = FALSE], weights[i], level)
  })
  drawn <- Filter(Negate(is.null), outlines)
  group <- factor(rep(names(drawn), vapply(drawn, nrow, 1L)), levels(rows$group) %||% "1")
  outline <- do.call(rbind, c(list(matrix(0, 0L, 2L)), drawn))
  by_colour <- is.factor(rows$colour) && identical(rows$group, rows$colour)
  title <- rows$titles[[if (by_colour) "colour" else "shape"]]
  list(
    mark = mark(
      "line",
      x = outline[, 1L],
      y = outline[, 2L],
      group = group,
      colour = if (by_colour) group,
      beside = if (!is.null(title)) list2DF(stats::setNames(list(group), title))
    ),
    note = c(
      sprintf("Ellipses hold %g%% of a normal population.", 100 * level),
      if (length(drawn) < length(members)) "Groups of fewer than 4 rows have none."
    )
  )
}

# The contour of the rows' covariance at the radius sqrt(2 F(level; 2, n - 1)).
ellipse_outline <- function(scores, weights, level) {
  n <- sum(weights / max(weights))^2 / sum((weights / max(weights))^2)
  if (n < 4 - 1e-8) {
    return(NULL)
  }
  moments <- stats::cov.wt(scores, weights)
  sd <- sqrt(diag(moments$cov))
  r <- if (all(sd > 0)) min(max(moments$cov[1L, 2L] / sd[1L] / sd[2L], -1), 1) else 0
  angle <- seq(0, 2 * pi, length.out = 101L)
  radius <- sqrt(2 * stats::qf(level, 2, n - 1)) * sd
  cbind(
    moments$center[1L] + radius[1L] * cos(angle),
    moments$center[2L] + radius[2L] * cos(angle - acos(r))
  )
}

pairs_figure <- function(axes, rows, choices, level, max_labels) {
  held <- length(axes$names)
  choices <- check_choices(choices %||% seq_len(min(held, 4L)), held)
  if (length(choices) < 2L || length(choices) > 8L) {
    fail("value", "Pairs need 2 to 8 components, not {length(choices)}.")
  }
  pairs <- utils::combn(choices, 2L, simplify = FALSE)
  figures <- lapply(pairs, function(pair) {
    figure <- scores_figure(axes, rows, pair, level, max_labels)
    figure$marks <- lapply(figure$marks, function(mark) {
      if (mark$kind == "points") {
        mark$style$size <- 0.7 * mark$style$size
        mark$beside <- if (length(mark$beside) > 2L) mark$beside[-(1:2)]
      }
      mark
    })
    figure
  })
  titles <- vapply(pairs, function(pair) paste(axes$names[rev(pair)], collapse = " against "), "")
  figure <- join_figures(figures, titles)
  figure[c("xlab", "ylab")] <- list(NULL)
  figure$caption <- c(paste0(toString(axes$titles[choices]), "."), figure$caption)
  figure
}

# The arrows are the variables' covariances with the scores, stretched to the cloud.
biplot_figure <- function(axes, rows, choices, level, max_labels) {
  choices <- check_plane(choices, length(axes$names))
  crowded <- nrow(rows$scores) > 300L
  figure <- plane_figure(
    axes,
    rows,
    choices,
    level,
    max_labels,
    if (crowded) "grey82" else "grey60"
  )
  tips <- axes$structure(choices)
  extent <- c(reach(rows$scores[, choices[1L]]), reach(rows$scores[, choices[2L]]))
  tips <- tips * 0.9 / max(t(abs(tips)) / extent)
  ink <- inks[[if (is.null(rows$colour)) "blue" else "dark"]]
  arrows <- arrow_marks(tips, max_labels, ink, extent)
  is_label <- vapply(figure$marks, `[[`, "", "kind") == "labels"
  # One set of labels, so that those of rows and of variables avoid each other.
  labels <- c(arrows$marks[-1L], lapply(figure$marks[is_label], replace, "ink", "grey45"))
  figure$marks <- c(
    figure$marks[!is_label],
    arrows$marks[1L],
    if (length(labels)) list(join_marks(labels))
  )
  figure$marks <- Filter(Negate(is.null), figure$marks)
  figure$caption <- c(figure$caption, arrows$note)
  # Angles are true only on equal axes, which a thin cloud cannot afford.
  figure$equal <- max(extent) < 2.5 * min(extent)
  figure
}

arrow_marks <- function(tips, max_labels, ink, extent = c(1, 1)) {
  shown <- most_prominent(unname(rowSums(tips^2)), max_labels, all_up_to = 40L, few = 12L)
  x <- tips[shown, 1L]
  y <- tips[shown, 2L]
  push <- 0.055 / pmax(sqrt((x / extent[1L])^2 + (y / extent[2L])^2), 1e-8)
  text <- as.character(labels_or_positions(tips)[shown])
  list(
    marks = Filter(
      Negate(is.null),
      list(
        mark(
          "arrows",
          x = 0,
          y = 0,
          xend = x,
          yend = y,
          ink = ink,
          beside = list2DF(list(column = text))
        ),
        mark("labels", x = x, y = y, label = text, dx = push * x, dy = push * y, ink = "black")
      )
    ),
    note = omission_note(length(shown), nrow(tips))
  )
}

circle_figure <- function(object, choices = NULL, max_labels = NULL) {
  axes <- as_axes(object)
  choices <- check_plane(choices, length(axes$names))
  tips <- variable_correlations(axes$structure(choices), axes$fit)
  arrows <- arrow_marks(tips, max_labels, inks[["blue"]])
  # With no points behind them, the labels need no halo, which is slow to draw.
  arrows$marks[-1L] <- lapply(arrows$marks[-1L], replace, "style", list(list(bg.colour = NA)))
  angle <- seq(0, 2 * pi, length.out = 181L)
  circle <- mark("line", x = cos(angle), y = sin(angle), ink = inks[["grey"]])
  new_figure(
    append(arrows$marks, list(circle), after = 1L),
    paste("Correlation with", axes$titles[choices[1L]]),
    paste("Correlation with", axes$titles[choices[2L]]),
    equal = TRUE,
    include = list(x = c(-1.3, 1.3), y = c(-1.05, 1.05)),
    caption = arrows$note
  )
}
