# A mark's columns get a leading dot, so that the user's own can stand beside them.
draw_ggplot <- function(figure) {
  check_installed("ggplot2", "to draw this plot")
  first <- figure$marks[[1L]]
  layers <- lapply(figure$marks, ggplot_layer)
  # The first layer and the user's own read the plot's data, so a statistic sees the groups.
  layers[[1L]]$data <- ggplot2::waiver()
  shared <- c(x = "x", y = "y")
  if (first$kind == "points" && is.factor(first$data$colour)) {
    shared <- c(shared, colour = "colour")
  } else if (!is.null(first$data$shape)) {
    shared <- c(shared, group = "shape")
  }
  ggplot2::ggplot(ggplot_data(first), ggplot_mapping(shared)) +
    layers +
    ggplot_axes(figure) +
    ggplot_legends(figure) +
    ggplot_panels(figure) +
    ggplot2::labs(x = figure$xlab, y = figure$ylab, caption = wrap_caption(figure$caption)) +
    ggplot_theme(figure)
}

wrap_caption <- function(caption) {
  if (length(caption) > 0L) paste(strwrap(paste(caption, collapse = " "), 90L), collapse = "\n")
}

ggplot_data <- function(mark) {
  own <- stats::setNames(as.list(mark$data), sprintf(".%s", names(mark$data)))
  beside <- as.list(mark$beside)
  beside <- beside[!duplicated(names(beside)) & !names(beside) %in% c(names(own), "", NA)]
  list2DF(c(beside, own), nrow(mark$data))
}

# `columns` names a mark's column for each aesthetic.
ggplot_mapping <- function(columns) {
  do.call(ggplot2::aes, lapply(columns, function(column) as.name(paste0(".", column))))
}

is_filled <- function(mark) mark$kind %in% c("bars", "tiles", "band")

ggplot_layer <- function(mark) {
  geom <- ggplot_geom(mark)
  paint <- if (is_filled(mark)) "fill" else "colour"
  plain <- c("x", "y", "xend", "yend", "label", "shape", "group")
  columns <- geom$columns %||% stats::setNames(plain, plain)
  columns[[paint]] <- "colour"
  settings <- list(
    mapping = ggplot_mapping(columns[columns %in% names(mark$data)]),
    data = ggplot_data(mark),
    na.rm = TRUE
  )
  if (is.null(mark$data$colour) && mark$kind != "blank") {
    settings[[paint]] <- mark$ink
  }
  layer <- do.call(geom$draw, c(settings, geom$settings))
  layer$inherit.aes <- FALSE
  layer
}

ggplot_geom <- function(mark) {
  geom <- function(draw, ..., columns = NULL) {
    list(draw = draw, settings = utils::modifyList(list(...), mark$style), columns = columns)
  }
  head <- ggplot2::arrow(20, ggplot2::unit(2, "mm"), type = "closed")
  rule <- function(draw, ...) geom(draw, linetype = 2L, linewidth = 0.4, ...)
  switch(
    mark$kind,
    points = geom(ggplot2::geom_point, stroke = 0.45),
    line = geom(ggplot2::geom_path, linewidth = 0.55),
    bars = geom(ggplot2::geom_col, width = 0.78, position = "identity"),
    tiles = geom(ggplot2::geom_tile),
    ranges = geom(ggplot2::geom_segment, linewidth = 0.5),
    arrows = geom(ggplot2::geom_segment, linewidth = 0.4, arrow = head),
    band = geom(
      ggplot2::geom_ribbon,
      alpha = 0.2,
      columns = c(x = "x", ymin = "y", ymax = "yend", group = "group")
    ),
    blank = geom(ggplot2::geom_blank),
    text = geom(ggplot2::geom_text, size = 3),
    labels = label_geom(mark, geom),
    vertical = rule(ggplot2::geom_vline, columns = c(xintercept = "x")),
    horizontal = rule(ggplot2::geom_hline, columns = c(yintercept = "y")),
    diagonal = rule(ggplot2::geom_abline, columns = c(intercept = "y", slope = "x"))
  )
}

# A label starts just beyond its point, seen from the origin, and is tied to it if it must move.
label_geom <- function(mark, geom) {
  if (!requireNamespace("ggrepel", quietly = TRUE)) {
    plain <- list(size = 3, hjust = "inward", vjust = "outward")
    return(list(draw = ggplot2::geom_text, settings = plain))
  }
  geom(
    ggrepel::geom_text_repel,
    size = 3,
    position = ggrepel::position_nudge_repel(mark$data$dx %||% 0, mark$data$dy %||% 0),
    box.padding = 0.18,
    min.segment.length = 0.45,
    segment.size = 0.25,
    segment.colour = "grey55",
    bg.colour = "white",
    bg.r = 0.1,
    max.overlaps = Inf,
    max.time = 5,
    force = 2,
    force_pull = 0.3,
    seed = 1L
  )
}

ggplot_axes <- function(figure) {
  data <- figure$marks[[1L]]$data
  tiled <- figure$marks[[1L]]$kind == "tiles"
  discrete <- function(scale, angle = NULL) {
    scale(
      labels = figure$ticks %||% ggplot2::waiver(),
      expand = ggplot2::expansion(add = if (tiled) 0 else 0.6),
      guide = ggplot2::guide_axis(check.overlap = tiled, angle = angle)
    )
  }
  narrow <- nlevels(data$panel) > 2L && !identical(figure$columns, 1L)
  list(
    if (is.factor(data$x)) {
      discrete(ggplot2::scale_x_discrete, if (is_crowded(levels(data$x))) 45)
    } else if (isTRUE(figure$counts)) {
      breaks <- function(limits) intersect(c(min(data$x), whole_breaks(limits)), data$x)
      ggplot2::scale_x_continuous(
        breaks = breaks,
        guide = ggplot2::guide_axis(check.overlap = TRUE)
      )
    } else if (narrow) {
      ggplot2::scale_x_continuous(
        breaks = function(limits) pretty(limits, 3L),
        labels = function(breaks) format(breaks, trim = TRUE, drop0trailing = TRUE),
        guide = ggplot2::guide_axis(check.overlap = TRUE)
      )
    },
    if (is.factor(data$y)) discrete(ggplot2::scale_y_discrete),
    if (isTRUE(figure$percent)) ggplot2::scale_y_continuous(labels = percent_labels),
    if (isTRUE(figure$equal)) ggplot2::coord_fixed()
  )
}

ggplot_legends <- function(figure) {
  key <- figure$colour
  first <- figure$marks[[1L]]
  paint <- if (is_filled(first)) "fill" else "colour"
  solid <- function(order) {
    ggplot2::guide_legend(order = order, override.aes = list(alpha = 1, size = 2.2))
  }
  shapes <- levels(first$data$shape)
  list(
    if (!is.null(key$limits)) {
      ggplot2::scale_colour_gradientn(
        colours = key$colours,
        limits = key$limits,
        breaks = unname(key$breaks),
        labels = names(key$breaks),
        na.value = inks[["light"]],
        aesthetics = paint,
        guide = ggplot2::guide_colourbar(order = 1L)
      )
    } else if (!is.null(key)) {
      ggplot2::scale_colour_manual(
        values = key$colours,
        breaks = names(key$colours),
        aesthetics = paint,
        guide = if (key$legend) solid(1L) else "none"
      )
    },
    if (!is.null(shapes)) {
      values <- stats::setNames(symbols[seq_along(shapes)], shapes)
      # A legend that merges with that of the colours must not repeat its settings.
      merges <- identical(shapes, names(key$colours)) && identical(figure$shape, key$title)
      guide <- if (merges) ggplot2::guide_legend(order = 1L) else solid(2L)
      ggplot2::scale_shape_manual(values = values, breaks = shapes, guide = guide)
    },
    if (!is.null(key)) do.call(ggplot2::labs, stats::setNames(list(key$title), paint)),
    if (!is.null(shapes)) ggplot2::labs(shape = figure$shape)
  )
}

ggplot_panels <- function(figure) {
  if (is.null(figure$marks[[1L]]$data$panel)) {
    return(NULL)
  }
  scales <- c("fixed", "free_x", "free_y", "free")[1L + sum(match(figure$free, c("x", "y")))]
  ggplot2::facet_wrap(".panel", ncol = figure$columns, scales = scales)
}

ggplot_theme <- function(figure) {
  blank <- ggplot2::element_blank()
  first <- figure$marks[[1L]]
  titled <- !is.null(figure$colour$title) || !is.null(figure$shape)
  ggplot2::theme_bw() +
    ggplot2::theme(
      panel.grid.minor = blank,
      panel.grid.major = ggplot2::element_line(colour = "grey94", linewidth = 0.4),
      strip.background = blank,
      strip.text = ggplot2::element_text(size = ggplot2::rel(0.88)),
      plot.caption = ggplot2::element_text(colour = "grey35", hjust = 0),
      legend.position = if (titled) "right" else "top"
    ) +
    if (first$kind == "bars" && is.factor(first$data$y)) ggplot2::theme(panel.grid.major.y = blank)
}
