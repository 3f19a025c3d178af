# Draws a mark in base graphics. `settings` are the user's, for points, lines and bars.
draw_mark <- function(mark, key, settings) {
  data <- mark$data
  col <- if (is.null(data$colour)) mark$ink else key_colours(key, data$colour)
  restyled <- function(draw, ..., own) {
    do.call(function(...) draw(...), c(list(...), utils::modifyList(own, settings)))
  }
  x <- data[["x"]]
  y <- data[["y"]]
  groups <- split(seq_len(nrow(data)), data$group %||% 1L, drop = TRUE)
  switch(
    mark$kind,
    points = restyled(graphics::points, x, y, own = base_points(mark, col)),
    line = for (rows in groups) {
      own <- list(col = rep_len(col, length(x))[rows[1L]], lwd = 1.5, lty = mark$style$linetype)
      restyled(graphics::lines, x[rows], y[rows], own = own)
    },
    bars = if (mark$across) {
      graphics::rect(0, y - 0.39, x, y + 0.39, col = settings[["col"]] %||% col, border = NA)
    } else {
      graphics::rect(x - 0.39, 0, x + 0.39, y, col = settings[["col"]] %||% col, border = NA)
    },
    tiles = graphics::rect(x - 0.5, y - 0.5, x + 0.5, y + 0.5, col = col, border = NA),
    ranges = graphics::segments(x, y, data$xend, data$yend, col = col, lwd = 1.5),
    arrows = draw_arrows(data, col),
    band = for (rows in groups) {
      edge <- c(y[rows], rev(data$yend[rows]))
      graphics::polygon(c(x[rows], rev(x[rows])), edge, col = faded(col, 0.2), border = NA)
    },
    text = graphics::text(x, y, data$label, col = col, cex = 0.75),
    labels = draw_labels(data, col),
    vertical = graphics::abline(v = x, lty = 2L, col = col),
    horizontal = graphics::abline(h = y, lty = 2L, col = col),
    diagonal = graphics::abline(0, 1, lty = 2L, col = col)
  )
}

key_colours <- function(key, values) {
  if (is.null(key$limits)) {
    return(unname(key$colours[as.character(values)]))
  }
  share <- (values - key$limits[1L]) / max(diff(key$limits), .Machine$double.xmin)
  colours <- grDevices::colorRampPalette(key$colours)(101L)[
    1L + round(100 * pmin(pmax(share, 0), 1))
  ]
  replace(colours, is.na(colours), inks[["light"]])
}

faded <- function(colours, alpha) {
  distinct <- unique(colours)
  grDevices::adjustcolor(distinct, alpha)[match(colours, distinct)]
}

base_points <- function(mark, col) {
  style <- mark$style
  list(
    col = faded(col, style$alpha %||% 1),
    pch = if (is.null(mark$data$shape)) style$shape %||% 16L else symbols[mark$data$shape],
    cex = (style$size %||% 1.5) / 2
  )
}

# arrows() warns of those too short to have a direction.
draw_arrows <- function(data, col) {
  across <- diff(graphics::grconvertX(0:1, to = "inches")) * data$xend
  up <- diff(graphics::grconvertY(0:1, to = "inches")) * data$yend
  data <- data[which(across^2 + up^2 > 1e-5), ]
  graphics::arrows(data$x, data$y, data$xend, data$yend, 0.07, 20, col = col)
}

draw_labels <- function(data, col) {
  inches <- function(x, y, from = "user", to = "inches") {
    cbind(graphics::grconvertX(x, from, to), graphics::grconvertY(y, from, to))
  }
  anchors <- inches(data$x, data$y)
  halves <- cbind(graphics::strwidth(data$label, "inches", cex = 0.75) / 2 + 0.015, 0.065)
  outward <- atan2(data$dy %||% 1, data$dx %||% 0)
  centres <- place_labels(anchors, halves, rep_len(outward, nrow(data)), inches(0:1, 0:1, "npc"))
  edges <- pmin(pmax(anchors, centres - halves), centres + halves)
  moved <- rowSums((edges - anchors)^2) > 0.08^2
  ends <- inches(edges[, 1L], edges[, 2L], "inches", "user")[moved, , drop = FALSE]
  graphics::segments(data$x[moved], data$y[moved], ends[, 1L], ends[, 2L], "grey55", lwd = 0.6)
  at <- inches(centres[, 1L], centres[, 2L], "inches", "user")
  corner <- function(side) {
    inches(centres[, 1L] + side * halves[, 1L], centres[, 2L] + side * 0.05, "inches", "user")
  }
  low <- corner(-1)
  high <- corner(1)
  graphics::rect(low[, 1L], low[, 2L], high[, 1L], high[, 2L], col = "#FFFFFFB8", border = NA)
  graphics::text(at, labels = data$label, col = col, cex = 0.75)
}

# The centres of boxes with the given half sizes. Each takes the nearest place around its
# anchor, tried from the angle `outward` on, that is in the frame and covers no box or anchor.
place_labels <- function(anchors, halves, outward, frame) {
  places <- expand.grid(turn = c(0, rbind(1:5, -(1:5)), 6) * pi / 6, gap = 0.03 + 0.07 * 0:11)
  taken <- cbind(anchors, 0.02, 0.02)
  for (i in seq_len(nrow(anchors))) {
    angle <- outward[i] + places$turn
    # The box touches the circle of radius `gap` with a side or a corner.
    side <- function(along) pmin(pmax(2 * along, -1), 1)
    x <- anchors[i, 1L] + places$gap * cos(angle) + halves[i, 1L] * side(cos(angle))
    y <- anchors[i, 2L] + places$gap * sin(angle) + halves[i, 2L] * side(sin(angle))
    near <- function(at, axis) {
      abs(outer(taken[, axis], at, "-")) < taken[, axis + 2L] + halves[i, axis]
    }
    outside <- function(at, axis) {
      abs(at - mean(frame[, axis])) > diff(frame[, axis]) / 2 - halves[i, axis]
    }
    best <- which.min(colSums(near(x, 1L) & near(y, 2L)) + 2 * (outside(x, 1L) | outside(y, 2L)))
    taken <- rbind(taken, c(x[best], y[best], halves[i, ]))
  }
  taken[-seq_len(nrow(anchors)), 1:2, drop = FALSE]
}
