# A fit's `blueprint` holds what it must remember to read new data as it read the old.
# Each field is absent where it would say nothing:
#   terms, expands_factors, xlevels, contrasts, levels, matrices, response
#                          of a formula that computes its variables
#   width, columns, names  where the variables were among all, if names cannot tell
#   observations, assay, clip, missing  the arguments of those names
#   xlevels, indicators    of categorical variables; see input-categories.R
#   recodings              of values by their ranks; see input-correlation.R
#   coding                 what the values count, such as alleles; see new_table()
#   means                  of the variables, if they are not the centre
#   rows                   where the fitted rows were in the data; see align_rows()

# A table of the fit's variables in new data, with the `fill` or the `model` that
# completes its rows. If some variables are absent, `present` lists the others.
new_rows <- function(
  fit,
  newdata,
  ...,
  missing = NULL,
  absent = "fail",
  observations = NULL,
  assay = NULL,
  .arg = "newdata"
) {
  check_no_dots(...)
  fills_absent <- check_choice(absent, c("fail", "mean"), "absent") == "mean"
  if (startsWith(.arg, "chunk")) {
    observations <- observations %||% "rows"
  }
  check_at_hand(newdata, .arg)
  fit <- unclass(fit)
  blueprint <- fit$blueprint
  if (is.null(dim(newdata)) && holds_numbers(newdata) && !inherits(newdata, "dist")) {
    if (nrow(fit$rotation) > 1L) newdata <- t(newdata)
    observations <- "rows"
  }
  if (is_plain_list(newdata) && length(newdata) > 0L && !is.null(blueprint$terms)) {
    newdata <- new_tibble(newdata)
  }
  newdata <- code_new_rows(newdata, blueprint)
  table <- open_table(newdata, .arg, observations, assay, blueprint)
  if (!is.null(blueprint$terms)) {
    table <- computed_variables(blueprint, newdata, table, fills_absent)
  }
  table <- find_variables(new_indicators(table, blueprint, fills_absent), fit, fills_absent)
  if (!is.null(table$recode) && !is.null(blueprint$coding)) {
    table <- table$recode(table, blueprint$coding[table$present %||% TRUE, , drop = FALSE])
  }
  table$recodings <- blueprint$recodings[table$present %||% TRUE]
  with_completion(table, fit, missing)
}

find_variables <- function(table, fit, fills_absent, advise = TRUE) {
  blueprint <- fit$blueprint
  wanted <- dimnames(fit$rotation)[[1L]]
  by_place <- is.null(wanted) || is.null(table$names) || identical(table$names, blueprint$names)
  if (by_place && isTRUE(table$p == blueprint$width)) {
    return(use_columns(table, blueprint$columns))
  }
  present <- if (fills_absent && !by_place) which(wanted %in% table$names)
  if (length(present) %in% c(0L, length(wanted))) {
    present <- NULL
  }
  what <- if (table$transposed) "row" else "column"
  count <- nrow(fit$rotation)
  wanted <- wanted[present %||% TRUE]
  # The hint is computed only if it is needed.
  positions <- match_variables(
    wanted, count, table$names, table$p, table$arg, what, if (advise) lack_hint(wanted, table)
  )
  table <- use_columns(table, positions)
  table$present <- present
  table
}

lack_hint <- function(wanted, table) {
  found <- wanted %in% table$names
  separator_hint(table$blocks) %||%
    near_name_hint(wanted[!found][1L], setdiff(table$names, wanted)) %||%
    if (mean(found) >= 0.5) "In `predict()`, `absent = \"mean\"` puts them at their means."
}

gap_treatment <- function(fit, missing) {
  if (is.null(missing)) {
    if (is.null(fit$imputation)) fit$blueprint$missing %||% "omit" else "impute"
  } else {
    check_choice(missing, treatments, "missing")
  }
}

# By default, gaps are filled if they were in the fit, and otherwise draw a warning.
with_completion <- function(table, fit, missing) {
  table$warns <- is.null(missing)
  missing <- gap_treatment(fit, missing)
  present <- table$present %||% TRUE
  if (missing == "mean") {
    table$fill <- unname(fit_means(fit)[present])
  } else if (missing %in% c("pairwise", "impute")) {
    model <- fit$imputation %||% component_model(fit)
    table$model <- list(
      vectors = model$vectors[present, , drop = FALSE],
      noise_share = model$noise_share,
      center = model$center[present],
      scale = model$scale[present]
    )
  } else if (missing == "fail" && table$n > 0L) {
    holes <- checked(core_holes(table), table)
    if (length(holes$row) > 0L) {
      checked(new_failure("missing", holes$column[1L], holes$row[1L]), table)
    }
  }
  table
}

# The normal model of a fit's own components. If it kept them all, the last is the noise.
component_model <- function(fit) {
  dimensions <- min(nrow(fit$rotation), fit$n - 1, na.rm = TRUE)
  kept <- seq_len(max(min(ncol(fit$rotation), dimensions - 1), 1L))
  shares <- fit$sdev[kept]^2 / fit$total_variance
  list(
    vectors = loading_span(fit, length(kept))$basis,
    noise_share = checked(core_noise_shares(shares, dimensions))
  )
}

# The columns of a fitted formula, made from new data. Those that need an absent
# variable are left out.
computed_variables <- function(blueprint, newdata, table, fills_absent) {
  needed <- attr(blueprint$terms, "columns")
  columns <- formula_columns(needed, newdata, with_formula_names(table))
  if (length(needed) == 1L && length(columns) == 0L && !is.data.frame(newdata)) {
    # The matrix itself may stand for the one variable of `y ~ spectra`.
    columns <- stats::setNames(list(table_matrix(use_columns(table))), needed)
  }
  absent <- setdiff(needed, names(columns))
  if (length(absent) > 0L && (!fills_absent || length(columns) == 0L)) {
    find_columns(absent, table)
  }
  columns[absent] <- lapply(absent, function(name) {
    template <- blueprint$matrices[[name]]
    if (is.null(template)) rep(NA_real_, table$n) else t(template)[rep(NA_integer_, table$n), ]
  })
  x <- design_matrix(blueprint, new_frame(blueprint, columns), table$arg)
  computed <- open_table(x, table$arg)
  computed["row_names"] <- list(table$row_names %||% as.character(seq_len(table$n)))
  if (length(absent) == 0L) computed else select_columns(computed, which(colSums(!is.na(x)) > 0L))
}

new_frame <- function(blueprint, columns) {
  for (name in intersect(names(blueprint$levels), names(columns))) {
    values <- as.character(columns[[name]])
    levels <- union(blueprint$levels[[name]], values[!is.na(values)])
    columns[[name]] <- factor(values, levels, ordered = is.ordered(columns[[name]]))
  }
  for (name in intersect(names(blueprint$matrices), names(columns))) {
    template <- blueprint$matrices[[name]]
    x <- as.matrix(columns[[name]])
    order <- match_variables(rownames(template), nrow(template), colnames(x), ncol(x), name)
    columns[[name]] <- `colnames<-`(x[, order, drop = FALSE], rownames(template))
  }
  frame <- evaluate_formula(frame_of(blueprint$terms, columns))
  for (name in names(blueprint$xlevels)) {
    frame[[name]] <- known_levels(frame[[name]], blueprint$xlevels[[name]], name)
  }
  classes <- attr(blueprint$terms, "dataClasses")
  # A column of nothing but gaps is read as logical.
  for (name in intersect(names(classes)[classes == "numeric"], names(frame))) {
    if (all(is.na(frame[[name]]))) frame[[name]] <- as.double(frame[[name]])
  }
  if (blueprint$expands_factors) {
    evaluate_formula(stats::.checkMFClasses(classes[classes %in% c("numeric", "logical")], frame))
  }
  frame
}

known_levels <- function(values, levels, name) {
  new <- setdiff(as.character(values[!is.na(values)]), levels)
  if (length(new) > 0L) {
    fail(
      "value",
      "{quoted(name)} in {.arg newdata} has {cli::qty(new)}new level{?s} {quoted(new)}."
    )
  }
  factor(as.character(values), levels)
}
