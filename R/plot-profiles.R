# A value for each variable, in a panel for each column of `values`: sorted bars of the
# largest, or a curve if the variables lie along an axis. `bounds` holds `lower` and `upper`
# in the same shape. With `order`, panels that can show every variable share those rows.
profile_figure <- function(values, titles, what, max_labels, curve, bounds = NULL, order = NULL) {
  if (isTRUE(curve) && !is.null(max_labels)) {
    fail("argument", "{.arg max_labels} has no effect on a curve, which shows every variable.")
  }
  axis <- variable_axis(rownames(values))
  if (check_flag(curve %||% (!is.null(axis) && is.null(max_labels)), "curve")) {
    axis <- axis %||% list(at = seq_len(nrow(values)), title = "Variable")
    return(curves_figure(values, titles, what, axis, bounds))
  }
  count <- check_count(max_labels %||% 40L, "max_labels")
  if (!is.null(order) && nrow(values) <= count) {
    cells <- cbind(order, rep(seq_len(ncol(values)), each = nrow(values)))
    return(bars_figure(values, titles, what, cells, bounds, min(ncol(values), 8L), TRUE))
  }
  # Long names leave room for two panels abreast, and a second row of panels for fewer names.
  long <- max(nchar(utils::head(rownames(values), 1000L)), 0L, na.rm = TRUE) > 12L
  columns <- min(ncol(values), if (long) 2L else 4L)
  cells <- top_cells(values, max_labels %||% if (ncol(values) > columns) 12L else 30L)
  # Exact zeros, as in sparse loadings, are left out unless a panel has nothing else.
  cells <- cells[values[cells] != 0 | !duplicated(cells[, 2L]), , drop = FALSE]
  cells <- cells[order(cells[, 2L], -values[cells]), , drop = FALSE]
  bars_figure(values, titles, what, cells, bounds, columns, FALSE)
}

bars_figure <- function(values, titles, what, cells, bounds, columns, shared) {
  names <- as.character(labels_or_positions(values))[cells[, 1L]]
  # A variable has a level of its own in each panel that sorts it for itself.
  keys <- paste(cells[, 1L], if (!shared) titles[cells[, 2L]] else "", names)
  y <- factor(keys, rev(unique(keys)))
  x <- values[cells]
  panel <- if (!is.null(titles)) in_order(titles)[cells[, 2L]]
  beside <- profile_table(names, panel, x, what)
  sign <- factor(x < 0, c(FALSE, TRUE))
  marks <- if (is.null(bounds)) {
    list(mark("bars", x = x, y = y, colour = sign, panel = panel, beside = beside))
  } else {
    ends <- lapply(bounds, `[`, cells)
    list(
      mark("points", x = x, y = y, colour = sign, panel = panel, beside = beside),
      mark(
        "ranges",
        x = ends$lower,
        y = y,
        xend = ends$upper,
        yend = y,
        colour = sign,
        panel = panel
      ),
      mark("vertical", x = 0, ink = inks[["grey"]])
    )
  }
  new_figure(
    marks,
    what,
    NULL,
    colour = colour_key(sign, colours = inks[c("blue", "red")], legend = FALSE),
    ticks = stats::setNames(shorten(names), keys)[!duplicated(keys)],
    free = if (!shared) "y",
    columns = columns,
    caption = omission_note(max(tabulate(cells[, 2L])), nrow(values), how = "largest")
  )
}

profile_table <- function(names, panel, values, what) {
  table <- list(column = names, component = panel)
  table[[tolower(sub(" .*", "", what))]] <- values
  list2DF(Filter(Negate(is.null), table))
}

shorten <- function(text, width = 32L) {
  ifelse(!is.na(text) & nchar(text) > width, paste0(substr(text, 1L, width - 3L), "..."), text)
}

curves_figure <- function(values, titles, what, axis, bounds) {
  steps <- abs(diff(axis$at))
  # A region that was cut out of a spectrum is not bridged.
  group <- cumsum(c(1L, steps > 5 * stats::median(steps)))[row(values)]
  x <- axis$at[row(values)]
  panel <- if (!is.null(titles)) in_order(titles)[col(values)]
  beside <- profile_table(labels_or_positions(values)[row(values)], panel, c(values), what)
  along <- function(kind, ...) {
    mark(kind, x = x, ..., group = group, panel = panel, ink = inks[["blue"]])
  }
  new_figure(
    list(
      along("line", y = c(values), beside = beside),
      if (!is.null(bounds)) along("band", y = c(bounds$lower), yend = c(bounds$upper)),
      mark("horizontal", y = 0, ink = inks[["grey"]])
    ),
    axis$title,
    what,
    free = "y",
    columns = as.integer(ceiling(ncol(values) / 4))
  )
}

# Where variables named like "900 nm" or "X1100.5" lie, or NULL. Their numbers must run
# one way in mostly even steps, which identifiers do not, and not just count ("gene7").
variable_axis <- function(names) {
  pattern <- "^(\\D*?)(-?\\d+(?:\\.\\d+)?)(\\D*)$"
  if (length(names) < 10L || !all(grepl(pattern, names[1:10], perl = TRUE))) {
    return(NULL)
  }
  part <- function(i) sub(pattern, paste0("\\", i), names, perl = TRUE)
  affixes <- c(unique(part(1L)), unique(part(3L)))
  at <- suppressWarnings(as.numeric(part(2L)))
  steps <- diff(at) * sign(at[2L] - at[1L])
  if (length(affixes) > 2L || !isTRUE(all(steps > 0))) {
    return(NULL)
  }
  step <- stats::median(steps)
  counting <- nzchar(affixes[1L]) && all(at == round(at)) && step <= 2 && min(abs(at)) <= 100
  if (counting || mean(steps >= step / 2 & steps <= 2 * step) < 0.8) {
    return(NULL)
  }
  words <- trimws(sub("^X$", "", affixes), whitespace = "[ ._]")
  title <- if (all(nzchar(words))) {
    sprintf("%s (%s)", words[1L], words[2L])
  } else {
    paste(words, collapse = "")
  }
  list(at = at, title = if (nzchar(title)) title else "Variable")
}

loadings_figure <- function(object, choices = NULL, max_labels = NULL, curve = NULL) {
  axes <- as_axes(object)
  rotated <- inherits(object, "loadstone_rotation")
  held <- length(axes$names)
  choices <- check_choices(choices %||% seq_len(min(held, if (rotated) 8L else 4L)), held)
  loadings <- axes$loadings[, choices, drop = FALSE]
  order <- if (rotated) structure_order(loadings)
  profile_figure(loadings, axes$titles[choices], "Loading", max_labels, curve, order = order)
}

contributions_figure <- function(
  fit,
  choices = NULL,
  max_labels = NULL,
  curve = NULL,
  of = "variables"
) {
  axes <- as_axes(fit)
  held <- length(axes$names)
  choices <- check_choices(choices %||% seq_len(min(held, 2L)), held)
  by_row <- check_choice(of, c("variables", "rows"), "of") == "rows"
  values <- (if (by_row) fit_scores(fit) else fit$rotation)[, choices, drop = FALSE]
  shares <- percent_of_columns(values, if (by_row) counted_weights(fit))
  figure <- profile_figure(
    shares,
    axes$titles[choices],
    "Contribution (%)",
    max_labels,
    curve %||% if (by_row) FALSE
  )
  even <- 100 / sum(!is.na(values[, 1L]))
  is_curve <- figure$marks[[1L]]$kind == "line"
  figure$marks[[2L]] <- if (is_curve) mark("horizontal", y = even) else mark("vertical", x = even)
  figure$caption <- c(
    if (by_row) sub("variable", "row", figure$caption) else figure$caption,
    "Dashed line: an equal share for all."
  )
  figure
}

outlier_terms_figure <- function(fit, newdata = NULL, k = NULL, max_labels = NULL, curve = NULL) {
  terms <- outlier_terms(fit, newdata, k, max_rows = 4L)
  rows <- labels_or_positions(t(terms$q))
  values <- cbind(terms$t2, terms$q)[, order(rep(seq_along(rows), 2L)), drop = FALSE]
  titles <- paste0(
    if (length(rows) > 1L || !is.null(colnames(terms$q))) rep(paste0(rows, ": "), each = 2L),
    c("T\u00b2 = ", "Q = "),
    signif(colSums(values), 3L)
  )
  figure <- profile_figure(values, make.unique(titles), "Contribution", max_labels, curve)
  figure$free <- c("x", "y")
  figure$caption <- c(paste0("With ", count_of(terms$k, "component"), "."), figure$caption)
  figure
}
