# A matrix as a heat map, its first row at the top. Up to 300 cells show their `text`.
heat_figure <- function(values, text, title, limits, xlab, ylab, beside, caption = NULL) {
  rows <- make.unique(shorten(as.character(labels_or_positions(values))))
  columns <- make.unique(as.character(labels_or_positions(t(values))))
  x <- in_order(columns)[col(values)]
  y <- factor(rows, rev(rows))[row(values)]
  colours <- c(if (limits[1L] < 0) inks[["red"]], "grey98", inks[["blue"]])
  fill <- pmin(pmax(c(values), limits[1L]), limits[2L])
  ink <- ifelse(!is.na(fill) & abs(fill) > 0.7, "white", "black")
  new_figure(
    list(
      mark("tiles", x = x, y = y, colour = fill, beside = beside),
      if (ncol(values) <= 12L && nrow(values) <= 30L) {
        mark("text", x = x, y = y, label = c(text), ink = ink)
      }
    ),
    xlab,
    ylab,
    colour = colour_key(fill, title, colours, limits),
    caption = caption
  )
}

congruence_figure <- function(congruence) {
  pairs <- congruence$matrix
  colnames(pairs) <- labels_or_positions(t(pairs))
  # Matched columns go down the diagonal.
  pairs <- pairs[, union(stats::na.omit(congruence$perm), seq_len(ncol(pairs))), drop = FALSE]
  beside <- data.frame(congruence = c(pairs))
  heat_figure(pairs, decimals(pairs, 2L), "Congruence", c(-1, 1), "b", "a", beside)
}

comparison_figure <- function(comparison) congruence_figure(comparison$loadings)

association_figure <- function(association, choices = NULL, max_labels = NULL) {
  table <- as.data.frame(association)
  held <- unique(table$PC)
  choices <- check_choices(choices %||% utils::head(held, 10L), max(held))
  table <- table[table$PC %in% choices, ]
  # Variables may share a name, so the nth of a name in a component is the nth of that name.
  copy <- stats::ave(table$PC, table$variable, table$PC, FUN = seq_along)
  variable <- in_order(paste(table$variable, copy))
  cells <- matrix(NA_integer_, nlevels(variable), length(choices))
  cells[cbind(variable, match(table$PC, choices))] <- seq_len(nrow(table))
  strength <- tapply(replace(table$r2, is.na(table$r2), 0), variable, max)
  shown <- most_prominent(unname(strength), max_labels, all_up_to = 30L)
  names <- attr(association, "components") %||% component_names(max(held))
  shares <- sprintf("\n%.1f%%", 100 * attr(association, "shares")[choices])
  dimnames <- list(table$variable[!duplicated(variable)][shown], paste0(names[choices], shares))
  table <- table[cells[shown, ], ]
  stars <- strrep("*", rowSums(outer(table$p_adjusted, c(0.05, 0.01, 0.001), "<"), na.rm = TRUE))
  heat_figure(
    matrix(table$r2, length(shown), dimnames = dimnames),
    ifelse(is.na(table$r2), "", paste0(decimals(table$r2, 2L), stars)),
    "R\u00b2",
    c(0, 1),
    NULL,
    NULL,
    table,
    c("Adjusted p: * < 0.05, ** < 0.01, *** < 0.001.", omission_note(length(shown), nrow(cells)))
  )
}

outliers_figure <- function(outliers, max_labels = 10L) {
  table <- as.data.frame(outliers)
  excess <- pmax(table$t2 / table$t2_limit, table$q / table$q_limit, na.rm = TRUE)
  worst <- most_prominent(ifelse(table$outlier, excess, NA), max_labels)
  flagged <- factor(table$outlier, c(FALSE, TRUE))
  style <- point_style(nrow(table))
  marks <- list(
    mark("points", x = table$t2, y = table$q, colour = flagged, beside = table, style = style),
    mark("vertical", x = stats::median(table$t2_limit, na.rm = TRUE)),
    mark("horizontal", y = stats::median(table$q_limit, na.rm = TRUE))
  )
  new_figure(
    c(marks, named_points(table$t2, table$q, row.names(outliers), worst, inks[["red"]])),
    "Hotelling's T\u00b2",
    "Squared residual Q",
    colour = colour_key(flagged, colours = inks[c("grey", "red")], legend = FALSE),
    include = list(x = 0, y = 0),
    caption = sprintf(
      "Dashed lines: the limits, passed by %s of %s.",
      format(sum(table$outlier, na.rm = TRUE), big.mark = ","),
      count_of(sum(!is.na(table$outlier)), "row")
    )
  )
}

boot_loadings_figure <- function(boot, choices = NULL, max_labels = NULL, curve = NULL) {
  held <- ncol(boot$loadings)
  choices <- check_choices(choices %||% seq_len(min(held, 4L)), held)
  parts <- lapply(boot[c("loadings", "lower", "upper")], function(part) {
    part[, choices, drop = FALSE]
  })
  loadings <- parts$loadings
  order <- structure_order(loadings)
  figure <- profile_figure(
    loadings,
    colnames(loadings),
    "Loading",
    max_labels,
    curve,
    parts[-1L],
    order
  )
  figure$caption <- c(interval_note(boot$level), figure$caption)
  figure
}

interval_note <- function(level) sprintf("With %g%% intervals.", 100 * level)

boot_values_builder <- function(part, ylab) {
  function(boot) {
    table <- boot[[part]]
    x <- table$component
    blue <- inks[["blue"]]
    new_figure(
      list(
        mark(
          "points",
          x = x,
          y = table$estimate,
          ink = blue,
          beside = table,
          style = list(size = 2.2)
        ),
        mark("ranges", x = x, y = table$lower, xend = x, yend = table$upper, ink = blue)
      ),
      "Component",
      ylab,
      counts = TRUE,
      percent = part == "shares",
      include = list(x = range(x) + c(-0.4, 0.4), y = 0),
      caption = interval_note(boot$level)
    )
  }
}

# Lorenzo-Seva and ten Berge (2006) read .85 as similar and .95 as equal.
groups_figure <- function(groups) {
  table <- groups$congruence
  pair <- paste(table$a, "and", table$b)
  how <- rep(in_order(c("Best match", "After Procrustes rotation")), each = nrow(table))
  new_figure(
    list(
      mark(
        "points",
        x = c(table$matched, table$procrustes),
        y = factor(pair, rev(unique(pair))),
        colour = how,
        shape = how,
        panel = in_order(paste("Component", table$component)),
        beside = rbind(table, table),
        style = list(size = 2.4, alpha = 0.85)
      ),
      mark("vertical", x = c(0.85, 0.95), ink = inks[["grey"]])
    ),
    "Congruence",
    NULL,
    colour = colour_key(how),
    include = list(x = c(0.8, 1)),
    caption = "Dashed lines: 0.85 (similar) and 0.95 (alike)."
  )
}

adequacy_figure <- function(adequacy, max_labels = NULL) {
  # A variable that correlates with no other has no measure, and no bar.
  msa <- cbind(replace(adequacy$msa, is.na(adequacy$msa), 0))
  shown <- most_prominent(-c(msa), check_count(max_labels %||% 40L, "max_labels"))
  shown <- shown[order(msa[shown], decreasing = TRUE)]
  figure <- bars_figure(msa, NULL, "Adequacy (MSA)", cbind(shown, 1L), NULL, 1L, TRUE)
  figure$marks[[1L]]$data$colour[] <- msa[shown] < 0.5
  figure$marks <- c(figure$marks, list(mark("vertical", x = 0.5), mark("blank", x = 1)))
  figure$caption <- c(
    sprintf("KMO = %.2f. Dashed line: 0.5, the least that is acceptable.", adequacy$kmo),
    omission_note(length(shown), length(msa), how = "lowest")
  )
  figure
}

moments_figure <- function(moments) {
  if (length(moments$center) > 500L) {
    fail("size", "A heat map can show 500 variables.", i = "Choose some with {.fn pca_moments}.")
  }
  r <- moments_correlations(moments)
  heat_figure(r, decimals(r, 2L), "Correlation", c(-1, 1), NULL, NULL, list(correlation = c(r)))
}
