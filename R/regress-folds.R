# The row numbers of each fold.
assign_folds <- function(folds, n, order) {
  if (identical(folds, "consecutive")) {
    folds <- 10
    order <- "consecutive"
  }
  counted <- length(folds) == 1L && is.numeric(folds)
  if (!counted && order != "random") {
    fail("argument", "{.arg fold_order} has no effect unless {.arg folds} is a count.")
  }
  ids <- if (identical(folds, "loo")) {
    seq_len(n)
  } else if (counted) {
    in_turn <- rep_len(seq_len(min(check_count(folds, "folds", min = 2), n)), n)
    switch(order, random = sample(in_turn), consecutive = sort(in_turn), interleaved = in_turn)
  } else if (is.atomic(folds) && length(folds) == n && !anyNA(folds)) {
    folds
  } else {
    fail_argument(folds, "folds", paste("a count, \"loo\", or a fold id for each of", n, "rows"))
  }
  rows <- unname(split(seq_len(n), match(ids, unique(ids))))
  if (n - max(lengths(rows)) < 2L) {
    fail("argument", "{.arg folds} must leave at least 2 rows outside each fold.")
  }
  rows
}

# For each response, the errors with 0 to `rank` components, and the `choice` among them.
cross_validate <- function(input, spec, folds, rank) {
  table <- input$table
  spec[names(input$request)] <- input$request
  spec$rank <- max(min(rank, table$n - max(lengths(folds)) - 1L), 0L)
  if (spec$solver$name == "leading") {
    spec$solver$precision <- 1e-6
  }
  # A summary serves only complete, unclipped rows, and is no smaller than wide ones.
  by_merging <- table$n > table$p &&
    spec$solver$name == "full" &&
    spec$preparation$name == "given" &&
    is.null(spec$clip)
  found <- checked(core_cross_validate(table, input$response, folds, spec, by_merging), table)
  lapply(found, function(one) {
    errors <- list2DF(c(list(k = 0:spec$rank), one[c("rmsep", "se", "paired_se")]))
    list(errors = errors, choice = one$choice)
  })
}
