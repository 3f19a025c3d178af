# `settings` are the user's graphical parameters. Those in `mark_settings`
# restyle the figure's data, and the others go to plot.default().
draw_base <- function(figure, settings) {
  unknown <- setdiff(names(settings), graphical_names())
  do.call(check_no_dots, settings[unknown])
  panels <- levels(figure$marks[[1L]]$data$panel)
  legend <- base_legend(figure)
  layout <- base_layout(figure, panels, legend)
  if (length(layout) > 0L) {
    # Setting mfrow resets cex, so that is put back last.
    before <- graphics::par(no.readonly = TRUE)[c(names(layout), "cex")]
    on.exit(graphics::par(before))
    graphics::par(layout)
  }
  if (length(panels) > 1L) {
    draw_panels(figure, panels, legend, settings)
  } else {
    frame <- list(main = panels, sub = paste(figure$caption, collapse = " "))
    draw_panel(figure, figure$marks, utils::modifyList(frame, settings), legend)
  }
}

mark_settings <- c("col", "pch", "cex", "lwd", "lty", "bg")

graphical_names <- function() {
  arguments <- setdiff(names(formals(graphics::plot.default)), c("x", "y", "type", "..."))
  c(arguments, names(graphics::par()))
}

# A single panel with numeric axes leaves par() alone, so that the user can add to it.
base_layout <- function(figure, panels, legend) {
  y <- figure$marks[[1L]]$data$y
  line <- graphics::par("csi")
  columns <- if (length(panels) > 1L) figure$columns %||% ceiling(sqrt(length(panels))) else 1L
  own_names <- length(panels) <= 1L || "y" %in% figure$free
  names_width <- if (is.factor(y)) {
    room <- 0.5 * graphics::par("din")[1L] / if (own_names) columns else 1L
    min(max(graphics::strwidth(figure$ticks %||% levels(y), "inches", cex = 0.8)), room) / line
  }
  if (length(panels) <= 1L) {
    left <- names_width + if (is.null(figure$ylab)) 1.2 else 3
    return(if (is.factor(y)) list(mar = replace(graphics::par("mar"), 2L, left)))
  }
  left <- if (!is.factor(y)) c(2.6, 1.5) else c(1, 0.3) + names_width * c(own_names, !own_names)
  beside <- if (is.null(legend$title)) 0 else legend_width(legend) / line
  list(
    mfrow = c(ceiling(length(panels) / columns), columns),
    mar = c(2.2, left[1L], 1.8, 0.4),
    oma = c(3, left[2L], 1.5, beside)
  )
}

draw_panels <- function(figure, panels, legend, settings) {
  outer <- utils::modifyList(figure[c("xlab", "ylab")], settings)
  shares_names <- is.factor(figure$marks[[1L]]$data$y) && !"y" %in% figure$free
  for (i in seq_along(panels)) {
    own <- list(main = panels[i], xlab = "", ylab = "", sub = "", font.main = 1L, cex.main = 1)
    if (shares_names && (i - 1L) %% graphics::par("mfrow")[2L] > 0L) {
      own$yaxt <- "n"
    }
    marks <- lapply(figure$marks, marks_in_panel, panels[i])
    draw_panel(figure, marks, utils::modifyList(settings, own), NULL)
  }
  edge <- function(text, side, line, cex = 0.85, ...) {
    if (length(text) > 0L) graphics::mtext(text, side, line, outer = TRUE, cex = cex, ...)
  }
  edge(outer[["xlab"]], 1L, 0.4)
  edge(outer[["ylab"]], 2L, 0.2)
  edge(outer[["main"]], 3L, 0, cex = 1, font = 2L)
  edge(outer[["sub"]] %||% paste(figure$caption, collapse = " "), 1L, 1.8, cex = 0.7)
  if (!is.null(legend)) {
    above <- is.null(legend$title)
    at <- list(graphics::grconvertX(1, "nic"), graphics::grconvertY(1, "nic"), xpd = NA)
    do.call(graphics::legend, c(at, legend, xjust = +above, yjust = 1 - above, horiz = above))
  }
}

marks_in_panel <- function(mark, panel) {
  rows <- mark$data$panel == panel
  if (length(rows) > 0L) {
    mark$data <- mark$data[rows, , drop = FALSE]
    if (length(mark$ink) > 1L) mark$ink <- mark$ink[rows]
  }
  mark
}

draw_panel <- function(figure, marks, settings, legend) {
  axes <- lapply(c(x = "x", y = "y"), function(axis) {
    base_axis(figure, if (axis %in% figure$free) marks else figure$marks, axis, settings[["log"]])
  })
  if (!is.null(legend$title)) {
    share <- min(legend_width(legend) / graphics::par("pin")[1L], 0.5)
    axes$x$limits[2L] <- axes$x$limits[2L] + diff(axes$x$limits) * share / (1 - share)
  }
  frame <- list(
    xlim = axes$x$limits,
    ylim = axes$y$limits,
    xlab = figure$xlab %||% "",
    ylab = figure$ylab %||% "",
    xaxt = if (is.null(axes$x$at)) "s" else "n",
    yaxt = if (is.null(axes$y$at)) "s" else "n",
    asp = if (isTRUE(figure$equal)) 1 else NA,
    cex.sub = 0.75
  )
  frame <- utils::modifyList(frame, settings[setdiff(names(settings), mark_settings)])
  do.call(graphics::plot.default, c(list(frame$xlim, frame$ylim, type = "n"), frame), quote = TRUE)
  draw_ticks(1L, axes$x, figure$ticks, settings[["xaxt"]], settings[["axes"]])
  draw_ticks(2L, axes$y, figure$ticks, settings[["yaxt"]], settings[["axes"]])
  marks <- lapply(Filter(function(mark) nrow(mark$data) > 0L, marks), at_positions, axes)
  for (mark in marks) {
    draw_mark(mark, figure$colour, settings[intersect(names(settings), mark_settings)])
  }
  if (!is.null(legend)) {
    corner <- if (is.null(legend$title)) emptiest_corner(marks) else "topright"
    do.call(graphics::legend, c(list(corner), legend))
  }
}

# The range of an axis, and its ticks where plot.default() would choose others.
base_axis <- function(figure, marks, axis, log) {
  first <- marks[[1L]]$data[[axis]]
  if (is.factor(first)) {
    levels <- levels(droplevels(first))
    return(list(limits = c(0.5, length(levels) + 0.5), at = seq_along(levels), levels = levels))
  }
  values <- lapply(marks, function(mark) {
    ends <- if (mark$kind != "diagonal") mark$data[names(mark$data) %in% paste0(axis, c("", "end"))]
    ends <- unlist(ends, use.names = FALSE)
    is_along <- (axis == "x") == is.factor(mark$data$y)
    c(
      ends,
      if (mark$kind == "bars") {
        if (is_along) 0 else range(ends) + c(-0.4, 0.4)
      }
    )
  })
  values <- unlist(values)
  limits <- range(values[is.finite(values) & (values > 0 | !grepl(axis, log %||% ""))])
  if (axis == "y" && isTRUE(figure$percent)) {
    return(list(limits = limits, at = pretty(limits), text = percent_labels(pretty(limits))))
  }
  counted <- axis == "x" && isTRUE(figure$counts)
  list(limits = limits, at = if (counted) intersect(c(min(first), whole_breaks(limits)), first))
}

draw_ticks <- function(side, axis, ticks, style, wanted) {
  if (is.null(axis$at) || identical(style, "n") || isFALSE(wanted)) {
    return(invisible())
  }
  if (is.null(axis$levels)) {
    return(graphics::axis(side, axis$at, axis$text %||% TRUE))
  }
  text <- if (is.null(ticks)) axis$levels else ticks[axis$levels]
  style <- if (side == 1L && !is_crowded(text)) {
    list(line = -1.2, padj = 1)
  } else {
    list(line = -0.6, gap.axis = -0.4, las = 2L)
  }
  do.call(graphics::axis, c(list(side, axis$at, text, FALSE, cex.axis = 0.8), style))
}

at_positions <- function(mark, axes) {
  for (column in intersect(c("x", "xend", "y", "yend"), names(mark$data))) {
    levels <- axes[[substr(column, 1L, 1L)]]$levels
    if (!is.null(levels)) mark$data[[column]] <- match(mark$data[[column]], levels)
  }
  mark$across <- !is.null(axes$y$levels)
  mark
}

# The arguments of legend() for the colours and shapes, or NULL.
base_legend <- function(figure) {
  key <- if (isTRUE(figure$colour$legend)) figure$colour
  shapes <- levels(figure$marks[[1L]]$data$shape)
  colours <- if (is.null(key$limits)) key$colours else rev(key_colours(key, key$breaks))
  text <- if (is.null(key$limits)) names(colours) else rev(names(key$breaks))
  pch <- rep(16L, length(text))
  if (identical(shapes, text)) {
    pch <- symbols[seq_along(shapes)]
  } else if (!is.null(shapes)) {
    heading <- if (length(text) > 0L) c("", figure$shape)
    text <- c(text, heading, shapes)
    pch <- c(pch, rep(NA, length(heading)), symbols[seq_along(shapes)])
    colours <- c(colours, rep(inks[["dark"]], length(heading) + length(shapes)))
  }
  if (length(text) > 0L) {
    title <- key$title %||% figure$shape
    list(
      legend = text,
      col = colours,
      pch = pch,
      title = title,
      title.adj = 0,
      bty = "n",
      cex = 0.8
    )
  }
}

legend_width <- function(legend) {
  if (is.null(legend)) {
    return(0)
  }
  max(graphics::strwidth(c(legend$legend, legend$title), "inches", cex = legend$cex)) + 0.35
}

emptiest_corner <- function(marks) {
  drawn <- Filter(function(mark) mark$kind %in% c("points", "line"), marks)
  x <- graphics::grconvertX(unlist(lapply(drawn, function(mark) mark$data$x)), to = "npc")
  y <- graphics::grconvertY(unlist(lapply(drawn, function(mark) mark$data$y)), to = "npc")
  counts <- c(
    topright = sum(x > 0.65 & y > 0.75, na.rm = TRUE),
    topleft = sum(x < 0.35 & y > 0.75, na.rm = TRUE),
    bottomright = sum(x > 0.65 & y < 0.25, na.rm = TRUE)
  )
  names(which.min(counts))
}
