treatments <- c("fail", "omit", "mean", "pairwise", "impute")

# What `missing` and `na.action` ask for together:
#   missing  the treatment
#   omits    whether incomplete rows are left out
#   class    of the record of the rows that were left out; "exclude" pads the scores
#   custom   an na.action that must see the model frame
gap_policy <- function(given, default, has_formula) {
  missing <- default
  if (!is.null(given$missing)) {
    missing <- check_choice(given$missing, treatments, "missing")
  }
  action <- if ("na.action" %in% names(given)) {
    given$na.action
  } else if (has_formula && is.null(missing)) {
    getOption("na.action")
  }
  missing <- missing %||% "fail"
  omits <- missing == "omit"
  policy <- list(missing = missing, omits = omits, class = if (omits) "omit" else "exclude")
  if (is.null(action)) {
    return(policy)
  }
  if (rlang::is_string(action)) {
    action <- get0(action, asNamespace("stats"), "function", ifnotfound = action)
  }
  if (!is.function(action)) {
    fail_argument(action, "na.action", "a function or its name")
  }
  if (identical(action, stats::na.omit) || identical(action, stats::na.exclude)) {
    policy$omits <- TRUE
    policy$class <- if (identical(action, stats::na.omit)) "omit" else "exclude"
  } else if (identical(action, stats::na.fail)) {
    # The core refuses missing values too, and names the cell.
    policy$missing <- "fail"
    policy$omits <- FALSE
  } else if (!identical(action, stats::na.pass)) {
    policy$custom <- action
    policy$class <- "omit"
  }
  policy
}

# Which rows have no gap in any of their values.
complete_values <- function(values, n) {
  by_row <- Filter(function(x) NROW(x) == n && (is.atomic(x) || is.data.frame(x)), values)
  if (anyNA(by_row, recursive = TRUE)) do.call(stats::complete.cases, unname(by_row)) else TRUE
}

# Leaves out the rows that the policy cannot use, and records where the rest were.
drop_unusable <- function(input, gaps, numbers_rows) {
  table <- input$table
  if ((gaps$omits || gaps$missing != "fail") && table$n > 0L && table$p > 0L) {
    usable <- complete_values(input$values, table$n)
    holes <- if (gaps$omits || gaps$missing != "mean") checked(core_holes(table), table)
    if (length(holes$row) > 0L) {
      usable <- usable & tabulate(holes$row, table$n) < if (gaps$omits) 1L else table$p
    }
    if (!all(usable)) {
      counts <- stats::setNames(tabulate(as.integer(holes$column), table$p), table$names)
      check_rows_left(usable, c(counts, count_gaps(input$values)), table$arg)
      input <- keep_input_rows(input, which(usable))
    }
  }
  if (!input$is_subset && length(input$positions) == input$height) {
    return(input)
  }
  names <- own_names(input$row_names)[input$chosen]
  if (length(input$positions) < length(input$chosen)) {
    dropped <- which(!input$chosen %in% input$positions)
    names(dropped) <- (names %||% if (numbers_rows) as.character(input$chosen))[dropped]
    input$na.action <- structure(dropped, class = gaps$class)
  }
  input$blueprint$rows <- list(
    positions = if (inherits(input$na.action, "exclude")) input$chosen else input$positions,
    height = input$height,
    named = !is.null(names)
  )
  input
}

count_gaps <- function(columns) vapply(columns, function(x) sum(is.na(x)) / max(NCOL(x), 1L), 1)

# `counts` are the gaps in each variable.
check_rows_left <- function(usable, counts, arg) {
  if (sum(usable) >= 2L || length(usable) < 2L) {
    return(invisible())
  }
  empty <- which(counts == length(usable))
  fail(
    "value",
    "{.arg {arg}} has fewer than 2 usable rows, once those with gaps are left out.",
    i = if (length(empty) > 0L) {
      "There is no value at all in {list_some(label(empty, names(counts)))}: leave that out."
    } else {
      "The most gaps are in {label(which.max(counts), names(counts))}: {max(counts)} of
       {length(usable)}."
    },
    i = if (length(empty) == 0L) "Another choice of {.arg missing} keeps incomplete rows."
  )
}

# The strategy that the core prepares the table with. `rank` is that of the imputation.
gap_strategy <- function(input, rank, arg) {
  table <- input$table
  switch(
    input$missing,
    impute = list(name = "impute", k = check_count(
      rank,
      arg,
      max = min(table$n - 1, table$p) - 1,
      limit = "imputing needs fewer components than the data have"
    )),
    pairwise = {
      check_pairwise_size(table)
      list(name = "pairwise")
    },
    mean = list(name = "mean"),
    list(name = "given")
  )
}

# The matrix of all pairs has the order of the variables, however few the rows.
check_pairwise_size <- function(table) {
  if (table$p > max(table$n, 4000)) {
    fail(
      "size",
      "{.code missing = \"pairwise\"} takes at most 4,000 variables when they outnumber the rows,
       and there are {table$p}.",
      i = "{.code missing = \"impute\"} and {.code missing = \"mean\"} are fast on wide data."
    )
  }
  check_size(table$p)
}

# The number of gaps in each row.
row_gaps <- function(table) tabulate(checked(core_holes(table), table)$row, table$n)

# The fit's `imputation`: the model that completes rows, and what became of the gaps.
describe_imputation <- function(core, input) {
  notes <- core$notes
  if (length(notes$negative) > 0L) {
    cli::cli_inform(
      c(
        "Set {length(notes$negative)} negative eigenvalue{?s}
         (down to {signif(min(notes$negative), 2)}) to 0.",
        i = "The smallest positive ones gave way, to keep the total variance.",
        i = if (identical(input$correlation, "polychoric")) {
          "Polychoric correlations are estimated pair by pair; merging rare categories helps."
        } else {
          "Pairwise covariances need not be consistent; {.code missing = \"impute\"} always is."
        }
      ),
      class = "loadstone_message_indefinite"
    )
  }
  if (is.null(core$model)) {
    return(NULL)
  }
  model <- Filter(length, core$model)
  model$gaps <- stats::napredict(input$na.action, row_gaps(input$table))
  if (is.null(notes$cells)) {
    return(model)
  }
  input <- weighty_input(input)
  holes <- checked(core_holes(input$table), input$table)
  cells <- data.frame(row = input$positions[holes$row], column = holes$column, value = notes$cells)
  c(model, notes[c("iterations", "change")], list(cells = cells))
}
