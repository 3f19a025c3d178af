# A fit that dropped components has chosen the others.
scree_figure <- function(fit, k = NULL, max_components = NULL) {
  shares <- variance_shares(fit)
  k <- k %||% if (ncol(fit$rotation) < length(shares)) ncol(fit$rotation)
  shown <- scree_components(length(shares), k, max_components)
  kept <- factor(shown <= (k %||% Inf), c(TRUE, FALSE))
  table <- data.frame(component = shown, share = shares[shown], cumulative = cumsum(shares[shown]))
  new_figure(
    list(
      mark("bars", x = shown, y = shares[shown], colour = kept, beside = table),
      if (length(shown) > 1L) mark("line", x = shown, y = shares[shown]),
      mark("points", x = shown, y = shares[shown]),
      cut_mark(k, shown)
    ),
    "Component",
    "Share of total variance",
    colour = colour_key(kept, colours = c("#7FB8D8", inks[["light"]]), legend = FALSE),
    counts = TRUE,
    percent = TRUE,
    caption = c(
      if (!is.null(k)) paste0("Dashed line: ", kept_note(k, shares), "."),
      omission_note(length(shown), length(shares), "component", "first")
    )
  )
}

selection_figure <- function(selection, max_components = NULL, k = NULL) {
  table <- selection$table
  rules <- c(parallel = "parallel analysis", kaiser = "Kaiser's rule")
  rule <- if (is.null(k)) names(rules)[!is.na(selection$k[names(rules)])][1L]
  k <- k %||% selection$k[[rule]]
  shown <- scree_components(nrow(table), k, max_components)
  series <- list(Observed = table$eigenvalue[shown], "Parallel analysis" = table$parallel[shown])
  series <- Filter(Negate(anyNA), series)
  line <- rep(in_order(names(series)), each = length(shown))
  along <- function(kind, ...) mark(kind, x = shown, y = unlist(series), colour = line, ...)
  new_figure(
    list(
      along("points", beside = table[rep(shown, length(series)), ]),
      if (length(shown) > 1L) along("line", group = line),
      cut_mark(k, shown)
    ),
    "Component",
    "Eigenvalue",
    colour = colour_key(line, colours = inks[seq_along(series)], legend = length(series) > 1L),
    counts = TRUE,
    include = list(y = 0),
    caption = c(
      paste0("Dashed line: ", kept_note(k, table$share), sprintf(", by %s", rules[rule]), "."),
      omission_note(length(shown), nrow(table), "component", "first")
    )
  )
}

# By default, enough to see past the chosen ones, and few enough to see the elbow.
scree_components <- function(held, k, max_components) {
  if (!is.null(k)) {
    check_count(k, "k", min = 0, max = held, limit = "the components in the fit")
  }
  seq_len(min(held, check_count(max_components %||% max(30L, k + 5L), "max_components")))
}

cut_mark <- function(k, shown) if (!is.null(k) && k <= max(shown)) mark("vertical", x = k + 0.5)

kept_note <- function(k, shares) {
  sprintf("k = %d (%.1f%% of the variance)", k, 100 * sum(shares[seq_len(k)]))
}
