harman <- Harman74.cor$cov

# The lines of a file that holds a correlation matrix as a paper might print it.
typed <- function(r, triangle, diagonal, labels, gaps, drop_empty = FALSE, other = "") {
  p <- nrow(r)
  cells <- sub("0.", ".", formatC(r, 3, format = "f"), fixed = TRUE)
  cells[] <- paste0(sub("-", "\u2212", cells), ifelse(abs(r) > 0.4, "**", ""))
  cells[if (triangle == "lower") upper.tri(r) else lower.tri(r)] <- other
  diag(cells) <- diagonal
  cells <- rbind(seq_len(p), cells)
  if (drop_empty) {
    cells <- cells[, if (triangle == "lower") -p else -1]
  }
  if (labels) {
    cells <- cbind(c("Variable", paste0(seq_len(p), ". ", rownames(r))), cells)
  }
  lines <- apply(cells, 1, paste, collapse = ",")
  if (gaps) {
    append(c(lines, strrep(",", ncol(cells) - 1)), strrep(",", ncol(cells) - 1), 3)
  } else {
    lines
  }
}

test_that("every typed form of Harman's table gives the published eigenvalues", {
  skip_if_not_installed("readr")
  skip_if_not(l10n_info()[["UTF-8"]])
  forms <- expand.grid(
    triangle = c("lower", "upper"),
    diagonal = c("1", "", "\u2014"),
    labels = c(TRUE, FALSE),
    gaps = c(TRUE, FALSE),
    drop_empty = c(TRUE, FALSE),
    other = c("", "NA", "0"),
    stringsAsFactors = FALSE
  )
  forms <- subset(forms, !drop_empty | (labels & diagonal != "1" & other != "0"))
  path <- withr::local_tempfile()
  for (i in seq_len(nrow(forms))) {
    writeLines(do.call(typed, c(list(harman), forms[i, ])), path)
    tables <- list(read.csv(path), if (i %% 7 == 0) readr::read_csv(path, show_col_types = FALSE))
    for (table in Filter(Negate(is.null), tables)) {
      fit <- pca_cov(table)
      expect_within(fit$sdev[1:4]^2, c(8.135, 2.096, 1.693, 1.502), 5e-4, toString(forms[i, ]))
      expect_identical(rownames(fit$rotation), if (forms$labels[i]) rownames(harman))
    }
  }
})

test_that("an ambiguous table is refused with the cell", {
  table <- data.frame(
    name = c("a", "b", "c"),
    a = c("1", ".3", ".2"),
    b = c("", "1", ".4"),
    c = c("", "", "1")
  )
  for (text in c("(.85)", "1,234", ".3 .4", "n.s.", "<.01")) {
    table$b[3] <- text
    expect_refusal(pca_cov(table), 'Cannot read.*row "c", column "b"', "value")
  }
  table$b[3] <- ""
  expect_refusal(pca_cov(table), 'no value in row "c", column "b"', "value")
  table$b <- c(".5", "1", ".4")
  expect_refusal(pca_cov(table), "not symmetric", "value")
  expect_refusal(pca_cov(cbind(table[1], M = 4:6, SD = 2, table[-1])), '"M" and "SD"', "value")
  expect_refusal(pca_cov(matrix(c(NA, 45, NA, NA), 2)), "45.*beyond 1", "value")
})

test_that("labels may come last, and remarks and footnotes are left out", {
  r <- matrix(c(1, 0.5, 0.2, 0.5, 1, 0.6, 0.2, 0.6, 1), 3, dimnames = list(LETTERS[1:3], NULL))
  forms <- list(
    c("1,2,3,V", "1,,,A", ".5,1,,B", ".2,.6,1,C"),
    c("C,A,B,V", ".2,1,.5,A", ".6,.5,1,B", "1,.2,.6,C"),
    c("V,1,2,3,Remark", "A,1,,,reversed", "B,.5,1,,", "C,.2,.6,1,2 items"),
    c("A,B,C,Remark", "1,,,reversed", ".5,1,,new", ".2,.6,1,old"),
    c("Remark,V,A,B,C", "new,A,1,,", "old,B,.5,1,", "older,C,.2,.6,1"),
    c("V,1,2,3", "1. A,1", "2. B,.5,1", "3. C,.2,.6,1", "Note. N = 200", "** p < .01")
  )
  for (lines in forms) {
    expect_same_fit(pca_cov(read.csv(text = lines)), pca_cov(r))
  }
  slip <- c("V,A,B,C", "A,1", "B,.5,1", "C,.2,.6,1.0a")
  expect_refusal(pca_cov(read.csv(text = slip)), 'Cannot read "1.0a"', "value")
})

test_that("a mutated table gives a result or a classed error", {
  withr::local_seed(1)
  r <- round(cor(USArrests), 2)
  loadings <- pca_rotate(pca_cov(r), 2)
  seeds <- list(
    typed(r, "lower", "1", TRUE, FALSE),
    typed(r, "upper", "", FALSE, TRUE),
    c("V,A,B,C", "B,.5", "C,.2,.6", "D,.1,.3,.55"),
    c("A,B,V", "4,,A", "1.5,9,B"),
    c("item,F1,F2,h2", "2,.9,.1,.8", "3,.8,.2,.7", "5,.1,.9,.8", "7,.6,.5,.6")
  )
  pieces <- c(
    strsplit(",;.-+*() 0129eA{}`\\\t\n", "")[[1]],
    c("", ",,", "NA", "NaN", "Inf", "1e308", "1e-320", "TRUE", "1i", "\xff", "\u2212", "{stop()}")
  )
  mutate <- function(lines) {
    cells <- strsplit(lines, ",", fixed = TRUE, useBytes = TRUE)
    i <- sample(length(lines), 1)
    j <- sample(length(cells[[i]]) + 1, 1)
    switch(
      sample(6, 1),
      cells[[i]][j] <- sample(pieces, 1),
      cells[[i]][j] <- paste(sample(c(cells[[i]][j], sample(pieces, 1))), collapse = ""),
      cells[[i]] <- cells[[i]][-j],
      cells <- cells[sample(length(cells), replace = TRUE)],
      cells <- lapply(cells, function(row) row[-j]),
      cells <- append(cells, list(sample(pieces, j, replace = TRUE)), i)
    )
    vapply(cells, paste, "", collapse = ",")
  }
  readers <- list(
    function(x) pca_cov(x)$sdev,
    function(x) pca_cov(x, diagonal = sample(diagonal_kinds, 1), smooth = TRUE)$sdev,
    function(x) pca_compare(x, x)$angle,
    function(x) tucker_congruence(x, unname(loadings$loadings))$tucker_value
  )
  path <- withr::local_tempfile()
  outcomes <- character()
  for (i in seq_len(as.integer(Sys.getenv("LOADSTONE_FUZZ", "200")))) {
    seed <- sample(length(seeds), 1)
    lines <- Reduce(function(lines, ...) mutate(lines), seq_len(sample(2, 1)), seeds[[seed]])
    read <- readers[[sample(if (seed < 5) 1:3 else 3:4, 1)]]
    writeLines(lines, path, useBytes = TRUE)
    table <- tryCatch(
      suppressWarnings(read.csv(path, header = i %% 7 > 0, check.names = i %% 2 == 0)),
      error = function(error) data.frame()
    )
    outcomes[i] <- tryCatch(
      if (all(is.finite(suppressMessages(read(table))))) "result" else "NaN",
      loadstone_error = function(error) "refusal",
      condition = function(other) paste(conditionMessage(other), "in", deparse1(lines))
    )
  }
  expect_identical(setdiff(outcomes, c("result", "refusal")), character())
  expect_gt(min(table(outcomes)[c("result", "refusal")]), 20)
})
