# A figure says what to draw, and draw_ggplot() and draw_base() draw it.
#   marks    a list of mark()s; the first sets the colours and shapes, and is a ggplot's data
#   colour   a colour_key() for the marks' `colour` column, or NULL
#   shape    the title of the legend for their `shape` column
#   free     the axes on which each panel has its own range: "x", "y", both or none
#   columns  how many panels stand side by side, or NULL for a square
#   equal    whether a unit is as long on both axes
#   ticks    the text for each level of a factor on an axis, if not the level itself
#   counts   whether x holds whole numbers
#   percent  whether y holds shares
#   caption  sentences to go below
# `include` holds values that the axes `x` and `y` must reach.
new_figure <- function(marks, xlab, ylab, ..., include = NULL) {
  marks <- c(marks, if (!is.null(include)) list(do.call(mark, c("blank", include))))
  marks <- Filter(Negate(is.null), marks)
  is_label <- vapply(marks, `[[`, "", "kind") == "labels"
  list(marks = marks[order(is_label)], xlab = xlab, ylab = ylab, ...)
}

# `kind` is one of
#   points, line, bars, tiles    at x, y; a line for each `group`
#   ranges, arrows, band         from x, y to xend, yend
#   text, labels                 `label` at x, y, or near it and clear of the others
#   vertical, horizontal, diagonal   a dashed line through x, through y, or y = x
#   blank                        nothing, but the axes reach x and y
# The dots are those columns, and `colour`, `shape` and `panel`. `ink` is for
# marks with no `colour`. `beside` holds more columns, for the user's own layers.
mark <- function(kind, ..., ink = inks[["dark"]], beside = NULL, style = list()) {
  columns <- Filter(Negate(is.null), list(...))
  if (any(lengths(columns) == 0L)) {
    return(NULL)
  }
  n <- max(lengths(columns), 1L)
  columns <- lapply(columns, function(x) unname(if (length(x) < n) rep(x, length.out = n) else x))
  list(kind = kind, data = list2DF(columns, n), ink = ink, beside = beside, style = style)
}

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
inks <- c(blue = "#0072B2", red = "#D55E00", dark = "grey20", grey = "grey60", light = "grey78")

symbols <- c(16L, 17L, 15L, 3L, 4L, 18L, 8L, 1L, 2L, 0L, 5L, 6L)

# A colour for each level of a factor, or a ramp over `limits` for numbers and dates.
colour_key <- function(values, title = NULL, colours = NULL, limits = NULL, legend = TRUE) {
  key <- list(title = title, legend = legend)
  if (is.factor(values)) {
    colours <- colours %||% distinct_colours(nlevels(values))
    return(c(key, list(colours = stats::setNames(unname(colours), levels(values)))))
  }
  limits <- limits %||% range(values[is.finite(values)])
  breaks <- pretty(limits)
  breaks <- breaks[breaks >= limits[1L] & breaks <= limits[2L]]
  c(
    key,
    list(
      colours = colours %||% grDevices::hcl.colors(12L)[-12L],
      limits = as.double(limits),
      breaks = stats::setNames(as.double(breaks), format(breaks, trim = TRUE))
    )
  )
}

distinct_colours <- function(n) {
  few <- grDevices::palette.colors(9L)[c(6L, 7L, 4L, 2L, 8L, 3L, 1L, 9L)]
  if (n <= length(few)) {
    return(few[seq_len(n)])
  }
  grDevices::hcl(seq(15, by = 360 / n, length.out = n), 75, rep_len(c(42, 72, 57), n))
}

in_order <- function(values) factor(values, unique(values))

# Many points are drawn smaller and fainter, so that their density shows.
point_style <- function(n) list(size = min(2, 13 / n^0.3), alpha = min(0.9, 5 / n^0.28))

# Names the points at `rows`, and draws them again so that they show among faint ones.
named_points <- function(x, y, names, rows, ink) {
  list(
    mark("points", x = x[rows], y = y[rows], ink = ink),
    mark("labels", x = x[rows], y = y[rows], label = as.character(names[rows]))
  )
}

whole_breaks <- function(limits) {
  breaks <- pretty(limits, 8L)
  breaks[breaks == round(breaks)]
}

# Whether names are too long to stand side by side below an axis.
is_crowded <- function(names) length(names) * max(nchar(sub("\n.*", "", names))) > 60L

percent_labels <- function(shares) sprintf("%g%%", 100 * shares)

# Figures with the same marks, as the panels of one.
join_figures <- function(figures, titles) {
  marks <- unlist(
    Map(
      function(figure, title) {
        lapply(figure$marks, function(mark) {
          mark$data$panel <- factor(title, titles)
          mark
        })
      },
      figures,
      titles
    ),
    recursive = FALSE,
    use.names = FALSE
  )
  roles <- unlist(lapply(figures, function(figure) {
    make.unique(vapply(figure$marks, `[[`, "", "kind"))
  }))
  joined <- figures[[1L]]
  joined$marks <- unname(lapply(split(marks, in_order(roles)), join_marks))
  joined$ticks <- do.call(c, lapply(unname(figures), `[[`, "ticks"))
  joined$free <- c("x", "y")
  joined$columns <- ceiling(sqrt(length(figures)))
  joined
}

join_marks <- function(marks) {
  stack <- function(part) do.call(rbind, c(lapply(marks, `[[`, part), make.row.names = FALSE))
  joined <- marks[[1L]]
  joined[c("data", "beside")] <- list(stack("data"), if (!is.null(joined$beside)) stack("beside"))
  joined$ink <- unlist(lapply(marks, function(mark) rep_len(mark$ink, nrow(mark$data))))
  if (length(unique(joined$ink)) == 1L) {
    joined$ink <- joined$ink[1L]
  }
  joined
}

# The components to draw: `count` of them, or any number.
check_choices <- function(choices, held, count = NULL) {
  if (!is.numeric(choices) || length(choices) != (count %||% max(length(choices), 1L))) {
    fail_argument(choices, "choices", paste0(if (!is.null(count)) "two ", "component numbers"))
  }
  for (choice in choices) {
    check_count(choice, "choices", max = held, limit = "the components in the fit")
  }
  if (anyDuplicated(choices)) {
    fail("argument", "{.arg choices} names component {choices[duplicated(choices)][1]} twice.")
  }
  choices
}

# The positions of the `max_labels` largest sizes, in their own order. By default
# all are taken if they are at most `all_up_to`, and otherwise `few`.
most_prominent <- function(sizes, max_labels, all_up_to, few = all_up_to) {
  count <- max_labels %||% if (sum(!is.na(sizes)) <= all_up_to) all_up_to else few
  sort(largest(sizes, check_count(count, "max_labels", min = 0)))
}

omission_note <- function(shown, total, noun = "variable", how = "most prominent") {
  part <- if (how == "first") paste(how, shown) else paste(shown, how)
  if (shown < total) paste0("The ", part, " of ", count_of(total, noun), ".")
}
